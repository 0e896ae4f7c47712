"""How much of a question a short text touches. Unlike the index, it needs no database, so it suits single lines."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from wideread.index.terms import term_list, terms_of

_ENDING = re.compile(
    r"(?<=\w{4})(?:ations?|ions?|ings?|ated?s?|ating|ors?|ers?|ie[sd]|ed|es|[sey])$|(?<=\w{3})s$"
)
# A shorter stem starts too many other words, so it takes only an ending.
_SHORTEST_PREFIX = 4
# These make a sentence of a question, as in "how do timeouts work?".
_FILLERS = frozenset("work works happen happens explain describe show tell makes".split())

# By the one or two forms in which a stem is looked for.
_Weights = dict[tuple[bytes, ...], float]


class Topic:
    """The terms of a question, each matched by its stem, so that "redacted" finds `Redactor`."""

    def __init__(self, question: str, weights: Mapping[str, float]) -> None:
        """`weights` may hold synonyms too. They can make up for a missing term, but no text needs them."""
        terms = [term for term in weights if term not in _FILLERS] or list(weights)
        written = set(term_list(question)).intersection(terms) or set(terms)
        self._total = sum(weights[term] for term in written) or 1.0
        self._weights: _Weights = defaultdict(float)
        for term in terms:
            stem = re.sub(r"(?<=\w{3})(\w)\1$", r"\1", _ENDING.sub("", term))
            forms = [stem] if len(stem) >= _SHORTEST_PREFIX else [f"{stem} ", f"{stem}s "]
            weight = weights[term] if term in written else self._total / len(written) / 2
            self._weights[tuple(f" {form}".encode() for form in forms)] += weight

    def share_in(self, text: str) -> float:
        """Return the share of the question's weight whose terms occur in `text`, from 0 to 1."""
        return min(1.0, sum(_found(self._weights, text).values()) / self._total)

    def best_of(self, texts: Sequence[str]) -> int:
        """Return the position of the text with the greatest share. It is quick even if the question is long."""
        present = _found(self._weights, " ".join(texts))
        return max(range(len(texts)), key=lambda position: sum(_found(present, texts[position]).values()))


def _found(weights: _Weights, text: str) -> _Weights:
    terms = b" %b " % terms_of(text)
    return {forms: weight for forms, weight in weights.items() if forms[0] in terms or forms[-1] in terms}
