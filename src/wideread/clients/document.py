"""A configuration's text under edit. It knows which characters were added, so they can be stored apart."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

KeyPath = Sequence[str | int]
"""The keys and indexes that lead to a value."""

# Copying, comparing and printing a value all recurse, with less room than its parser had.
_DEEPEST = 200


class Malformed(ValueError):
    """A file cannot be parsed or edited. The message says what is wrong and where, and quotes no value."""


class Piece(NamedTuple):
    """A stretch of the text, and whether the edits kept, added or removed it."""

    fate: Literal["kept", "added", "removed"]
    text: str


class EditableDocument:
    """The text of a configuration file and its parsed value, kept in step through edits."""

    def __init__(self, text: str) -> None:
        self.pieces = [Piece("kept", text)]
        self.newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
        self.value = self._parse(text)
        _require_shallow(self.value)

    @property
    def text(self) -> str:
        return "".join(text for fate, text in self.pieces if fate != "removed")

    def get(self, place: KeyPath) -> Any:
        """Return the value at `place`, or None if there is none."""
        value: Any = self.value
        for step in place:
            if isinstance(step, int):
                value = value[step] if isinstance(value, list) and step < len(value) else None
            else:
                value = value.get(step) if isinstance(value, dict) else None
        return value

    def insert_member(self, place: Sequence[str], name: str, value: Any) -> bool:
        """Add a member last in the object at `place`, made if need be. Return False if the name is taken."""
        raise NotImplementedError

    def remove(self, place: KeyPath) -> bool:
        """Remove a member or an item. Return False if there is none."""
        raise NotImplementedError

    def remove_if_empty(self, place: KeyPath) -> bool:
        return self.get(place) in ({}, []) and self.remove(place)

    def replace(self, *spans: tuple[int, int, str]) -> None:
        """Replace spans of the present text. Each is a start, an end and a new text, and they are in order."""
        for start, end, new in reversed(spans):
            self._splice(start, end, new)
        self.value = self._parse(self.text)

    def _parse(self, text: str) -> dict[str, Any]:
        raise NotImplementedError

    def _existing(self, place: Sequence[str], kind: type) -> int:
        """Count the steps of `place` that exist. They must be objects, and the last of all a `kind`."""
        value = self.value
        for depth, step in enumerate(place):
            if step not in value:
                return depth
            value, wanted = value[step], kind if depth == len(place) - 1 else dict
            if not isinstance(value, wanted):
                shape = "a list" if wanted is list else "a set of named entries"
                raise Malformed(f"{'.'.join(place[: depth + 1])} is not {shape}")
        return len(place)

    def _splice(self, start: int, end: int, new: str) -> None:
        before: list[Piece] = []
        after: list[Piece] = []
        offset = 0
        for fate, text in self.pieces:
            if fate == "removed":
                (before if offset <= end else after).append(Piece(fate, text))
                continue
            low, high = max(start - offset, 0), max(end - offset, 0)
            before += [Piece(fate, text[:low]), Piece("removed", text[low:high] if fate == "kept" else "")]
            after.append(Piece(fate, text[high:]))
            offset += len(text)
        self.pieces = [piece for piece in (*before, Piece("added", new), *after) if piece.text]


def _require_shallow(value: dict[str, Any]) -> None:
    level: list[Any] = [value]
    for _ in range(_DEEPEST):
        children = (
            child for holder in level for child in (holder.values() if isinstance(holder, dict) else holder)
        )
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise Malformed("it nests too deeply")


def nested(place: Sequence[str], value: Any) -> Any:
    return {place[0]: nested(place[1:], value)} if place else value
