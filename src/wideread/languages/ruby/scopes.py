"""The scopes of Ruby: classes, modules and their members. Calls are not read."""

from tree_sitter import Node

from wideread.languages.chains import name_of
from wideread.languages.nodes import field_text, parts, text_of
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    outer, _, name = name_of(node.child_by_field_name("name")).rpartition(".")
    if outer:
        scope = reader.open(node, scope, "namespace", outer)
    inner = reader.open(node, scope, "class" if node.type == "class" else "mixin", name)
    reader.inherit(inner, parts(node.child_by_field_name("superclass")))
    return inner


def _method(reader: ScopeReader, node: Node, scope: int) -> int:
    name = field_text(node, "name")
    reader.open(node, scope, "constructor" if name == "initialize" else "function", name)
    return SKIP


def _call(reader: ScopeReader, node: Node, scope: int) -> None:
    method, arguments = field_text(node, "method"), parts(node.child_by_field_name("arguments"))
    if scope == 0 or node.child_by_field_name("receiver"):
        return
    if method in ("include", "prepend"):
        reader.inherit(scope, arguments, "implements")
    elif method.startswith("attr_"):
        for each in arguments:
            reader.bind(scope, text_of(each).lstrip(":"), "")


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(["class", "module"], _type),
    **dict.fromkeys(["method", "singleton_method"], _method),
    "call": _call,
}
SCOPING = Scoping(_RULES, reads_calls=False, namespaced=True, types_are_namespaces=True, partial_types=True)
