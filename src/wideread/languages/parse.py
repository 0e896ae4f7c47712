"""Parsing with tree-sitter. A grammar is loaded when the first file needs it."""

from functools import cache
from pkgutil import resolve_name

import tree_sitter
from tree_sitter import Tree

from wideread.languages import language_of
from wideread.languages.record import Language

# A tree can take a hundred times the memory of its source.
MAX_SOURCE_BYTES = 1_000_000


def parse(path: str, text: str) -> Tree | None:
    """Return None for an unknown language or a text over the size limit."""
    found = source_of(path, text)
    return parse_source(*found) if found else None


def source_of(path: str, text: str) -> tuple[Language, bytes] | None:
    """The language to parse a file in and the bytes to parse, if it can be parsed."""
    language = language_of(path)
    if language is None or len(text) > MAX_SOURCE_BYTES:
        return None
    source = text.encode("utf-8", "replace")
    if len(source) > MAX_SOURCE_BYTES:
        return None
    variant = language.variant(path, text) if language.variant else None
    return variant or language, source


def parse_source(language: Language, source: bytes) -> Tree:
    # A parser cannot be shared between threads, and a new one costs microseconds.
    parser = tree_sitter.Parser(_grammar(language.grammar))
    # The grammars take a NUL for the end of the file, even in a string.
    return parser.parse(source.replace(b"\0", b" "))


def syntax_errors(path: str, text: str) -> list[int] | None:
    """The lines where the grammar met or missed something, ascending; None if the file cannot be parsed.

    The grammars reject some valid code, C macros above all, so compare with the file before a change.
    """
    tree = parse(path, text)
    if tree is None:
        return None
    lines = set()
    pending = [tree.root_node] if tree.root_node.has_error else []
    while pending:
        node = pending.pop()
        broken = [child for child in node.children if child.has_error or child.is_error]
        # With no broken child, the node is missing or lacks a token the grammar hides, such as a line end.
        if node.is_error or not broken:
            lines.add(node.start_point.row + 1)
        pending.extend(broken)
    return sorted(lines)


@cache
def _grammar(place: str) -> tree_sitter.Language:
    return tree_sitter.Language(resolve_name(place)())
