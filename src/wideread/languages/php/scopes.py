"""The scopes of PHP: types and their members. Calls are not read."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import INSTANCE, ROOT, then

_KINDS = {f"{kind}_declaration": kind for kind in ("class", "interface", "trait", "enum")}


def _chain(node: Node | None) -> str:
    name = text_of(node).lstrip("?").replace("\\", ".")
    return ROOT + name if name.startswith(".") else name


def _namespace(reader: ScopeReader, node: Node, scope: int) -> int:
    return reader.open_namespace(node, scope, _chain(node.child_by_field_name("name")))


def _import(reader: ScopeReader, node: Node, scope: int) -> int:
    prefix = _chain(child_of_type(node, "namespace_name"))
    for clause in parts(child_of_type(node, "namespace_use_group") or node):
        name = ".".join(filter(None, [prefix, _chain(next(iter(parts(clause)), None))]))
        local = field_text(clause, "alias") or name.rpartition(".")[2]
        reader.bind(scope or reader.namespace, local, name if name.startswith(ROOT) else then(ROOT, name))
    return SKIP


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope or reader.namespace, _KINDS[node.type], field_text(node, "name"))
    for clause, relation in (("base_clause", "extends"), ("class_interface_clause", "implements")):
        reader.scopes[inner].bases += [
            (_chain(each), relation) for each in parts(child_of_type(node, clause))
        ]
    return inner


def _traits(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.scopes[scope].bases += [
        (_chain(each), "implements") for each in parts(node) if "name" in each.type
    ]


def _method(reader: ScopeReader, node: Node, scope: int) -> int:
    name = field_text(node, "name")
    inner = reader.open(node, scope, "constructor" if name == "__construct" else "function", name)
    reader.scopes[inner].private = text_of(child_of_type(node, "visibility_modifier")) == "private"
    for parameter in parts(node.child_by_field_name("parameters")):
        if parameter.type == "property_promotion_parameter":
            _properties(reader, parameter, scope)
    return SKIP


def _properties(reader: ScopeReader, node: Node, scope: int) -> None:
    chain = then(_chain(node.child_by_field_name("type")), INSTANCE)
    for each in [each for each in parts(node) if each.type == "property_element"] or [node]:
        reader.declare(scope, field_text(each, "name").lstrip("$"), chain)


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(_KINDS, _type),
    "namespace_definition": _namespace,
    "namespace_use_declaration": _import,
    "use_declaration": _traits,
    "method_declaration": _method,
    "property_declaration": _properties,
    "enum_case": shared.constant,
    **dict.fromkeys(["function_definition", "anonymous_class"], shared.skip),
}
SCOPING = Scoping(_RULES, reads_calls=False, types_apart=False, namespaced=True, flat_namespaces=True)
