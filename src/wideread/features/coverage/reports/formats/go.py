"""Go's cover profiles. They count blocks of statements, so a line is any that a block spans."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable

from wideread.features.coverage.reports.formats.parsed import (
    FileRecord,
    ParsedReport,
    hit_count,
    line_number,
    share,
)
from wideread.features.coverage.reports.formats.stream import lines_of
from wideread.workspace.access import BadReport

_BLOCK = re.compile(r"(\d{1,9})\.(\d{1,9}),(\d{1,9})\.(\d{1,9}) (\d{1,9}) (\d{1,20})")
_FIELDS = 6
# A few bytes can claim a million lines. Real blocks average under five.
_SPARE_LINES, _LINES_PER_BLOCK, _MOST_LINES = 100_000, 20, 10_000_000


def parse_go(pieces: Iterable[str]) -> ParsedReport:
    parsed, allowance, spanned, statements, covered = ParsedReport(), _SPARE_LINES, 0, 0, 0
    files = _blocks_by_file(pieces)
    while files:
        path, numbers = files.popitem()
        record = FileRecord()
        for (start, _, end, _, count), hits in _distinct(numbers).items():
            allowance, spanned = allowance + _LINES_PER_BLOCK, spanned + end - start + 1
            if end < start or spanned > min(allowance, _MOST_LINES):
                raise BadReport("malformed: its blocks span an impossible range of lines")
            for line in range(start, line_number(end) + 1):
                record.add_line(line, hits)
            statements, covered = statements + count, covered + (count if hits else 0)
        parsed.add(path, record)
    parsed.headline = share(covered, statements, "statements")
    return parsed


def _blocks_by_file(pieces: Iterable[str]) -> "dict[str, array[int]]":
    files: dict[str, array[int]] = defaultdict(lambda: array("Q"))
    lines = enumerate(lines_of(pieces), 1)
    for number, line in lines:
        path, _, rest = line.rpartition(":")
        if block := _BLOCK.fullmatch(rest):
            *place, hits = block.groups()
            files[path].extend([*map(int, place), hit_count(hits)])
        elif line and path != "mode":
            cause = "malformed" if next(lines, None) else "cut off"
            raise BadReport(f"{cause}: line {number:,} is not a whole block")
    return files


def _distinct(numbers: "array[int]") -> dict[tuple[int, ...], int]:
    """With `-coverpkg`, each package's tests list every block again."""
    blocks: dict[tuple[int, ...], int] = {}
    for at in range(0, len(numbers), _FIELDS):
        block = tuple(numbers[at : at + _FIELDS - 1])
        blocks[block] = max(blocks.get(block, 0), numbers[at + _FIELDS - 1])
    return blocks
