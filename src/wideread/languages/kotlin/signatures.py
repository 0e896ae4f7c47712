"""The parameters and arguments of Kotlin."""

from collections.abc import Iterator

from tree_sitter import Node

from wideread.languages.java.signatures import SIGNATURES as JAVA
from wideread.languages.nodes import child_of_type, parts, text_of
from wideread.languages.scopes import OWN_CLASS, SUPER
from wideread.languages.signatures import (
    Arguments,
    Fact,
    Mark,
    Parameter,
    Passed,
    SignatureRules,
    header,
    invocation,
    last_name,
)


def _modifiers(node: Node) -> set[str]:
    return set(text_of(child_of_type(node, "modifiers")).split())


def _is_abstract(member: Node, *bodies: str) -> bool:
    owner = member.parent and member.parent.parent
    is_in_an_interface = owner is not None and child_of_type(owner, "interface") is not None
    return "abstract" in _modifiers(member) or (is_in_an_interface and not child_of_type(member, *bodies))


def _function(node: Node) -> Iterator[Fact]:
    parameters, passed = [], Passed.EITHER_WAY
    for part in parts(child_of_type(node, "function_value_parameters", "class_parameters")):
        if part.type in ("parameter", "class_parameter"):
            name = text_of(child_of_type(part, "identifier"))
            if "vararg" in {*_modifiers(part), *text_of(part.prev_sibling).split()}:
                parameters.append(Parameter(name, Passed.OTHER_POSITIONS))
                passed = Passed.BY_NAME
            else:
                has_default = child_of_type(part, "=") is not None or text_of(part.next_sibling) == "="
                parameters.append(Parameter(name, passed, has_default))
    modifiers = _modifiers(node)
    marks = Mark.ABSTRACT * (node.type == "function_declaration" and _is_abstract(node, "function_body"))
    # The defaults of an `actual` function stand in its `expect` twin.
    marks |= Mark.OVERRIDES * ("override" in modifiers) | Mark.REWRITTEN * ("actual" in modifiers)
    yield header(node, parameters, marks | Mark.REWRITTEN * ("@JvmOverloads" in modifiers))


def _class(node: Node) -> Iterator[Fact]:
    modifiers, body = _modifiers(node), child_of_type(node, "class_body", "enum_class_body")
    members, bases = parts(body), parts(child_of_type(node, "delegation_specifiers"))
    is_interface = child_of_type(node, "interface") is not None
    is_abstract = is_interface or bool(modifiers & {"abstract", "sealed"})
    is_abstract |= any(part.type == "enum_entry" and child_of_type(part, "class_body") for part in members)
    is_generated = bool(modifiers & {"expect", "actual", "external", "@Parcelize"}) or any(
        child_of_type(base, "explicit_delegation") for base in bases
    )
    has_a_default = node.type == "class_declaration" and not (
        is_interface or any(part.type.endswith("_constructor") for part in (*parts(node), *members))
    )
    properties = [
        text_of(variable.named_child(0))
        for part in members
        if part.type == "property_declaration" and _is_abstract(part, "getter")
        if (variable := child_of_type(part, "variable_declaration"))
    ]
    marks = Mark.ABSTRACT * is_abstract | Mark.REWRITTEN * is_generated
    yield header(node, [] if has_a_default else None, marks, properties)


def _arguments(call: Node) -> Arguments:
    given = parts(child_of_type(call, "value_arguments"))
    labels = [text_of(part.named_child(0)) if child_of_type(part, "=") else "" for part in given]
    return Arguments.labelled(labels)._replace(has_block=_has_a_block(call))


def _has_a_block(call: Node) -> bool:
    """The grammar can give a trailing lambda to any expression that ends with the call."""
    around: Node | None = call
    while around and around.end_byte == call.end_byte:
        if text_of(around.next_sibling).startswith("{") and around.next_sibling:
            return around.next_sibling.type == "annotated_lambda"
        around = around.parent
    return child_of_type(call, "annotated_lambda") is not None


def _call(node: Node) -> Iterator[Fact]:
    if node.type == "constructor_delegation_call":
        word = child_of_type(node, "this", "super")
        yield from invocation(node, word, _arguments(node), SUPER if text_of(word) == "super" else OWN_CLASS)
    elif node.type == "enum_entry":
        yield from invocation(node, child_of_type(node, "identifier"), _arguments(node), OWN_CLASS)
    elif node.type == "constructor_invocation":
        names = [part for part in parts(child_of_type(node, "user_type")) if part.type == "identifier"]
        yield from invocation(node, names[-1] if names else None, _arguments(node))
    else:
        yield from invocation(node, last_name(node.named_child(0)), _arguments(node))


_CALLS = ("call_expression", "constructor_invocation", "constructor_delegation_call", "enum_entry")
SIGNATURES = SignatureRules(
    {
        **dict.fromkeys(["function_declaration", "primary_constructor", "secondary_constructor"], _function),
        **dict.fromkeys(
            ["class_declaration", "object_declaration", "object_literal", "companion_object"], _class
        ),
        **dict.fromkeys(_CALLS, _call),
    },
    universal=JAVA.universal | {"copy", "let", "run", "apply", "also", "with", "use", "to", "invoke"},
)
