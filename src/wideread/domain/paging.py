"""Splitting a result into pages that a client will not cut. Each page is a valid result in itself."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import counted, to_json

PAGE_BYTES = 20_000
_PAGE_FIELDS_BYTES = 300
_LONG_TEXT = 2_000
_LEAST_ROOM = 4_000
_PATCH_START = re.compile(r"^(?=--- .*\n\+\+\+ .*\n@@ |diff --git )", re.M)

Body = dict[str, Any]


def page_of(body: Body, number: int, arguments: Body) -> Body:
    """Return one page of a result. `arguments` are those of the `results` call that gives the other pages."""
    pages = _split(body)
    if number > len(pages):
        message = f"There is no page {number}: the result has {counted(len(pages), 'page')}."
        raise WidereadError(Cause.INVALID_ARGUMENT, message)
    following = {"name": "results", "arguments": {**arguments, "page": number + 1}}
    position = {"page": number, "pages": len(pages), "next": following if number < len(pages) else None}
    return pages[number - 1] | position


def _split(body: Body) -> list[Body]:
    """Lists and long texts are spread over the pages in order. Every other field is on each page."""
    if _size(body) <= PAGE_BYTES - _PAGE_FIELDS_BYTES:
        return [body]
    spread = [key for key, value in body.items() if key == "diff" or _is_spread(value)]
    blank = {key: type(value)() if key in spread else value for key, value in body.items()}
    room = max(_LEAST_ROOM, PAGE_BYTES - _PAGE_FIELDS_BYTES - _size(blank))
    pages, used = [dict(blank)], 0
    for key in spread:
        for piece in _pieces(key, body[key], room):
            if used and used + _size(piece) > room:
                pages.append(dict(blank))
                used = 0
            pages[-1][key] = pages[-1][key] + piece
            used += _size(piece)
    return pages


def _is_spread(value: object) -> bool:
    return isinstance(value, list) or (isinstance(value, str) and len(value) > _LONG_TEXT)


def _pieces(key: str, value: Any, room: int) -> Iterable[Any]:
    if key == "diff":
        return filter(None, _PATCH_START.split(value))
    return text_pieces(value, room) if isinstance(value, str) else _list_pieces(value, room)


def text_pieces(text: str, room: int) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + room
        while _size(text[start:end]) > room:
            end = start + (end - start) * 9 // 10
        if end < len(text):
            breaks = (text.rfind(gap, (start + end) // 2, end) + len(gap) for gap in ("\n\n", "\n", " "))
            end = next((at for at in breaks if at > start + 2), end)
        yield text[start:end]
        start = end


def _list_pieces(items: list[Any], room: int) -> Iterator[list[Any]]:
    """Neighbours about one file stay together where they fit. An item is never split."""
    for _, neighbours in groupby(items, _path_of):
        group = list(neighbours)
        yield from [group] if _size(group) <= room else ([item] for item in group)


def _path_of(item: object) -> object:
    return item.get("input", item).get("path") if isinstance(item, dict) else None


def _size(value: object) -> int:
    """Clients cut by bytes or by tokens, and a character of Japanese is several of either."""
    return len(to_json(value).encode())
