"""A virtual environment in the project's folder, read from its `.dist-info` files alone."""

import re
from collections.abc import Iterator
from email.message import Message
from email.parser import HeaderParser
from posixpath import join

from wideread.features.dependencies.use.installed.copy import Copy
from wideread.features.dependencies.use.installed.disk import Disk

_MODULE = re.compile(r"^(\w+)(?:/|\.py,|\.[\w.-]*(?:so|pyd),)", re.M)
_SIZE = re.compile(r",(\d{1,12})$", re.M)
_GROUP = re.compile(r"^\[([^\]\n]+)\]([^\[]*)", re.M)
_COMMAND_GROUPS = ("console_scripts", "gui_scripts")
# These announce a package to a packager, and do not put it to work.
_IDLE_GROUPS = ("pyinstaller40",)


def copies(disk: Disk, folder: str) -> Iterator[Copy]:
    for name in disk.names_in(folder):
        if disk.text(join(folder, name, "pyvenv.cfg")):
            for site in _sites(disk, join(folder, name)):
                found = (each for each in disk.names_in(site) if each.endswith(".dist-info"))
                yield from (_copy(disk, join(site, each)) for each in found)


def _sites(disk: Disk, environment: str) -> list[str]:
    versions = [join("lib", name) for name in disk.names_in(join(environment, "lib"))]
    return [join(environment, each, "site-packages") for each in ("Lib", *versions)]


def _copy(disk: Disk, folder: str) -> Copy:
    fields = HeaderParser().parsestr(disk.text(join(folder, "METADATA")).partition("\n\n")[0])
    record = disk.text(join(folder, "RECORD"))
    groups = dict(_GROUP.findall(disk.text(join(folder, "entry_points.txt"))))
    commands = [line for group in _COMMAND_GROUPS for line in groups.get(group, "").splitlines()]
    modules = {*_MODULE.findall(record), *disk.text(join(folder, "top_level.txt")).split()}
    size = sum(map(int, _SIZE.findall(record))) or None
    return Copy(
        str(fields.get("Name", "")),
        str(fields.get("Version", "")),
        licences=_licences(fields),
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


def _licences(fields: Message) -> tuple[str, ...]:
    if expression := fields.get("License-Expression"):
        return (str(expression),)
    classifiers = [str(each).split(" :: ") for each in fields.get_all("Classifier", [])]
    names = [each[-1] for each in classifiers if each[0] == "License" and each[-1] != "OSI Approved"]
    # Classifiers do not say whether they are a choice, so all of them are taken to apply.
    classified = " AND ".join(re.sub(r"\s*\(.*?\)", "", name) for name in names)
    written = str(fields.get("License", "")).strip()
    return tuple(each for each in (written, classified) if each and each != "UNKNOWN")
