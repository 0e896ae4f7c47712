"""Reading a report a piece at a time: as text, lines, XML or JSON."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from wideread.domain.decode import decode_stream
from wideread.domain.progress import Progress
from wideread.features.coverage.reports.formats.parsed import NotAReport, Parsed
from wideread.formats.xml import BadXml, Walker
from wideread.workspace.access import BadReport

_PIECE_BYTES = 1 << 18
_LONGEST_LINE = 1 << 20
_CONFLICT = re.compile(r"\n(?:<{7}|>{7})[ \n]")
_SQLITE = b"SQLite format 3\0"
_JACOCO_EXEC = b"\x01\xc0\xc0"


class XmlFormat(Walker):
    """The reader of one format of XML report. It fills `parsed` as it walks."""

    def __init__(self) -> None:
        super().__init__()
        self.parsed = Parsed()

    def parse(self, pieces: Iterable[str]) -> Parsed:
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
