"""The scopes of JavaScript and TypeScript, with CommonJS exports and methods that are assigned to a prototype."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import chain_of, name_of, type_of
from wideread.languages.javascript.mentions import expected_of, is_import, mention
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import Name, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import (
    ARGUMENT,
    CALL,
    ELEMENT,
    EXPORT,
    INDEX,
    NOTHING,
    OPTIONAL,
    OWN_NAME,
    RETURNED,
    SELF,
    WRITTEN,
    Mode,
    then,
)

_FUNCTIONS = (
    "function_declaration generator_function_declaration function_expression generator_function arrow_function "
    "method_definition method_signature abstract_method_signature".split()
)
_SIGNATURES = ("function_signature", "function_type", "call_signature", "construct_signature")
_TYPES = {
    **dict.fromkeys(["class", "class_declaration", "abstract_class_declaration"], "class"),
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "internal_module": "module",
}
_DEFINITIONS = frozenset({*_FUNCTIONS, "class", "object"})
_HAS_MEMBERS = ("class", "interface", "object", "type")


def _label(reader: ScopeReader, node: Node) -> tuple[Name, str]:
    return reader.labels.get(node.id) or (node.child_by_field_name("name"), "")


def _note_name(reader: ScopeReader, node: Node, scope: int) -> None:
    """`scope` is the one that a function or a class opens."""
    is_an_expression = node.type in ("function_expression", "generator_function", "class")
    if is_an_expression and (name := field_text(node, "name")):
        reader.declare(scope, OWN_NAME + name, "")


def _note_if_optional(reader: ScopeReader, member: Node, scope: int) -> None:
    if member.type.endswith("signature") and child_of_type(member, "?"):
        reader.declare(scope, OPTIONAL + field_text(member, "name"), "")


def _mapped_type(reader: ScopeReader, node: Node, scope: int) -> int | None:
    """The key in `[Key in Keys]: Value` is a type parameter of that one member."""
    if (clause := child_of_type(node, "mapped_type_clause")) is None or not (
        key := clause.child_by_field_name("name")
    ):
        return None
    inner = reader.open(node, scope, "type", "")
    reader.alias(key, inner, key, "", "type parameter")
    return inner


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, _TYPES[node.type], _label(reader, node)[0])
    _note_name(reader, node, inner)
    for clause in [*parts(child_of_type(node, "class_heritage")), child_of_type(node, "extends_type_clause")]:
        if clause and clause.type in ("implements_clause", "extends_type_clause"):
            reader.inherit(inner, parts(clause), clause.type.partition("_")[0])
        elif clause:
            base = clause.child_by_field_name("value") if clause.type == "extends_clause" else clause
            reader.scopes[inner].bases.append((chain_of(base), "extends"))
    if node.type == "enum_declaration":
        for member in parts(node.child_by_field_name("body")):
            reader.declare(inner, member.child_by_field_name("name") or member, "")
    elif _TYPES[node.type] == "class":
        reader.declare(inner, "this", SELF)
    return inner


def _alias(reader: ScopeReader, node: Node, scope: int) -> int:
    """An alias of an object type, or of an intersection, has members as an interface does."""
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if value is None or value.type not in ("object_type", "intersection_type"):
        return reader.alias(node, scope, name, type_of(value))
    inner, pending = reader.open(node, scope, "type", name), [value]
    while pending:
        part = pending.pop()
        if part.type == "intersection_type":
            pending += reversed(parts(part))
        elif part.type == "object_type":
            reader.labels[part.id] = (name, "")
        else:
            reader.scopes[inner].bases.append((name_of(part), "extends"))
    return inner


def _object_type(reader: ScopeReader, node: Node, scope: int) -> int | None:
    return None if node.id in reader.labels else reader.open(node, scope, "type", "")


def _object(reader: ScopeReader, node: Node, scope: int) -> int | None:
    """Only one that a variable holds or a function returns is a scope, as no other can be reached by name."""
    if node.id not in reader.labels:
        return None
    inner = reader.open(node, scope, "object", *_label(reader, node))
    for member in parts(node):
        if member.type == "pair":
            _give(
                reader, inner, member.child_by_field_name("key"), member.child_by_field_name("value"), scope
            )
        elif member.type == "shorthand_property_identifier":
            reader.bind(inner, member, text_of(member), written_in=scope)
        elif member.type == "spread_element":
            reader.scopes[inner].bases.append((chain_of(member.named_child(0)), "extends"))
    # What its values call is called where it stands.
    reader.call(node, scope, f"#{inner}")
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    name, owner = _label(reader, node)
    around = reader.scopes[scope]
    if node.type.startswith("method") and (
        around.kind not in _HAS_MEMBERS or _is_in_a_plain_object(reader, node)
    ):
        name = ""
    inner = reader.open(node, scope, _kind_of(node, around.kind), name, owner)
    _note_name(reader, node, inner)
    _note_if_optional(reader, node, scope)
    function = reader.scopes[inner]
    function.private = text_of(child_of_type(node, "accessibility_modifier")) == "private"
    if node.type != "arrow_function":
        reader.declare(
            inner, "this", SELF if function.name and around.kind in (*_HAS_MEMBERS, "file") else ""
        )
    single = node.child_by_field_name("parameter")
    listed = [single] if single else parts(node.child_by_field_name("parameters"))
    function.takes = [
        _parameter(reader, parameter, inner, reader.given_to(node, number) or _by_context(node, number))
        for number, parameter in enumerate(listed)
    ]
    body = node.child_by_field_name("body")
    if returned := node.child_by_field_name("return_type"):
        reader.declare(inner, RETURNED, SELF if text_of(returned) == ": this" else type_of(returned))
    elif body and body.type != "statement_block":
        _return(reader, body, inner)
    return inner


def _kind_of(node: Node, around: str) -> str:
    if node.type in _SIGNATURES or (node.type == "method_signature" and around == "class"):
        return "prototype"
    if child_of_type(node, "set"):
        return "prototype"
    return (
        "constructor"
        if field_text(node, "name") == "constructor"
        else ("property" if child_of_type(node, "get") else "function")
    )


def _is_in_a_plain_object(reader: ScopeReader, method: Node) -> bool:
    return bool((holder := method.parent) and holder.type == "object" and holder.id not in reader.labels)


def _by_context(function: Node, number: int) -> str:
    return then(expected_of(function), f"{ARGUMENT}{number}")


def _parameter(reader: ScopeReader, node: Node, scope: int, given: str) -> str:
    pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
    declared = node.child_by_field_name("type")
    chain = type_of(declared) if declared else given
    if pattern.type == "this":
        reader.declare(scope, "this", chain)
    _destructure(reader, scope, pattern, chain, Mode.TYPED if declared else Mode.INFERRED)
    if child_of_type(node, "accessibility_modifier", "readonly"):
        reader.bind(reader.scopes[scope].parent, pattern, chain, Mode.TYPED, written_in=scope)
    return chain


def _destructure(reader: ScopeReader, scope: int, pattern: Node | None, chain: str, mode: Mode) -> None:
    pending = [(pattern, chain)]
    while pending:
        node, chain = pending.pop()
        kind = node.type if node else ""
        if node is None:
            continue
        if kind in ("identifier", "shorthand_property_identifier_pattern"):
            reader.bind(scope, node, chain if kind == "identifier" else then(chain, text_of(node)), mode)
        elif kind == "pair_pattern":
            pending.append((node.child_by_field_name("value"), then(chain, field_text(node, "key"))))
        elif kind.endswith("assignment_pattern"):
            pending.append((node.child_by_field_name("left"), chain))
        elif kind.endswith("pattern"):
            pending += [
                (part, then(chain, INDEX) if kind == "array_pattern" else chain) for part in parts(node)
            ]


def _give(
    reader: ScopeReader, scope: int, name: Name, value: Node | None, written_in: int | None = None
) -> None:
    while value and value.type == "as_expression" and value.named_child_count == 1:  # `as const`
        value = value.named_child(0)
    if value and value.type in _DEFINITIONS:
        reader.labels[value.id] = (name, "")
    else:
        reader.bind(scope, name, chain_of(value) if value else NOTHING, after=value, written_in=written_in)


def _variable(reader: ScopeReader, node: Node, scope: int) -> None:
    name = node.child_by_field_name("name") or node.child_by_field_name("property")
    declared, value = map(node.child_by_field_name, ("type", "value"))
    if name is None or is_import(value):
        return
    _note_if_optional(reader, node, scope)
    if name.type.endswith("pattern"):
        _destructure(reader, scope, name, type_of(declared) if declared else chain_of(value), Mode.INFERRED)
    elif declared and not (value and value.type in _FUNCTIONS):
        reader.declare(scope, name, type_of(declared))
    elif (around := node.parent) and around.type == "variable_declaration" and scope:
        # A `var` belongs to its function, and not to its block.
        reader.assign(scope, name, value)
    else:
        _give(reader, scope, name, value)


def _loop(reader: ScopeReader, node: Node, scope: int) -> None:
    element = then(
        chain_of(node.child_by_field_name("right")), ELEMENT * (field_text(node, "operator") == "of")
    )
    _destructure(reader, scope, node.child_by_field_name("left"), element, Mode.INFERRED)


def _return(reader: ScopeReader, value: Node | None, scope: int) -> None:
    inner = value.named_child(0) if value and value.type == "parenthesized_expression" else value
    if inner and inner.type == "object" and RETURNED not in reader.scopes[scope].names:
        reader.labels[inner.id] = ("", "")
    reader.assign(scope, RETURNED, value)


def _assignment(reader: ScopeReader, node: Node, scope: int) -> None:
    target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    while value and value.type == "assignment_expression":
        value = value.child_by_field_name("right")
    if value is None or target is None or not (left := chain_of(target)):
        return
    owner, name = left.rpartition(".")[0], target.child_by_field_name("property") or target
    if left == "module.exports" or owner in ("exports", "module.exports"):
        _export(reader, "default" if left == "module.exports" else name, value)
    elif owner == "this" and reader.scopes[reader.scopes[scope].parent].kind == "class":
        # Binding a method to its object leaves it the same method.
        if chain_of(value) != f"{left}.bind.{CALL}" and target.type == "member_expression":
            reader.assign(reader.scopes[scope].parent, name, value, written_in=scope)
    elif owner and owner != "this" and value.type in _FUNCTIONS and scope == 0:
        reader.labels[value.id] = (name, owner.removesuffix(".prototype"))
    elif target.type == "identifier":
        holder = scope
        while holder and left not in reader.scopes[holder].names:
            holder = reader.scopes[holder].parent
        if left in reader.scopes[holder].names:
            reader.assign(holder, name, value, written_in=scope)


def _export(reader: ScopeReader, name: Node | str, value: Node) -> None:
    exported = EXPORT + (name if isinstance(name, str) else text_of(name))
    if value.type in _DEFINITIONS or value.type.endswith("declaration"):
        own = value.child_by_field_name("name") or reader.labels.get(value.id, (name,))[0]
        reader.labels[value.id] = (own, "")
        reader.declare(0, exported, f"{WRITTEN}{value.start_byte}")
    elif isinstance(name, Node) and value.type != "identifier":
        # `exports.limit = 5` is where `limit` is defined.
        reader.assign(0, name, value)
        reader.declare(0, exported, text_of(name))
    else:
        reader.assign(0, exported, value)


def _export_statement(reader: ScopeReader, node: Node, scope: int) -> None:
    value = node.child_by_field_name("declaration") or node.child_by_field_name("value")
    if scope:
        return
    if child_of_type(node, "default", "=") and (value := value or next(iter(parts(node)), None)):
        _export(reader, "default", value)
    elif value:
        for declared in (
            parts(value) if value.type in ("lexical_declaration", "variable_declaration") else [value]
        ):
            if (name := field_text(declared, "name")).isidentifier():
                reader.declare(0, EXPORT + name, name)
    elif node.child_by_field_name("source") is None:
        for listed in parts(child_of_type(node, "export_clause")):
            name = field_text(listed, "name")
            reader.declare(0, EXPORT + (field_text(listed, "alias") or name), name)


def _call(reader: ScopeReader, node: Node, scope: int) -> None:
    if not is_import(node):
        shared.call(reader, node, scope)


def _element(reader: ScopeReader, node: Node, scope: int) -> None:
    """To render a component is to call it."""
    name = chain_of(node.child_by_field_name("name"))
    reader.call(node, scope, name if name[:1].isupper() else "")


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys([*_FUNCTIONS, *_SIGNATURES], _function),
    **dict.fromkeys(_TYPES, _type),
    **dict.fromkeys(
        ["variable_declarator", "field_definition", "public_field_definition", "property_signature"],
        _variable,
    ),
    **dict.fromkeys(["jsx_opening_element", "jsx_self_closing_element"], _element),
    "decorator": shared.skip,
    "type_alias_declaration": _alias,
    "type_parameter": shared.type_parameter,
    "object_type": _object_type,
    "index_signature": _mapped_type,
    "object": _object,
    "assignment_expression": _assignment,
    "export_statement": _export_statement,
    "call_expression": _call,
    "new_expression": shared.construction,
    "return_statement": lambda reader, node, scope: _return(reader, next(iter(parts(node)), None), scope),
    "for_in_statement": _loop,
    "catch_clause": shared.hiding("parameter"),
}
SCOPING = Scoping(
    _RULES,
    family="javascript",
    mention=mention,
    unit="file",
    hoists=True,
    dynamic=True,
    redefines=True,
    erases_interfaces=True,
    default_exports=True,
)
