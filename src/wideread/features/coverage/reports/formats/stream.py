"""Reading a report a piece at a time: as text, lines, XML or JSON."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from wideread.domain.decode import decode_stream
from wideread.domain.progress import Progress
from wideread.features.coverage.reports.formats.parsed import NotAReport, ParsedReport
from wideread.formats.xml import BadXml, Walker
from wideread.workspace.access import BadReport

_PIECE_BYTES = 1 << 18
_LONGEST_LINE = 1 << 20
_CONFLICT = re.compile(r"\n(?:<{7}|>{7})[ \n]")
_SQLITE = b"SQLite format 3\0"
_JACOCO_EXEC = b"\x01\xc0\xc0"
_LARGEST_VALUE = 8_000_000
_NOT_SPACE = re.compile(r"[^ \t\n]")
_PLAIN_KEY = re.compile(r'\s*"([^"\\]*)"\s*:')
_PART_OF_A_WORD = re.compile(r"[-+.\w\\]{0,12}\Z")
# A number that ends this near the end of what was read may go on.
_MARGIN = 32
_decode = json.JSONDecoder().raw_decode


class XmlFormat(Walker):
    """The reader of one format of XML report. It fills `parsed` as it walks."""

    def __init__(self) -> None:
        super().__init__()
        self.parsed = ParsedReport()

    def parse(self, pieces: Iterable[str]) -> ParsedReport:
        try:
            self.walk(pieces)
        except BadXml as error:
            raise BadReport(str(error)) from None
        except (ValueError, LookupError, OverflowError):
            line = self.parser.CurrentLineNumber
            raise BadReport(f"malformed: an attribute at line {line:,} is missing or not a number") from None
        return self.parsed


def pieces_of(stream: BinaryIO, progress: Progress) -> Iterator[str]:
    """Yield the report's text in decoded pieces, with LF line ends."""
    head = stream.read(_PIECE_BYTES)
    _refuse_raw_data(head)
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    tail = "\n"
    for text in decode_stream(chain([head], iter(partial(stream.read, _PIECE_BYTES), b""))):
        progress.check()
        if "\0" in text:
            raise NotAReport("it is binary, not a report")
        # Files that were joined end to end have a BOM each.
        piece = newlines.decode(text).replace("\ufeff", "")
        if _CONFLICT.search(tail + piece):
            raise BadReport("it has merge-conflict markers")
        yield piece
        tail = piece[-8:]
    yield newlines.decode("", final=True)


def lines_of(pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        *lines, rest = (rest + piece).split("\n")
        if len(rest) > _LONGEST_LINE:
            raise BadReport(f"malformed: a line is over {_LONGEST_LINE:,} characters long")
        yield from map(str.strip, lines)
    if rest:
        yield rest.strip()


def _refuse_raw_data(head: bytes) -> None:
    if head.startswith(_SQLITE) and b"coverage_schema" in head:
        raise BadReport(
            "it is coverage.py's raw data, which does not list the lines that never ran; "
            "export it with `coverage json` or `coverage xml` (after `coverage combine`, if there are several)"
        )
    if head.startswith(_JACOCO_EXEC):
        raise BadReport(
            "it is JaCoCo's raw data, which has no lines; "
            "export it with `mvn jacoco:report`, or `gradle jacocoTestReport` with XML turned on"
        )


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
