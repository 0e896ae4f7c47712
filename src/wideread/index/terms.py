"""Text as search terms. `parseHTTPDate` and `parse_http_date` both give each word, and the words joined."""

import re

_LONGEST_WORD = 80
_MOST_REMEMBERED = 60_000
_SEPARATORS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256)
)
_PART = re.compile(rb"[A-Z]+s?(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+")
_UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUN = re.compile(f"([{_UNSPACED_SCRIPTS}]+)|([^\\W{_UNSPACED_SCRIPTS}]+)")


def terms_of(text: str) -> bytes:
    """The terms in order, separated by spaces. It works on bytes, which is several times faster."""
    return b" ".join(map(_known.__getitem__, text.encode().translate(_SEPARATORS).split()))


def term_list(text: str) -> list[str]:
    return terms_of(text).decode().split()


class _Expansions(dict[bytes, bytes]):
    """Twice as quick as `lru_cache`, which wraps each key in a tuple."""

    def __missing__(self, word: bytes) -> bytes:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        self[word] = terms = _expand(word)
        return terms


_known = _Expansions()


def _expand(word: bytes) -> bytes:
    if not word.isascii():
        return b" ".join(_expand_run(*run) for run in _RUN.findall(word.decode()))
    if len(word) > _LONGEST_WORD:
        return b""
    parts = _PART.findall(word)
    return b" ".join([*parts, b"".join(parts)] if len(parts) > 1 else parts).lower()


def _expand_run(unspaced: str, word: str) -> bytes:
    if unspaced:
        # With no spaces to go by, pairs of characters stand in for words.
        return " ".join(unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))).encode()
    return _expand(word.encode()) if word.isascii() else word.casefold().replace("_", " ").encode()
