"""The scopes of C and C++, as written: no macro is expanded."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import name_of, type_of
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import RETURNED, SELF, TYPE_KINDS

_KINDS = {f"{kind}_specifier": kind for kind in ("class", "struct", "enum")} | {"union_specifier": "struct"}


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    if node.child_by_field_name("body") is None:
        return SKIP
    tag = name_of(node.child_by_field_name("name")).rpartition(".")[2]
    inner = reader.open(node, scope, _KINDS[node.type], tag or reader.labels.get(node.id, ("",))[0])
    bases = parts(child_of_type(node, "base_class_clause"))
    reader.inherit(inner, [each for each in bases if each.type != "access_specifier"])
    return inner


def _alias(reader: ScopeReader, node: Node, scope: int) -> None:
    aliased, name = node.child_by_field_name("type"), field_text(node, "declarator")
    if aliased and aliased.type in _KINDS and name.isidentifier():
        reader.labels[aliased.id] = (name, "")
        if (tag := field_text(aliased, "name")) not in ("", name):
            reader.bind(scope, name, tag)


def _declared(declarator: Node | None) -> tuple[Node | None, Node | None]:
    """The name, and the parameters if it is a function's and not a pointer's."""
    parameters = None
    while declarator and declarator.type.endswith("declarator"):
        is_function = declarator.type == "function_declarator"
        parameters = declarator.child_by_field_name("parameters") if is_function else None
        declarator = declarator.child_by_field_name("declarator") or next(iter(parts(declarator)), None)
    return declarator, parameters


def _open_function(reader: ScopeReader, node: Node, scope: int, name: Node | None) -> int:
    owner, _, last = text_of(name).replace("::", ".").rpartition(".")
    owner = owner.partition("<")[0]
    around = reader.scopes[scope]
    is_member = around.kind in TYPE_KINDS
    kind = "constructor" if last == (around.name if is_member else owner.rpartition(".")[2]) else "function"
    inner = reader.open(node, scope, kind if node.type == "function_definition" else "prototype", last, owner)
    is_static = text_of(child_of_type(node, "storage_class_specifier")) == "static"
    reader.scopes[inner].private = is_static and not is_member
    reader.declare(inner, "this", SELF)
    reader.declare(inner, RETURNED, type_of(node.child_by_field_name("type")))
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int | None:
    name, parameters = _declared(node.child_by_field_name("declarator"))
    return _open_function(reader, node, scope, name) if parameters and text_of(name) else None


def _declaration(reader: ScopeReader, node: Node, scope: int) -> int | None:
    for declarator in node.children_by_field_name("declarator"):
        name, parameters = _declared(declarator)
        if parameters and text_of(name) and reader.scopes[scope].kind not in ("function", "constructor"):
            _open_function(reader, node, scope, name)
            return SKIP
        value = declarator.child_by_field_name("value")
        reader.variable(scope, text_of(name), node.child_by_field_name("type"), value)
    return SKIP if node.type.endswith("parameter_declaration") else None


def _namespace(reader: ScopeReader, node: Node, scope: int) -> int | None:
    name = name_of(node.child_by_field_name("name"))
    return reader.open(node, scope, "namespace", name) if name else None


def _using(reader: ScopeReader, node: Node, scope: int) -> None:
    if child_of_type(node, "namespace"):
        reader.inherit(scope, parts(node), "using")


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(_KINDS, _type),
    **dict.fromkeys(
        "declaration field_declaration parameter_declaration optional_parameter_declaration for_range_loop".split(),
        _declaration,
    ),
    "type_definition": _alias,
    "function_definition": _function,
    "namespace_definition": _namespace,
    "using_declaration": _using,
    "enumerator": shared.constant,
    "lambda_expression": shared.closure,
    "call_expression": shared.call,
    "new_expression": shared.construction,
}
SCOPING = Scoping(_RULES, types_apart=False, implicit_this=True, namespaced=True, links_by_include=True)
