"""Telling whether most of a text is in another, though it may have been edited on the way."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from wideread.workspace.changes.contents import Text

_LEAST_SHARE, _NEARLY_ALL = 0.5, 0.8
_FEW_PHRASES = 10
_MOST_HOLDERS = 20
_WORD = re.compile(r"\w+")

Phrase = tuple[str, ...]


class Sought:
    """Texts that are looked for by their phrases, which outlast a change of case, quotes or separators."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self._texts = texts
        self._holders: dict[Phrase, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            for phrase in _phrases(text.plain):
                self._holders[phrase].append(number)
        # A phrase that so many files have, as of a licence, tells nothing.
        self._holders = {
            phrase: numbers
            for phrase, numbers in self._holders.items()
            if len({texts[number].path for number in numbers}) <= _MOST_HOLDERS
        }
        self._totals = Counter(number for numbers in self._holders.values() for number in numbers)

    def found_in(self, other: Text) -> set[str]:
        """The paths of those of which most is in `other`."""
        phrases = _phrases(other.plain)
        shared = Counter(number for phrase in phrases for number in self._holders.get(phrase, ()))
        mostly = {
            number
            for number, count in shared.items()
            if _is_enough(count, self._totals[number], len(phrases))
        }
        return {
            text.path
            for number, text in enumerate(self._texts)
            if number in mostly or (text.plain == other.plain and text.plain.strip())
        }


def _phrases(text: str) -> set[Phrase]:
    """Each two words that follow each other on a line, and each word that has a line to itself."""
    lines = [_WORD.findall(line) for line in text.lower().split("\n")]
    return {phrase for words in lines for phrase in ([tuple(words)] if len(words) == 1 else pairwise(words))}


def _is_enough(shared: int, of_the_text: int, of_the_place: int) -> bool:
    """A much larger file has half the phrases of a small one by chance, so it must have nearly all."""
    is_much_larger = of_the_place > 3 * max(of_the_text, _FEW_PHRASES)
    return shared >= (_NEARLY_ALL if is_much_larger else _LEAST_SHARE) * of_the_text


def is_mostly_in(text: str, other: str) -> bool:
    if text == other:
        return True
    phrases = _phrases(text)
    return len(phrases & _phrases(other)) > _LEAST_SHARE * len(phrases)
