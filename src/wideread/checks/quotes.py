"""Finding the text that a model quoted."""

import html
import re
from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate, islice

from wideread.domain.source import Place, SourceFile

_MAX_PLACES = 20
_TOKEN = re.compile(r"\w+|\S")
_INSIDE_A_WORD = re.compile(r"(?<=\w)\w|(?<=\d)\.\d|(?<=\d\.)\d", re.A)
_LANGUAGE = re.compile(r"\A\w*\n")


class Quote:
    """A text that a model quoted. It matches the same characters in a file, however they are spaced or wrapped."""

    def __init__(self, written: str) -> None:
        text = written.strip()
        spellings = [text, _without_backticks(text)]
        with suppress(ValueError):  # An entity's number may be too long to convert.
            spellings += [html.unescape(spelling) for spelling in spellings]
        self._spellings = [spelling for spelling in dict.fromkeys(spellings) if spelling.strip()]
        self._probes = [max(_TOKEN.findall(spelling), key=len) for spelling in self._spellings]

    def find(self, file: SourceFile) -> list[tuple[Place, str]]:
        """Return each place of the quote in a file, with the file's own text there."""
        for spelling, probe in zip(self._spellings, self._probes, strict=True):
            if probe in file.text and (spans := _spans(spelling, file.text)):
                starts = [0, *accumulate(len(line) + 1 for line in file.lines)]
                found = {}
                for start, end in spans:
                    place = file.place(bisect_right(starts, start), bisect_right(starts, end - 1))
                    found[place] = file.text[start:end]
                return list(found.items())
        return []


def _without_backticks(text: str) -> str:
    ticks = len(text) - max(len(text.lstrip("`")), len(text.rstrip("`")))
    return _LANGUAGE.sub("", text[ticks:-ticks]).strip() if ticks else text


def _spans(quote: str, text: str) -> list[tuple[int, int]]:
    """A match never starts or ends inside a word: `limit = 5` is not what `limit = 50` says."""
    for pattern_for in (_as_spaced, _however_spaced):
        matches = re.finditer(pattern_for(quote), text)
        whole = (match.span() for match in matches if not any(splits_word(text, at) for at in match.span()))
        if spans := list(islice(whole, _MAX_PLACES)):
            return spans
    return []


def _as_spaced(quote: str) -> str:
    return r"\s+".join(map(re.escape, quote.split()))


def _however_spaced(quote: str) -> str:
    """Space is optional beside punctuation, as when a call that is wrapped in the file is quoted in one line."""
    return r"\s*".join(re.escape(token) + r"\b" * token[-1].isalnum() for token in _TOKEN.findall(quote))


def splits_word(text: str, at: int) -> bool:
    return _INSIDE_A_WORD.match(text, at) is not None
