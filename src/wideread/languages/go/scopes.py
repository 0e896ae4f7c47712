"""The scopes of Go: types, functions and variables. An embedded type counts as a base."""

import re

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import chain_of, name_of, type_of
from wideread.languages.nodes import field_text, parts, text_of
from wideread.languages.scope_reader import ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import ELEMENT, OUTER, RETURNED, SELF, then

_KINDS = {"struct_type": "struct", "interface_type": "interface"}


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    body = node.child_by_field_name("type")
    inner = reader.open(node, scope, _KINDS.get(body.type if body else "", "type"), field_text(node, "name"))
    if body and body.type == "interface_type":
        reader.inherit(inner, [each for each in parts(body) if each.type == "type_elem"])
    elif body and body.type == "struct_type":
        for field in parts(body.named_child(0)):
            declared, names = field.child_by_field_name("type"), field.children_by_field_name("name")
            for name in names:
                reader.declare(inner, text_of(name), type_of(declared))
            reader.inherit(inner, [declared] if declared and not names else [])
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    receiver = next(iter(parts(node.child_by_field_name("receiver"))), None)
    owner = name_of(receiver and receiver.child_by_field_name("type"))
    name = field_text(node, "name")
    inner = reader.open(node, scope, "function", name, owner)
    if receiver:
        reader.declare(inner, field_text(receiver, "name"), SELF)
    parameters, results = (
        _types(reader, node.child_by_field_name(f), inner) for f in ("parameters", "result")
    )
    reader.declare(inner, RETURNED, type_of(results[0]) if results else "")
    written = ";".join(",".join(map(text_of, each)) for each in (parameters, results))
    reader.scopes[inner].signature = re.sub(r"\w+\.|\s", "", written)
    reader.scopes[inner].private = name[:1].islower()
    return inner


def _types(reader: ScopeReader, listed: Node | None, scope: int) -> list[Node]:
    """Of each parameter or result, which are declared on the way."""
    if listed is None or listed.type != "parameter_list":
        return [listed] if listed else []
    found = []
    for parameter in parts(listed):
        declared, names = parameter.child_by_field_name("type"), parameter.children_by_field_name("name")
        for name in names:
            is_single = parameter.type == "parameter_declaration"
            reader.declare(scope, text_of(name), type_of(declared) if is_single else "")
        found += [declared] * max(1, len(names)) if declared else []
    return found


def _variables(reader: ScopeReader, node: Node, scope: int) -> None:
    names = parts(node.child_by_field_name("left")) or node.children_by_field_name("name")
    values = parts(node.child_by_field_name("right") or node.child_by_field_name("value"))
    for at, name in enumerate(names):
        value = values[at] if at < len(values) else None
        if (
            chain_of(value).startswith(f"{text_of(name)}.")
            and text_of(name) not in reader.scopes[scope].names
        ):
            # As in `store := store.Open()`.
            reader.born[scope, text_of(name)] = node.end_byte
            reader.bind(scope, text_of(name), then(OUTER, chain_of(value)))
        elif value or node.child_by_field_name("type"):
            reader.variable(scope, text_of(name), node.child_by_field_name("type"), value)
        else:
            reader.hide(scope, name)


def _range(reader: ScopeReader, node: Node, scope: int) -> None:
    element = then(chain_of(node.child_by_field_name("right")), ELEMENT)
    for name, chain in zip(parts(node.child_by_field_name("left")), ("", element), strict=False):
        reader.bind(scope, text_of(name), chain)


_RULES: dict[str, ScopeRule] = {
    "type_spec": _type,
    **dict.fromkeys(["function_declaration", "method_declaration", "method_elem", "func_literal"], _function),
    **dict.fromkeys(["short_var_declaration", "var_spec"], _variables),
    "range_clause": _range,
    "type_switch_statement": shared.hiding("alias"),
    "receive_statement": shared.hiding("left"),
    "call_expression": shared.call,
    **dict.fromkeys(["parameter_list", "field_declaration_list"], shared.skip),
}
SCOPING = Scoping(_RULES, has_constructors=False, structural_types=True, folder_is_package=True)
