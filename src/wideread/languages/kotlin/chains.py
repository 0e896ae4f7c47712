"""Kotlin's expressions and types as chains, with what the standard scope functions do to them."""

from typing import NamedTuple

from tree_sitter import Node

from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scopes import (
    BUILTIN,
    CALL,
    GENERIC,
    INDEX,
    INSTANCE,
    MANY,
    SUPER,
    UNKNOWN,
    WRITTEN,
    then,
)

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
_DEEPEST = 40
_PLAIN_TYPES = {"Any": "", "Nothing": ""} | {
    name: BUILTIN + name.lower() for name in "Byte Short Char Int Long Float Double Boolean".split()
}
_LITERALS = {"string_literal": "String", "multiline_string_literal": "String", "character_literal": "char"}
_CONSTANTS = {"true": BUILTIN + "boolean", "false": BUILTIN + "boolean", "null": ""}
_GIVE_THEIR_RECEIVER = ("apply", "also", "takeIf", "takeUnless")
_MAKERS = {
    **dict.fromkeys("listOf mutableListOf arrayListOf emptyList buildList".split(), "List"),
    **dict.fromkeys("setOf mutableSetOf hashSetOf emptySet".split(), "Set"),
    **dict.fromkeys("mapOf mutableMapOf hashMapOf linkedMapOf emptyMap".split(), "Map"),
}


class Call(NamedTuple):
    """A call. The grammar reads `f(a) { … }` as one call around another."""

    callee: Node
    arguments: list[Node]
    block: Node | None
    """The lambda that trails it."""

    @property
    def name(self) -> str:
        last = self.callee.children[-1] if self.callee.type == "navigation_expression" else self.callee
        return text_of(last) if last.type == "identifier" else ""

    @property
    def receiver(self) -> Node | None:
        return self.callee.children[0] if self.callee.type == "navigation_expression" else None


def call_of(node: Node) -> Call:
    trailing = child_of_type(node, "annotated_lambda")
    if trailing and not child_of_type(node, "value_arguments") and has_arguments(node.children[0]):
        node = node.children[0]
    block = trailing and child_of_type(trailing, "lambda_literal")
    return Call(node.children[0], parts(child_of_type(node, "value_arguments")), block)


def has_arguments(node: Node) -> bool:
    return node.type == "call_expression" and node.children[-1].type == "value_arguments"


def name_of(node: Node | None) -> str:
    """Return the chain of a type's name."""
    return ".".join(text_of(part) for part in parts(node) if part.type == "identifier")


def type_of(node: Node | None, depth: int = 0) -> str:
    """Return the chain of a value that has this type."""
    if node is None or depth > _DEEPEST:
        return ""
    if node.type == "function_type":
        return then(f"{WRITTEN}{node.start_byte}", INSTANCE)
    if node.type != "user_type":
        return type_of(child_of_type(node, *TYPES), depth + 1)
    name, arguments = name_of(node), child_of_type(node, "type_arguments")
    return _generic(name, arguments, depth) if arguments else _PLAIN_TYPES.get(name, then(name, INSTANCE))


def _generic(name: str, listed: Node | None, depth: int = 0) -> str:
    arguments = parts(listed)
    held = type_of(arguments[-1 if name.endswith("Map") else 0], depth + 1) if arguments else ""
    return then(held or UNKNOWN, MANY if name == "Array" else GENERIC + name.replace(".", "/"))


def chain_of(node: Node | None) -> str:
    steps: list[str] = []
    for _ in range(_DEEPEST):
        if node is None:
            break
        if (head := _head(node)) is not None:
            return then(head, *filter(None, reversed(steps)))
        node, step = _inwards(node, is_followed=any(steps))
        steps.append(step)
    return ""


def receiver_of(navigation: Node) -> str:
    return chain_of(_without_prefix(navigation.children[0]))


def _without_prefix(node: Node) -> Node | None:
    """The grammar reads `!a.b` as `(!a).b`."""
    return node.child_by_field_name("argument") if node.type == "unary_expression" else node


def _head(node: Node) -> str | None:
    kind = node.type
    if kind == "identifier":
        return _CONSTANTS.get(text_of(node), text_of(node))
    if kind in _LITERALS:
        return BUILTIN + _LITERALS[kind]
    if kind == "number_literal":
        return BUILTIN + "int" if text_of(node).isdigit() else ""
    if kind == "this_expression":
        label = name_of(node)
        return then(label, INSTANCE) if label[:1].isupper() else "" if label else "this"
    if kind == "super_expression":
        return type_of(child_of_type(node, "user_type")) if parts(node) else SUPER
    if kind == "as_expression":
        return type_of(node.child_by_field_name("right"))
    if kind == "object_literal":
        return then(f"{WRITTEN}{node.start_byte}", INSTANCE)
    if kind == "call_expression" and (call := call_of(node)).receiver is None and call.name in _MAKERS:
        return _generic(_MAKERS[call.name], child_of_type(node, "type_arguments"))
    return None


def _inwards(node: Node, *, is_followed: bool) -> tuple[Node | None, str]:
    """Return the expression that this one is made from, and the step between them."""
    kind = node.type
    if kind == "navigation_expression":
        return (None if child_of_type(node, "::") else node.children[0]), text_of(node.children[-1])
    if kind == "call_expression":
        call = call_of(node)
        return (call.receiver, "") if call.name in _GIVE_THEIR_RECEIVER else (call.callee, CALL)
    if kind == "index_expression":
        return node.children[0], INDEX
    if kind == "unary_expression" and (is_followed or field_text(node, "operator") == "!!"):
        return node.child_by_field_name("argument"), ""
    if kind == "binary_expression" and field_text(node, "operator") == "?:":
        leaves = node.children[-1].type in ("return_expression", "throw_expression")
        return (node.children[0] if leaves else None), ""
    return (next(iter(parts(node)), None) if kind == "parenthesized_expression" else None), ""
