"""The grammar reads a macro's arguments as bare tokens. Most are ordinary code, which a second parse shows."""

from functools import cache, lru_cache

import tree_sitter_rust
from tree_sitter import Language, Node, Parser, Point, Range

from wideread.languages.nodes import child_of_type, field_text

_MOST_INNER_MACROS = 200
"""Each is parsed again, so the cost of nested ones grows with the square of their number."""


@lru_cache(maxsize=4)
def code_in(invocation: Node) -> Node | None:
    """Return the arguments as a tuple, an array or a block, at their own positions, if they parse as one."""
    tokens = child_of_type(invocation, "token_tree")
    written = tokens.text if tokens else None
    if tokens is None or not written or written.count(b"!") > _MOST_INNER_MACROS:
        return None
    if "quote" in macro_name(invocation):
        return None  # It is code for another program.
    end = Point(tokens.end_point.row, tokens.end_point.column + 1)
    parser = Parser(
        _grammar(), included_ranges=[Range(tokens.start_point, end, tokens.start_byte, tokens.end_byte + 1)]
    )
    root = parser.parse(bytes(tokens.start_byte) + written + b";").root_node
    statement = None if root.has_error else root.named_child(0)
    return statement.named_child(0) if statement and statement.named_child_count else None


def macro_name(invocation: Node) -> str:
    return field_text(invocation, "macro").rpartition("::")[2]


@cache
def _grammar() -> Language:
    return Language(tree_sitter_rust.language())
