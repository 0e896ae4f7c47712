"""`node_modules`, as npm, Yarn, pnpm and Bun lay it out."""

import json
from collections.abc import Iterator
from functools import partial
from posixpath import join
from typing import Any

from wideread.features.dependencies.use.installed.copy import Copy
from wideread.features.dependencies.use.installed.disk import Disk

_STORES = (".pnpm", ".bun")
_DEEPEST = 12


def copies(disk: Disk, folder: str) -> Iterator[Copy]:
    modules = join(folder, "node_modules")
    yield from _within(disk, modules, _DEEPEST)
    for store in _STORES:
        for entry in disk.names_in(join(modules, store)):
            # Beside the package itself are links to all that it needs.
            name = entry[0] + entry[1:].partition("@")[0].replace("+", "/")
            yield from _at(disk, join(modules, store, entry, "node_modules", name))


def _within(disk: Disk, modules: str, depth: int) -> Iterator[Copy]:
    """Those that the project itself would import come first."""
    names = [name for name in disk.names_in(modules) if not name.startswith(".")]
    scoped = [
        join(name, each) for name in names if name[0] == "@" for each in disk.names_in(join(modules, name))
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
            licences=_licences(fields.get("license") or fields.get("licenses")),
            commands=(name.rpartition("/")[2],) if isinstance(commands, str) else _keys(commands),
            companions=_keys(fields.get("peerDependencies")) + _keys(fields.get("peerDependenciesMeta")),
            size=partial(disk.size_of, folder, without="node_modules"),
        )


def _keys(value: Any) -> tuple[str, ...]:
    return tuple(value) if isinstance(value, dict) else ()


def _licences(stated: Any) -> tuple[str, ...]:
    """Old packages give an object, or a list to choose from."""
    listed = stated if isinstance(stated, list) else [stated]
    names = [each.get("type") if isinstance(each, dict) else each for each in listed]
    choice = " OR ".join(name for name in names if isinstance(name, str) and name.strip())
    return (choice,) if choice else ()
