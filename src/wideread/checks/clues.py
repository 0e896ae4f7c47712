"""Testing a place by the words of its sentence: are the names that it speaks of really there?"""

import re
from dataclasses import replace
from typing import NamedTuple

from wideread.checks.prose import Code, Prose, Sentence
from wideread.checks.references import Match, Reference, problem
from wideread.checks.spans import SPELLED_AS_CODE, is_a_path, names_in
from wideread.domain.markdown import code_span
from wideread.domain.source import Place
from wideread.domain.symbols import Symbol
from wideread.index.index import Index
from wideread.index.terms import term_list
from wideread.languages.mentions import whole_word

_NEARBY = 3
_STEM = 5
_MOST_NAMES_TOLD = 5
_LEAST_TELLING_LINE = 8
_REFERS_BACK = re.compile(
    r"\W*(?:it|its|they|this|that|these|both|see|defined|located|source|location)\b", re.I
)
_COMMON = frozenset(
    "also call called calls class code defined does each file from function have here implemented into line "
    "lines located method only return returns self test that their then there these this used uses when "
    "where which with".split()
)


class _Clues(NamedTuple):
    """What a text says that there is at a place."""

    names: set[str]
    """A place with none of these nearby is wrong."""
    hints: set[str]
    """Names and lines that confirm a place, but need not be there."""
    stems: set[str]
    """The starts of plain words. They confirm a place only if the sentence has no names."""


def settled(references: list[Reference], prose: Prose, index: Index) -> list[Reference]:
    """Confirm or refute each bare place, and choose among the places of an ambiguous quote."""
    by_sentence: dict[Sentence, list[Reference]] = {}
    for reference in references:
        by_sentence.setdefault(prose.sentence_at(reference.start), []).append(reference)
    result = []
    for sentence, own in by_sentence.items():
        clues = _clues(sentence, own, prose)
        result += [
            _of_a_bare_place(found, clues, prose, index)
            if found.quote is None
            else _of_a_quote(found, clues, index)
            for found in own
        ]
    return result


def definitions_around(place: Place, index: Index) -> list[Symbol]:
    """Return the definitions that hold the start of a place, the innermost first."""
    line, _ = index.snapshot.load(place.path).in_text(place.line, place.end_line)
    around = (symbol for symbol in index.symbols(place.path) if symbol.line <= line <= symbol.end_line)
    return sorted(around, key=lambda symbol: symbol.end_line - symbol.line)


def _clues(sentence: Sentence, references: list[Reference], prose: Prose) -> _Clues:
    words = sentence.text
    for reference in references:
        start, end = max(0, reference.start - sentence.start), reference.end - sentence.start
        words = words[:start] + " " * len(words[start:end]) + words[end:]
    spans = [span for span in sentence.spans if "`" in words[span.start - sentence.start :][:1]]
    names = _names(spans, words)
    stems = {
        word[:_STEM] for word in term_list(_outside_code(words)) if len(word) > 3 and word not in _COMMON
    }
    led = _names(list(sentence.lead.spans), sentence.lead.text) if sentence.lead else set()
    earlier = prose.sentence_at(sentence.start - 1)
    hints = led | (
        set()
        if names or not _REFERS_BACK.match(sentence.words)
        else _names(list(earlier.spans), earlier.text)
    )
    if block := prose.block_after(sentence):
        hints |= {
            line.strip() for line in block.text.splitlines() if len(line.strip()) >= _LEAST_TELLING_LINE
        }
    # An item that is nothing but a place is about the names that introduce its list.
    return _Clues(names or (set() if stems else led), hints, stems)


def _names(spans: list[Code], words: str) -> set[str]:
    quoted = {name for span in spans if not is_a_path(span.text) for name in names_in(span.text)}
    return quoted | set(SPELLED_AS_CODE.findall(_outside_code(words)))


def _outside_code(words: str) -> str:
    return re.sub(r"`[^`]*`|\S*\w[./]\w\S*(?<![)])(?:\s|$)", " ", words)


def _of_a_quote(reference: Reference, clues: _Clues, index: Index) -> Reference:
    """A line that several functions share is meant in the one that the sentence names."""
    if len(reference.matches) < 2:
        return reference
    counts = [
        sum(symbol.name in clues.names for symbol in definitions_around(match.place, index))
        for match in reference.matches
    ]
    best = [match for match, count in zip(reference.matches, counts, strict=True) if count == max(counts)]
    return replace(reference, matches=tuple(best))


def _of_a_bare_place(reference: Reference, clues: _Clues, prose: Prose, index: Index) -> Reference:
    if fitting := tuple(match for match in reference.matches if _fits(match, clues, index)):
        return replace(reference, matches=fitting, is_confirmed=True)
    if not reference.matches or not clues.names:
        return reference
    place, names = reference.matches[0].place, sorted(clues.names)
    real = _real_place(place, names, index)
    detail = f"The lines near it do not have {' or '.join(map(code_span, names[:_MOST_NAMES_TOLD]))}."
    detail += f" The nearest is at {code_span(str(real))}." if real else " Nor does the rest of the file."
    written = prose.text[reference.start : reference.end].replace("`", "")
    return replace(
        reference, path=place.path, matches=(), problem=problem("wrong_place", written, detail, real or place)
    )


def _fits(match: Match, clues: _Clues, index: Index) -> bool:
    file = index.snapshot.load(match.place.path)
    line, end_line = file.in_text(match.place.line, match.place.end_line)
    around = " ".join(symbol.qualified_name for symbol in definitions_around(match.place, index))
    nearby = f"{file.excerpt(max(1, line - _NEARBY), end_line + _NEARBY)}\n{around}"
    if any(whole_word(clue).search(nearby) for clue in clues.names | clues.hints):
        return True
    return not clues.names and not clues.stems.isdisjoint(term[:_STEM] for term in term_list(nearby))


def _real_place(place: Place, names: list[str], index: Index) -> Place | None:
    """Return the nearest definition of one of the names in the file, or else the nearest line that has one."""
    file = index.snapshot.load(place.path)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    lines = [symbol.line for symbol in index.symbols(place.path) if symbol.name in names] or [
        number for number, text in enumerate(file.lines, 1) if pattern.search(text)
    ]
    places = (file.place(line, line) for line in lines if line <= len(file.lines))
    return min(places, key=lambda found: abs(found.line - place.line), default=None)
