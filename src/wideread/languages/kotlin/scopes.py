"""The scopes of Kotlin: classes, functions and properties. Its grammar names few fields, so nodes go by their type."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import name_of, type_of
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import RETURNED, SELF

_TYPES = ("user_type", "nullable_type", "function_type")


def _modifiers(node: Node) -> list[str]:
    return text_of(child_of_type(node, "modifiers")).split()


def _class(reader: ScopeReader, node: Node, scope: int) -> int:
    kind = (
        "interface" if child_of_type(node, "interface") else "enum" if "enum" in _modifiers(node) else "class"
    )
    inner = reader.open(node, scope, kind, field_text(node, "name"))
    for base in parts(child_of_type(node, "delegation_specifiers")):
        extends = kind == "interface" or child_of_type(base, "constructor_invocation")
        reader.inherit(inner, [base], "extends" if extends else "implements")
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    name = node.child_by_field_name("name")
    types = [each for each in parts(node) if each.type in _TYPES]
    receiver = types.pop(0) if types and name and types[0].start_byte < name.start_byte else None
    inner = reader.open(node, scope, "function", text_of(name), name_of(receiver))
    reader.scopes[inner].private = "private" in _modifiers(node)
    reader.declare(inner, "this", SELF)
    reader.declare(inner, RETURNED, type_of(types[0]) if types else "")
    return inner


def _variable(reader: ScopeReader, node: Node, scope: int) -> None:
    declared = child_of_type(node, "variable_declaration") or node
    if node.parent and node.parent.type == "property_declaration":
        return
    equals = child_of_type(node, "=")
    name = text_of(child_of_type(declared, "identifier"))
    reader.variable(scope, name, child_of_type(declared, *_TYPES), equals and equals.next_named_sibling)


def _lambda(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = shared.closure(reader, node, scope)
    # It may have a receiver of its own.
    reader.declare(inner, "this", "")
    return inner


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(["class_declaration", "object_declaration", "object_literal"], _class),
    "function_declaration": _function,
    **dict.fromkeys(
        ["property_declaration", "variable_declaration", "parameter", "class_parameter", "enum_entry"],
        _variable,
    ),
    "lambda_literal": _lambda,
    "call_expression": shared.call,
}
SCOPING = Scoping(
    _RULES, implicit_this=True, two_kinds_of_name=True, imports_members=True, imports_extensions=True
)
