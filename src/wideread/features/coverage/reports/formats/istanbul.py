"""The `coverage-final.json` of istanbul, nyc, c8, Jest and Vitest."""

from collections.abc import Callable, Iterable
from typing import Any

from wideread.features.coverage.reports.formats.parsed import FileRecord, ParsedReport, hit_count, line_number
from wideread.features.coverage.reports.formats.stream import JsonStream
from wideread.features.coverage.reports.model import Headline

_Tables = dict[str, dict[str, Any]]


def _line(place: Any, side: str = "start") -> int:
    """Source maps leave some places without a line."""
    return line_number((place.get(side) or {}).get("line") or 0)


def _function(entry: Any) -> tuple[str, int, int]:
    return str(entry.get("name") or ""), _line(entry.get("decl") or entry["loc"]), _line(entry["loc"], "end")


# What is kept of each entry in each of a file's tables.
_PLACES: dict[str, Callable[[Any], Any]] = {
    "statementMap": _line,
    "fnMap": _function,
    "branchMap": lambda entry: line_number(entry.get("line") or _line(entry["loc"])),
}


def parse_istanbul(pieces: Iterable[str]) -> ParsedReport:
    parsed, stream = ParsedReport(), JsonStream(pieces)
    covered = total = 0
    for path in stream.members():
        tables = _tables(stream)
        parsed.add(path, _record(tables))
        covered += sum(hit_count(hits or 0) > 0 for hits in tables["s"].values())
        total += len(tables["s"])
    stream.finish()
    # It rounds down.
    parsed.headline = Headline(10_000 * covered // total / 100, "statements") if total else None
    return parsed


def _tables(stream: JsonStream) -> _Tables:
    tables: _Tables = {}
    for key in stream.members():
        if key in _PLACES:
            tables[key] = {number: _PLACES[key](stream.value()) for number in stream.members()}
        elif key in ("s", "f", "b"):
            tables[key] = stream.value()
        elif key == "data":
            # Some versions of Jest wrap each file in this.
            tables |= _tables(stream)
        else:
            stream.skip()
    return tables


def _record(tables: _Tables) -> FileRecord:
    record = FileRecord()
    for number, line in tables["statementMap"].items():
        record.add_line(line, hit_count(tables["s"][number] or 0))
    for number, (name, line, end) in tables.get("fnMap", {}).items():
        record.add_function(name, line, hit_count(tables["f"][number] or 0), end or None)
    for number, line in tables.get("branchMap", {}).items():
        for hits in tables["b"][number]:
            record.add_branch(line, taken=hit_count(hits or 0) > 0)
    return record
