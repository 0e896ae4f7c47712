"""The parameters and arguments of C#."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from wideread.languages.csharp.chains import callee_of, word_of
from wideread.languages.csharp.scopes import KINDS, modifiers_of
from wideread.languages.nodes import child_of_type, field_text, line_of, parts, text_of
from wideread.languages.scopes import OWN_CLASS, SUPER
from wideread.languages.signatures import (
    Arguments,
    Fact,
    Invocation,
    Mark,
    Parameter,
    Passed,
    SignatureRules,
    header,
    invocation,
    last_name,
)

_DIRECTIVE = re.compile(r"^\s*#(?:if|else|endif)", re.M)


def _parameters(listed: Node | None) -> list[Parameter]:
    found = [
        Parameter(
            word_of(part.child_by_field_name("name")),
            Passed.EITHER_WAY,
            child_of_type(part, "=") is not None
            or "Optional" in text_of(child_of_type(part, "attribute_list")),
        )
        for part in parts(listed)
        if part.type == "parameter"
    ]
    # The grammar gives a `params` parameter no node of its own.
    variadic = field_text(listed, "name") if listed else ""
    return [*found, Parameter(variadic, Passed.OTHER_POSITIONS)] if variadic else found


def _is_abstract(member: Node) -> bool:
    """One that only some builds have is not asked of any implementation."""
    owner = member.parent and member.parent.parent
    if owner is None or owner.type not in KINDS:
        return False
    holders = [member, *parts(member.child_by_field_name("accessors"))]
    has_a_body = any(
        part.child_by_field_name("body") or part.child_by_field_name("value") for part in holders
    )
    modifiers = modifiers_of(member)
    is_implied = owner.type == "interface_declaration" and not has_a_body and "static" not in modifiers
    return is_implied or "abstract" in modifiers


def _method(node: Node) -> Iterator[Fact]:
    listed, modifiers = node.child_by_field_name("parameters"), modifiers_of(node)
    if node.type == "constructor_declaration" and "static" in modifiers:
        return
    is_an_extension = any("this" in modifiers_of(part) for part in parts(listed)[:1])
    marks = Mark.ABSTRACT * _is_abstract(node) | Mark.RECEIVER * is_an_extension
    marks |= Mark.REWRITTEN * bool(_DIRECTIVE.search(text_of(listed)))
    yield header(node, _parameters(listed), marks | Mark.OVERRIDES * ("override" in modifiers))
    if node.type == "constructor_declaration" and not child_of_type(node, "constructor_initializer"):
        yield from _implied_base(node)


def _implied_base(node: Node) -> Iterator[Fact]:
    if (name := node.child_by_field_name("name")) and not node.has_error:
        yield Invocation(text_of(name), name.start_byte, line_of(name), Arguments(), SUPER)


def _type(node: Node) -> Iterator[Fact]:
    modifiers, members = modifiers_of(node), parts(node.child_by_field_name("body"))
    if listed := child_of_type(node, "parameter_list"):
        yield header(listed, _parameters(listed))
    has_no_constructor = listed is None and not any(
        part.type == "constructor_declaration" and "static" not in modifiers_of(part) for part in members
    )
    is_plain = "partial" not in modifiers and not any(part.type == "preproc_if" for part in members)
    is_a_class = node.type in ("class_declaration", "record_declaration")
    has_a_default = child_of_type(node, "struct") or (is_a_class and has_no_constructor)
    marks = Mark.ABSTRACT * (node.type == "interface_declaration" or "abstract" in modifiers)
    # A source generator can write another part of a partial type.
    marks |= Mark.REWRITTEN * ("partial" in modifiers)
    properties = [
        field_text(part, "name")
        for part in members
        if part.type == "property_declaration" and _is_abstract(part)
    ]
    yield header(node, [] if has_a_default else None, marks, properties)
    if is_a_class and has_no_constructor and is_plain:
        yield from _implied_base(node)


def _arguments(node: Node) -> Arguments:
    given = parts(child_of_type(node, "argument_list"))
    return Arguments.labelled([word_of(part.child_by_field_name("name")) for part in given])


def _call(node: Node) -> Iterator[Fact]:
    if _DIRECTIVE.search(text_of(child_of_type(node, "argument_list"))):
        return
    if node.type == "constructor_initializer":
        word = child_of_type(node, "this", "base")
        yield from invocation(node, word, _arguments(node), SUPER if text_of(word) == "base" else OWN_CLASS)
    elif node.type == "implicit_object_creation_expression":
        if made := callee_of(node):
            yield from invocation(node, node.child(0), _arguments(node), made)
    elif node.type != "base_list" or child_of_type(node, "argument_list"):
        named = (
            node.child_by_field_name("function") or node.child_by_field_name("type") or node.named_child(0)
        )
        yield from invocation(node, last_name(named), _arguments(node))


_CALLS = (
    "invocation_expression object_creation_expression implicit_object_creation_expression constructor_initializer "
    "base_list primary_constructor_base_type".split()
)
SIGNATURES = SignatureRules(
    {
        **dict.fromkeys(KINDS, _type),
        **dict.fromkeys(
            ["method_declaration", "constructor_declaration", "local_function_statement"], _method
        ),
        **dict.fromkeys(_CALLS, _call),
    },
    universal=frozenset(
        "ToString Equals GetHashCode GetType ReferenceEquals MemberwiseClone Deconstruct PrintMembers".split()
    ),
)
