"""Walking JSON a member at a time, as a report that is decoded whole takes ten times its size."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from wideread.workspace.access import BadReport

_LARGEST_VALUE = 8_000_000
_NOT_SPACE = re.compile(r"[^ \t\n]")
_PLAIN_KEY = re.compile(r'\s*"([^"\\]*)"\s*:')
_PART_OF_A_WORD = re.compile(r"[-+.\w\\]{0,12}\Z")
# A number that ends this near the end of what was read may go on.
_MARGIN = 32
_decode = json.JSONDecoder().raw_decode


class JsonStream:
    """A reader of JSON, a member at a time: a report that is decoded whole takes ten times its size."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = iter(pieces)
        self._text, self._at, self._lines_before = "", 0, 0

    def members(self) -> Iterator[str]:
        """The keys of the object that comes next. After each, the caller must read or skip its value."""
        self._take("{")
        if self.peek() == "}":
            self._take("}")
            return
        yield self._key()
        while self._take(",}") == ",":
            yield self._key()

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not (error.msg.startswith("Unterminated") or _PART_OF_A_WORD.match(self._text, error.pos)):
                    raise self._malformed(error.pos) from None
                if not self._read_more():
                    raise BadReport("cut off: the JSON does not end") from None
            else:
                if end + _MARGIN <= len(self._text) or not self._read_more():
                    self._at = end
                    return value

    def skip(self) -> None:
        if self.peek() != "{":
            self.value()
            return
        for _ in self.members():
            self.value()

    def finish(self) -> None:
        if self.peek():
            raise self._malformed(self._at)

    def peek(self) -> str:
        """Return the next character that is not a space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def _key(self) -> str:
        if plain := _PLAIN_KEY.match(self._text, self._at):
            self._at = plain.end()
            return plain[1]
        key = self.value()
        if not isinstance(key, str):
            raise self._malformed(self._at)
        self._take(":")
        return key

    def _take(self, expected: str) -> str:
        found = self.peek()
        if not found:
            raise BadReport("cut off: the JSON does not end")
        if found not in expected:
            raise self._malformed(self._at)
        self._at += 1
        return found

    def _read_more(self) -> bool:
        """Double what is unread, so that a long value is decoded only a few times."""
        unread, more = len(self._text) - self._at, ""
        if unread > _LARGEST_VALUE:
            raise BadReport(f"malformed: one value in it is over {_LARGEST_VALUE:,} characters long")
        for piece in self._pieces:
            more += piece
            if len(more) > unread:
                break
        if more:
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _malformed(self, at: int) -> BadReport:
        line = self._lines_before + self._text.count("\n", 0, at) + 1
        return BadReport(f"malformed JSON at line {line:,}")
