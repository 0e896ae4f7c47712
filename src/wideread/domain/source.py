"""A file as every later stage sees it, places in it, and replacements of its parts."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wideread.domain.text import split_lines


class Place(NamedTuple):
    """Lines of the file on disk, counted from 1."""

    path: str
    line: int
    end_line: int
    cell: int | None = None

    def __str__(self) -> str:
        lines = f"{self.line}-{self.end_line}" if self.end_line > self.line else f"{self.line}"
        return f"{self.path}:{lines}"


class Origin(NamedTuple):
    """The line and the cell on disk that one line of a notebook's text came from."""

    line: int
    cell: int


@dataclass(frozen=True)
class SourceFile:
    """The text of one file, as a model and the analyses see it."""

    path: str
    text: str
    """Decoded, with LF line ends, and redacted."""
    origins: tuple[Origin, ...] = ()
    """One for each line of a notebook; empty when the lines are those on disk."""
    has_undecoded: bool = False
    """Whether some of its bytes could not be decoded, and stand as U+FFFD."""

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def excerpt(self, line: int, end_line: int) -> str:
        return "\n".join(self.lines[line - 1 : end_line])

    def in_text(self, line: int, end_line: int) -> tuple[int, int]:
        """Return the lines of `text` that are at these lines on disk. Of a notebook's JSON, few are."""
        if not self.origins:
            return line, end_line
        inside = [at for at, origin in enumerate(self.origins, 1) if line <= origin.line <= end_line]
        return (inside[0], inside[-1]) if inside else (0, 0)

    def place(self, line: int, end_line: int) -> Place:
        """Where these lines of `text` are on disk."""
        if not self.origins:
            return Place(self.path, line, end_line)
        first, last = self.origins[line - 1], self.origins[end_line - 1]
        return Place(self.path, first.line, last.line, first.cell)


@dataclass(frozen=True)
class Replacement:
    """A change that puts `text` in place of `start:end` of a file's own text."""

    start: int
    end: int
    text: str


def changed(text: str, changes: Iterable[Replacement], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` after `changes`, which are in order and inside it."""
    pieces = []
    for change in changes:
        pieces += [text[start : change.start], change.text]
        start = change.end
    return "".join([*pieces, text[start:end]])


class Splice(NamedTuple):
    """A change in bytes, which can be made and unmade with no knowledge of the encoding."""

    offset: int
    old: bytes
    new: bytes
