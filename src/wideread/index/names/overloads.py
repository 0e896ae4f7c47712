"""Choosing among the methods of one name by the number and the evident types of a call's arguments."""

from collections.abc import Sequence

from wideread.index.names.definitions import Definition, Value
from wideread.index.names.resolver import Resolver
from wideread.languages.scopes import ANY_NUMBER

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
) -> tuple[Definition, ...]:
    """Return the methods that a call may mean. They come nearest first, so an override hides what it overrides."""
    by_parameters: dict[object, Definition] = {}
    for method in methods:
        by_parameters.setdefault(parameters_of(resolver, method), method)
    candidates = list(by_parameters.values())
    if arguments is None:
        return tuple(candidates)
    candidates = [m for m in candidates if m.scope.least <= len(arguments) <= m.scope.most] or candidates
    if len(candidates) == 1:
        return tuple(candidates)
    given = [resolver.meaning(scope, argument, None, at) for argument in arguments]
    fits = {method: _fit_of_all(resolver, method, given) for method in candidates}
    best = [method for method in candidates if fits[method] == _EXACTLY]
    return tuple(best or [method for method in candidates if fits[method] != _NO] or candidates)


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
    taken = _taken(resolver, method)
    if method.scope.most == ANY_NUMBER:
        return min([_MAYBE, *map(_fit, [resolver] * len(given), taken[:-1], given)])
    return min(map(_fit, [resolver] * len(given), taken, given), default=_EXACTLY)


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
