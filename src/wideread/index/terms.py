"""Text as search terms. `parseHTTPDate` and `parse_http_date` both give each word, and the words joined."""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

_LONGEST_WORD = 80
_MOST_REMEMBERED = 60_000
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256)
)
_PART = re.compile(rb"[A-Z]+s?(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+")
_UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED = re.compile(f"[{_UNSPACED_SCRIPTS}]")


def terms_of(text: str) -> bytes:
    """The terms in order, separated by spaces. It works on bytes, which is several times faster."""
    return b" ".join(map(_known.__getitem__, text.encode().translate(_SEPARATORS).split()))


def term_list(text: str) -> list[str]:
    return terms_of(text).decode().split()


class _Expansions(dict[bytes, bytes]):
    """A cache of each word's terms. It is twice as quick as `lru_cache`, which wraps each key in a tuple."""

    def __missing__(self, word: bytes) -> bytes:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        self[word] = terms = _expand(word)
        return terms


_known = _Expansions()


def _expand(word: bytes) -> bytes:
    if word.isascii():
        return _joined(_PART.findall(word)).lower() if len(word) <= _LONGEST_WORD else b""
    runs = groupby(unicodedata.normalize("NFC", word.decode()), _script)
    return b" ".join(expand("".join(run)) for expand, run in runs if expand)


def _script(character: str) -> Callable[[str], bytes] | None:
    """Return the function that makes terms of a run of such characters, or None for punctuation."""
    if _UNSPACED.match(character):
        return _pairs
    return _words if character == "_" or unicodedata.category(character)[0] in "LMN" else None


def _pairs(run: str) -> bytes:
    """With no spaces to go by, pairs of characters stand in for words."""
    return " ".join(run[at : at + 2] for at in range(max(1, len(run) - 1))).encode()


def _words(name: str) -> bytes:
    """Split a name in any alphabet where an ASCII name of the same shape would be split."""
    if name.isascii():
        return _expand(name.encode())
    shape = "".join(c if c.isascii() else "A" if c.isupper() else "a" for c in name[:_LONGEST_WORD]).encode()
    return _joined([name[part.start() : part.end()].casefold().encode() for part in _PART.finditer(shape)])


def _joined(parts: list[bytes]) -> bytes:
    return b" ".join([*parts, b"".join(parts)] if len(parts) > 1 else parts)
