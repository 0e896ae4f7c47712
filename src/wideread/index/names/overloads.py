"""Choosing among the methods of one name by the number and the evident types of a call's arguments."""

from collections.abc import Sequence

from wideread.index.names.definitions import Definition, Value
from wideread.index.names.resolver import Resolver
from wideread.languages.scopes import ANY_NUMBER, CONVERTS, PER_PLATFORM

_WIDENING = ("byte", "short", "char", "int", "long", "float", "double")
_BOXES = {"Integer": "int", "Character": "char", "string": "String", "bool": "boolean"} | {
    name.title(): name for name in (*_WIDENING, "boolean")
}
_FINAL = frozenset({*_WIDENING, "boolean", "String", "Class"})
_NO, _MAYBE, _YES, _EXACTLY = range(4)


def fitting(
    resolver: Resolver,
    scope: Definition,
    methods: Sequence[Definition],
    arguments: Sequence[str] | None,
    at: int,
    *,
    as_extension: bool,
) -> tuple[Definition, ...]:
    """Return the methods that a call may mean, which are none if it fits none.

    They come nearest first, so an override hides what it overrides.
    """
    nearest: dict[object, Definition] = {}
    candidates = [
        method
        for method in methods
        if len(methods) == 1
        or method.scope.receiver
        or not (method.parent and method.parent.is_type and method.is_callable)
        or not _is_hidden(resolver, method, nearest.setdefault(parameters_of(resolver, method), method))
    ]
    if arguments is None:
        return tuple(candidates)
    given = [resolver.meaning(scope, argument, None, at) for argument in arguments]
    fits = {
        method: _fit_of_all(resolver, method, given[bool(method.scope.receiver and not as_extension) :])
        for method in candidates
    }
    best = [method for method in candidates if fits[method] == _EXACTLY]
    return tuple(best or [method for method in candidates if fits[method] != _NO])


def _is_hidden(resolver: Resolver, method: Definition, nearest: Definition) -> bool:
    """Two methods of one type are overloads, although their parameters may look alike to us."""
    return bool(nearest.parent and method.parent not in resolver.hierarchy.parts(nearest.parent))


def may_override(resolver: Resolver, method: Definition, other: Definition) -> bool:
    """Return False if their parameters surely differ. One may have a type where the other has a type parameter."""
    if not (method.is_callable and other.is_callable):
        return method.is_overridable_property and other.is_overridable_property
    if method.scoping.has_usings and method.arity != other.arity:
        return False
    mine, theirs = _taken(resolver, method), _taken(resolver, other)
    return len(mine) == len(theirs) and all(
        _fit(resolver, first, second) or _fit(resolver, second, first)
        for first, second in zip(mine, theirs, strict=True)
    )


def are_twins(resolver: Resolver, first: Definition, second: Definition) -> bool:
    """Return True if two platforms declare one symbol, as with Kotlin's `expect` and `actual`."""
    pair = (first, second)
    if not all(any(around.scope.signature == PER_PLATFORM for around in found.outwards()) for found in pair):
        return False
    names = {(found.in_file[0].scope.package, found.qualified_name, found.is_local) for found in pair}
    is_one_name = len(names) == 1 and first.path != second.path and not first.is_local
    return is_one_name and (not first.is_callable or may_override(resolver, first, second))


def parameters_of(resolver: Resolver, method: Definition) -> tuple[object, ...]:
    """Return what tells a method from its overloads. A type parameter could be any type, and is None."""
    return (*(_type_of(value) for value in _taken(resolver, method)), method.scope.most)


def _taken(resolver: Resolver, method: Definition) -> list[Value | None]:
    return [resolver.meaning(method, chain, None, method.scope.start) for chain in method.scope.takes]


def _type_of(value: Value | None) -> object:
    if value is None or value.kind not in ("instance", "foreign", "many", "table"):
        return None
    if value.kind == "instance":
        return value.of[0]
    return value.name.rpartition(".")[2] or (_type_of(value.element), "[]")


def _fit_of_all(resolver: Resolver, method: Definition, given: list[Value | None]) -> int:
    if not method.scope.least <= len(given) <= method.scope.most:
        return _NO
    is_variadic, taken = method.scope.most == ANY_NUMBER, _taken(resolver, method)
    fits = [
        _fit(resolver, parameter, argument) or _converts(method, parameter, argument)
        for parameter, argument in zip(taken[:-1] if is_variadic else taken, given, strict=False)
    ]
    # A parameter that is left to its default makes the fit less close.
    return min([_MAYBE if is_variadic else _EXACTLY if len(given) == len(taken) else _YES, *fits])


def _converts(method: Definition, parameter: Value | None, argument: Value | None) -> int:
    """A type of ours says if it converts. One from outside may, unless we know better."""
    wanted, given = _type_of(parameter), _type_of(argument)
    is_declared = any(
        isinstance(type_, Definition) and CONVERTS in type_.scope.names for type_ in (wanted, given)
    )
    is_open = isinstance(wanted, str) and wanted not in _FINAL and not wanted.endswith(("Exception", "Type"))
    return _MAYBE if method.scoping.converts_implicitly and (is_declared or is_open) else _NO


def _fit(resolver: Resolver, parameter: Value | None, argument: Value | None) -> int:
    wanted, given = _type_of(parameter), _type_of(argument)
    if wanted is None or given is None:
        is_a_function = argument is not None and argument.kind == "definition"
        return _NO if is_a_function and wanted in _FINAL else _MAYBE
    if wanted == given:
        return _EXACTLY
    if isinstance(wanted, Definition):
        return (
            _YES if isinstance(given, Definition) and wanted in resolver.hierarchy.ancestors(given) else _NO
        )
    if isinstance(wanted, tuple) != isinstance(given, tuple) and wanted not in ("Serializable", "Cloneable"):
        return _NO
    wanted, given = (_BOXES.get(name, name) if isinstance(name, str) else name for name in (wanted, given))
    if wanted in _WIDENING and given in _WIDENING:
        return _YES if _WIDENING.index(given) <= _WIDENING.index(wanted) and wanted != "char" else _NO
    if wanted == given:
        return _YES
    is_general = wanted in ("CharSequence", "Number", "Comparable", "Serializable", "Type")
    return _NO if wanted in _FINAL or (given in _FINAL and not is_general) else _MAYBE
