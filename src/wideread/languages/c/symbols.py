"""The definitions of C and C++, where a declaration's name and kind are inside its declarator."""

from typing import NamedTuple

from tree_sitter import Node

from wideread.languages.c.macros import blank_macros
from wideread.languages.symbols import (
    Nesting,
    SymbolKind,
    SymbolRule,
    SymbolRules,
    SymbolWalk,
    containers,
    definition,
)

_POINTERS = frozenset({"pointer_declarator", "reference_declarator", "array_declarator"})
_TEMPLATES = frozenset({"template_type", "template_function", "template_method"})
_QUALIFIED = frozenset({"qualified_identifier", "nested_namespace_specifier"})
_NAMES = frozenset(
    {"identifier", "field_identifier", "type_identifier", "primitive_type"}
    | {"destructor_name", "operator_name", "operator_cast"}
)
_CALL_CONVENTIONS = frozenset({"ms_call_modifier", "comment"})


class _Declared(NamedTuple):
    """The name in a declarator, and whether it is a function's."""

    name: Node | None
    is_function: bool


def _declared(declarator: Node | None) -> _Declared:
    """The declarator nearest the name decides: `*f(void)` is a function and `(*f)(void)` a pointer."""
    is_function = False
    while declarator is not None and declarator.type.endswith("_declarator"):
        if declarator.type == "function_declarator":
            is_function = True
        elif declarator.type in _POINTERS:
            is_function = False
        declarator = declarator.child_by_field_name("declarator") or next(
            (child for child in declarator.named_children if child.type not in _CALL_CONVENTIONS), None
        )
    return _Declared(declarator, is_function)


def _without_arguments(name: Node) -> Node:
    return name.child(0) if name.type in _TEMPLATES else name


def _resolve(walk: SymbolWalk, name: Node | None, scope: Nesting) -> tuple[Node | None, Nesting]:
    """Move the qualifiers of `a::Foo<T>::bar` from the name to the scope."""
    while name is not None and name.type in _QUALIFIED:
        *qualifiers, name = name.named_children or [name.child(0)]
        if qualifiers:
            scope = scope.inside(walk.text(_without_arguments(qualifiers[0])))
    return name and _without_arguments(name), scope


def _declare(walk: SymbolWalk, node: Node, declarator: Node, scope: Nesting) -> None:
    qualified, is_function = _declared(declarator)
    name, scope = _resolve(walk, qualified, scope)
    if name is None or name.type not in _NAMES:
        return
    spelling = " ".join(walk.text(name).split())
    if name.type == "operator_cast":
        spelling, is_function = spelling.partition("(")[0].rstrip(), True
    kind: SymbolKind = "function" if is_function or node.type == "function_definition" else "variable"
    if node.type == "type_definition":
        kind = "type"
    elif is_function and scope.level == "type" and spelling == scope.path.rpartition(".")[2]:
        kind = "constructor"
    walk.define(node, name, kind, scope, spelling)


def _declaration(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    walk.visit(node.children_by_field_name("type"), scope)
    for declarator in node.children_by_field_name("declarator"):
        _declare(walk, node, declarator, scope)


def _typedef(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """An unnamed struct or enum takes the name that the typedef gives it."""
    value, alias = node.child_by_field_name("type"), node.child_by_field_name("declarator")
    if value is None or alias is None or value.type not in _TYPE_KINDS or value.child_by_field_name("name"):
        _declaration(walk, node, scope)
        return
    inner = walk.define(node, _declared(alias).name, _TYPE_KINDS[value.type], scope)
    walk.enter(value.child_by_field_name("body"), inner)
    for declarator in node.children_by_field_name("declarator")[1:]:
        _declare(walk, node, declarator, scope)


def _with_body(kind: SymbolKind) -> SymbolRule:
    def read(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
        body = node.child_by_field_name("body")
        name, scope = _resolve(walk, node.child_by_field_name("name"), scope)
        if body is not None:
            walk.enter(body, walk.define(node, name, kind, scope) if name else scope)

    return read


def _macro(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """The preprocessor knows no scopes."""
    walk.define(node, node.child_by_field_name("name"), "macro", Nesting("", "module"))


_TYPE_KINDS: dict[str, SymbolKind] = {
    "class_specifier": "class",
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "enum_specifier": "enum",
}

SYMBOLS = SymbolRules(
    {
        **containers("declaration_list linkage_specification template_declaration"),
        **{node_type: _with_body(kind) for node_type, kind in _TYPE_KINDS.items()},
        **dict.fromkeys(["function_definition", "declaration", "field_declaration"], _declaration),
        **dict.fromkeys(["preproc_def", "preproc_function_def"], _macro),
        "namespace_definition": _with_body("module"),
        "type_definition": _typedef,
        "alias_declaration": definition("type"),
        "concept_definition": definition("interface"),
        "enumerator": definition("variable"),
    },
    simplify=blank_macros,
)
