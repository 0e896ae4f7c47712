"""TOML, edited without touching any other character.

tomlkit spells what is new. It does not edit the file, as it respaces inline tables and cuts a comment with the
table above. Instead the likely edits are tried in turn, and one is taken only if it parses to what is wanted.
"""

import copy
import math
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from wideread.clients.document import EditableDocument, KeyPath, Malformed, nested

Spans = list[tuple[int, int, str]]

_HEADER = re.compile(r"^[ \t]*\[.*", re.M)
_CLOSING = re.compile(r"\}(?:[ \t]*,[ \t]?)?")
_LINE = re.compile(r".*\n|.+")
_MOST_TRIES = 50


class TomlDocument(EditableDocument):
    """A TOML configuration under edit."""

    def insert_member(self, place: Sequence[str], name: str, value: Any) -> bool:
        depth = self._existing(place, dict)
        if depth == len(place) and name in self.get(place):
            return False
        wanted = copy.deepcopy(self.value)
        _at(wanted, place[:depth]).update(nested(place[depth:], {name: value}))
        self._become(wanted, place, self._insertions(place, name, value))
        return True

    def remove(self, place: KeyPath) -> bool:
        if self.get(place) is None:
            return False
        wanted = copy.deepcopy(self.value)
        del _at(wanted, place[:-1])[place[-1]]
        self._become(wanted, place, chain([self._tables_under(place)], self._inline_cuts(str(place[-1]))))
        return True

    def remove_if_empty(self, place: KeyPath) -> bool:
        """Leave the table: an empty one is there only if its user wrote it."""
        return False

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            return tomllib.loads(text, parse_float=_number)
        except (ValueError, RecursionError) as error:
            where = re.search(r"\(at [\w ,]+\)$", str(error))
            raise Malformed(f"it is not valid TOML {where[0] if where else ''}".strip()) from None

    def _become(self, wanted: dict[str, Any], place: KeyPath, edits: Iterable[Spans]) -> None:
        # A table that no header names goes with its last entry.
        emptied: dict[Any, Any] = {key: {} for key in place[:1]}
        for spans in islice(edits, _MOST_TRIES):
            text = self.text
            for start, end, new in reversed(spans):
                text = text[:start] + new + text[end:]
            if (found := _parsed(text)) is not None and emptied | found == emptied | wanted:
                self.replace(*spans)
                return
        raise Malformed("its dotted keys or inline tables cannot be edited without rewriting other entries")

    def _insertions(self, place: Sequence[str], name: str, value: Any) -> Iterator[Spans]:
        import tomlkit

        text, new = self.text, tomlkit.dumps(nested(place, {name: value})).replace("\n", self.newline)
        # A key outside any table must come before the first table.
        at, lead = (len(text), self.newline * bool(text)) if new.startswith("[") else (0, "")
        yield [(at, at, lead + new)]

        inline = tomlkit.inline_table()
        inline.update({name: value})
        member = inline.as_string()[1:-1].strip()
        for found in self._inline_tables(place[-1]) if place else ():
            yield [(found.end(), found.end(), member + ", " * bool(self.get(place)))]

    def _tables_under(self, place: KeyPath) -> Spans:
        """Return cuts of the tables under `place`, with the blank line before but not the comments after."""
        text, spans = self.text, []
        headers = [
            (found.start(), table) for found in _HEADER.finditer(text) if (table := _parsed(f"{found[0]}\n"))
        ]
        for (start, table), end in zip(headers, [*(at for at, _ in headers[1:]), len(text)], strict=False):
            with suppress(KeyError, TypeError):
                _at(table, place)
                lines = _LINE.findall(text, start, end)
                while lines[-1].strip()[:1] in ("", "#"):
                    lines.pop()
                gap = len(self.newline) * text.endswith("\n" + self.newline, 0, start)
                spans.append((start - gap, start + sum(map(len, lines)), ""))
        return spans

    def _inline_cuts(self, name: str) -> Iterator[Spans]:
        text = self.text
        for found in self._inline_tables(name):
            before = text[: found.start()].rstrip(" \t")
            for closing in _CLOSING.finditer(text, found.end()):
                is_last = before.endswith(",") and "," not in closing[0]
                yield [(len(before) - 1 if is_last else found.start(), closing.end(), "")]

    def _inline_tables(self, name: str) -> Iterator[re.Match[str]]:
        return re.finditer(rf"""(?<![\w-])(["']?){re.escape(name)}\1[ \t]*=[ \t]*\{{[ \t]*""", self.text)


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text, parse_float=_number)
    except (ValueError, RecursionError):
        return None


def _number(written: str) -> float:
    """Parse a float. Every NaN is one object, or else lists and dictionaries that hold it would differ."""
    return math.nan if written.endswith("nan") else float(written)


def _at(value: Any, place: KeyPath) -> Any:
    for step in place:
        value = value[step]
    return value
