"""Testing a place by the words of its sentence: are the names that it speaks of really there?"""

import re
from dataclasses import replace
from typing import NamedTuple

from wideread.checks.places import UNSPACED_LETTER
from wideread.checks.prose import Prose, Sentence
from wideread.checks.references import Reference, problem
from wideread.checks.spans import SPELLED_AS_CODE, is_a_path, names_in
from wideread.domain.markdown import code_span
from wideread.domain.source import Place
from wideread.domain.symbols import Symbol
from wideread.index.index import Index
from wideread.index.terms import term_list
from wideread.languages.mentions import whole_word

_NEARBY = 3
_STEM = 5
# With so many of its plain words nearby, a place is not called wrong for the lack of its names.
_WORDS_FOR_A_DOUBT = 2
_LONGEST_CLAUSE = 600
_A_PLACE = re.compile(r"`[^`\s]{0,250}:\d+(?:-\d+)?`|(?<![\w./-])[\w./-]{1,250}:\d+(?:-\d+)?")
_NOT_PROSE = re.compile(
    r"`[^`]*`"
    r"|(?<![\w./-])[\w.-]*+/[\w./-]*"  # a path
    r"|\b\w+\.[a-z]{1,4}\b(?![(\w])"  # a file's name
    rf"|{UNSPACED_LETTER}"
)
_BETWEEN_LINES = re.compile(r"(?:[\d\s,:`/-]|and)+")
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
    """Those of the place's own clause. A place that nothing confirms is wrong only if there are any."""
    hints: set[str]
    """All the names and lines that confirm it."""
    stems: set[str]
    """The starts of the clause's plain words."""


def settled(references: list[Reference], prose: Prose, index: Index) -> list[Reference]:
    """Confirm or refute each bare place, and choose among the places of an ambiguous quote."""
    return [
        (_of_a_bare_place if found.quote is None else _of_a_quote)(found, prose, index)
        if found.matches
        else found
        for found in references
    ]


def definitions_around(place: Place, index: Index) -> list[Symbol]:
    """Return the definitions that hold the start of a place, the innermost first."""
    line, _ = index.snapshot.load(place.path).in_text(place.line, place.end_line)
    around = (symbol for symbol in index.symbols(place.path) if symbol.line <= line <= symbol.end_line)
    return sorted(around, key=lambda symbol: symbol.end_line - symbol.line)


def _of_a_quote(reference: Reference, prose: Prose, index: Index) -> Reference:
    """A line that several functions share is meant in the one that the sentence names."""
    if len(reference.matches) == 1:
        return reference
    names = _names(prose.sentence_at(reference.start).text)
    counts = [
        sum(symbol.name in names for symbol in definitions_around(match.place, index))
        for match in reference.matches
    ]
    best = [match for match, count in zip(reference.matches, counts, strict=True) if count == max(counts)]
    return replace(reference, matches=tuple(best))


def _of_a_bare_place(reference: Reference, prose: Prose, index: Index) -> Reference:
    clues = _clues(reference, prose)
    nearby = {match: _text_near(match.place, index) for match in reference.matches}
    words = {match: len(clues.stems & _stems(text)) for match, text in nearby.items()}
    if fitting := [
        match
        for match, text in nearby.items()
        if _has_any(clues.hints, text) or (words[match] and not clues.names)
    ]:
        return replace(reference, matches=tuple(fitting), is_confirmed=True)
    # To lie somewhere in a class that is named neither confirms a place nor refutes it.
    outer = {symbol.name for match in nearby for symbol in definitions_around(match.place, index)}
    if not clues.names or clues.names & outer or max(words.values()) >= _WORDS_FOR_A_DOUBT:
        return reference
    place, names = reference.matches[0].place, sorted(clues.names)
    real = _real_place(place, names, index)
    detail = f"The lines near it do not have {' or '.join(map(code_span, names[:_MOST_NAMES_TOLD]))}."
    detail += f" The nearest is at {code_span(str(real))}." if real else " Nor does the rest of the file."
    wrong = problem("wrong_place", reference.label(prose), detail, real or place)
    return replace(reference, path=place.path, matches=(), problem=wrong)


def _clues(reference: Reference, prose: Prose) -> _Clues:
    sentence = prose.sentence_at(reference.start)
    before = sentence.text[: max(0, reference.start - sentence.start)][-_LONGEST_CLAUSE:]
    after = sentence.text[reference.end - sentence.start :][:_LONGEST_CLAUSE]
    clause = _clause(before, after)
    stems = _stems(_NOT_PROSE.sub(" ", clause))
    led = _names(sentence.lead.text) if sentence.lead else set()
    hints = _names(f"{before} {after}") | led
    if _REFERS_BACK.match(sentence.words):
        hints |= _names(prose.sentence_at(sentence.start - 1).text)
    if block := prose.block_after(sentence):
        hints |= {
            line.strip() for line in block.text.splitlines() if len(line.strip()) >= _LEAST_TELLING_LINE
        }
    if re.search(r"\w", _A_PLACE.sub("", before + after)):
        return _Clues(_names(clause), hints, stems)
    # A line that is nothing but a place is about the line that it heads, or else about the lead of its list.
    headed = _names(_line_headed_by(sentence, prose))
    return _Clues(headed or led, hints | headed, stems)


def _clause(before: str, after: str) -> str:
    """Return the words that are about one place, given those on each side of it in its sentence."""
    *earlier, clause = _A_PLACE.split(before)
    following = _A_PLACE.split(after)[0]
    # In "a.py:3, 9 and 14", the later lines are about the same thing as the first.
    if earlier and _BETWEEN_LINES.fullmatch(clause) and not _names(following):
        return earlier[-1]
    # A place in brackets is about what precedes it.
    return clause if _names(clause) or clause.rstrip().endswith("(") else f"{clause} {following}"


def _line_headed_by(sentence: Sentence, prose: Prose) -> str:
    """Return the sentence on the next line, if this one is a heading or in bold and that one gives no place."""
    following = prose.sentence_after(sentence)
    is_a_heading = sentence.text.startswith("**") or prose.text.endswith("# ", 0, sentence.start)
    if following and is_a_heading and prose.running[sentence.end : following.start] == "\n":
        return "" if _A_PLACE.search(following.text) else following.text
    return ""


def _names(words: str) -> set[str]:
    words = _A_PLACE.sub(" ", words)
    quoted = (code for code in re.findall(r"`([^`]+)`", words) if not is_a_path(code))
    return set(SPELLED_AS_CODE.findall(_NOT_PROSE.sub(" ", words))).union(*map(names_in, quoted))


def _stems(text: str) -> set[str]:
    return {term[:_STEM] for term in term_list(text) if len(term) > 3 and term not in _COMMON}


def _text_near(place: Place, index: Index) -> str:
    """Return the lines around a place, and the name of the innermost definition that holds it."""
    file = index.snapshot.load(place.path)
    line, end_line = file.in_text(place.line, place.end_line)
    around = "".join(symbol.name for symbol in definitions_around(place, index)[:1])
    return f"{file.excerpt(max(1, line - _NEARBY), end_line + _NEARBY)}\n{around}"


def _has_any(clues: set[str], text: str) -> bool:
    """A name of several words may be spelled in another style, as `Retry-After` is in `retryAfter`."""
    joined = {
        terms[-1] for clue in clues if len(terms := term_list(clue.replace("-", "_"))) > 1 and " " not in clue
    }
    return any(whole_word(clue).search(text) for clue in clues) or not joined.isdisjoint(term_list(text))


def _real_place(place: Place, names: list[str], index: Index) -> Place | None:
    """Return the nearest definition of one of the names in the file, or else the nearest line that has one."""
    file = index.snapshot.load(place.path)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    lines = [symbol.line for symbol in index.symbols(place.path) if symbol.name in names] or [
        number for number, text in enumerate(file.lines, 1) if pattern.search(text)
    ]
    places = (file.place(line, line) for line in lines if line <= len(file.lines))
    return min(places, key=lambda found: abs(found.line - place.line), default=None)
