"""Two sides of a file as a unified diff that shows no secret.

Each side is redacted whole, because a hunk alone may not show that it is part of a key. Lines are matched
as they were before that, so a line on which only a secret changed still shows as changed.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from wideread.domain.secrets import MASK, Secret, SecretFinder, mask
from wideread.domain.text import to_json
from wideread.redaction.redactor import merged_secrets
from wideread.workspace.changes.contents import Text
from wideread.workspace.changes.matching import matching_lines

_CONTEXT = 3
_SHORTEST_CARRIED_VALUE = 8
_MOST_SEARCHED = 10**9
_WORD = re.compile(r"\w+")
_SAME_TEXT = "The text is the same: only line ends, the encoding or a notebook's outputs changed.\n"


class _Row(NamedTuple):
    sign: str
    old: int
    new: int
    """How many lines of each side come before it."""


class _Redacted:
    def __init__(self, plain: str, secrets: list[Secret]) -> None:
        self.plain = _lines(plain)
        self.shown = _lines(mask(plain, secrets))
        self._ends = [0, *accumulate(map(len, self.plain))]
        self._text, self._secrets = plain, secrets

    def values_on(self, lines: list[int]) -> set[str]:
        """The secrets that touch these lines, which are in order."""
        starts, ends = [self._ends[line] for line in lines], [self._ends[line + 1] for line in lines]
        return {
            self._text[start:end]
            for start, end, _ in self._secrets
            if bisect_left(ends, start + 1) < bisect_left(starts, end)
        }


def unified(old: Text | None, new: Text | None, finder: SecretFinder) -> tuple[str, int]:
    """The diff, which is empty if git would see no change, and how many secrets are masked in it."""
    header = "".join(_header(old, new))
    if old and new and old.plain == new.plain:
        if old.path != new.path or old.version.mode != new.version.mode:
            return header, 0
        return "" if any(new.version.conversion) else header + _SAME_TEXT, 0
    before, after = _redact_both(old, new, finder)
    hunks = _hunks(list(_rows(before.plain, after.plain)))
    rows = [row for hunk in hunks for row in hunk]
    values = before.values_on([row.old for row in rows if row.sign != "+"])
    values |= after.values_on([row.new for row in rows if row.sign != "-"])
    return header + "".join(line for hunk in hunks for line in _written(hunk, before, after)), len(values)


def _redact_both(old: Text | None, new: Text | None, finder: SecretFinder) -> list[_Redacted]:
    """A change may remove what gave a secret away, so what is found on one side is masked on the other."""
    sides = [(text.plain, finder.find(text.plain, text.path)) if text else ("", []) for text in (old, new)]
    values = [
        {piece.strip() for start, end, _ in found for piece in plain[start:end].split("\n")}
        for plain, found in sides
    ]
    return [
        _Redacted(plain, merged_secrets([*found, *_occurrences(others - own, plain)]))
        for (plain, found), own, others in zip(sides, values, values[::-1], strict=True)
    ]


def _occurrences(values: set[str], text: str) -> Iterator[Secret]:
    if len(values) * len(text) > _MOST_SEARCHED:
        # Too many to search for one by one, so only those that stand as whole words.
        words = set(_WORD.findall(text))
        values = {value for value in values if words.issuperset(_WORD.findall(value))}
    for value in values:
        start = text.find(value) if len(value) >= _SHORTEST_CARRIED_VALUE else -1
        while start >= 0:
            yield Secret(start, start + len(value), "other-side")
            start = text.find(value, start + len(value))


def _header(old: Text | None, new: Text | None) -> Iterator[str]:
    if old and new and old.path != new.path:
        yield f"rename from {_quoted(old.path)}\nrename to {_quoted(new.path)}\n"
    if old and new and old.version.mode != new.version.mode:
        yield f"old mode {old.version.mode}\nnew mode {new.version.mode}\n"
    yield f"--- {_quoted('a/' + old.path) if old else '/dev/null'}\n"
    yield f"+++ {_quoted('b/' + new.path) if new else '/dev/null'}\n"


def _quoted(path: str) -> str:
    return path if path.isprintable() else to_json(path)


def _rows(old: list[str], new: list[str]) -> Iterator[_Row]:
    i = j = 0
    for x, y in [*matching_lines(old, new), (len(old), len(new))]:
        yield from (_Row("-", line, j) for line in range(i, x))
        yield from (_Row("+", x, line) for line in range(j, y))
        if x < len(old):
            yield _Row(" ", x, y)
        i, j = x + 1, y + 1


def _hunks(rows: list[_Row]) -> list[list[_Row]]:
    spans: list[list[int]] = []
    for index, row in enumerate(rows):
        if row.sign == " ":
            continue
        if not spans or index - _CONTEXT > spans[-1][1]:
            spans.append([max(index - _CONTEXT, 0), 0])
        spans[-1][1] = index + _CONTEXT + 1
    return [rows[start:end] for start, end in spans]


def _written(hunk: list[_Row], before: _Redacted, after: _Redacted) -> Iterator[str]:
    old, new = (sum(row.sign != other for row in hunk) for other in "+-")
    yield f"@@ -{hunk[0].old + bool(old)},{old} +{hunk[0].new + bool(new)},{new} @@\n"
    for sign, i, j in hunk:
        if sign == " ":
            line = max(after.shown[j], before.shown[i], key=lambda shown: shown.count(MASK))
        else:
            line = before.shown[i] if sign == "-" else after.shown[j]
        yield sign + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")


def _lines(text: str) -> list[str]:
    """With their ends, so that a missing last one is a difference."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])
