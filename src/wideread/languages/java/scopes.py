"""The scopes of Java: types, methods and variables."""

import re

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import chain_of, name_of, type_of
from wideread.languages.java.patterns import reach_of
from wideread.languages.mentions import Mention, Spot, called
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import (
    ACCESSOR,
    CALLEE,
    ELEMENT,
    INSTANCE,
    MANY,
    OWN_CLASS,
    RETURNED,
    SELF,
    SUPER,
    TYPE,
    UNKNOWN,
    Mode,
    then,
)

_KINDS = {f"{kind}_declaration": kind for kind in ("class", "interface", "enum", "record")} | {
    "annotation_type_declaration": "interface"
}
_METHODS = ("method_declaration", "annotation_type_element_declaration")
_LOMBOK = re.compile(r"@(?:lombok\.)?(?:Data|Value|Getter|Setter)\b")


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, _KINDS[node.type], node.child_by_field_name("name"))
    reader.scopes[inner].private = _is_private(node)
    reader.declare(inner, "this", SELF)
    reader.inherit(inner, parts(node.child_by_field_name("superclass")))
    for clause, relation in (("extends_interfaces", "extends"), ("super_interfaces", "implements")):
        for listed in parts(child_of_type(node, clause)):
            reader.inherit(inner, parts(listed), relation)
    for component in parts(node.child_by_field_name("parameters")):
        accessor = reader.open(component, inner, "function", component.child_by_field_name("name"))
        reader.takes(accessor, [])
        reader.declare(accessor, RETURNED, type_of(component.child_by_field_name("type")))
    return inner


def _is_private(node: Node) -> bool:
    return "private" in text_of(child_of_type(node, "modifiers")).split()


def _construction(reader: ScopeReader, node: Node, scope: int) -> None:
    shared.construction(reader, node, scope)
    if body := child_of_type(node, "class_body"):
        reader.labels[body.id] = ("", name_of(node.child_by_field_name("type")))


def _constant(reader: ScopeReader, node: Node, scope: int) -> None:
    shared.constant(reader, node, scope)
    if body := node.child_by_field_name("body"):
        reader.labels[body.id] = ("", reader.scopes[scope].name)


def _body(reader: ScopeReader, node: Node, scope: int) -> int | None:
    """The methods of an anonymous class are not those of the class around it."""
    if node.id not in reader.labels:
        return None
    inner = reader.open(node, scope, "class", "")
    reader.scopes[inner].bases.append((reader.labels[node.id][1], "extends"))
    reader.declare(inner, "this", SELF)
    return inner


def _method(reader: ScopeReader, node: Node, scope: int) -> int:
    kind = "function" if node.type in _METHODS else "constructor"
    inner = reader.open(node, scope, kind, node.child_by_field_name("name"))
    parameters = parts(node.child_by_field_name("parameters"))
    is_variadic = any(parameter.type == "spread_parameter" for parameter in parameters)
    reader.takes(inner, [type_of(_declared(parameter)) for parameter in parameters], variadic=is_variadic)
    reader.scopes[inner].private = _is_private(node)
    reader.declare(inner, RETURNED, type_of(node.child_by_field_name("type")))
    return inner


def _declared(node: Node) -> Node | None:
    return node.child_by_field_name("type") or next((p for p in parts(node) if "type" in p.type), None)


def _variables(reader: ScopeReader, node: Node, scope: int) -> None:
    declared = _declared(node)
    for variable in [part for part in parts(node) if part.type == "variable_declarator"] or [node]:
        name, value = variable.child_by_field_name("name"), variable.child_by_field_name("value")
        if node.type == "spread_parameter" or variable.child_by_field_name("dimensions"):
            reader.declare(scope, name, then(type_of(declared) or UNKNOWN, MANY))
        elif node.type == "enhanced_for_statement" and text_of(declared) == "var":
            reader.bind(scope, name, then(chain_of(value), ELEMENT), after=value)
        else:
            reader.variable(scope, name, declared, value)
        if node.type == "field_declaration" and _has_accessors(node):
            for accessor in _generated_names(text_of(name)):
                reader.declare(scope, ACCESSOR + accessor, text_of(name))


def _has_accessors(field: Node) -> bool:
    """Return True if an annotation on a field, or on its class, has Lombok write a getter or a setter."""
    holder = field.parent
    while holder and holder.type not in _KINDS:
        holder = holder.parent
    return any(_LOMBOK.search(text_of(child_of_type(node, "modifiers"))) for node in (field, holder) if node)


def _generated_names(field: str) -> list[str]:
    stems = dict.fromkeys([field, re.sub(r"^is(?=[A-Z])", "", field)])
    return [verb + stem[:1].upper() + stem[1:] for stem in stems for verb in ("get", "set", "is")]


def _pattern(reader: ScopeReader, node: Node, scope: int) -> None:
    name = node.child_by_field_name("name") or child_of_type(node, "identifier")
    if node.type != "instanceof_expression" or node.child_by_field_name("name"):
        declared = node.child_by_field_name("right") or _declared(node)
        until, unseen_in = reach_of(node)
        reader.bind(scope, name, type_of(declared), Mode.TYPED, until=until, unseen_in=unseen_in)


def _delegation(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.call(node, scope, SUPER if field_text(node, "constructor") == "super" else OWN_CLASS)


def _mention(spot: Spot) -> list[Mention] | None:
    parent = spot.parent
    if parent.type == "method_invocation" and spot.is_field("name"):
        receiver = parent.child_by_field_name("object")
        return [called(then(chain_of(receiver) or UNKNOWN, spot.word) if receiver else spot.word, parent)]
    if parent.type == "method_reference" and parent.named_child(0) != spot.node:
        return [Mention("read", then(chain_of(parent.named_child(0)) or UNKNOWN, spot.word, CALLEE))]
    if parent.type in ("annotation", "marker_annotation"):
        return [Mention("type", then(spot.word, TYPE))]
    if parent.type == "element_value_pair" and spot.is_field("key"):
        return [Mention("write", then(field_text(spot.around[2], "name"), INSTANCE, spot.word, CALLEE))]
    if parent.type == "switch_label" and spot.node.type == "identifier":
        switch = spot.inside("switch_expression")
        subject = chain_of(switch and switch.child_by_field_name("condition")) or UNKNOWN
        return [Mention("read", spot.word), Mention("read", then(subject, spot.word))]
    return None


def accessor_names(name: str) -> list[str]:
    """Java sees a Kotlin property as a getter and a setter, and Kotlin sees those of Java as a property."""
    if accessor := re.fullmatch(r"[gs]et([A-Z]\w*)", name):
        return [accessor[1][0].lower() + accessor[1][1:]]
    if flag := re.fullmatch(r"is([A-Z]\w*)", name):
        return [f"set{flag[1]}"]
    return [verb + name[:1].upper() + name[1:] for verb in ("get", "set")]


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(_KINDS, _type),
    **dict.fromkeys([*_METHODS, "constructor_declaration", "compact_constructor_declaration"], _method),
    **dict.fromkeys(
        "field_declaration constant_declaration local_variable_declaration formal_parameter resource "
        "enhanced_for_statement catch_formal_parameter spread_parameter".split(),
        _variables,
    ),
    **dict.fromkeys(["instanceof_expression", "type_pattern", "record_pattern_component"], _pattern),
    "class_body": _body,
    "type_parameter": shared.type_parameter,
    "enum_constant": _constant,
    "lambda_expression": shared.closure,
    "method_invocation": shared.call,
    "object_creation_expression": _construction,
    "explicit_constructor_invocation": _delegation,
}
SCOPING = Scoping(
    _RULES,
    family="jvm",
    mention=_mention,
    other_names=accessor_names,
    unit="file",
    private_to="file",
    overloads=True,
    implicit_this=True,
    two_kinds_of_name=True,
    calls_only_methods=True,
    imports_members=True,
)
