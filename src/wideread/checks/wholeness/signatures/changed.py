"""The functions and types whose headers a change altered, added or removed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.signatures.side import Side
from wideread.index.names.definitions import Definition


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
            if _outline(before, old[name]) != _outline(after, new[name]):
                yield Altered(old[name], new[name])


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
    return [
        (header and header[2:], found.scope.bases, found.scope.takes, found.scope.signature, _fields(found))
        for found in declarations
        for header in [side.headers.of(found)]
    ]


def _fields(definition: Definition) -> set[str]:
    """A field can implement a property."""
    return set(definition.scope.names) if definition.is_type and definition.scope.bases else set()
