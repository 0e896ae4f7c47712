"""The lists of parameters of which a call must fit one: a function's overloads, or a type's constructors."""

from collections.abc import Sequence
from typing import NamedTuple

from wideread.checks.wholeness.signatures.side import Side
from wideread.index.names.definitions import Definition, Value
from wideread.languages.scopes import CALLEE, OWN_CLASS, PATH, SUPER
from wideread.languages.signatures import Invocation, Mark, Parameter


class Overload(NamedTuple):
    """A function or a type, with the parameters that one call sees of it."""

    definition: Definition
    parameters: Sequence[Parameter]


class Callee(NamedTuple):
    """What a call reaches. It has no overloads if their parameters cannot be told."""

    overloads: Sequence[Overload]
    is_sure: bool = True
    through: Definition | None = None
    """The type that it is a member or a constructor of, as the call sees it."""


_UNREADABLE = Callee(())


def callee_of(side: Side, scope: Definition, call: Invocation) -> Callee | None:
    """Return None if the index of names cannot tell what is called."""
    if call.chain in (SUPER, OWN_CLASS):
        return _delegated_to(side, scope, call.chain)
    value = side.resolver.meaning(scope, call.chain, None, call.at)
    if value is None or (value.kind == "unknown" and not value.means):
        return None
    if value.kind != "definition":
        return _UNREADABLE
    first = value.of[0]
    is_held = any(found.bindings for found in value.means)
    if first.is_type or first.kind == "variant":
        made = [_constructors(side, found) for found in value.of]
        if not all(found.overloads for found in made) or (is_held and not first.scoping.dynamic):
            return _UNREADABLE
        overloads = [overload for found in made for overload in found.overloads]
        # A variable that holds a class may be given a subclass, whose constructor is another.
        is_sure = value.is_sure and (not is_held or call.word == "cls")
        return Callee(overloads, is_sure and all(found.is_sure for found in made), first)
    if call.word in ("call", "apply") and first.name != call.word:
        return _UNREADABLE
    if is_held:
        # A variable may be given another function, unless its type is that of a function.
        is_typed = all(found.has_a_declared_type for found in value.means) and first.kind == "prototype"
        return _overloads(side, value.of, is_sure=value.is_sure) if is_typed else _UNREADABLE
    functions = value.means or value.of
    if first.scoping.erases_interfaces:
        # Callers do not see the implementation of a function that has overloads.
        functions = tuple(found for found in functions if found.kind == "prototype") or functions
    found = _overloads(side, functions, is_sure=value.is_sure, unbound=_is_unbound(side, scope, call, value))
    return found._replace(through=value.receiver or side.hierarchy.owner_of(first))


def _is_unbound(side: Side, scope: Definition, call: Invocation, value: Value) -> bool:
    """Return True if a method's receiver would be among the arguments, as in `Base.close(self)`."""
    before = call.chain.removesuffix(f".{CALLEE}").rpartition(".")[0]
    if scope.scoping.module_tree:
        return before.endswith(PATH) or not before
    if scope.scoping.has_usings:
        return not value.as_extension
    receiver = side.resolver.meaning(scope, before, None, call.at) if before else None
    return receiver is None or receiver.kind == "definition"


def _overloads(
    side: Side, functions: Sequence[Definition], *, is_sure: bool = True, unbound: bool = False
) -> Callee:
    overloads = []
    for function in functions:
        header = side.headers.of(function)
        if header is None or function.kind == "property" or not function.is_callable:
            return _UNREADABLE
        is_whole = unbound and Mark.BOUND not in header.marks
        overloads.append(
            Overload(function, (header.parameters if is_whole else side.parameters(function)) or ())
        )
        owner = side.hierarchy.owner_of(function)
        is_replaced = (
            function.scoping.calls_classes
            and function.scoping.dynamic
            and owner
            and function.name in owner.scope.names
        )
        is_sure &= Mark.REWRITTEN not in header.marks and not is_replaced
    return Callee(overloads, is_sure)


def _delegated_to(side: Side, scope: Definition, chain: str) -> Callee:
    """Return the constructors that `super(…)` or `this(…)` can run."""
    owner = side.hierarchy.class_around(scope)
    if owner and chain == SUPER:
        bases = (base.definition for base in side.hierarchy.bases(owner) if _may_be_a_class(base.definition))
        owner = next(bases, None)
    return _constructors(side, owner)._replace(through=owner) if owner else _UNREADABLE


def _may_be_a_class(base: Definition | None) -> bool:
    return base is None or base.kind != "interface"


def _constructors(side: Side, made: Definition) -> Callee:
    if made.kind == "interface" or side.headers.of(made) is None:
        return _UNREADABLE
    if made.scoping.dynamic:
        return _inherited_constructor(side, made)
    members = (member for named in side.hierarchy.members(made).values() for member in named)
    # Kotlin calls the `invoke` of a companion as it does a constructor.
    declared = [
        member
        for member in members
        if side.headers.of(member)
        if member.kind == "constructor" or (member.name == "invoke" and made.scoping.calls_classes)
    ]
    parts = [header for part in side.hierarchy.parts(made) if (header := side.headers.of(part))]
    is_sure = not any(Mark.REWRITTEN in header.marks for header in parts)
    found = _overloads(side, declared, is_sure=is_sure)
    implied = [Overload(made, header.parameters) for header in parts[:1] if header.parameters is not None]
    return found._replace(overloads=[*found.overloads, *implied])


def _inherited_constructor(side: Side, made: Definition) -> Callee:
    """In Python and JavaScript, a class that has no constructor runs that of its nearest base."""
    order, members = side.hierarchy.order(made), side.hierarchy.members
    is_sure = not any(
        Mark.REWRITTEN in side.headers.marks(kin) or "__new__" in members(kin) for kin in order if kin
    )
    for number, kin in enumerate(order):
        header = side.headers.of(kin) if kin else None
        if kin is None or header is None or "__init__" in kin.scope.names:
            return _UNREADABLE
        if declared := members(kin).get("__init__") or members(kin).get("constructor"):
            visible = [
                found for found in declared if found.kind == "prototype" and kin.scoping.erases_interfaces
            ]
            return _overloads(side, visible or declared, is_sure=is_sure)
        if Mark.FIELDS in header.marks:
            return _of_fields(side, order[number:])._replace(is_sure=is_sure)
        if Mark.REWRITTEN in header.marks or "__new__" in members(kin):
            return _UNREADABLE
    return Callee([Overload(made, ())], is_sure)


def _of_fields(side: Side, order: Sequence[Definition | None]) -> Callee:
    """A dataclass takes the fields of its bases first. One that it declares again keeps its place and default."""
    known = [kin for kin in order if kin]
    is_a_tuple = any(base.endswith("NamedTuple") for base, _ in known[0].scope.bases)
    if None in order and not is_a_tuple:
        return _UNREADABLE
    fields: dict[str, Parameter] = {}
    assigned: set[str] = set()
    for kin in reversed(known):
        header = side.headers.of(kin)
        if header is None or Mark.REWRITTEN in header.marks:
            return _UNREADABLE
        declared = {field.name: field for field in header.parameters or ()}
        fields |= {
            name: field._replace(has_default=field.has_default or name in assigned)
            for name, field in declared.items()
        }
        assigned |= {name for name in kin.scope.names if name not in declared or declared[name].has_default}
    return Callee([Overload(known[0], list(fields.values()))])
