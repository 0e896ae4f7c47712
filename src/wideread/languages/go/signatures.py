"""The parameters and arguments of Go, and the places where a value is used as one of some type."""

from collections.abc import Iterator

from tree_sitter import Node

from wideread.languages.chains import chain_of, type_of
from wideread.languages.nodes import line_of, parts, text_of
from wideread.languages.scopes import ARGUMENT, BUILTIN, INDEX, INSTANCE, NOTHING, then
from wideread.languages.signatures import (
    Arguments,
    Fact,
    Handover,
    Mark,
    Parameter,
    Passed,
    SignatureRules,
    header,
    invocation,
    last_name,
)

_WITH_BODIES = ("function_declaration", "method_declaration", "func_literal")


def _function(node: Node) -> Iterator[Fact]:
    is_a_method = node.type in ("method_declaration", "method_elem")
    parameters = [Parameter("receiver")] * is_a_method
    for declared in parts(node.child_by_field_name("parameters")):
        passed = Passed.OTHER_POSITIONS if declared.type.startswith("variadic") else Passed.BY_POSITION
        names = declared.children_by_field_name("name") or [declared]
        parameters += [Parameter(text_of(name), passed) for name in names if name.is_named]
    yield header(node, parameters, Mark.RECEIVER * is_a_method | Mark.ABSTRACT * (node.type == "method_elem"))


def _call(node: Node) -> Iterator[Fact]:
    callee, given = node.child_by_field_name("function"), parts(node.child_by_field_name("arguments"))
    # One call that gives several values can be all the arguments of another.
    spreads = len(given) == 1 and given[0].type == "call_expression"
    yield from invocation(node, last_name(callee), Arguments(len(given), spreads=spreads))
    for number, argument in enumerate(given):
        yield from _handover(argument, then(chain_of(callee), f"{ARGUMENT}{number}"))
    if len(given) == 1:
        # If what is called is a type, this is a conversion.
        yield from _handover(given[0], then(chain_of(callee), INSTANCE))


def _handover(value: Node | None, expected: str) -> Iterator[Fact]:
    given = chain_of(value)
    if value and given and expected and not given.startswith((BUILTIN, NOTHING)):
        yield Handover(given, expected, value.start_byte, line_of(value))


def _variables(node: Node) -> Iterator[Fact]:
    for value in parts(node.child_by_field_name("value")):
        yield from _handover(value, type_of(node.child_by_field_name("type")))


def _assignment(node: Node) -> Iterator[Fact]:
    targets, values = parts(node.child_by_field_name("left")), parts(node.child_by_field_name("right"))
    for target, value in zip(targets, values, strict=False):
        if text_of(target) != "_":
            yield from _handover(value, chain_of(target))


def _return(node: Node) -> Iterator[Fact]:
    function = node.parent
    while function and function.type not in _WITH_BODIES:
        function = function.parent
    result = function and function.child_by_field_name("result")
    types = [result]
    if result and result.type == "parameter_list":
        types = [
            declared.child_by_field_name("type")
            for declared in parts(result)
            for _ in declared.children_by_field_name("name") or [declared]
        ]
    for declared, value in zip(types, parts(next(iter(parts(node)), None)), strict=False):
        yield from _handover(value, type_of(declared))


def _literal(node: Node) -> Iterator[Fact]:
    made = type_of(node.child_by_field_name("type"))
    for element in parts(node.child_by_field_name("body")):
        *key, value = parts(element) if element.type == "keyed_element" else [element]
        yield from _handover(value.named_child(0), then(made, INDEX))
        if key and text_of(key[0]).isidentifier():
            yield from _handover(value.named_child(0), then(made, text_of(key[0])))


SIGNATURES = SignatureRules(
    {
        **dict.fromkeys([*_WITH_BODIES, "method_elem", "function_type"], _function),
        "call_expression": _call,
        "var_spec": _variables,
        "assignment_statement": _assignment,
        "return_statement": _return,
        "composite_literal": _literal,
    }
)
