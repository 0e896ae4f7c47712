"""What a language's reader finds in one file, and what its resolver makes of that."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from functools import lru_cache
from sys import intern
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

_MAX_TEXT = 160

Names = Sequence[Sequence[str]]
"""The names that a statement imports, each as a pair like `graph.Name`."""


class Reach(StrEnum):
    """Where an import leads."""

    INTERNAL = auto()
    """A file of the snapshot."""
    OUTSIDE = auto()
    """A file of the project that the snapshot lacks: beyond the target, excluded, generated or binary."""
    EXTERNAL = auto()
    STANDARD = auto()
    UNRESOLVED = auto()


Form = Literal["import", "reexport", "dynamic", "submodule", "implicit"]
"""`submodule` is Rust's `mod x;`. `implicit` is a use that needs no import, as within a Java package."""


class Statement(NamedTuple):
    """One import, as a file writes it."""

    module: str
    line: int
    text: str
    names: Names = ()
    form: Form = "import"
    type_only: bool = False
    in_function: bool = False
    scope: str = ""
    """Rust's inline modules around it, or C#'s namespace."""
    used_as_types: bool = False
    """In TypeScript, whether the file uses its names as types and never as values."""
    in_test: bool = False


class FileImports(NamedTuple):
    """The imports of one file, with what other files need in order to find it."""

    statements: list[Statement]
    package: str = ""
    defines: Sequence[str] = ()
    """The names that tell which file is meant: top-level ones, or in Rust the inline modules."""
    types: Sequence[str] = ()
    """The names that a TypeScript file gives to types, and to no value."""

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> "FileImports":
        return cls([_statement(*fields) for fields in data[0]], *data[1:])


def _statement(module: str, line: int, text: str, names: Names, form: str, *rest: Any) -> Statement:
    """Most imports are written in many files. They share their parts, or a large project would not fit in memory."""
    parts = intern(module), line, intern(text), _shared(*map(tuple, names)), intern(form)
    return Statement._make((*parts, *rest))


@lru_cache(maxsize=2**12)
def _shared(*names: tuple[str, ...]) -> Names:
    return tuple(tuple(map(intern, pair)) for pair in names)


class Resolved(NamedTuple):
    """One file or package that a statement names."""

    reach: Reach
    """A resolver calls every file of the project internal."""
    target: str
    names: Names | None = None
    """None for all of the statement's."""
    erased: bool = False
    """Whether the compiler drops it, though it is not written as type-only."""
    undeclared: bool = False
    """Whether it is a package that no manifest lists, and so may be a bundler's alias."""


class ImportResolver(Protocol):
    """Finds what a statement names, by the rules of its language."""

    def resolve(self, path: str, statement: Statement) -> list[Resolved]: ...


@runtime_checkable
class TreeResolver(Protocol):
    """The resolver of a language in which a path can start outside its file, with no import."""

    def roots(self, path: str) -> Mapping[str, Resolved]: ...


def to_file(path: str | None, names: Names | None = None) -> Resolved:
    return Resolved(Reach.INTERNAL, path, names) if path else Resolved(Reach.UNRESOLVED, "", names)


def to_package(name: str, *, standard: bool) -> Resolved:
    return Resolved(Reach.STANDARD if standard else Reach.EXTERNAL, name)


def one_line(text: str) -> str:
    text = " ".join(text[: 4 * _MAX_TEXT].split())
    return text if len(text) <= _MAX_TEXT else text[: _MAX_TEXT - 1] + "…"


def blanked(noise: re.Pattern[str], text: str) -> str:
    """Return the text with spaces in place of each match, so that every offset and line stays as it was."""

    def spaces(match: re.Match[str]) -> str:
        found = match[0]
        return "\n".join(" " * len(line) for line in found.split("\n")) if "\n" in found else " " * len(found)

    return noise.sub(spaces, text)


class LineFinder:
    """Turns offsets, which must be given in order, into line numbers."""

    def __init__(self, text: str) -> None:
        self._text, self._offset, self._line = text, 0, 1

    def at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line
