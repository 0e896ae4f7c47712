"""The lines and the functions of each file, and the part of the project that they count for."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from wideread.domain.symbols import Function
from wideread.domain.text import split_lines
from wideread.index.extract import Extractor
from wideread.index.hints import Role, hinted_role
from wideread.languages import LANGUAGES, language_name, language_of, plain_language_of
from wideread.languages.record import SLASHES

if TYPE_CHECKING:
    from tree_sitter import Tree

Part = Literal["source", "tests", "examples", "generated"]
_PARTS: dict[Role, Part] = {Role.SOURCE: "source", Role.TEST: "tests", Role.DOCS: "examples"}


class Lines(NamedTuple):
    """The numbers of lines of each kind."""

    code: int = 0
    comment: int = 0
    """Lines that hold only a comment or a docstring."""
    blank: int = 0


_TRIPLE_QUOTED = re.compile(r'""".*?"""' + r"|'''.*?'''", re.S)
_FILLED_LINE = re.compile(r"\S.*")


def lines_by_marks(path: str, text: str) -> Lines:
    """Count the lines of a file that has no tree. Only the comments that begin a line are seen."""
    language = language_of(path) or plain_language_of(path)
    marks = language.comments if language else SLASHES
    if marks.docstrings:
        text = _TRIPLE_QUOTED.sub(_marked, text)
    lines = [line.strip() for line in split_lines(text)]
    code, closer = 0, ""
    for line in filter(None, lines):
        rest = line
        if marks.blocks and not closer:
            opener, closer = next((pair for pair in marks.blocks if line.startswith(pair[0])), ("", ""))
            rest = line[len(opener) :]
        if closer:
            _, closed, rest = rest.partition(closer)
            closer = "" if closed else closer
        code += bool(rest) and not rest.lstrip().startswith(marks.line)
    return Lines(code, len(lines) - lines.count("") - code, lines.count(""))


def _marked(string: re.Match[str]) -> str:
    """A string that begins its line is taken for a docstring, unless it goes on an open bracket or a comma."""
    before = string.string[max(0, string.start() - 200) : string.start()]
    is_docstring = not before.rpartition("\n")[2].strip("\t ru") and not before.rstrip().endswith(
        ("(", ",", "[")
    )
    return _FILLED_LINE.sub("#" if is_docstring else "x", string[0])


def part_of(path: str, role: Role) -> Part | None:
    """Return the part of the project that a file counts for, or None for prose and data."""
    if language_name(path) is None:
        return None
    if role is Role.OTHER:
        # A template or a style sheet has no role of its own, so ask what a program in its place would be.
        role = hinted_role(f"{path}.js")
    return _PARTS.get(role, "generated")


class FileMetrics(NamedTuple):
    """What was measured in one file."""

    lines: Lines
    functions: list[Function]
    """In the file's order. A function with a syntax error in it is left out."""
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
    from wideread.languages.parse import parsed

    file, lines = parsed(path, text, tree), split_lines(text)
    kinds = Counter(
        (row in file.test_rows, "code" if code else "comment" if line.strip() else "blank")
        for row, (line, code) in enumerate(zip(lines, file.code_lines, strict=False))
    )
    own, tests = (Lines(*(kinds[is_test, kind] for kind in Lines._fields)) for is_test in (False, True))
    return FileMetrics(own, find_functions(file), file.root.has_error, tests)


METRICS = Extractor("metrics", _measure)
LINES_ONLY = Extractor("lines", _measure, frozenset(language.name for language in LANGUAGES))
"""Counts lines with no parse, for code whose functions are not measured."""
