"""The cells of a column with a telling name: in CSV, in a Markdown table or in an SQL `INSERT`."""

import re
from collections.abc import Iterable, Iterator

from wideread.domain.secrets import Secret
from wideread.redaction.names import Holds, admits, what_it_holds
from wideread.redaction.passages import PreparedText, Syntax

_LINE = re.compile(r"[^\n]++")
_CSV_CELL = re.compile(r'(?:"(?P<quoted>(?>(?:[^"\n]|"")*))"|(?P<bare>[^,;\t\n]*+))(?:[,;\t]|$)')

_MARKDOWN_TABLE = re.compile(r"\n\|[ :]?-[-|: ]++((?>(?:\n\|[^\n]*+)+))")
_MARKDOWN_CELL = re.compile(r"\|[ *]*+(?:`(?P<quoted>[^`|]*+)`|(?P<bare>(?>(?:[ ]*+[^ |*]++)*)))[^|]*+")

_INSERT = re.compile(r"""insert into [\w."`\[\]]{1,100}+ ?\(([^()]{1,2000}+)\)\s*+values""")
_SQL_STRING = r"'(?>(?:[^'\n]|'')*)'"
_SQL_VALUE = rf"(?>(?:{_SQL_STRING}|\((?>(?:{_SQL_STRING}|[^()'])*)\)|[^,()'])*)"
_SQL_ROW = re.compile(rf"[\s,]*+\(((?>(?:{_SQL_VALUE},)*){_SQL_VALUE})\)")
_SQL_CELL = re.compile(rf"\s*+(?:N?'(?P<quoted>(?>(?:[^'\n]|'')*))'\s*+|{_SQL_VALUE})(?:,|$)")

_LONGEST_NAME = 40
_Span = tuple[int, int]


def find_in_tables(passage: PreparedText) -> Iterator[Secret]:
    text = passage.text
    if passage.path.endswith((".csv", ".tsv")):
        rows = (_cells(_CSV_CELL, text, line.span()) for line in _LINE.finditer(text))
        yield from _in_columns(text, [text[start:end] for start, end in next(rows, [])], rows)
    elif passage.syntax is Syntax.UNKNOWN:
        for table in _MARKDOWN_TABLE.finditer(text):
            header = _cells(_MARKDOWN_CELL, text, (text.rfind("\n", 0, table.start()) + 1, table.start()))
            rows = (
                _cells(_MARKDOWN_CELL, text, line.span()) for line in _LINE.finditer(text, *table.span(1))
            )
            yield from _in_columns(text, [text[start:end] for start, end in header], rows)
    if passage.path.endswith(".sql") or not passage.path:
        for insert in _INSERT.finditer(passage.lowered):
            yield from _in_columns(text, insert[1].split(","), _sql_rows(text, insert.end()))


def _sql_rows(text: str, position: int) -> Iterator[list[_Span]]:
    while row := _SQL_ROW.match(text, position):
        position = row.end()
        yield _cells(_SQL_CELL, text, row.span(1))


def _cells(pattern: re.Pattern[str], text: str, row: _Span) -> list[_Span]:
    return [cell.span(cell.lastgroup) if cell.lastgroup else (0, 0) for cell in pattern.finditer(text, *row)]


def _in_columns(text: str, header: list[str], rows: Iterable[list[_Span]]) -> Iterator[Secret]:
    columns = [
        (column, name, holds)
        for column, name in enumerate(header)
        if len(name) <= _LONGEST_NAME and (holds := what_it_holds(name)) in (Holds.PASSWORD, Holds.TOKEN)
    ]
    for row in rows if columns else ():
        for column, name, holds in columns[: len(row)]:
            start, end = row[column] if column < len(row) else (0, 0)
            if holds and admits(holds, name, text[start:end], among_labels=True):
                yield Secret(start, end, "stored-in-column")
