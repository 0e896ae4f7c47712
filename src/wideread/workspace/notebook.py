"""A Jupyter notebook as the source of its cells, without their outputs."""

import json
import json.decoder
import json.scanner
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from wideread.domain.source import Origin
from wideread.domain.text import split_lines, valid_unicode


class _PlacedString(str):
    line: int


def notebook_text(raw: str) -> tuple[str, tuple[Origin, ...]] | None:
    """The cells' text and the origin of each of its lines, or None if this is no notebook."""
    try:
        cells = _load_with_lines(raw)["cells"]
        lines = [line for number, cell in enumerate(cells, 1) for line in _cell_lines(number, cell)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return valid_unicode("".join(text + "\n" for text, _ in lines)), tuple(origin for _, origin in lines)


def _cell_lines(number: int, cell: dict[str, Any]) -> Iterator[tuple[str, Origin]]:
    kind = cell["cell_type"]
    source = cell.get("source", [])
    pieces: list[Any] = [source] if isinstance(source, str) else source
    yield f"# %% cell {number} [{' '.join(kind.split())}]", Origin(kind.line, number)
    # A piece is usually one line, but the format only says that they are to be joined.
    starts = [0, *accumulate(map(len, pieces))]
    offset = 0
    for text in split_lines("".join(pieces)):
        yield text.removesuffix("\r"), Origin(pieces[bisect_right(starts, offset) - 1].line, number)
        offset += len(text) + 1


def _load_with_lines(raw: str) -> Any:
    """Parse JSON so that each string knows its line. Only the pure-Python scanner takes such a hook."""
    line, counted_to = 1, 0

    def parse_string(text: str, start: int, strict: bool) -> tuple[str, int]:
        nonlocal line, counted_to
        line, counted_to = line + text.count("\n", counted_to, start), start
        value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
        placed = _PlacedString(value)
        placed.line = line
        return placed, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_string = parse_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(raw)
