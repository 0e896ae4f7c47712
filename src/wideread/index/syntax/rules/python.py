"""Python."""

from tree_sitter import Node

from wideread.index.syntax.python_bodies import without_bodies
from wideread.index.syntax.walk import Rules, Scope, Walk, containers, definition

_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"})


def _function(walk: Walk, node: Node, scope: Scope) -> None:
    inner = walk.define(node, node.child_by_field_name("name"), "function", scope)
    body = node.child_by_field_name("body")
    if body is None:
        return
    # Few functions hold a definition, and a search of the bytes is far cheaper than a walk.
    find, (start, end) = walk.source.find, body.byte_range
    if find(b"def ", start, end) >= 0 or find(b"class ", start, end) >= 0:
        walk.enter(body, inner)


def _statement(walk: Walk, node: Node, scope: Scope) -> None:
    if scope.level == "local":
        return
    assignment: Node | None = node.child(0)
    while assignment is not None and assignment.type == "assignment":
        for name in _assigned_names(assignment):
            walk.define(node, name, "variable", scope)
        assignment = assignment.child_by_field_name("right")


def _assigned_names(assignment: Node) -> list[Node]:
    names = []
    targets = [assignment.child(0)]
    while targets:
        target = targets.pop()
        if target.type == "identifier":
            names.append(target)
        elif target.type in _UNPACKING:
            targets.extend(target.named_children)
    return names


def _type_alias(walk: Walk, node: Node, scope: Scope) -> None:
    name = node.child_by_field_name("left")
    while name is not None and name.type in ("type", "generic_type"):
        name = name.child(0)
    # The grammar also takes `type(x).y = 1` for an alias.
    if name is not None and name.type == "identifier":
        walk.define(node, name, "type", scope)


RULES = Rules(
    {
        **containers(
            "block decorated_definition if_statement elif_clause else_clause try_statement except_clause "
            "finally_clause with_statement for_statement while_statement match_statement case_clause"
        ),
        "class_definition": definition("class"),
        "function_definition": _function,
        "expression_statement": _statement,
        "type_alias_statement": _type_alias,
    },
    constructor="__init__",
    abridge=without_bodies,
)
