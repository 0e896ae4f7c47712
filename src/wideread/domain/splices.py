"""A replacement of part of a text, or of part of a file's bytes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Replacement:
    """`text` in place of `start:end` of a file's own text."""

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
