"""The scopes of JavaScript and TypeScript, with CommonJS exports and methods that are assigned to a prototype."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import chain_of, type_of
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import CALL, EXPORT, RETURNED, SELF, then

_FUNCTIONS = (
    "function_declaration generator_function_declaration function_expression generator_function arrow_function "
    "method_definition method_signature abstract_method_signature".split()
)
_TYPES = {
    **dict.fromkeys(["class", "class_declaration", "abstract_class_declaration"], "class"),
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
_DEFINITIONS = frozenset({*_FUNCTIONS, "class", "object"})


def _label(reader: ScopeReader, node: Node) -> tuple[str, str]:
    return reader.labels.get(node.id) or (field_text(node, "name"), "")


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, _TYPES[node.type], _label(reader, node)[0])
    for clause in [*parts(child_of_type(node, "class_heritage")), child_of_type(node, "extends_type_clause")]:
        if clause and clause.type in ("implements_clause", "extends_type_clause"):
            reader.inherit(inner, parts(clause), clause.type.partition("_")[0])
        elif clause:
            base = clause.child_by_field_name("value") if clause.type == "extends_clause" else clause
            reader.scopes[inner].bases.append((chain_of(base), "extends"))
    if node.type == "enum_declaration":
        for member in parts(node.child_by_field_name("body")):
            reader.bind(inner, field_text(member, "name") or text_of(member), "")
    return inner


def _object(reader: ScopeReader, node: Node, scope: int) -> int | None:
    """Only one that has a name and could have methods is a scope."""
    if node.id not in reader.labels:
        return None
    inner = reader.open(node, scope, "object", *_label(reader, node))
    for member in parts(node):
        if member.type == "pair":
            _give(reader, inner, field_text(member, "key"), member.child_by_field_name("value"), scope)
        elif member.type == "shorthand_property_identifier":
            reader.bind(inner, text_of(member), text_of(member), scope)
        elif member.type == "method_definition":
            reader.labels[member.id] = (field_text(member, "name"), "")
    # What its values call is called where it stands.
    reader.call(node, scope, f"#{inner}")
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    name, owner = _label(reader, node)
    in_type = reader.scopes[scope].kind in ("class", "interface", "object")
    if node.type.startswith("method") and not in_type:
        name = ""
    is_accessor = bool(child_of_type(node, "get", "set"))
    kind = "constructor" if name == "constructor" else "property" if is_accessor else "function"
    inner = reader.open(node, scope, kind, name, owner)
    reader.scopes[inner].private = text_of(child_of_type(node, "accessibility_modifier")) == "private"
    if node.type != "arrow_function" or reader.scopes[scope].kind == "class":
        reader.declare(inner, "this", SELF if name else "")
    reader.hide(inner, node.child_by_field_name("parameter"))
    for parameter in parts(node.child_by_field_name("parameters")):
        _parameter(reader, parameter, inner)
    body = node.child_by_field_name("body")
    if returned := node.child_by_field_name("return_type"):
        reader.declare(inner, RETURNED, SELF if text_of(returned) == ": this" else type_of(returned))
    elif body and body.type != "statement_block":
        reader.assign(inner, RETURNED, body)
    return inner


def _parameter(reader: ScopeReader, node: Node, scope: int) -> None:
    pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
    declared = node.child_by_field_name("type")
    if pattern.type == "identifier" and declared:
        reader.declare(scope, text_of(pattern), type_of(declared))
    else:
        reader.hide(scope, pattern)
    if child_of_type(node, "accessibility_modifier", "readonly"):
        reader.declare(reader.scopes[scope].parent, text_of(pattern), type_of(declared))


def _give(
    reader: ScopeReader, scope: int, name: str, value: Node | None, written_in: int | None = None
) -> None:
    if value and value.type in _DEFINITIONS and (value.type != "object" or scope == 0):
        reader.labels[value.id] = (name, "")
    else:
        reader.assign(scope, name, value, written_in)


def _variable(reader: ScopeReader, node: Node, scope: int) -> None:
    name = node.child_by_field_name("name") or node.child_by_field_name("property")
    declared, value = map(node.child_by_field_name, ("type", "value"))
    if name is None or _is_import(value):
        return
    if name.type.endswith("pattern"):
        reader.hide(scope, name)
        for part in parts(name):
            if part.type == "shorthand_property_identifier_pattern":
                reader.declare(scope, text_of(part), then(chain_of(value), text_of(part)))
    elif declared and not (value and value.type in _FUNCTIONS):
        reader.declare(scope, text_of(name), type_of(declared))
    else:
        _give(reader, scope, text_of(name), value)


def _is_import(value: Node | None) -> bool:
    """The import graph knows what these bind."""
    while value and value.type in ("member_expression", "await_expression"):
        value = value.named_child(0)
    return bool(value and value.type == "call_expression" and _is_named(value.child(0), "require", "import"))


def _is_named(node: Node | None, *names: str) -> bool:
    return node is not None and node.child_count <= 1 and text_of(node) in names


def _assignment(reader: ScopeReader, node: Node, scope: int) -> None:
    left, value = chain_of(node.child_by_field_name("left")), node.child_by_field_name("right")
    while value and value.type == "assignment_expression":
        value = value.child_by_field_name("right")
    owner, _, name = left.rpartition(".")
    if value is None or not left:
        return
    if left == "module.exports" or owner in ("exports", "module.exports"):
        _export(reader, "default" if left == "module.exports" else name, value)
    elif owner == "this" and reader.scopes[reader.scopes[scope].parent].kind == "class":
        # Binding a method to its object leaves it the same method.
        if chain_of(value) != f"{left}.bind.{CALL}":
            reader.assign(reader.scopes[scope].parent, name, value, written_in=scope)
    elif owner and owner != "this" and value.type in _FUNCTIONS and scope == 0:
        reader.labels[value.id] = (name, owner.removesuffix(".prototype"))
    elif not owner:
        while scope and name not in reader.scopes[scope].names:
            scope = reader.scopes[scope].parent
        if name in reader.scopes[scope].names:
            reader.assign(scope, name, value)


def _export(reader: ScopeReader, name: str, value: Node) -> None:
    if value.type in _DEFINITIONS or value.type.endswith("declaration"):
        own = field_text(value, "name") or reader.labels.get(value.id, (name,))[0]
        reader.labels[value.id] = (own, "")
        reader.bind(0, EXPORT + name, own)
    else:
        reader.assign(0, EXPORT + name, value)


def _export_statement(reader: ScopeReader, node: Node, scope: int) -> None:
    value = node.child_by_field_name("declaration") or node.child_by_field_name("value")
    if value and child_of_type(node, "default"):
        _export(reader, "default", value)
    elif value:
        for each in parts(value) if value.type == "lexical_declaration" else [value]:
            reader.bind(0, EXPORT + field_text(each, "name"), field_text(each, "name"))
    elif node.child_by_field_name("source") is None:
        for each in parts(child_of_type(node, "export_clause")):
            name = field_text(each, "name")
            reader.bind(0, EXPORT + (field_text(each, "alias") or name), name)


def _call(reader: ScopeReader, node: Node, scope: int) -> None:
    if not _is_import(node):
        shared.call(reader, node, scope)


def _element(reader: ScopeReader, node: Node, scope: int) -> None:
    """To render a component is to call it."""
    name = chain_of(node.child_by_field_name("name"))
    reader.call(node, scope, name if name[:1].isupper() else "")


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(_FUNCTIONS, _function),
    **dict.fromkeys(_TYPES, _type),
    **dict.fromkeys(
        ["variable_declarator", "field_definition", "public_field_definition", "property_signature"],
        _variable,
    ),
    **dict.fromkeys(["jsx_opening_element", "jsx_self_closing_element"], _element),
    **dict.fromkeys(
        ["type_annotation", "type_alias_declaration", "type_arguments", "decorator"], shared.skip
    ),
    "object": _object,
    "assignment_expression": _assignment,
    "export_statement": _export_statement,
    "call_expression": _call,
    "new_expression": shared.construction,
    "return_statement": shared.returning,
    "for_in_statement": shared.loop("left", "right"),
    "catch_clause": shared.hiding("parameter"),
}
SCOPING = Scoping(_RULES, redefines=True, erases_interfaces=True, default_exports=True)
