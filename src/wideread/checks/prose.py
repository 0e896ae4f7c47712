"""A text in Markdown, read as the checks need it: its sentences, its code, and the tags in it.

Every position is an offset in the text as it was written, so that a check can mark what it finds.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from wideread.checks.tags import CITE, CLAIM
from wideread.domain.markdown import FENCED_BLOCK
from wideread.domain.source import Replacement, changed

_SPAN = re.compile(r"(?<![`\\])(`{1,4})(?!`)((?:[^\n]|\n(?!\s*\n)){1,600}?)(?<!`)\1(?!`)")
_LINE = re.compile(r"^(?P<indent>[ \t>]*+)(?P<marker>#{1,6} |[-*+•] |\d{1,3}[.)] |\|)?(?P<rest>.*)", re.M)
# In the text that is split into sentences, each character of a tag is this one.
_TAG = "\x01"
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)"
    r"(?:[.!?]|(?P<wide>[\u3002\uff01\uff1f]))[)\"'*_]*+"
    rf"(?>(?:[ \n]*+{_TAG}++[.,]?)*)"  # Tags after a full stop belong to the sentence before it.
    rf"(?(wide)\s*+|\s++(?![a-z{_TAG}]))"  # Chinese and Japanese put no space after theirs.
)
# Some checks compare each part of a sentence with the rest, so an endless one is cut, at a space if it has one.
_LONGEST_SENTENCE = 4_000
_AS_MUCH_AS_FITS = rf"(?:{_TAG}++|[^{_TAG}]){{1,{_LONGEST_SENTENCE}}}"
_PIECE = re.compile(rf"{_AS_MUCH_AS_FITS}(?:\s|\Z)|{_AS_MUCH_AS_FITS}")
# A line this long that stops in the middle of a sentence was wrapped by an editor.
_WRAPPED = 60
_STARTS_MID_SENTENCE = re.compile(r"[a-z]+(?:[ ,]|\.?$)")
_EMPHASIS_OR_CODE = re.compile(r"(`[^`]*`)|(?<![\w/*])\*+(?=[\w`])|(?<=[\w`.:)])\*+(?![\w/*])")
_PLAIN_MARKS = str.maketrans({"\u2019": "'", "\u2014": " - "})
_AFTER_THE_WORDS = " \t\n.:;!?|"
_HEADING = -1
_CONTEXT = 160


class Code(NamedTuple):
    """A span in backticks, or a fenced block."""

    start: int
    end: int
    text: str
    language: str = ""


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence, a heading, or a row of a table, with the tags that follow it."""

    start: int
    text: str
    """As it was written, but with spaces in place of tags."""
    spans: tuple[Code, ...]
    lead: "Sentence | None"
    """The sentence that introduces its list, or else its heading."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def last_word(self) -> int:
        """Where its words end, before its full stop and its tags."""
        return self.start + len(self.text.rstrip(_AFTER_THE_WORDS))

    def end_of_clause(self, word: str) -> int:
        """Return where the words end of the clause that holds a word."""
        stop = self.text.find("; ", max(0, self.text.find(word)))
        if stop < 0 or any(span.start < self.start + stop < span.end for span in self.spans):
            return self.last_word
        return self.start + len(self.text[:stop].rstrip(_AFTER_THE_WORDS))

    @cached_property
    def words(self) -> str:
        return _on_one_line(self.text)

    def before(self, span: Code) -> str:
        """Return the words that lead up to a span, ending in a space."""
        at = span.start - self.start
        return _on_one_line(self.text[max(0, at - _CONTEXT) : at]) + " "

    def after(self, span: Code) -> str:
        at = span.end - self.start
        return _on_one_line(self.text[at : at + _CONTEXT])

    def and_its_leads(self) -> "Iterator[Sentence]":
        sentence: Sentence | None = self
        while sentence:
            yield sentence
            sentence = sentence.lead


class Prose:
    """One text. What stands inside a quote or a block is never taken for the text's own markup."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.cites = list(CITE.finditer(text))
        rest = _blanked(text.replace("\r", " "), (tag.span() for tag in self.cites), _TAG)
        self.blocks = [_block(found) for found in FENCED_BLOCK.finditer(rest)]
        rest = _blanked(rest, (block[:2] for block in self.blocks), "\n")
        self.spans = [Code(*found.span(), " ".join(found[2].split())) for found in _SPAN.finditer(rest)]
        self.claims = list(CLAIM.finditer(_blanked(rest, (span[:2] for span in self.spans), "X")))
        rest = _blanked(rest, (tag.span() for tag in self.claims), _TAG)
        self.running = rest.replace(_TAG, " ")
        """The text with no tags and no blocks."""
        self.sentences = self._sentences(_blanked(rest, (span[:2] for span in self.spans), "X"))

    def sentence_at(self, at: int) -> Sentence:
        """Return the sentence that holds a position, or the last one before it."""
        return self.sentences[max(0, bisect_right(self.sentences, at, key=lambda found: found.start) - 1)]

    def is_in_a_span(self, at: int) -> bool:
        return any(span.start <= at < span.end for span in self.sentence_at(at).spans)

    def sentence_after(self, sentence: Sentence) -> Sentence | None:
        following = bisect_right(self.sentences, sentence.start, key=lambda found: found.start)
        return self.sentences[following] if following < len(self.sentences) else None

    def block_after(self, sentence: Sentence) -> Code | None:
        following = bisect_right(self.blocks, sentence.start, key=lambda block: block.start)
        block = self.blocks[following] if following < len(self.blocks) else None
        return block if block and self.sentence_at(block.start) is sentence else None

    def _sentences(self, plain: str) -> list[Sentence]:
        sentences: list[Sentence] = []
        leads: list[tuple[int, Sentence]] = []
        for level, start, end in _paragraphs(plain):
            while leads and leads[-1][0] >= level:
                leads.pop()
            lead = leads[-1][1] if leads else None
            sentences += [
                Sentence(first, self.running[first:last], self._spans_in(first, last), lead)
                for first, last in _sentences_in(plain, start, end)
            ]
            leads.append((level, sentences[-1]))
        return sentences or [Sentence(0, "", (), None)]

    def _spans_in(self, start: int, end: int) -> tuple[Code, ...]:
        first, last = (bisect_right(self.spans, at - 1, key=lambda span: span.start) for at in (start, end))
        return tuple(self.spans[first:last])


def _sentences_in(plain: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield where each sentence of a paragraph starts and ends. A row of a table is one sentence."""
    stops = [] if plain[start] == "|" else [stop.end() for stop in _SENTENCE_END.finditer(plain, start, end)]
    for first, last in pairwise([start, *stops, end]):
        yield from (piece.span() for piece in _PIECE.finditer(plain, first, last))


def _paragraphs(plain: str) -> list[tuple[int, int, int]]:
    """Return how deep each paragraph, list item or heading is nested, and where it starts and ends."""
    paragraphs: list[tuple[int, int, int]] = []
    is_open = is_wrapped = False
    for line in _LINE.finditer(plain):
        marker, rest = line["marker"] or "", line["rest"].rstrip()
        is_only_tags = _TAG in rest and not re.search(r"\w", rest)
        level = _HEADING if "#" in marker else len(line["indent"]) + bool(marker)
        goes_on = is_open and not marker and (is_wrapped or _STARTS_MID_SENTENCE.match(rest))
        if rest and paragraphs and (is_only_tags or goes_on):
            paragraphs[-1] = (*paragraphs[-1][:2], line.end())
        elif rest:
            paragraphs.append((level, line.start("marker" if marker == "|" else "rest"), line.end()))
        is_open = bool(rest) and level != _HEADING and not rest.endswith((*":.!?|\u3002", _TAG))
        is_wrapped = len(line[0]) >= _WRAPPED
    return paragraphs


def _block(fenced: re.Match[str]) -> Code:
    opening, _, rest = fenced[0].partition("\n")
    body = re.sub(r"(?:^|\n)[ \t]*[`~]{3,}[ \t]*\Z", "", rest)
    return Code(*fenced.span(), body, opening.strip(" \t`~").lower())


def _blanked(text: str, stretches: Iterable[tuple[int, int]], filler: str) -> str:
    return changed(text, (Replacement(start, end, filler * (end - start)) for start, end in stretches))


def _on_one_line(text: str) -> str:
    return " ".join(_EMPHASIS_OR_CODE.sub(r"\1", text).translate(_PLAIN_MARKS).split())
