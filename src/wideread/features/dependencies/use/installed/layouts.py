"""Reads installed packages from `node_modules`, virtual environments and `vendor`."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from email.message import Message
from email.parser import HeaderParser
from functools import partial
from posixpath import join
from typing import Any

from wideread.features.dependencies.use.installed.disk import Disk

_STORES = (".pnpm", ".bun")
_DEEPEST = 12

_MODULE = re.compile(r"^(\w+)(?:/|\.py,|\.[\w.-]*(?:so|pyd),)", re.M)
_SIZE = re.compile(r",(\d{1,12})$", re.M)
_GROUP = re.compile(r"^\[([^\]\n]+)\]([^\[]*)", re.M)
_COMMAND_GROUPS = ("console_scripts", "gui_scripts")
# These announce a package to a packager, and do not put it to work.
_IDLE_GROUPS = ("pyinstaller40",)

_GO_MODULE = re.compile(r"^# (\S+) v(\S+)$", re.M)


@dataclass(frozen=True)
class Copy:
    """What an installed copy of a package says of itself."""

    name: str
    version: str
    licences: tuple[str, ...] = ()
    """Each way in which it states its licence, the most exact first."""
    modules: tuple[str, ...] = ()
    """The names by which it is imported, if they can differ from its own."""
    commands: tuple[str, ...] = ()
    is_plugin: bool = False
    companions: tuple[str, ...] = ()
    """Packages that a project may declare for its sake, such as peers and extras."""
    size: Callable[[], int | None] = lambda: None


def node_modules(disk: Disk, folder: str) -> Iterator[Copy]:
    """Yield the packages in `node_modules`, as npm, Yarn, pnpm and Bun lay it out."""
    modules = join(folder, "node_modules")
    yield from _within(disk, modules, _DEEPEST)
    for store in _STORES:
        for entry in disk.names_in(join(modules, store)):
            # Beside the package itself are links to all that it needs.
            name = entry[0] + entry[1:].partition("@")[0].replace("+", "/")
            yield from _at(disk, join(modules, store, entry, "node_modules", name))


def _within(disk: Disk, modules: str, depth: int) -> Iterator[Copy]:
    """Yield the copies in one `node_modules`, and then the nested ones, which the project would not import."""
    names = [name for name in disk.names_in(modules) if not name.startswith(".")]
    scoped = [
        join(name, inner) for name in names if name[0] == "@" for inner in disk.names_in(join(modules, name))
    ]
    folders = [join(modules, name) for name in [*names, *scoped]]
    for folder in folders:
        yield from _at(disk, folder)
    for folder in folders:
        if depth and not disk.is_link(folder):
            yield from _within(disk, join(folder, "node_modules"), depth - 1)


def _at(disk: Disk, folder: str) -> Iterator[Copy]:
    try:
        fields = json.loads(disk.text(join(folder, "package.json")))
    except (ValueError, RecursionError):
        return
    if isinstance(fields, dict) and isinstance(name := fields.get("name"), str):
        commands = fields.get("bin")
        yield Copy(
            name,
            str(fields.get("version", "")),
            licences=_npm_licences(fields.get("license") or fields.get("licenses")),
            commands=(name.rpartition("/")[2],) if isinstance(commands, str) else _keys(commands),
            companions=_keys(fields.get("peerDependencies")) + _keys(fields.get("peerDependenciesMeta")),
            size=partial(disk.size_of, folder, without="node_modules"),
        )


def _keys(value: Any) -> tuple[str, ...]:
    return tuple(value) if isinstance(value, dict) else ()


def _npm_licences(stated: Any) -> tuple[str, ...]:
    """Old packages give an object, or a list to choose from."""
    listed = stated if isinstance(stated, list) else [stated]
    names = [licence.get("type") if isinstance(licence, dict) else licence for licence in listed]
    choice = " OR ".join(name for name in names if isinstance(name, str) and name.strip())
    return (choice,) if choice else ()


def python_packages(disk: Disk, folder: str) -> Iterator[Copy]:
    """Yield the packages of the virtual environments in a folder, read from their `.dist-info` files alone."""
    for name in disk.names_in(folder):
        if disk.text(join(folder, name, "pyvenv.cfg")):
            for site in _sites(disk, join(folder, name)):
                found = (entry for entry in disk.names_in(site) if entry.endswith(".dist-info"))
                yield from (_distribution(disk, join(site, entry)) for entry in found)


def _sites(disk: Disk, environment: str) -> list[str]:
    versions = [join("lib", name) for name in disk.names_in(join(environment, "lib"))]
    return [join(environment, library, "site-packages") for library in ("Lib", *versions)]


def _distribution(disk: Disk, folder: str) -> Copy:
    fields = HeaderParser().parsestr(disk.text(join(folder, "METADATA")).partition("\n\n")[0])
    record = disk.text(join(folder, "RECORD"))
    groups = dict(_GROUP.findall(disk.text(join(folder, "entry_points.txt"))))
    commands = [line for group in _COMMAND_GROUPS for line in groups.get(group, "").splitlines()]
    modules = {*_MODULE.findall(record), *disk.text(join(folder, "top_level.txt")).split()}
    size = sum(map(int, _SIZE.findall(record))) or None
    return Copy(
        str(fields.get("Name", "")),
        str(fields.get("Version", "")),
        licences=_python_licences(fields),
        modules=tuple(sorted(modules - {"__pycache__"})),
        commands=tuple(line.partition("=")[0].strip() for line in commands if "=" in line),
        is_plugin=bool(groups.keys() - {*_COMMAND_GROUPS, *_IDLE_GROUPS}) or ".pth," in record,
        companions=tuple(_companions(fields)),
        size=lambda: size,
    )


def _companions(fields: Message) -> Iterator[str]:
    for requirement in map(str, fields.get_all("Requires-Dist", [])):
        extra = re.search(r"""extra\s*==\s*["']([^"']*)""", requirement)
        if not extra or not re.search("dev|test|doc|lint|bench", extra[1]):
            yield re.split(r"[^\w.-]", requirement)[0]


def _python_licences(fields: Message) -> tuple[str, ...]:
    if expression := fields.get("License-Expression"):
        return (str(expression),)
    classifiers = [str(line).split(" :: ") for line in fields.get_all("Classifier", [])]
    names = [parts[-1] for parts in classifiers if parts[0] == "License" and parts[-1] != "OSI Approved"]
    # Classifiers do not say whether they are a choice, so all of them are taken to apply.
    classified = " AND ".join(re.sub(r"\s*\(.*?\)", "", name) for name in names)
    written = str(fields.get("License", "")).strip()
    return tuple(text for text in (written, classified) if text and text != "UNKNOWN")


def crates(disk: Disk, folder: str) -> Iterator[Copy]:
    for name in disk.names_in(join(folder, "vendor")):
        path = join(folder, "vendor", name)
        try:
            fields = tomllib.loads(disk.text(join(path, "Cargo.toml")))
            package, library = dict(fields["package"]), dict(fields.get("lib", {}))
        except (ValueError, KeyError, TypeError, RecursionError):
            continue
        yield Copy(
            str(package.get("name")),
            str(package.get("version")),
            licences=(str(package["license"]),) if "license" in package else (),
            modules=(str(library["name"]),) if "name" in library else (),
            size=partial(disk.size_of, path),
        )


def go_modules(disk: Disk, folder: str) -> Iterator[Copy]:
    """Yield the vendored Go modules. They have no licence here, as a module states it only in prose."""
    for name, version in _GO_MODULE.findall(disk.text(join(folder, "vendor/modules.txt"))):
        yield Copy(name, version, size=partial(disk.size_of, join(folder, "vendor", name)))


def composer_packages(disk: Disk, folder: str) -> Iterator[Copy]:
    try:
        listed = json.loads(disk.text(join(folder, "vendor/composer/installed.json")))
        packages = [dict(entry) for entry in (listed["packages"] if isinstance(listed, dict) else listed)]
    except (ValueError, KeyError, TypeError, RecursionError):
        return
    for fields in packages:
        name, stated = str(fields.get("name")), fields.get("license")
        yield Copy(
            name,
            str(fields.get("version")),
            licences=(" OR ".join(map(str, stated)),) if stated and isinstance(stated, list) else (),
            size=partial(disk.size_of, join(folder, "vendor", name)),
        )


def gems(disk: Disk, folder: str) -> Iterator[Copy]:
    """Yield the gems in Bundler's `vendor`. A specification is Ruby code, so it is only searched."""
    bundle = join(folder, "vendor/bundle/ruby")
    for home in (join(bundle, version) for version in disk.names_in(bundle)):
        for file in disk.names_in(join(home, "specifications")):
            text = disk.text(join(home, "specifications", file))
            name, version, stated = (_strings(text, field) for field in ("name", "version", "licenses"))
            if name and version:
                size = partial(disk.size_of, join(home, "gems", file.removesuffix(".gemspec")))
                yield Copy(name[0], version[0], (" AND ".join(stated),) if stated else (), size=size)


def _strings(specification: str, field: str) -> list[str]:
    line = re.search(rf"^[ \t]*s\.{field} = (.*)", specification, re.M)
    return re.findall(r'"([^"]*)"', line[1]) if line else []
