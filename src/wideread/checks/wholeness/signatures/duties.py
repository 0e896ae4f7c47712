"""What one type owes to the interfaces, traits and abstract classes above it, and does not give."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wideread.checks.wholeness.signatures.binding import fault_in, fullest_call, least_call, written
from wideread.checks.wholeness.signatures.side import Side, is_universal, place_of
from wideread.index.names.definitions import Definition
from wideread.index.names.overloads import may_override
from wideread.languages.signatures import Arguments, Mark, Passed


class Lapse(NamedTuple):
    """A member that a type lacks, or that does not have the parameters which are asked of it."""

    member: str
    at: Definition
    """The method that differs, or else the type."""
    detail: str
    is_sure: bool = True


def lapses_of(side: Side, owner: Definition) -> Iterator[Lapse]:
    """`owner` is a type or an `impl` block, which says what it derives from."""
    if side.headers.of(owner) is None or owner.kind in ("trait", "type"):
        return
    if owner.kind == "impl":
        bases = [base.definition for base in side.hierarchy.bases(owner) if base.definition]
    else:
        bases = sorted(side.hierarchy.ancestors(owner) - {*side.hierarchy.parts(owner)}, key=place_of)
    for base in bases:
        yield from _differing(side, owner, base)
        if _must_be_whole(side, owner):
            yield from lacking(side, owner, base)
    if owner.scoping.overloads and not side.has_unknown_bases(owner, with_interfaces=True):
        yield from _overriding_nothing(side, owner, bases)


def _must_be_whole(side: Side, owner: Definition) -> bool:
    parts = side.hierarchy.parts(owner)
    if any(side.headers.marks(part) & Mark.ABSTRACT for part in parts):
        return False
    if owner.scoping.erases_interfaces and owner.parent:
        # An interface of the class's own name gives it more members.
        return len(owner.parent.children.get(owner.name, ())) <= 1
    return not any(Mark.ABSTRACT in side.headers.marks(method) for method in _methods(side, owner))


def _methods(side: Side, owner: Definition) -> list[Definition]:
    members = owner.children if owner.kind in ("impl", "trait") else side.hierarchy.members(owner)
    return [found for named in members.values() for found in named if found.is_callable]


def _givers(side: Side, owner: Definition) -> list[Definition]:
    """Return the types from which one can have an implementation."""
    if owner.kind == "impl":
        return [owner]
    if owner.scoping.dynamic:
        return [kin for kin in side.hierarchy.order(owner) if kin]
    return [owner, *sorted(side.hierarchy.ancestors(owner) - {owner}, key=place_of)]


def lacking(side: Side, owner: Definition, base: Definition) -> Iterator[Lapse]:
    """Yield what `base` itself requires and `owner` does not have."""
    givers = _givers(side, owner)
    if owner.kind != "impl" and side.has_unknown_bases(owner, with_interfaces=False):
        return
    if any(Mark.REWRITTEN in side.headers.marks(giver) for giver in givers):
        return
    title = f"`{owner.name or owner.scope.owner}`" if owner.name or owner.scope.owner else "This type"
    header = side.headers.of(base)
    for name in header.properties if header else ():
        if name.isidentifier() and not any(_has_a_property(side, giver, name) for giver in givers):
            yield Lapse(
                name, owner, f"{title} lacks `{name}`, which `{base.name}` at {place_of(base)} requires."
            )
    for asked in _methods(side, base):
        is_asked = Mark.ABSTRACT in side.headers.marks(asked) and asked.name.isidentifier()
        if not is_asked or (is_universal(asked.name, base.path) and owner.kind != "impl"):
            continue
        if any(asked.name in giver.scope.names for giver in givers if not giver.scoping.overloads):
            continue
        offered = [
            method
            for giver in givers
            for method in _methods(side, giver)
            if method.name == asked.name
            if owner.kind == "interface" or not _is_only_declared(side, method)
        ]
        if not offered or (
            asked.scoping.overloads and not any(_agrees(side, found, asked) for found in offered)
        ):
            shown = written(asked.name, side.parameters(asked) or ())
            is_counted = all(len(found.scope.takes) != len(asked.scope.takes) for found in offered)
            detail = f"{title} lacks {shown}, which `{base.name}` requires at {place_of(asked)}."
            yield Lapse(asked.name, owner, detail, is_counted)


def _is_only_declared(side: Side, method: Definition) -> bool:
    """In Go, a struct has the methods of an interface that it embeds."""
    return Mark.ABSTRACT in side.headers.marks(method) and not method.scoping.structural_types


def _has_a_property(side: Side, giver: Definition, name: str) -> bool:
    header = side.headers.of(giver)
    if header and name in header.properties:
        return False
    words = [name, *(giver.scoping.other_names(name) if giver.scoping.other_names else ())]
    return name in giver.scope.names or any(word in side.hierarchy.members(giver) for word in words)


def _agrees(side: Side, method: Definition, asked: Definition) -> bool:
    """Where methods are overloaded, only one with the same parameters overrides another."""
    if method.scoping is not asked.scoping:
        # Java sees the receiver of a Kotlin extension, and the continuation of a suspending function.
        return True
    return may_override(side.resolver, method, asked)


def _differing(side: Side, owner: Definition, base: Definition) -> Iterator[Lapse]:
    if owner.scoping.overloads:
        return
    declared = _methods(side, base)
    for method in _methods(side, owner):
        asked = [found for found in declared if found.name == method.name]
        if len(asked) == 1 and method.kind == "function" and (lapse := differs(side, method, asked[0])):
            yield lapse


def differs(side: Side, method: Definition, asked: Definition) -> Lapse | None:
    """Compare a method with the one that it implements, in a language that has no overloads."""
    given, wanted = side.parameters(method), side.parameters(asked)
    marks = side.headers.marks(method) | side.headers.marks(asked)
    if (
        given is None
        or wanted is None
        or Mark.REWRITTEN in marks
        or method.name in ("__new__", "__init_subclass__")
    ):
        return None
    is_sure = True
    if method.scoping.erases_interfaces:
        # A method may ignore the last of its arguments, but cannot ask for more.
        has_a_rest = any(parameter.passed == Passed.OTHER_POSITIONS for parameter in wanted)
        is_different = not has_a_rest and sum(parameter.is_required for parameter in given) > len(wanted)
        is_sure = all(side.headers.in_file(found.path).is_enforced for found in (method, asked))
    elif method.scoping.dynamic:
        is_open = any(
            parameter.passed in (Passed.OTHER_POSITIONS, Passed.OTHER_NAMES) for parameter in wanted
        )
        calls: Sequence[Arguments] = () if is_open else (least_call(wanted), fullest_call(wanted))
        faults = [fault_in(call, given) for call in calls]
        is_different, is_sure = any(faults), all(faults) and Mark.ABSTRACT in side.headers.marks(asked)
    else:
        is_different = [found.passed for found in given] != [found.passed for found in wanted]
    return _unlike(side, method, asked, is_sure=is_sure) if is_different else None


def _unlike(side: Side, method: Definition, asked: Definition, *, is_sure: bool) -> Lapse:
    given, wanted = (written(found.qualified_name, side.parameters(found) or ()) for found in (method, asked))
    detail = f"{given} does not have the parameters of {wanted} at {place_of(asked)}."
    return Lapse(method.name, method, detail, is_sure)


def _overriding_nothing(side: Side, owner: Definition, bases: Sequence[Definition]) -> Iterator[Lapse]:
    inherited = [method for base in bases for method in _methods(side, base)]
    for method in _methods(side, owner):
        if Mark.OVERRIDES not in side.headers.marks(method) or is_universal(method.name, method.path):
            continue
        asked = [found for found in inherited if found.name == method.name]
        if asked and not any(_agrees(side, method, found) for found in asked):
            is_counted = all(len(found.scope.takes) != len(method.scope.takes) for found in asked)
            yield _unlike(side, method, asked[0], is_sure=is_counted)
