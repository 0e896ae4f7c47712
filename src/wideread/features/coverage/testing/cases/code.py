"""A test file with its comments and strings blanked, so that a pattern matches only code."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Query, QueryCursor, Tree

from wideread.code.metrics.parsed import parsed

_STRINGS = {
    "python": "(string)",
    "javascript": "(string) (template_string) (regex) (jsx_text)",
    "typescript": "(string) (template_string) (regex)",
    "go": "(interpreted_string_literal) (raw_string_literal)",
    "rust": "(string_literal) (raw_string_literal)",
    "java": "(string_literal)",
    "kotlin": "(string_literal) (multiline_string_literal)",
    "csharp": "(string_literal) (verbatim_string_literal) (raw_string_literal)",
    "ruby": "(string) (heredoc_body)",
    "php": "(string) (encapsed_string) (heredoc) (nowdoc)",
}
_BEFORE_A_DEFINITION = ("decorator", "attribute_item", "annotated_expression")
_LONGEST_NAME = 120


class Case(NamedTuple):
    """A test, or a group of them."""

    name: str
    line: int
    node: Node
    body: Node | None
    """None if there is none to judge."""
    is_group: bool = False
    is_skipped: bool = False
    is_focused: bool = False


class Code:
    def __init__(self, path: str, text: str, tree: Tree) -> None:
        self.path, self.file = path, parsed(path, text, tree)
        self.language = self.file.language
        blanked = bytearray(self.file.source)
        for node in QueryCursor(_strings(self.language, tree.language)).captures(self.file.root).get("s", ()):
            blanked[node.start_byte : node.end_byte] = b'"'.ljust(node.end_byte - node.start_byte)
        for node in self.file.nodes("comment"):
            blanked[node.start_byte : node.end_byte] = b" " * (node.end_byte - node.start_byte)
        self._blanked = bytes(blanked)

    def of(self, node: Node | None) -> str:
        """Of a string, one `"` is left."""
        return self.between(*node.byte_range) if node else ""

    def between(self, start: int, end: int) -> str:
        return self._blanked[start:end].decode(errors="replace")

    def written(self, start: int, end: int) -> str:
        return self.file.source[start:end].decode(errors="replace")

    def title(self, node: Node | None) -> str:
        text = self.written(*node.byte_range) if node else ""
        return " ".join((text[1:-1] if text[:1] in "'\"`" else text).split())[:_LONGEST_NAME]


def head_of(node: Node, body: Node | None) -> tuple[int, int]:
    """The bytes of a definition before its body, with its decorators, attributes and comments."""
    first = node
    while (before := first.prev_named_sibling) and (before.is_extra or before.type in _BEFORE_A_DEFINITION):
        first = before
    return first.start_byte, body.start_byte if body else node.end_byte


def body_of(node: Node) -> Node | None:
    kotlins = (each for each in node.named_children if each.type in ("function_body", "class_body"))
    return node.child_by_field_name("body") or next(kotlins, None)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


@cache
def _strings(language: str, grammar: Language) -> Query:
    return Query(grammar, f"[{_STRINGS[language]}] @s")
