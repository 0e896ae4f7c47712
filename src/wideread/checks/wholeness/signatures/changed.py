"""The functions and types whose headers a change altered, added or removed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.signatures.side import Side
from wideread.index.names.definitions import Definition
from wideread.languages.signatures import Mark


class Altered(NamedTuple):
    """The declarations of one name in one file. Either list is empty if that side has none."""

    before: list[Definition]
    after: list[Definition]


def altered_by(change: ProjectChange, before: Side, after: Side) -> Iterator[Altered]:
    before.headers.read(change.replaced)
    after.headers.read(change.written)
    pairs: list[tuple[str | None, str | None]] = [(change.origin_of(path), path) for path in change.written]
    kept = {origin for origin, _ in pairs}
    for origin, path in pairs + [(path, None) for path in change.replaced if path not in kept]:
        old, new = _by_name(before, origin), _by_name(after, path)
        for name in {**old, **new}:
            found = Altered(old[name], new[name])
            if not found.before:
                is_felt = any(_is_felt_outside(change, before, after, added) for added in found.after)
            else:
                is_felt = _outline(before, found.before) != _outline(after, found.after)
            if is_felt or (found.after and _fields(found.before) - _fields(found.after)):
                yield found


def _is_felt_outside(change: ProjectChange, before: Side, after: Side, added: Definition) -> bool:
    """Only a written file can call what is new, unless that replaces or demands a member of an existing type."""
    owner = after.hierarchy.owner_of(added)
    if owner is None or not counterparts(change.origin_of(owner.path), before, owner):
        return False
    bases = after.hierarchy.ancestors(owner) - {owner}
    hides = added.kind == "constructor" or any(added.name in after.hierarchy.members(base) for base in bases)
    return hides or Mark.ABSTRACT in after.headers.marks(added)


def counterparts(path: str | None, side: Side, owner: Definition) -> list[Definition]:
    """Return what a type is on the other side of the change, where its file is `path`."""
    return [found for found in side.definitions_in(path) if _identity(found) == _identity(owner)]


def _identity(owner: Definition) -> tuple[object, ...]:
    return owner.qualified_name, owner.kind, None if owner.name else owner.scope.bases


def _by_name(side: Side, path: str | None) -> defaultdict[str, list[Definition]]:
    found = defaultdict(list)
    for definition in side.definitions_in(path):
        if (
            definition.name
            and not definition.is_local
            and (definition.is_type or side.headers.of(definition))
        ):
            found[definition.qualified_name].append(definition)
    return found


def _outline(side: Side, declarations: list[Definition]) -> list[object]:
    """Return all that a caller or an implementation depends on."""
    headers = filter(None, map(side.headers.of, declarations))
    return [
        *((header.parameters, header.marks, header.properties) for header in headers),
        *((found.scope.bases, found.scope.signature) for found in declarations),
        *(found.scope.takes for found in declarations if found.scoping.overloads),
    ]


def _fields(declarations: list[Definition]) -> set[str]:
    """A field can implement a property."""
    return {name for found in declarations if found.is_type for name in found.scope.names}
