"""What counts as a definition in Python."""

import re

from tree_sitter import Node

from wideread.languages.symbols import Nesting, SymbolRules, SymbolWalk, containers, definition

_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"})

_FUNCTION = re.compile(
    rb"""
    ^([ \t]*+)(?:async[ ])?def[ ]\w++\(
    (?: .*:\n | \n (?>(?:\1[ \t].*+\n)+) \1\).*:\n )
    \1[ \t]++ (?P<body> \S.*+ (?>(?:\n++\1[ \t]++\S.*+)*) )
    # Anything else may be the rest of a string or a bracket that is indented less.
    (?= \s*+ (?:def[ ]|async[ ]|class[ ]|@|\Z) )
    """,
    re.MULTILINE | re.VERBOSE,
)
_LONG_QUOTES = (b'"""', b"'''")


def _function(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    inner = walk.define(node, node.child_by_field_name("name"), "function", scope)
    body = node.child_by_field_name("body")
    if body is None:
        return
    # Few functions hold a definition, and a search of the bytes is far cheaper than a walk.
    find, (start, end) = walk.source.find, body.byte_range
    if find(b"def ", start, end) >= 0 or find(b"class ", start, end) >= 0:
        walk.enter(body, inner)


def _statement(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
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


def _type_alias(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("left")
    while name is not None and name.type in ("type", "generic_type"):
        name = name.child(0)
    # The grammar also takes `type(x).y = 1` for an alias.
    if name is not None and name.type == "identifier":
        walk.define(node, name, "type", scope)


def without_bodies(source: bytes) -> bytes:
    """Empty the functions that define nothing, which take most of the time to parse. Lines keep their numbers."""
    pieces, done = [], 0
    for function in _FUNCTION.finditer(source):
        before, body = source[done : function.start("body")], function["body"]
        if _opens_a_string(before) or _opens_a_string(body):
            break
        is_needed = b"def " in body or b"class " in body or _ends_in_a_comment(body)
        pieces += [before, body if is_needed else b"(%b)" % (b"\n" * body.count(b"\n"))]
        done = function.end()
    return b"".join([*pieces, source[done:]])


def _opens_a_string(text: bytes) -> bool:
    return any(text.count(quotes) % 2 for quotes in _LONG_QUOTES)


def _ends_in_a_comment(body: bytes) -> bool:
    return body[body.rfind(b"\n") + 1 :].lstrip().startswith(b"#")


SYMBOLS = SymbolRules(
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
