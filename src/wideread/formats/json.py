"""JSON that Python's parser does not take as it is: with comments and trailing commas, or among prose."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*+|/\*[\s\S]*?\*/)|/\*[\s\S]*+")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*+[\]}}])")
# Models write line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


class Embedded(NamedTuple):
    """A JSON value, and its place in the text around it."""

    value: Any
    start: int
    end: int


def without_comments(text: str) -> str:
    """Return the text with spaces in place of its comments, so that every offset and line stays true."""
    return _COMMENT.sub(_blanked, text)


def plain_json(text: str) -> str:
    """Return the text with spaces in place of its comments and trailing commas."""
    return _TRAILING_COMMA.sub(_blanked, without_comments(text))


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0]


def values_in(
    text: str, start: re.Pattern[str], most_misses: int, is_wanted: Callable[[Any], bool] = lambda _: True
) -> Iterator[Embedded]:
    """Yield the wanted values that begin where `start` matches, or at its group if one took part.

    A wanted value may lie inside an unwanted one. A miss can cost time in proportion to the whole text,
    so the search ends after `most_misses`.
    """
    position = misses = 0
    while misses < most_misses and (found := start.search(text, position)):
        begin = found.start(found.lastindex or 0)
        try:
            value, end = _DECODER.raw_decode(text, begin)
        except (ValueError, RecursionError):
            end = 0
        if end and is_wanted(value):
            yield Embedded(value, begin, end)
            position = end
        else:
            position, misses = begin + 1, misses + 1
