"""The lines and the functions of each file."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from wideread.code.metrics.lines import Lines, lines_by_marks
from wideread.domain.text import split_lines
from wideread.index.extract import Extractor
from wideread.languages import LANGUAGES

if TYPE_CHECKING:
    from tree_sitter import Tree

ANONYMOUS = "(anonymous)"


class Function(NamedTuple):
    name: str
    parent: str
    """The dotted names of the definitions around it."""
    line: int
    """Of its name, below any decorators."""
    end_line: int
    length: int
    """Lines of code. Those of a function inside it count there alone, as its decisions do."""
    complexity: int
    is_test: bool
    """Whether it is one of the tests that Rust keeps in source files."""

    @property
    def qualified_name(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name


class FileMetrics(NamedTuple):
    lines: Lines
    functions: list[Function]
    """In order. Those with a syntax error in them are left out."""
    has_errors: bool = False
    inline_tests: Lines = Lines()
    """The lines of the tests that Rust keeps in source files. They are not in `lines`."""

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> "FileMetrics":
        return cls(Lines._make(data[0]), list(map(Function._make, data[1])), data[2], Lines._make(data[3]))


def _measure(path: str, text: str, tree: "Tree | None") -> FileMetrics:
    if tree is None:
        return FileMetrics(lines_by_marks(path, text), [])
    from wideread.code.metrics.functions import find_functions
    from wideread.languages.parsed import parsed

    file, lines = parsed(path, text, tree), split_lines(text)
    kinds = Counter(
        (row in file.test_rows, "code" if code else "comment" if line.strip() else "blank")
        for row, (line, code) in enumerate(zip(lines, file.code_lines, strict=False))
    )
    own, tests = (Lines(*(kinds[is_test, kind] for kind in Lines._fields)) for is_test in (False, True))
    return FileMetrics(own, find_functions(file), file.root.has_error, tests)


def _count_lines(path: str, text: str, tree: object) -> FileMetrics:
    return FileMetrics(lines_by_marks(path, text), [])


METRICS = Extractor("metrics", _measure)
LINES_ONLY = Extractor("lines", _count_lines, frozenset(language.name for language in LANGUAGES))
"""With no parse, for code that is only counted."""
