"""PHP's types and their members. Calls are not read."""

from tree_sitter import Node

from wideread.code.structure.read import reader as shared
from wideread.code.structure.read.reader import SKIP, Reader, Rule, parts
from wideread.code.structure.scopes import INSTANCE, ROOT, then
from wideread.index.imports.statements import field_text, text_of
from wideread.index.syntax.walk import child_of_type

_KINDS = {f"{kind}_declaration": kind for kind in ("class", "interface", "trait", "enum")}


def _chain(node: Node | None) -> str:
    name = text_of(node).lstrip("?").replace("\\", ".")
    return ROOT + name if name.startswith(".") else name


def _namespace(reader: Reader, node: Node, scope: int) -> int:
    return reader.open_namespace(node, scope, _chain(node.child_by_field_name("name")))


def _import(reader: Reader, node: Node, scope: int) -> int:
    prefix = _chain(child_of_type(node, "namespace_name"))
    for clause in parts(child_of_type(node, "namespace_use_group") or node):
        name = ".".join(filter(None, [prefix, _chain(next(iter(parts(clause)), None))]))
        local = field_text(clause, "alias") or name.rpartition(".")[2]
        reader.bind(scope or reader.namespace, local, name if name.startswith(ROOT) else then(ROOT, name))
    return SKIP


def _type(reader: Reader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope or reader.namespace, _KINDS[node.type], field_text(node, "name"))
    for clause, relation in (("base_clause", "extends"), ("class_interface_clause", "implements")):
        reader.scopes[inner].bases += [
            (_chain(each), relation) for each in parts(child_of_type(node, clause))
        ]
    return inner


def _traits(reader: Reader, node: Node, scope: int) -> None:
    reader.scopes[scope].bases += [
        (_chain(each), "implements") for each in parts(node) if "name" in each.type
    ]


def _method(reader: Reader, node: Node, scope: int) -> int:
    name = field_text(node, "name")
    inner = reader.open(node, scope, "constructor" if name == "__construct" else "function", name)
    reader.scopes[inner].private = text_of(child_of_type(node, "visibility_modifier")) == "private"
    for parameter in parts(node.child_by_field_name("parameters")):
        if parameter.type == "property_promotion_parameter":
            _properties(reader, parameter, scope)
    return SKIP


def _properties(reader: Reader, node: Node, scope: int) -> None:
    chain = then(_chain(node.child_by_field_name("type")), INSTANCE)
    for each in [each for each in parts(node) if each.type == "property_element"] or [node]:
        reader.declare(scope, field_text(each, "name").lstrip("$"), chain)


RULES: dict[str, Rule] = {
    **dict.fromkeys(_KINDS, _type),
    "namespace_definition": _namespace,
    "namespace_use_declaration": _import,
    "use_declaration": _traits,
    "method_declaration": _method,
    "property_declaration": _properties,
    "enum_case": shared.constant,
    **dict.fromkeys(["function_definition", "anonymous_class"], shared.skip),
}
