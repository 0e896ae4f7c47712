"""The JSON of coverage.py. It says whether a line ran, not how often."""

from collections.abc import Iterable
from typing import Any

from wideread.features.coverage.reports.formats.parsed import FileRecord, ParsedReport, line_number, share
from wideread.features.coverage.reports.formats.stream import JsonStream
from wideread.features.coverage.reports.model import Headline

_LISTS = ("executed_lines", "missing_lines", "excluded_lines", "executed_branches", "missing_branches")


def parse_coverage_py(pieces: Iterable[str]) -> ParsedReport:
    parsed, stream = ParsedReport(), JsonStream(pieces)
    for key in stream.members():
        if key == "files":
            for path in stream.members():
                parsed.add(path, _record(stream))
        elif key == "totals":
            parsed.headline = _headline(stream.value())
        else:
            stream.skip()
    stream.finish()
    return parsed


def _record(stream: JsonStream) -> FileRecord:
    record, file = FileRecord(), {}
    for key in stream.members():
        if key in _LISTS:
            file[key] = stream.value()
        elif key == "functions":
            for name in stream.members():
                _add_function(record, name, stream.value())
        else:
            stream.skip()
    # An excluded line may have run, but is no statement.
    for line in set(file["executed_lines"]) - set(file.get("excluded_lines", ())):
        record.add_line(line_number(line), 1)
    for line in file["missing_lines"]:
        record.add_line(line_number(line), 0)
    for key, taken in (("executed_branches", True), ("missing_branches", False)):
        for line, _ in file.get(key, ()):
            record.add_branch(line_number(line), taken=taken)
    return record


def _add_function(record: FileRecord, name: str, function: Any) -> None:
    """The code outside any function is listed with no name."""
    lines = [*function["executed_lines"], *function["missing_lines"]]
    if name and lines:
        start, end = line_number(function.get("start_line", min(lines))), line_number(max(lines))
        record.add_function(name, start, int(bool(function["executed_lines"])), end)


def _headline(totals: Any) -> Headline | None:
    branches = totals.get("num_branches", 0)
    covered = totals.get("covered_lines", 0) + totals.get("covered_branches", 0)
    return share(
        covered, totals.get("num_statements", 0) + branches, "lines and branches" if branches else "lines"
    )
