"""Where the variable of a Java pattern can be seen: wherever the pattern is known to have matched."""

from tree_sitter import Node

from wideread.languages.nodes import field_text, parts

_CASES = ("switch_rule", "switch_block_statement_group")
_JUMPS = frozenset(f"{word}_statement" for word in ("return", "throw", "break", "continue", "yield"))
_ENDS_AS_ITS_LAST = ("block", "synchronized_statement", "catch_clause", "finally_clause")


def reach_of(pattern: Node) -> tuple[Node, Node | None]:
    """Return the node with which the variable ends, and any branch before that in which it is not seen."""
    test = pattern
    while test.parent and test.type not in ("instanceof_expression", *_CASES):
        test = test.parent
    matched_if = True
    while (user := test.parent) and test.type not in _CASES:
        operator = field_text(user, "operator")
        if operator == "!":
            matched_if = not matched_if
        elif user.type == "guard" and user.parent and user.parent.parent:
            return user.parent.parent, None
        elif user.type != "parenthesized_expression" and operator != ("&&" if matched_if else "||"):
            is_condition = user.child_by_field_name("condition") == test
            return _in_branches(user, test, matched_if=matched_if) if is_condition else (test, None)
        test = user
    return test, None


def _in_branches(choice: Node, test: Node, *, matched_if: bool) -> tuple[Node, Node | None]:
    if_true = choice.child_by_field_name("consequence") or choice.child_by_field_name("body")
    if_false = choice.child_by_field_name("alternative")
    matched, unmatched = (if_true, if_false) if matched_if else (if_false, if_true)
    is_a_loop = choice.child_by_field_name("body") is not None
    outlives = not matched_if if is_a_loop else _jumps(unmatched)
    return (choice.parent if outlives else matched) or test, unmatched


def _jumps(statement: Node | None) -> bool:
    """Return True if what follows a statement cannot be reached through it."""
    pending = [statement]
    while pending:
        node = pending.pop()
        if node is None:
            return False
        if node.type in _ENDS_AS_ITS_LAST:
            pending += parts(node)[-1:] or [None]
        elif node.type == "if_statement":
            pending += map(node.child_by_field_name, ("consequence", "alternative"))
        elif node.type.startswith("try_"):
            pending += [part for part in parts(node) if part.type in ("block", "catch_clause")]
        elif node.type not in _JUMPS:
            return False
    return True
