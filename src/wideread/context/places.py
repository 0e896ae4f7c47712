"""Sending given lines of files, such as usages or changes, with as much around them as there is room for."""

from collections.abc import Iterable, Sequence

from wideread.context.choice import Choice, Lines
from wideread.domain.symbols import Symbol
from wideread.index.index import Index
from wideread.languages.symbols import DATA_KINDS

_LONGEST_DEFINITION = 80
_LINES_IN_A_LONG_DEFINITION = 12
_LINES_OUTSIDE_DEFINITIONS = 2


def add_places(choice: Choice, index: Index, places: Sequence[tuple[str, int]], limit: int) -> None:
    """Take every line before the definition around any, as a missing line misleads more than a bare one."""
    floor = choice.room - limit
    choice.add_lines((Lines(path, line, line) for path, line in places), limit)
    shown = [(path, line) for path, line in places if path in choice.parts and choice.shows(path, line)]
    symbols = {path: index.symbols(path) for path in {path for path, _ in shown}}
    around = (_around(path, line, symbols[path]) for path, line in shown)
    choice.add_lines(dict.fromkeys(around), choice.room - floor)


def add_definitions(choice: Choice, definitions: Iterable[Lines], limit: int) -> None:
    """Take the start of each definition, and then all of those that fit."""
    definitions, floor = list(definitions), choice.room - limit
    choice.add_lines((opening(lines, _LINES_IN_A_LONG_DEFINITION) for lines in definitions), limit)
    choice.add_lines(definitions, choice.room - floor)


def opening(lines: Lines, count: int = _LONGEST_DEFINITION) -> Lines:
    return lines._replace(last=min(lines.last, lines.first + count - 1))


def _around(path: str, line: int, symbols: list[Symbol]) -> Lines:
    """Return the innermost definition around a line, or the lines near it if that is long or there is none."""
    holders = [s for s in symbols if s.line <= line <= s.end_line and s.kind not in DATA_KINDS]
    if not holders:
        return Lines(path, line - _LINES_OUTSIDE_DEFINITIONS, line + _LINES_OUTSIDE_DEFINITIONS)
    holder = max(holders, key=lambda symbol: symbol.line)
    reach = (
        _LONGEST_DEFINITION
        if holder.end_line - holder.line < _LONGEST_DEFINITION
        else _LINES_IN_A_LONG_DEFINITION
    )
    return Lines(path, max(holder.line, line - reach), min(holder.end_line, line + reach))
