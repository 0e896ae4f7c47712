"""The query for the nodes that rules are about, and the parts of those nodes."""

from functools import cache

from tree_sitter import Language, Node, Query

from wideread.languages.tables import SecurityNodes

_CAPTURES = "call assignment pair define scope compare catch imports prose".split()
_SIDES = (("left", "right"), ("name", "value"), ("key", "value"), ("property", "value"), ("pattern", "value"))


@cache
def query_of(nodes: SecurityNodes, language: Language) -> Query:
    # JavaScript and TypeScript share a table, though each lacks a type or two of the other's.
    return Query(
        language,
        " ".join(
            f"({kind}) @{capture}"
            for capture in _CAPTURES
            for kind in getattr(nodes, capture).split()
            if language.id_for_node_kind(kind.partition("(")[0], True)
        ),
    )


def field_of(node: Node, *names: str) -> Node | None:
    for name in names:
        if child := node.child_by_field_name(name):
            return child
    return None


def parts_of(node: Node) -> list[Node]:
    return [
        child
        for child in node.named_children
        if "comment" not in child.type and child.type != "interpolation_brace"
    ]


def sides_of(node: Node) -> tuple[Node, Node] | None:
    """The target and the value of an assignment, or the key and the value of a pair."""
    for first, second in _SIDES:
        if (target := node.child_by_field_name(first)) and (value := node.child_by_field_name(second)):
            return target, value
    if alias := node.child_by_field_name("alias"):
        return alias, node.children[0]
    is_unlabelled = node.type in (
        "array_element_initializer",
        "const_element",
        "property_element",
        "argument",
        "variable_declarator",
        "property_declaration",
    )
    if is_unlabelled and len(parts := parts_of(node)) == 2 and not field_of(node, "type", "dimensions"):
        return parts[0], parts[1]
    return None
