"""What the analyses look for in Swift: definitions and metrics."""

import re

from tree_sitter import Node

from wideread.languages.nodes import child_of_type, descendants
from wideread.languages.swift import EMPTY_TUPLE
from wideread.languages.symbols import (
    Nesting,
    SymbolKind,
    SymbolRule,
    SymbolRules,
    SymbolWalk,
    containers,
    definition,
)
from wideread.languages.tables import MetricNodes

_KINDS: dict[str, SymbolKind] = {"struct": "struct", "enum": "enum"}


def _type(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """An extension defines no type. Its members are listed under the one that it extends."""
    name, keyword = node.child_by_field_name("name"), walk.text(node.child_by_field_name("declaration_kind"))
    if keyword == "extension":
        walk.enter(node, scope.inside(walk.text(name).partition("<")[0]))
    else:
        walk.enter(node, walk.define(node, name, _KINDS.get(keyword, "class"), scope))


def _named_by(kind: SymbolKind, name_type: str) -> SymbolRule:
    return lambda walk, node, scope: walk.enter(
        node, walk.define(node, child_of_type(node, name_type), kind, scope)
    )


def _variables(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    for pattern in node.children_by_field_name("name"):
        for name in descendants(pattern):
            if name.type == "simple_identifier":
                walk.define(node, name, "variable", scope)


SYMBOLS = SymbolRules(
    {
        **containers("class_body enum_class_body protocol_body function_body statements"),
        **dict.fromkeys(["function_declaration", "protocol_function_declaration"], definition("function")),
        **dict.fromkeys(["typealias_declaration", "associatedtype_declaration"], definition("type")),
        **dict.fromkeys(["property_declaration", "protocol_property_declaration", "enum_entry"], _variables),
        "class_declaration": _type,
        "protocol_declaration": definition("interface"),
        "init_declaration": _named_by("constructor", "init"),
        "deinit_declaration": _named_by("method", "deinit"),
        "subscript_declaration": _named_by("method", "subscript"),
        "macro_declaration": _named_by("macro", "simple_identifier"),
    },
    simplify=lambda source: re.sub(EMPTY_TUPLE[0].encode(), EMPTY_TUPLE[1].encode(), source),
)
METRICS = MetricNodes(
    function="(function_declaration body: (_)) (init_declaration body: (_)) (deinit_declaration) "
    "(computed_property (statements)) (computed_getter (statements)) (computed_setter (statements)) "
    "(willset_clause) (didset_clause)",
    decision="(if_statement) (guard_statement) (for_statement) (while_statement) (repeat_while_statement) "
    "(catch_block) (ternary_expression) (conjunction_expression) (disjunction_expression) "
    "(nil_coalescing_expression) (switch_entry)",
    comment="(comment) (multiline_comment)",
    imports="(import_declaration)",
    decides=lambda node: node.type != "switch_entry" or not child_of_type(node, "default_keyword"),
    accessors={
        "computed_property": "get",
        "computed_getter": "get",
        "computed_setter": "set",
        "willset_clause": "willSet",
        "didset_clause": "didSet",
    },
)
