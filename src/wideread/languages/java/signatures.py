"""The parameters and arguments of Java."""

import re
from collections.abc import Iterator

from tree_sitter import Node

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

_LOMBOK = re.compile(r"@(?:lombok\.)?(?:Data|Value|Getter|Setter|Delegate|\w*Builder|\w+ArgsConstructor)\b")


def _modifiers(node: Node) -> set[str]:
    return set(text_of(child_of_type(node, "modifiers")).split())


def _parameters(node: Node) -> list[Parameter]:
    return [
        Parameter(field_text(part, "name"))
        if part.type == "formal_parameter"
        else Parameter(text_of(parts(part)[-1]), Passed.OTHER_POSITIONS)
        for part in parts(node.child_by_field_name("parameters"))
        if part.type != "receiver_parameter"
    ]


def _method(node: Node) -> Iterator[Fact]:
    modifiers = _modifiers(node)
    is_abstract = node.child_by_field_name("body") is None and "native" not in modifiers
    marks = Mark.ABSTRACT * is_abstract | Mark.OVERRIDES * ("@Override" in modifiers)
    yield header(node, _parameters(node), marks)


def _constructor(node: Node) -> Iterator[Fact]:
    yield header(node, _parameters(node))
    if (body := node.child_by_field_name("body")) and not child_of_type(
        body, "explicit_constructor_invocation"
    ):
        yield from _implied_super(node)


def _implied_super(node: Node) -> Iterator[Fact]:
    if (name := node.child_by_field_name("name")) and not node.has_error:
        yield Invocation(text_of(name), name.start_byte, line_of(name), Arguments(), SUPER)


def _type(node: Node) -> Iterator[Fact]:
    members = parts(node.child_by_field_name("body"))
    members += parts(next((part for part in members if part.type == "enum_body_declarations"), None))
    is_generated = any(_LOMBOK.search(text_of(child_of_type(part, "modifiers"))) for part in (node, *members))
    is_abstract = node.type == "interface_declaration" or "abstract" in _modifiers(node)
    is_abstract |= any(part.type == "enum_constant" and part.child_by_field_name("body") for part in members)
    has_a_default = node.type == "class_declaration" and not any(
        part.type == "constructor_declaration" for part in members
    )
    written = _parameters(node) if has_a_default or node.type == "record_declaration" else None
    yield header(node, written, Mark.ABSTRACT * is_abstract | Mark.REWRITTEN * is_generated)
    if has_a_default and not is_generated:
        yield from _implied_super(node)


def _anonymous(node: Node) -> Iterator[Fact]:
    if node.parent and node.parent.type in ("object_creation_expression", "enum_constant"):
        yield header(node, None)


def _call(node: Node) -> Iterator[Fact]:
    arguments = Arguments(len(parts(node.child_by_field_name("arguments"))))
    if delegated := node.child_by_field_name("constructor"):
        yield from invocation(node, delegated, arguments, SUPER if delegated.type == "super" else OWN_CLASS)
    else:
        name = node.child_by_field_name("name") or last_name(node.child_by_field_name("type"))
        yield from invocation(node, name, arguments, OWN_CLASS if node.type == "enum_constant" else "")


_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_CALLS = (
    "method_invocation",
    "object_creation_expression",
    "explicit_constructor_invocation",
    "enum_constant",
)
SIGNATURES = SignatureRules(
    {
        **dict.fromkeys(_TYPES, _type),
        **dict.fromkeys(_CALLS, _call),
        "method_declaration": _method,
        "constructor_declaration": _constructor,
        "class_body": _anonymous,
    },
    universal=frozenset(
        "toString equals hashCode clone finalize getClass wait notify notifyAll name ordinal values valueOf "
        "compareTo annotationType".split()
    ),
)
