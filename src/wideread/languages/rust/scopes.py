"""The scopes of Rust: types, traits, `impl` blocks and functions. What is inside a macro is not read."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import name_of, type_of
from wideread.languages.nodes import child_of_type, descendants, field_text, parts, text_of
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import OWN_CLASS, RETURNED, SELF

_KINDS = {"struct_item": "struct", "union_item": "struct", "enum_item": "enum", "trait_item": "trait"}


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, _KINDS[node.type], field_text(node, "name"))
    bounds = parts(node.child_by_field_name("bounds"))
    reader.inherit(inner, [each for each in bounds if each.type != "lifetime"])
    return inner


def _implementation(reader: ScopeReader, node: Node, scope: int) -> int:
    # `impl Trait for Box<T>` adds nothing to `T`.
    inner = reader.open(node, scope, "impl", "", name_of(node.child_by_field_name("type")))
    if (trait := node.child_by_field_name("trait")) and not child_of_type(node, "!"):
        reader.inherit(inner, [trait], "implements")
    return inner


def _module(reader: ScopeReader, node: Node, scope: int) -> int:
    before = node.prev_named_sibling
    is_test = before is not None and before.type == "attribute_item" and "(test" in text_of(before)
    if is_test or node.child_by_field_name("body") is None:
        return SKIP
    return reader.open(node, scope, "module", field_text(node, "name"))


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "function", field_text(node, "name"))
    around = reader.scopes[scope]
    is_inherent = around.kind != "trait" and not around.bases
    reader.scopes[inner].private = is_inherent and not child_of_type(node, "visibility_modifier")
    if around.kind in ("impl", "trait"):
        reader.declare(inner, "self", SELF)
        reader.declare(inner, "Self", OWN_CLASS)
    reader.declare(inner, RETURNED, type_of(node.child_by_field_name("return_type")))
    return inner


def _variable(reader: ScopeReader, node: Node, scope: int) -> None:
    pattern = node.child_by_field_name("pattern") or node.child_by_field_name("name")
    if pattern and pattern.type in ("identifier", "field_identifier"):
        declared, value = map(node.child_by_field_name, ("type", "value"))
        reader.variable(scope, pattern, declared, value)
    else:
        _pattern(reader, node, scope)


def _pattern(reader: ScopeReader, node: Node, scope: int) -> None:
    for each in descendants(node.child_by_field_name("pattern")):
        if each.type in ("identifier", "shorthand_field_identifier") and text_of(each).islower():
            reader.declare(scope, text_of(each), "")


def _variant(reader: ScopeReader, node: Node, scope: int) -> int:
    shared.constant(reader, node, scope)
    return SKIP


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(_KINDS, _type),
    "impl_item": _implementation,
    "mod_item": _module,
    **dict.fromkeys(["function_item", "function_signature_item"], _function),
    **dict.fromkeys(["let_declaration", "parameter", "field_declaration", "static_item"], _variable),
    **dict.fromkeys(["let_condition", "match_arm", "for_expression"], _pattern),
    "enum_variant": _variant,
    "closure_expression": shared.closure,
    "call_expression": shared.call,
    **dict.fromkeys(["token_tree", "macro_definition", "use_declaration"], shared.skip),
}
SCOPING = Scoping(_RULES, types_apart=False, two_kinds_of_name=True, has_constructors=False)
