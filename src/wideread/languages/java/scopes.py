"""The scopes of Java: types, methods and variables."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import type_of
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import OWN_CLASS, RETURNED, SELF, SUPER

_KINDS = {f"{kind}_declaration": kind for kind in ("class", "interface", "enum", "record")}


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, _KINDS[node.type], field_text(node, "name"))
    reader.inherit(inner, parts(node.child_by_field_name("superclass")))
    for clause, relation in (("extends_interfaces", "extends"), ("super_interfaces", "implements")):
        for listed in parts(child_of_type(node, clause)):
            reader.inherit(inner, parts(listed), relation)
    return inner


def _construction(reader: ScopeReader, node: Node, scope: int) -> None:
    shared.construction(reader, node, scope)
    if body := child_of_type(node, "class_body"):
        reader.labels[body.id] = ("", field_text(node, "type").partition("<")[0])


def _body(reader: ScopeReader, node: Node, scope: int) -> int | None:
    """The methods of an anonymous class are not those of the class around it."""
    if node.id not in reader.labels and not (node.parent and node.parent.type == "enum_constant"):
        return None
    inner = reader.open(node, scope, "class", "")
    reader.scopes[inner].bases += [(reader.labels[node.id][1], "extends")] if node.id in reader.labels else []
    return inner


def _method(reader: ScopeReader, node: Node, scope: int) -> int:
    kind = "function" if node.type == "method_declaration" else "constructor"
    inner = reader.open(node, scope, kind, field_text(node, "name"))
    parameters = parts(node.child_by_field_name("parameters"))
    is_variadic = any(each.type == "spread_parameter" for each in parameters)
    reader.scopes[inner].parameters = -1 if is_variadic else len(parameters)
    reader.scopes[inner].private = "private" in text_of(child_of_type(node, "modifiers")).split()
    reader.declare(inner, "this", SELF)
    reader.declare(inner, RETURNED, type_of(node.child_by_field_name("type")))
    return inner


def _variables(reader: ScopeReader, node: Node, scope: int) -> None:
    for each in node.children_by_field_name("declarator") or [node]:
        value = None if node.type == "enhanced_for_statement" else each.child_by_field_name("value")
        reader.variable(scope, field_text(each, "name"), node.child_by_field_name("type"), value)


def _delegation(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.call(node, scope, SUPER if field_text(node, "constructor") == "super" else OWN_CLASS)


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(_KINDS, _type),
    **dict.fromkeys(["method_declaration", "constructor_declaration"], _method),
    **dict.fromkeys(
        "field_declaration constant_declaration local_variable_declaration formal_parameter resource "
        "enhanced_for_statement catch_formal_parameter".split(),
        _variables,
    ),
    "class_body": _body,
    "instanceof_expression": shared.hiding("name"),
    "spread_parameter": shared.hiding(),
    "enum_constant": shared.constant,
    "lambda_expression": shared.closure,
    "method_invocation": shared.call,
    "object_creation_expression": _construction,
    "explicit_constructor_invocation": _delegation,
}
SCOPING = Scoping(
    _RULES, implicit_this=True, two_kinds_of_name=True, calls_only_methods=True, imports_members=True
)
