"""One file's tree, searched once for all that the extractors need."""

from functools import cache, cached_property, lru_cache
from importlib import import_module

from tree_sitter import Language, Node, Query, QueryCursor, Tree

from wideread.code.metrics.grammars import GRAMMARS
from wideread.index.imports.read.rust import lines_of_tests
from wideread.index.syntax.parse import parse_source, source_of
from wideread.index.syntax.walk import Rules

_FOR_RULES = ("loop", "call", "detail")
_FOR_METRICS = ("function", "decision", "comment", "imports")


class Parsed:
    def __init__(self, path: str, text: str, tree: Tree) -> None:
        found = source_of(path, text)
        assert found is not None
        language, self.source = found
        self.language, self._text = language.name, text
        self.rules: Rules = import_module(f"wideread.index.syntax.rules.{language.rules}").RULES
        self.root, self._grammar = tree.root_node, tree.language
        self._found = self._captures(_FOR_METRICS)
        if self.rules.simplify:
            # Macros derail the grammar, and what blanks them out takes the comments too.
            self.root = parse_source(language, self.rules.simplify(self.source)).root_node
            self._found = self._captures(_FOR_METRICS) | {"comment": self._found["comment"]}

    def nodes(self, kind: str) -> list[Node]:
        """Those that a field of `Grammar` describes, in order, the outer before the inner."""
        if kind not in self._found:
            self._found |= self._captures(_FOR_RULES)
        return self._found[kind]

    @cached_property
    def code_lines(self) -> list[bytes]:
        """Each line without its comments and the space around it."""
        pieces, done = [], 0
        for node in self.nodes("comment"):
            start, end = node.byte_range
            if start >= done:
                pieces += [self.source[done:start], b"\n" * self.source.count(b"\n", start, end)]
                done = end
        return [line.strip() for line in b"".join([*pieces, self.source[done:]]).split(b"\n")]

    @cached_property
    def test_rows(self) -> set[int]:
        """Of the tests that Rust keeps beside the code, counted from 0."""
        return {line - 1 for line in lines_of_tests(self._text)} if self.language == "rust" else set()

    def _captures(self, kinds: tuple[str, ...]) -> dict[str, list[Node]]:
        found = QueryCursor(_query(self.language, self._grammar, kinds)).captures(self.root)
        return {kind: sorted(found.get(kind, ()), key=_outer_first) for kind in kinds}


@lru_cache(maxsize=1)
def parsed(path: str, text: str, tree: Tree) -> Parsed:
    """Extractors run on one file after another, so each finds the work of the last."""
    return Parsed(path, text, tree)


@cache
def _query(name: str, grammar: Language, kinds: tuple[str, ...]) -> Query:
    patterns = {kind: getattr(GRAMMARS[name], kind) for kind in kinds}
    return Query(grammar, " ".join(f"[{each}] @{kind}" for kind, each in patterns.items() if each))


def _outer_first(node: Node) -> tuple[int, int]:
    return node.start_byte, -node.end_byte
