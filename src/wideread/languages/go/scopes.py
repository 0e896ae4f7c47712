"""The scopes of Go: types, functions and variables. An embedded type counts as a base."""

import re

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import chain_of, name_of, type_of
from wideread.languages.mentions import Mention, Spot, usual_mention
from wideread.languages.nodes import descendants, field_text, parts, text_of
from wideread.languages.scope_reader import ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import (
    ALIASED,
    BUILTIN,
    CALL,
    INDEX,
    MANY,
    RESULT,
    RETURNED,
    SELF,
    UNKNOWN,
    Mode,
    then,
)

_KINDS = {"struct_type": "struct", "interface_type": "interface"}


def _named_type(reader: ScopeReader, node: Node, scope: int) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("type")
    if node.type == "type_alias":
        return reader.alias(node, scope, name, type_of(body))
    inner = reader.open(node, scope, _KINDS.get(body.type if body else "", "type"), name)
    if body and body.type in _KINDS:
        reader.labels[body.id] = (name, "")
    else:
        reader.declare(inner, ALIASED, type_of(body))
    return inner


def _body(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = scope if node.id in reader.labels else reader.open(node, scope, _KINDS[node.type], "")
    if node.type == "interface_type":
        reader.inherit(inner, [part for part in parts(node) if part.type == "type_elem"])
        return inner
    for field in parts(node.named_child(0)):
        declared, names = field.child_by_field_name("type"), field.children_by_field_name("name")
        for name in names:
            reader.declare(inner, name, type_of(declared))
        reader.inherit(inner, [declared] if declared and not names else [])
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    receiver = next(iter(parts(node.child_by_field_name("receiver"))), None)
    owner = name_of(receiver and receiver.child_by_field_name("type"))
    kind = "prototype" if node.type == "function_type" else "function"
    inner = reader.open(node, scope, kind, node.child_by_field_name("name"), owner)
    if receiver:
        reader.declare(inner, receiver.child_by_field_name("name"), SELF)
    listed = node.child_by_field_name("parameters")
    parameters, results = (
        _types(reader, listed, inner),
        _types(reader, node.child_by_field_name("result"), inner),
    )
    for number, result in enumerate(results):
        reader.declare(inner, RETURNED + (str(number) if number else ""), type_of(result))
    is_variadic = any(part.type.startswith("variadic") for part in parts(listed))
    reader.takes(inner, list(map(type_of, parameters)), variadic=is_variadic)
    written = ";".join(",".join(map(text_of, types)) for types in (parameters, results))
    reader.scopes[inner].signature = re.sub(r"\w+\.|\s", "", written).replace("interface{}", "any")
    reader.scopes[inner].private = field_text(node, "name")[:1].islower()
    return inner


def _types(reader: ScopeReader, listed: Node | None, scope: int) -> list[Node]:
    """Return the type of each parameter or result, and declare those that have names."""
    if listed is None or listed.type != "parameter_list":
        return [listed] if listed else []
    found = []
    for parameter in parts(listed):
        declared, names = parameter.child_by_field_name("type"), parameter.children_by_field_name("name")
        chain = type_of(declared)
        for name in names:
            is_single = parameter.type == "parameter_declaration"
            reader.declare(scope, name, chain if is_single else then(chain or UNKNOWN, MANY))
        found += [declared] * max(1, len(names)) if declared else []
    return found


def _variables(reader: ScopeReader, node: Node, scope: int) -> None:
    names = parts(node.child_by_field_name("left")) or node.children_by_field_name("name")
    chains = list(
        map(chain_of, parts(node.child_by_field_name("right") or node.child_by_field_name("value")))
    )
    declared = node.child_by_field_name("type")
    if node.type == "const_spec" and not chains:
        # It repeats the type of the one above.
        above = node.prev_named_sibling
        while above and above.child_by_field_name("value") is None:
            above = above.prev_named_sibling
        declared = above and above.child_by_field_name("type")
    for number, name in enumerate(name for name in names if name.is_named):
        chain = chains[number] if number < len(chains) else ""
        if number and len(chains) == 1 and chains[0].endswith(CALL):
            chain = f"{chains[0].removesuffix(CALL)}{RESULT}{number}"
        reader.bind(scope, name, type_of(declared) if declared else chain, Mode.TYPED, after=node)


def _range(reader: ScopeReader, node: Node, scope: int) -> None:
    element = then(chain_of(node.child_by_field_name("right")), INDEX)
    for name, chain in zip(parts(node.child_by_field_name("left")), ("", element), strict=False):
        reader.bind(scope, name, chain, after=node)


def _type_case(reader: ScopeReader, node: Node, scope: int) -> None:
    """In a case with one type, the switch's variable has that type."""
    types = [part for part in node.children_by_field_name("type") if part.is_named]
    if node.parent and (alias := field_text(node.parent, "alias")):
        reader.declare(scope, alias, type_of(types[0]) if len(types) == 1 else "")


def _type_switch(reader: ScopeReader, node: Node, scope: int) -> None:
    for name in descendants(node.child_by_field_name("alias")):
        if name.type == "identifier":
            reader.bind(scope, name, "", after=node.child_by_field_name("value"))


def _mention(spot: Spot) -> list[Mention] | None:
    around = spot.around
    if spot.node.type == "label_name":
        return [Mention("read", BUILTIN + "label")]
    if len(around) > 3 and around[1].type == "keyed_element" and around[1].named_child(0) == spot.parent:
        literal = _literal(around[2:])
        is_map = not literal or literal.endswith((MANY, "{}"))
        as_field = [] if is_map and literal else [Mention("write", then(literal or UNKNOWN, spot.word))]
        return as_field + [Mention("read", spot.word)] * is_map if spot.node.type == "identifier" else None
    field = next((node for node in around[:3] if node.type == "field_declaration"), None)
    is_embedded = (field and not field.child_by_field_name("name")) or spot.parent.type == "type_elem"
    if is_embedded and spot.node.type == "type_identifier":
        return [usual_mention(spot)._replace(kind="extends")]
    return None


def _literal(around: list[Node]) -> str:
    """Return the chain of a composite literal, whose type may be left to the one around it."""
    steps: list[str] = []
    for node in around:
        if node.type == "composite_literal":
            return then(type_of(node.child_by_field_name("type")), *steps[1:])
        steps += [INDEX] * (node.type == "literal_value")
    return ""


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(["type_spec", "type_alias"], _named_type),
    **dict.fromkeys(_KINDS, _body),
    **dict.fromkeys(
        ["function_declaration", "method_declaration", "method_elem", "func_literal", "function_type"],
        _function,
    ),
    **dict.fromkeys(["short_var_declaration", "var_spec", "const_spec"], _variables),
    "type_parameter_declaration": shared.type_parameter,
    "range_clause": _range,
    "type_switch_statement": _type_switch,
    "type_case": _type_case,
    "receive_statement": shared.hiding("left"),
    "call_expression": shared.call,
}
SCOPING = Scoping(
    _RULES,
    family="go",
    mention=_mention,
    unit="folder",
    private_to="folder",
    has_constructors=False,
    structural_types=True,
)
