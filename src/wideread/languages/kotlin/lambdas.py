"""Kotlin's lambdas: what `it` and `this` are in each, by the function that it is given to."""

from tree_sitter import Node

from wideread.languages.kotlin.chains import TYPES, Call, call_of, chain_of, type_of
from wideread.languages.kotlin.mentions import callee_of
from wideread.languages.nodes import child_of_type, parts
from wideread.languages.scope_reader import ScopeReader
from wideread.languages.scopes import ARGUMENT, RETURNED, UNKNOWN, then

_PASS_THEIR_RECEIVER = frozenset({"let", "also", "takeIf", "takeUnless", "use"})
_PASS_NOTHING = frozenset({"apply", "run", "with", "lazy", "runCatching", "synchronized", "buildString"})
_HAVE_NO_RECEIVER = _PASS_THEIR_RECEIVER | frozenset(
    "lazy synchronized repeat require check forEach forEachIndexed onEach map mapNotNull mapIndexed flatMap filter "
    "filterNot any all none find first firstOrNull count groupBy associate associateBy sortedBy sumOf fold "
    "joinToString getOrElse getOrPut ifEmpty".split()
)


def lambda_literal(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "function", "")
    call, expected = _given_to(node)
    name = call.name if call else ""
    if receiver := _receiver(call, expected):
        reader.scopes[inner].receiver = receiver
    listed = child_of_type(node, "lambda_parameters")
    first = then(expected, f"{ARGUMENT}0")
    if call and name in _PASS_THEIR_RECEIVER:
        first = chain_of(call.receiver)
    if listed is None and name not in _PASS_NOTHING:
        reader.bind(inner, "it", first, written_in=scope)
    for number, parameter in enumerate(parts(listed)):
        if parameter.type == "variable_declaration":
            declared = child_of_type(parameter, *TYPES)
            chain = (
                type_of(declared) if declared else then(expected, f"{ARGUMENT}{number}") if number else first
            )
            reader.bind(inner, child_of_type(parameter, "identifier"), chain, written_in=scope)
    return inner


def _given_to(node: Node) -> tuple[Call | None, str]:
    """Return the call that a lambda trails, and the chain of the type that it is expected to have."""
    place = node.parent
    if place is None or place.parent is None:
        return None, ""
    if place.type == "annotated_lambda" and place.parent.type == "call_expression":
        return call_of(place.parent), then(callee_of(place.parent), f"{ARGUMENT}-1")
    if place.type == "value_argument" and place.child_count == 1 and place.parent.parent:
        return None, then(callee_of(place.parent.parent), f"{ARGUMENT}{parts(place.parent).index(place)}")
    return None, ""


def _receiver(call: Call | None, expected: str) -> str:
    if call and call.name == "with" and call.arguments:
        return chain_of(call.arguments[0].children[-1]) or UNKNOWN
    if call and call.name in ("apply", "run"):
        return (chain_of(call.receiver) or UNKNOWN) if call.receiver else ""
    return "" if call and call.name in _HAVE_NO_RECEIVER else expected or UNKNOWN


def function_type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "prototype", "")
    *receiver, result = [part for part in parts(node) if part.type in TYPES] or [node]
    listed = parts(child_of_type(node, "function_type_parameters"))
    reader.takes(inner, [type_of(parameter) for parameter in listed])
    reader.scopes[inner].receiver = (type_of(receiver[0]) or UNKNOWN) if receiver else ""
    reader.declare(inner, RETURNED, type_of(result))
    return inner
