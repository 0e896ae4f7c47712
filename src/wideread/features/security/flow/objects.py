"""Attributes of modules, classes, their instances and libraries' values."""

from collections.abc import Iterator

from wideread.features.security.flow.containers import emptiness, exact_items
from wideread.features.security.flow.ir import Function
from wideread.features.security.flow.machine import Machine
from wideread.features.security.flow.secrets import marked_if_secret
from wideread.features.security.flow.state import Thing
from wideread.features.security.flow.values import (
    CLEAN,
    Arguments,
    Bound,
    Class,
    Closure,
    Module,
    Value,
    any_of,
)

_MAX_ANCESTORS = 30


def ancestry(cls: Class) -> list[Class]:
    found = [cls]
    for each in found:
        bases = [base for value in each.bases for base in value.code if isinstance(base, Class)]
        found += [base for base in bases if base not in found][: _MAX_ANCESTORS - len(found)]
    return found


def library_bases(cls: Class) -> list[str]:
    return [base.name for each in ancestry(cls) for base in each.bases if base.name and not base.code]


def class_member(machine: Machine, classes: list[Class], name: str) -> Value | None:
    return next((found for each in classes if (found := machine.state.variable(each.scope, name))), None)


def fields_of(machine: Machine, cls: Class) -> Iterator[tuple[str, str]]:
    """Each declared field and its type. A lowering gives them as the members `NAME:`."""
    for each in reversed(ancestry(cls)):
        for name in each.scope.names:
            if name.endswith(":"):
                yield name[:-1], (machine.state.variable(each.scope, name) or CLEAN).string or ""


def is_decorated(function: Function, *names: str) -> bool:
    return any(each[-1] in names for each in function.get("decorators", ()))


def bound(value: Value, receiver: Value | None) -> Value:
    if not value.code:
        return value
    code = [
        Bound(each, receiver) if isinstance(each, Closure) and "receiver" in each.function else each
        for each in value.code
    ]
    return value._replace(code=tuple(code))


def own_member(machine: Machine, value: Value, name: str) -> Value | None:
    """One that the project's code defines or has set."""
    found = [_of_thing(machine, value, thing, name) for thing in machine.things(value)]
    for each in value.code:
        if isinstance(each, Module):
            found.append(machine.imported(each, name))
        elif isinstance(each, Class) and (member := class_member(machine, ancestry(each), name)):
            functions = [code.function for code in member.code if isinstance(code, Closure)]
            is_unbound = any(
                f.get("receiver") == "self" and not is_decorated(f, "classmethod") for f in functions
            )
            found.append(bound(member, None if is_unbound else value))
    members = [each for each in found if each]
    return any_of(members) if members else None


def _of_thing(machine: Machine, value: Value, thing: Thing, name: str) -> Value | None:
    if name in thing.items:
        item = thing.items[name]
        # In Python, a dict's keys do not hide its methods.
        is_hidden = thing.kind == "dict" and machine.rules.constructor == "__init__"
        return None if is_hidden else bound(item, value) if thing.kind == "dict" else item
    member = thing.of and class_member(machine, ancestry(thing.of), name)
    if not member or (thing.rest and not member.code):
        return None
    getters = [each for each in member.code if isinstance(each, Closure)]
    if getters and is_decorated(getters[0].function, "property", "cached_property"):
        return machine.call(bound(member, value), Arguments([], {}))
    return bound(member, value)


def name_of(value: Value) -> str:
    classes = [each for each in value.code if isinstance(each, Class)]
    return next(iter(library_bases(classes[0])), "?") if classes else value.name or "?"


def length_of(machine: Machine, value: Value) -> Value:
    if value.string is not None:
        return Value(len(value.string))
    items = exact_items(machine, value)
    if items and value.refs[0] not in machine.settled:
        return Value(len(items))
    proofs = emptiness(machine, value)
    return Value(name="len()", if_false=proofs) if proofs else CLEAN


def attribute(machine: Machine, value: Value, name: str) -> Value:
    member = own_member(machine, value, name)
    if member is None or value.taints:
        things = machine.things(value)
        if any(thing.of for thing in things) and (request := carrier(machine, attribute=name)):
            return request
        if name == "length":
            return length_of(machine, value)
        if not member and name != "__getattr__" and (getter := own_member(machine, value, "__getattr__")):
            return machine.call(getter, Arguments([Value(name)], {}))
        loose = machine.whole(value.data, *(thing.rest for thing in things if thing.rest))
        other = machine.named(f"{name_of(value)}.{name}", machine.part(loose, f".{name}"))
        for effect in machine.rules.effects[other.name] if other.taints else ():
            other = other.labelled(effect.labels) if effect.does == "attribute" else other
        member = any_of([member, other]) if member else other
    return marked_if_secret(machine, name, member)


def carrier(machine: Machine, *, name: str = "", type_name: str = "", attribute: str = "") -> Value | None:
    for each in machine.rules.carriers:
        fits = name in each.names or type_name in each.types or attribute in each.attributes
        if fits and (not each.needs or machine.words_of(machine.frame.scope.path).intersection(each.needs)):
            return machine.named(each.becomes, CLEAN)
    return None
