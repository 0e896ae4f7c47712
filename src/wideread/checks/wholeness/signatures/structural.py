"""In Go, the types that are used as an interface which a change leaves them short of."""

from collections.abc import Iterator, Sequence

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.signatures.changed import Altered
from wideread.checks.wholeness.signatures.duties import Lapse, differs, lacking
from wideread.checks.wholeness.signatures.implementations import altered_types, problem_of
from wideread.checks.wholeness.signatures.side import Side, place_of
from wideread.domain.results import Problem
from wideread.index.names.definitions import Definition
from wideread.index.names.members import Wanted
from wideread.languages.scopes import ALIASED

Pair = tuple[Definition, Definition]
"""A type, and an interface that it is used as."""


def unsatisfied_interfaces(
    change: ProjectChange, before: Side, after: Side, altered: Sequence[Altered]
) -> Iterator[Problem]:
    types = [
        found for found in altered_types(change, before, after, altered) if found.scoping.structural_types
    ]
    paths = list(
        dict.fromkeys([*change.written, *(path for found in types for path in _reach(after, found))])
    )
    after.headers.read(paths)
    seen: set[Pair] = set()
    for path in paths:
        for pair, line in _uses(after, path).items():
            lapses = [] if pair in seen else list(_lapses(after, *pair))
            seen.add(pair)
            earlier = _uses(before, change.origin_of(path)) if lapses else {}
            alike = [
                old for old in earlier if [found.name for found in old] == [found.name for found in pair]
            ]
            known = {lapse.member for old in alike for lapse in _lapses(before, *old)}
            for lapse in lapses:
                if lapse.member not in known and (lapse.is_sure or alike):
                    detail = f"{lapse.detail[:-1]}, and is used as `{pair[1].name}` at {path}:{line}."
                    yield problem_of(lapse._replace(detail=detail), is_certain=lapse.is_sure)


def _reach(side: Side, altered: Definition) -> Iterator[str]:
    """Yield the files that name a type, or call a function that takes or returns it."""
    for owner in (altered, *side.descendants(altered)):
        for usage in side.usages(owner) if owner.name else ():
            yield usage.path
            function = usage.scope
            is_a_receiver = (
                function and side.hierarchy.owner_of(function) is owner and usage.at < function.scope.at
            )
            if function and function.name and usage.at < function.scope.body and not is_a_receiver:
                yield from (caller.path for caller in side.usages(function))


def _uses(side: Side, path: str | None) -> dict[Pair, int]:
    """Return the first line of a file on which each type is used as each interface."""
    found: dict[Pair, int] = {}
    if path is None or (file := side.names.resolved_file(path)) is None:
        return found
    for given, expected, at, line in side.headers.in_file(path).handovers:
        interface = _type_of(side, file, expected, at)
        if interface and interface.kind == "interface" and (owner := _type_of(side, file, given, at)):
            found.setdefault((owner, interface), line)
    return found


def _type_of(side: Side, file: Definition, chain: str, at: int) -> Definition | None:
    value = side.resolver.meaning(file.scope_at(at), chain, None, at)
    return (
        value.of[0] if value and value.kind == "instance" and value.is_sure and value.of[0].is_type else None
    )


def _lapses(side: Side, owner: Definition, interface: Definition) -> Iterator[Lapse]:
    underlying = side.resolver.members.held(owner, ALIASED)
    if owner is interface or (underlying and underlying.kind in ("instance", "foreign") and underlying.of):
        return
    for base in sorted(side.hierarchy.ancestors(interface), key=place_of):
        if base.kind != "interface":
            continue
        yield from lacking(side, owner, base)
        for name, (asked, *_) in side.hierarchy.members(base).items():
            found = side.resolver.members.own(owner, name, Wanted.CALLEE, None)
            methods = found.of if found and found.kind == "definition" and asked.is_callable else ()
            lapses = [differs(side, method, asked) or _of_other_types(method, asked) for method in methods]
            if all(lapses):
                yield from filter(None, lapses[:1])


def _of_other_types(method: Definition, asked: Definition) -> Lapse | None:
    """Types are compared as they are written, so an alias or a type parameter can make equal ones look different."""
    if method.scope.signature == asked.scope.signature:
        return None
    detail = (
        f"`{method.qualified_name}` does not have the types of `{asked.qualified_name}` at {place_of(asked)}."
    )
    return Lapse(method.name, method, detail, is_sure=False)
