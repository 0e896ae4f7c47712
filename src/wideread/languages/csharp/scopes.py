"""The scopes of C#: types and their members. Calls are not read."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import name_of
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import ROOT, then

_KINDS = {f"{kind}_declaration": kind for kind in ("class", "interface", "struct", "enum", "record")}


def _namespace(reader: ScopeReader, node: Node, scope: int) -> int:
    return reader.open_namespace(node, scope, field_text(node, "name"))


def _using(reader: ScopeReader, node: Node, scope: int) -> None:
    if alias := field_text(node, "name"):
        reader.bind(scope, alias, then(ROOT, name_of(parts(node)[-1])))
    else:
        reader.inherit(scope, parts(node), "using")


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope or reader.namespace, _KINDS[node.type], field_text(node, "name"))
    bases = parts(child_of_type(node, "base_list")) if node.type != "enum_declaration" else []
    reader.inherit(inner, [each for each in bases if each.type != "argument_list"])
    return inner


def _method(reader: ScopeReader, node: Node, scope: int) -> int:
    kind = "function" if node.type == "method_declaration" else "constructor"
    inner = reader.open(node, scope, kind, field_text(node, "name"))
    reader.scopes[inner].private = any(text_of(each) == "private" for each in parts(node)[:2])
    return SKIP


def _variables(reader: ScopeReader, node: Node, scope: int) -> int:
    for each in [each for each in parts(node) if each.type == "variable_declarator"] or [node]:
        reader.variable(scope, field_text(each, "name"), node.child_by_field_name("type"), None)
    return SKIP


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(_KINDS, _type),
    **dict.fromkeys(["namespace_declaration", "file_scoped_namespace_declaration"], _namespace),
    **dict.fromkeys(["method_declaration", "constructor_declaration"], _method),
    **dict.fromkeys(["variable_declaration", "property_declaration", "parameter"], _variables),
    **dict.fromkeys(["block", "bracketed_parameter_list", "operator_declaration"], shared.skip),
    "delegate_declaration": shared.skip,
    "using_directive": _using,
    "enum_member_declaration": shared.constant,
}
SCOPING = Scoping(_RULES, reads_calls=False, implicit_this=True, namespaced=True, partial_types=True)
