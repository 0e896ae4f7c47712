"""What every format's parser fills in, and how it fails."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from wideread.domain.text import printable
from wideread.features.coverage.reports.model import ByLine, FileCoverage, Headline, ReportedFunction
from wideread.workspace.access import BadReport

LAST_LINE = 1_000_000
_MOST_HITS = 2**64 - 1
_MOST_BRANCHES = 64
_LONGEST_PATH = 4096


class NotAReport(BadReport):
    """Nothing in the file says that it was meant as a report."""


def line_number(written: str | int) -> int:
    line = int(written)
    if line > LAST_LINE:
        raise BadReport(f"malformed: it has a line number above {LAST_LINE:,}")
    return line


def hit_count(written: str | float) -> int:
    """Counters overflow to below zero, and large ones may be written with an exponent."""
    try:
        hits = int(written)
    except ValueError:
        hits = int(float(written))
    return hits if 0 <= hits <= _MOST_HITS else 0 if hits < 0 else _MOST_HITS


def share(covered: int, total: int, metric: str) -> Headline | None:
    return Headline(round(100 * covered / total, 2), metric) if 0 <= covered <= total > 0 else None


@dataclass
class FileRecord:
    """One stretch of a report about one file. Code that a compiler made up is on line 0, and is left out."""

    lines: dict[int, int] = field(default_factory=dict)
    functions: list[ReportedFunction] = field(default_factory=list)
    untaken: dict[int, int] = field(default_factory=dict)
    _branches: dict[int, int] = field(default_factory=dict)

    def add_line(self, line: int, hits: int) -> None:
        if line > 0 and hits > self.lines.get(line, -1):
            self.lines[line] = hits

    def add_function(self, name: str, line: int, hits: int, end_line: int | None = None) -> None:
        if line > 0:
            # A source map can put the end before the start, and it is then unknown.
            end_line = end_line if end_line and end_line >= line else None
            self.functions.append(ReportedFunction(printable(name), line, hits, end_line))

    def add_branch(self, line: int, *, taken: bool) -> None:
        if line > 0:
            position = self._branches[line] = min(self._branches.get(line, -1) + 1, _MOST_BRANCHES - 1)
            self.untaken[line] = self.untaken.get(line, 0) | (not taken) << position

    def count_untaken(self, line: int, count: int) -> None:
        """Record how many branches of a line were not taken, for formats that do not say which."""
        if line > 0:
            self.untaken[line] = (1 << max(0, min(count, _MOST_BRANCHES))) - 1

    def packed(self) -> FileCoverage:
        return FileCoverage(ByLine(self.lines), _distinct(self.functions), ByLine(self.untaken))


@dataclass
class ParsedReport:
    """One report, with its paths as it spells them."""

    sources: list[str] = field(default_factory=list)
    """Folders to which the paths may be relative."""
    headline: Headline | None = None
    _parts: dict[str, list[FileCoverage]] = field(default_factory=dict)

    def add(self, path: str, record: FileRecord) -> None:
        if not 0 < len(path.strip()) <= _LONGEST_PATH:
            raise BadReport("malformed: a file in it has no usable path")
        parts = self._parts.setdefault(path.strip(), [])
        parts.append(record.packed())
        # A file may recur thousands of times. Joining only parts of like size keeps that from being quadratic.
        while len(parts) > 1 and 2 * _size(parts[-1]) >= _size(parts[-2]):
            parts.append(merged(parts.pop(), parts.pop(), operator.and_))

    def files(self) -> dict[str, FileCoverage]:
        for parts in self._parts.values():
            while len(parts) > 1:
                parts.append(merged(parts.pop(), parts.pop(), operator.and_))
        files = {path: parts[0] for path, parts in self._parts.items()}
        # Functions with no lines are those of a class whose source file was guessed wrongly.
        return {path: file for path, file in files.items() if file.lines or not file.functions}


def merged(one: FileCoverage, other: FileCoverage, untaken: Callable[[int, int], int]) -> FileCoverage:
    """Join two measures of a file. Hits are not added up, as one run is often written in several formats."""
    return FileCoverage(
        one.lines.joined(other.lines, max),
        _distinct([*one.functions, *other.functions]),
        one.untaken.joined(other.untaken, untaken),
    )


def _size(file: FileCoverage) -> int:
    return len(file.lines) + len(file.functions) + len(file.untaken)


def _distinct(functions: Iterable[ReportedFunction]) -> tuple[ReportedFunction, ...]:
    """Merge namesakes that overlap: even the formats of one tool disagree on where a function starts."""
    kept: list[ReportedFunction] = []
    for function in sorted(
        functions, key=lambda function: (function.name, function.line, -(function.end_line or 0))
    ):
        last = kept[-1] if kept else None
        if last and last.name == function.name and function.line <= max(last.line, last.end_line or 0):
            kept[-1] = last._replace(hits=max(last.hits, function.hits))
        else:
            kept.append(function)
    return tuple(sorted(kept, key=lambda function: function.line))
