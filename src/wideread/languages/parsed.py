"""One file's tree, searched once for all that the extractors need."""

from functools import cache, cached_property, lru_cache

from tree_sitter import Node, Query, QueryCursor, Tree

from wideread.languages.parse import parse_source, source_of

_FOR_RULES = ("loop", "call", "detail")
_FOR_METRICS = ("function", "decision", "comment", "imports")

query = cache(Query)


class ParsedFile:
    """A file with its tree, and the nodes that its language's tables describe."""

    def __init__(self, path: str, text: str, tree: Tree) -> None:
        found = source_of(path, text)
        assert found is not None
        self.language, self.source = found
        self._text, self.rules = text, self.language.symbols()
        self._metrics = self.language.metrics()
        self.root, self._grammar = tree.root_node, tree.language
        self._found = self._captures(self._metrics, _FOR_METRICS)
        if self.rules.simplify:
            # Macros derail the grammar, and what blanks them out takes the comments too.
            self.root = parse_source(self.language, self.rules.simplify(self.source)).root_node
            self._found = self._captures(self._metrics, _FOR_METRICS) | {"comment": self._found["comment"]}

    def nodes(self, kind: str) -> list[Node]:
        """Return those that a field of `MetricNodes` or `ReviewNodes` describes, the outer before the inner."""
        if kind not in self._found and self.language.review:
            self._found |= self._captures(self.language.review(), _FOR_RULES)
        return self._found.get(kind, [])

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
        """The rows, counted from 0, of the tests that are kept beside the code."""
        inline_tests = self.language.inline_tests
        return {line - 1 for line in inline_tests()(self._text)} if inline_tests else set()

    def _captures(self, table: object, kinds: tuple[str, ...]) -> dict[str, list[Node]]:
        patterns = " ".join(f"[{pattern}] @{kind}" for kind in kinds if (pattern := getattr(table, kind)))
        found = QueryCursor(query(self._grammar, patterns)).captures(self.root)
        return {kind: sorted(found.get(kind, ()), key=_outer_first) for kind in kinds}


@lru_cache(maxsize=1)
def parsed(path: str, text: str, tree: Tree) -> ParsedFile:
    """Extractors run on one file after another, so each finds the work of the last."""
    return ParsedFile(path, text, tree)


def _outer_first(node: Node) -> tuple[int, int]:
    return node.start_byte, -node.end_byte
