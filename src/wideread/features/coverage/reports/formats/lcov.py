"""lcov tracefiles. Their own totals are often wrong, so the lines are counted."""

from collections.abc import Iterable, Iterator

from wideread.features.coverage.reports.formats.parsed import (
    FileRecord,
    ParsedReport,
    hit_count,
    line_number,
    share,
)
from wideread.features.coverage.reports.formats.stream import lines_of
from wideread.workspace.access import BadReport

_NEED_A_FILE = ("DA:", "BRDA:", "FN:", "FNDA:")


def parse_lcov(pieces: Iterable[str]) -> ParsedReport:
    parsed, lines = ParsedReport(), enumerate(lines_of(pieces), 1)
    for number, line in lines:
        if line.startswith(("SF:", "KF:")):
            parsed.add(line[3:], _record(lines))
        elif line.startswith(_NEED_A_FILE):
            raise BadReport(f"malformed: line {number:,} is in no file's record")
        elif line and ("SF:".startswith(line) or "TN".startswith(line)):
            raise BadReport(f"cut off at line {number:,}")
    files = parsed.files().values()
    covered, total = sum(file.lines_covered for file in files), sum(file.lines_total for file in files)
    parsed.headline = share(covered, total, "lines")
    return parsed


def _record(lines: Iterator[tuple[int, str]]) -> FileRecord:
    record, functions = FileRecord(), _Functions()
    for number, line in lines:
        kind, _, rest = line.partition(":")
        try:
            if kind == "DA":
                fields = rest.split(",")
                record.add_line(line_number(fields[0]), hit_count(fields[1]))
            elif kind == "BRDA":
                _add_branch(record, rest)
            elif kind == "end_of_record":
                functions.add_to(record)
                return record
            elif kind == "SF":
                raise BadReport(f"cut off: the record before line {number:,} has no end_of_record")
            else:
                functions.read(kind, rest)
        except (ValueError, LookupError, OverflowError):
            if next(lines, None):
                raise BadReport(f"malformed: line {number:,} is not a valid {kind} record") from None
    raise BadReport("cut off: its last record has no end_of_record")


def _add_branch(record: FileRecord, fields: str) -> None:
    line, block, *_, taken = fields.split(",")
    # Exceptions and unreachable branches are not ones that a test is expected to take.
    if not block.startswith(("e", "U")):
        record.add_branch(line_number(line), taken=taken != "-" and hit_count(taken) > 0)


class _Functions:
    """Places and hits come in separate records, tied by name or, from lcov 2.2, by number."""

    def __init__(self) -> None:
        self._places: dict[str, list[tuple[int, int | None]]] = {}
        self._hits: dict[str, list[int]] = {}
        self._names: dict[str, str] = {}

    def read(self, kind: str, rest: str) -> None:
        first, _, rest = rest.partition(",")
        if kind == "FN":
            end, comma, name = rest.partition(",")
            has_end = bool(comma) and end.isdecimal()
            self._place(name if has_end else rest, first, end if has_end else "")
        elif kind == "FNDA":
            self._hits.setdefault(rest, []).append(hit_count(first))
        elif kind == "FNL":
            start, _, end = rest.partition(",")
            self._place(first, start, end)
        elif kind == "FNA":
            hits, _, name = rest.partition(",")
            self._names.setdefault(first, name)
            self._hits.setdefault(first, []).append(hit_count(hits))

    def _place(self, key: str, start: str, end: str) -> None:
        self._places.setdefault(key, []).append((line_number(start), line_number(end) if end else None))

    def add_to(self, record: FileRecord) -> None:
        for key, places in self._places.items():
            hits = self._hits.get(key, [])
            # Methods of different classes may share a name. Their hits then come in the same order.
            if len(hits) != len(places):
                hits = [max(hits, default=0)] * len(places)
            for (line, end), count in zip(places, hits, strict=True):
                record.add_function(self._names.get(key, key), line, count, end)
