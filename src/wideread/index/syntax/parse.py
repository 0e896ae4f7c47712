"""Parsing with tree-sitter. A grammar is loaded when the first file needs it."""

import re
from functools import cache
from importlib import import_module

import tree_sitter
from tree_sitter import Tree

from wideread.index.syntax.languages import CPP, Language, language_of

# A tree can take a hundred times the memory of its source.
MAX_SOURCE_BYTES = 1_000_000

_CPP_ONLY = re.compile(
    r"^[ \t]*(?:namespace[ \t]+[\w{]|template[ \t]*<|class[ \t]\w[ \t\w]*+(?:[:;{]|$)"
    r"|using[ \t]+\w+[ \t]*[=:]"
    r"|(?:public|protected|private):|#[ \t]*include[ \t]*<\w+>|(?:\w+[ \t]+)?\w+::\w)",
    re.MULTILINE,
)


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
    if path.endswith(".h") and _CPP_ONLY.search(text):
        return CPP, source
    return language, source


def parse_source(language: Language, source: bytes) -> Tree:
    # A parser cannot be shared between threads, and a new one costs microseconds.
    parser = tree_sitter.Parser(_grammar(language))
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
def _grammar(language: Language) -> tree_sitter.Language:
    entry_point = getattr(import_module(language.grammar), language.entry_point)
    return tree_sitter.Language(entry_point())
