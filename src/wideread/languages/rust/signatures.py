"""The parameters and arguments of Rust."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.rust.macros import code_in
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

# Any other attribute may be a macro that rewrites its item.
_INERT = frozenset(
    "allow warn deny expect forbid cfg cfg_attr cold deprecated derive doc inline must_use no_mangle repr test "
    "track_caller non_exhaustive async_trait instrument serde error default".split()
)
# Any other macro may give what looks like a call a meaning of its own.
_TAKE_EXPRESSIONS = re.compile(
    r"(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format|panic|vec|dbg"
)


def _attributes(item: Node) -> set[str]:
    found, before = set(), item.prev_named_sibling
    while before and (before.type == "attribute_item" or before.is_extra):
        if attribute := child_of_type(before, "attribute"):
            found.add(text_of(last_name(attribute.named_child(0))))
        before = before.prev_named_sibling
    return found


def _is_conditional(listed: Node | None) -> bool:
    return any(part.type == "attribute_item" and "cfg" in text_of(part) for part in parts(listed))


def _function(node: Node) -> Iterator[Fact]:
    listed, attributes = node.child_by_field_name("parameters"), _attributes(node)
    parameters = [
        Parameter(
            "self" if part.type == "self_parameter" else field_text(part, "pattern") or text_of(part),
            Passed.OTHER_POSITIONS if part.type == "variadic_parameter" else Passed.BY_POSITION,
        )
        for part in parts(listed)
        if part.type != "attribute_item"
    ]
    is_optional = "cfg" in attributes or "Self: Sized" in text_of(child_of_type(node, "where_clause"))
    marks = Mark.ABSTRACT * (node.type == "function_signature_item" and not is_optional)
    marks |= Mark.RECEIVER * any(parameter.name == "self" for parameter in parameters)
    yield header(
        node, parameters, marks | Mark.REWRITTEN * bool(attributes - _INERT or _is_conditional(listed))
    )


def _tuple(node: Node) -> Iterator[Fact]:
    body = child_of_type(node, "ordered_field_declaration_list")
    if body and not _is_conditional(body):
        yield header(node, [Parameter(text_of(field)) for field in body.children_by_field_name("type")])


def _block(node: Node) -> Iterator[Fact]:
    has_macros = any(part.type == "macro_invocation" for part in parts(node.child_by_field_name("body")))
    marks = Mark.REWRITTEN * (has_macros or bool(_attributes(node) - _INERT))
    yield header(node, None, marks | Mark.ABSTRACT * (node.type == "trait_item"))


def _call(node: Node) -> Iterator[Fact]:
    listed = node.child_by_field_name("arguments")
    if listed and not child_of_type(listed, "attribute_item"):
        yield from invocation(
            node, last_name(node.child_by_field_name("function")), Arguments(len(parts(listed)))
        )


def _macro(node: Node) -> Iterator[Node]:
    if _TAKE_EXPRESSIONS.fullmatch(field_text(node, "macro")):
        yield from parts(code_in(node))


SIGNATURES = SignatureRules(
    {
        **dict.fromkeys(["function_item", "function_signature_item"], _function),
        **dict.fromkeys(["struct_item", "enum_variant"], _tuple),
        **dict.fromkeys(["impl_item", "trait_item"], _block),
        "call_expression": _call,
        "macro_invocation": _macro,
    },
    universal=frozenset(
        "clone default from into try_from try_into fmt eq cmp hash to_string as_ref borrow".split()
    ),
)
