"""The names that a change takes away. Only these are searched for, which keeps the check quick in a large project."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from wideread.checks.wholeness.change import ProjectChange
from wideread.index.index import Index
from wideread.index.names.definitions import Definition
from wideread.languages.imports import Reach
from wideread.languages.scopes import ACCESSOR, EXPORT, USED


@dataclass
class LostName:
    """A name that some scope had before the change, and lacks after it."""

    word: str
    paths: set[str] | None = field(default_factory=set)
    """The only files that could use it, or None if any could."""
    definitions: dict[Definition, str] = field(default_factory=dict)
    """Each that is gone, with its new name if nothing else about it has changed."""


class _Entry(NamedTuple):
    """One name that a scope holds. It is the same entry on both sides of a change."""

    holder: str
    name: str
    is_for_itself: bool = False
    """Whether it is an import that is not meant to be passed on."""


_Entries = list[tuple[_Entry, Definition | None]]


def lost_names(change: ProjectChange) -> list[LostName]:
    change.before.names.resolver.modules.read(change.replaced)
    change.after.names.resolver.modules.read(change.written)
    files = filter(None, map(change.after.names.resolved_file, change.written))
    written = {file.path: list(_entries(change.after, file)) for file in files}
    lost: dict[str, LostName] = {}
    for loss in (loss for path in change.replaced for loss in _losses_of(path, change, written)):
        name = lost.setdefault(loss.word, LostName(loss.word))
        name.paths = None if name.paths is None or loss.paths is None else name.paths | loss.paths
        name.definitions |= loss.definitions
    return [name for name in lost.values() if name.word.lstrip("#").replace("$", "_").isidentifier()]


def _losses_of(path: str, change: ProjectChange, written: dict[str, _Entries]) -> Iterator[LostName]:
    new_path = change.moves.get(path, path)
    old, new = change.before.names.resolved_file(path), change.after.names.resolved_file(new_path)
    if old is None:
        return
    own = {new_path} if new else set()
    has_left = new is None or new_path != path or new.scope.package != old.scope.package
    if has_left:
        yield LostName(_module_name(path), None)
    if has_left and new:
        # A Go file uses the names of the others in its folder with no import.
        others = (part for part in change.before.names.resolver.modules.package_of(old) if part is not old)
        yield from (LostName(word, own) for part in others for word in (*part.children, *part.scope.names))
    old_entries, new_entries = list(_entries(change.before, old)), written.get(new_path, [])
    elsewhere = _moved_members(old_entries, new_entries, written)
    kept, known = Counter(entry for entry, _ in new_entries), {entry for entry, _ in old_entries}
    added = {entry: found for entry, found in new_entries if found and entry not in known}
    for entry, definition in old_entries:
        kept[entry] -= 1
        # What a type or a function holds goes with it to its new place.
        if entry in elsewhere or (kept[entry] >= 0 and (entry.holder or entry.is_for_itself or not has_left)):
            continue
        word = entry.name.rpartition(" ")[2]
        if definition and definition.is_local:
            yield LostName(word, own)
        elif definition:
            siblings = (found for other, found in added.items() if other.holder == entry.holder)
            yield LostName(word, None, {definition: _new_name(definition, siblings, change)})
        elif entry.name == EXPORT + "default":
            yield from (LostName(local, {user}) for user, local in _takers(change.after, new_path, "default"))
        else:
            users = {user for user, _ in _takers(change.after, new_path, word, "*")} | own
            yield from (LostName(part, users if entry.is_for_itself else None) for part in word.split("."))


def _moved_members(old: _Entries, new: _Entries, written: dict[str, _Entries]) -> set[_Entry]:
    """Return the members that left a file with their type. A search for the type's name finds their users."""
    types = {
        found.qualified_name
        for _, found in old
        if found and found.is_type and not found.scoping.partial_types
    }
    gone = types - {found.qualified_name for _, found in new if found}
    rest = [pair for entries in written.values() for pair in entries] if gone else []
    deleted = gone - {found.qualified_name for _, found in rest if found and found.is_type}
    return {entry for entry, _ in rest if entry.holder in gone} | {
        entry for entry, _ in old if entry.holder in deleted
    }


def _module_name(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem in ("__init__", "mod") else file.stem


def _takers(index: Index, path: str, *names: str) -> Iterator[tuple[str, str]]:
    """Yield each file that imports one of these names from a file, and what it calls it."""
    for statement in index.imports.edges:
        if statement.target == path:
            yield from ((statement.path, local) for name, local in statement.names if name in names)


def _new_name(gone: Definition, added: Iterable[Definition], change: ProjectChange) -> str:
    text = _text_of(change.before, gone)
    same = [new.name for new in added if _text_of(change.after, new).replace(new.name, gone.name) == text]
    return same[0] if len(same) == 1 else ""


def _text_of(index: Index, definition: Definition) -> str:
    lines = index.snapshot.load(definition.path).lines
    return "\n".join(lines[definition.scope.line - 1 : definition.scope.end_line])


def _entries(index: Index, file: Definition) -> Iterator[tuple[_Entry, Definition | None]]:
    """Yield all that a file's scopes define, inherit, import or export."""
    hierarchy = index.names.resolver.hierarchy
    for scope in file.in_file:
        holder = scope.qualified_name or ("nameless" if scope.parent else "")
        if scope.parent and scope.name:
            yield _Entry(holder.rpartition(".")[0], scope.name), scope
        for name in scope.scope.names:
            if name.startswith((EXPORT, USED, ACCESSOR)):
                yield _Entry(holder, name), None
            elif not name.startswith("@"):
                yield from ((_Entry(holder, name), variable) for variable in scope.variables(name))
        for ancestor in hierarchy.ancestors(scope) - {scope} if scope.is_type else ():
            yield from (
                (_Entry(holder, name), None) for name in (*ancestor.scope.names, *hierarchy.members(ancestor))
            )
    for statement in index.imports.imports.get(file.path, ()):
        is_ours = statement.reach is Reach.INTERNAL
        is_passed_on = statement.form in ("reexport", "submodule") or (
            is_ours and file.scoping.family == "python"
        )
        for _, local in statement.names:
            words = _opened_by(index, statement.target, set()) if local == "*" else {local.replace("::", ".")}
            yield from ((_Entry("", word, not is_passed_on), None) for word in sorted(words))


def _opened_by(index: Index, path: str, seen: set[str]) -> set[str]:
    """Return the names that a wildcard import of a file may bring."""
    if path in seen or (file := index.names.resolved_file(path)) is None:
        return set()
    seen.add(path)
    names = {*file.children, *file.scope.names}
    for statement in index.imports.imports.get(path, ()):
        for _, local in statement.names:
            names |= _opened_by(index, statement.target, seen) if local == "*" else {local}
    return names
