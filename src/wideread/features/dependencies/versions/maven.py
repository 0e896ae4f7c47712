"""The order of Maven's version specification."""

import re

# Maven orders any text, but a range, a property, `1.+` or `LATEST` is not one version.
_VERSION = re.compile(r"(?=.*[0-9])\w[\w.+~-]*(?<!\+)", re.A)
_TOKEN = re.compile(r"([.-]?)([0-9]+|[^0-9.-]+|(?<=[.-]))")
_EARLY = ("alpha", "beta", "milestone", "rc", "snapshot")
_BEFORE_A_NUMBER = {"a": "alpha", "b": "beta", "m": "milestone"}

_Item = tuple[int, int | str]
_PRERELEASE, _END, _RELEASE, _SERVICE_PACK, _OTHER_WORD, _DASH_NUMBER, _DOT_NUMBER = range(7)
_EMPTY = ((_RELEASE, 0), (_DASH_NUMBER, 0), (_DOT_NUMBER, 0))


def key(text: str) -> list[_Item] | None:
    if not _VERSION.fullmatch(text):
        return None
    text = text.lower()
    items: list[_Item] = []
    for found in _TOKEN.finditer(text):
        separator, token = found[1], found[2] or "0"
        if not token.isdigit():
            item = _qualifier(token, text[found.end() : found.end() + 1].isdigit())
        else:
            item = (_DOT_NUMBER if separator == "." or not found.start() else _DASH_NUMBER, int(token))
        if item[0] != _DOT_NUMBER:
            _trim(items)
        items.append(item)
    _trim(items)
    return [*items, (_END, 0)]


def _qualifier(word: str, is_before_a_number: bool) -> _Item:
    if is_before_a_number:
        word = _BEFORE_A_NUMBER.get(word, word)
    word = "rc" if word == "cr" else word
    if word in _EARLY:
        return _PRERELEASE, _EARLY.index(word)
    if word in ("ga", "final", "release"):
        return _RELEASE, 0
    return (_SERVICE_PACK, 0) if word == "sp" else (_OTHER_WORD, word)


def _trim(items: list[_Item]) -> None:
    while items and items[-1] in _EMPTY:
        items.pop()
