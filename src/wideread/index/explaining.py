"""The whole definitions that best explain a question, for a reader who has no model to sum them up."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from wideread.domain.source import SourceFile
from wideread.domain.symbols import Symbol
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.index.passages import first_line_of
from wideread.index.search import Excerpt, Hit, search
from wideread.index.topic import Topic
from wideread.languages.symbols import CALLABLE_KINDS, DATA_KINDS

_FILES_READ = 15
_FILES_FOR_TIES = 40
_MOST_SHOWN = 5
_MOST_OF_A_FILE = 3
_CHARACTERS = 6_000
_LONGEST_DEFINITION = 3_600
# A longer class is shown as its opening, and its methods stand for themselves.
_LONGEST_WHOLE_CLASS = 1_200
_OPENING_CHARACTERS = 500
# A file's rank counts for less than in `locate`, as here each definition speaks for itself.
_FILE_EXPONENT = 0.7
# What a passage with all the question's terms is worth. A good definition scores about 4.
_BETWEEN_DEFINITIONS = 0.5
_WITHOUT_DEFINITIONS = 3.0
_CALLED_BONUS = 1.3
# Tests, changelogs and the like are shown only if they rank this well, as they do when they were asked for.
_LEAST_FOR_SUPPORT = 0.5
# As a share of the best definition's score.
_WORTH_SHOWING = 0.42
_DOCUMENTED = re.compile(r"\A\s*(?://|/\*|#(?!\[)|--)|:\n\s*r?(?:\"\"\"|''')")
_ACCESSOR = re.compile(r"(?:[gsGS]et|[iI]s)[A-Z_]")
_CALLED = re.compile(r"\b(\w+)\(")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_WORD = re.compile(r"\w+")


class _Candidate(NamedTuple):
    """Something that could be shown, and how well it answers the question."""

    excerpt: Excerpt
    score: float


class _Judge:
    """Weighs a definition by its words, and by its ties to the other files that match the question."""

    def __init__(self, index: Index, question: str) -> None:
        ranking = index.rank(question)
        self.topic = Topic(question, ranking.weights)
        paths = list(islice(ranking.scores, _FILES_FOR_TIES))
        self._mentions = Counter(
            word for path in paths for word in set(_WORD.findall(index.snapshot.load(path).text))
        )
        self._defined = {symbol.name for path in paths for symbol in index.symbols(path)}

    def worth(self, symbol: Symbol, text: str) -> float:
        return self._relevance(symbol, text) * self._ties(symbol, text) * _substance(symbol, text)

    def _relevance(self, symbol: Symbol, text: str) -> float:
        name, share_in = symbol.qualified_name, self.topic.share_in
        opening = share_in(f"{name} {text[:_OPENING_CHARACTERS]}")
        # `Timeout` is about timeouts, and `ReadTimeoutException` only partly.
        words = _NAME_PART.findall(symbol.name) or [symbol.name]
        focus = sum(share_in(word) > 0 for word in words) / len(words)
        own_name = share_in(symbol.name) * (1 + focus / 2)
        return own_name + (share_in(name) + opening) / 2 + share_in(f"{name} {text}") ** 2

    def _ties(self, symbol: Symbol, text: str) -> float:
        """What many of those files use is their way in, and what calls into many of them does the work."""
        name = symbol.qualified_name
        # A name that is off the topic, such as `get`, is used everywhere for other reasons.
        users = min(self._mentions[part] for part in name.split(".")) if self.topic.share_in(name) else 1
        calls = self._defined.intersection(_CALLED.findall(text)) - {symbol.name}
        return 1 + (math.log(max(users, 1)) + math.log(1 + len(calls))) / 4


def _substance(symbol: Symbol, text: str) -> float:
    """Hold back what is undocumented, private, mere data, an accessor, or a line or two."""
    is_accessor = _ACCESSOR.match(symbol.name) and symbol.end_line - symbol.line < 4
    return (
        (1 if _DOCUMENTED.search(text) else 0.85)
        * (0.75 if symbol.qualified_name.startswith("_") else 1)
        * (0.7 if symbol.kind in DATA_KINDS else 1)
        * (0.4 if is_accessor else 1)
        * min(1, 0.6 + text.count("\n") / 8)
    )


def explaining(
    index: Index, question: str, first: Collection[str] = (), named: Collection[Excerpt] = ()
) -> list[Excerpt]:
    """Return what to read, grouped by file. It starts with the `named` excerpts, and the best of each `first` file."""
    ranking = index.rank(question)
    judge = _Judge(index, question)
    required, candidates = list(named), []
    for hit in islice(search(index, question, first), _FILES_READ):
        found = list(_candidates(hit, index, judge))
        if hit.score >= _LEAST_FOR_SUPPORT or hinted_role(hit.path) is Role.SOURCE:
            candidates += found
        if lines := ranking.lines.get(hit.path):
            at_the_line = [excerpt for excerpt, _ in found if _holds(excerpt, min(lines))]
            required += [*reversed(at_the_line), *hit.excerpts][:1]
        elif found and hit.path in first:
            required.append(max(found, key=lambda candidate: candidate.score).excerpt)
    shown = _fitting([*required, *_best(candidates)])
    # The file with most to show is the heart of the matter.
    paths = [path for path, _ in Counter(excerpt.place.path for excerpt in shown).most_common()]
    return sorted(
        shown,
        key=lambda excerpt: (excerpt not in required, paths.index(excerpt.place.path), excerpt.place.line),
    )


def _candidates(hit: Hit, index: Index, judge: _Judge) -> Iterator[_Candidate]:
    """Yield a file's definitions, and those of its best passages that lie outside any, as in a file of settings."""
    file, symbols = index.snapshot.load(hit.path), index.symbols(hit.path)
    weight = hit.score**_FILE_EXPONENT
    for symbol in symbols:
        if symbol.line <= len(file.lines) and not (symbol.kind in DATA_KINDS and symbol.parent):
            excerpt = definition_of(file, symbol, symbols, judge.topic)
            comment = file.excerpt(first_line_of(symbol, file.lines), symbol.line - 1)
            text = excerpt.text if excerpt.text.startswith(comment) else f"{comment}\n{excerpt.text}"
            yield _Candidate(excerpt, weight * judge.worth(symbol, text))
    for excerpt in hit.excerpts:
        if not excerpt.symbol:
            share = judge.topic.share_in(f"{hit.path} {excerpt.text}")
            yield _Candidate(
                excerpt, weight * share * (_BETWEEN_DEFINITIONS if symbols else _WITHOUT_DEFINITIONS)
            )


def _best(candidates: list[_Candidate]) -> list[Excerpt]:
    """Return those worth showing, best first. What the leading ones call gains, so that the reader can follow on."""
    leading = sorted(candidates, key=lambda candidate: -candidate.score)[:_MOST_SHOWN]
    called = {
        name for excerpt, _ in leading for name in _CALLED.findall(excerpt.text) if name != _own_name(excerpt)
    }
    scores = {
        excerpt: score * (_CALLED_BONUS if _own_name(excerpt) in called else 1)
        for excerpt, score in candidates
    }
    least = _WORTH_SHOWING * leading[0].score if leading else 0
    return sorted(
        (excerpt for excerpt in scores if scores[excerpt] > least), key=lambda excerpt: -scores[excerpt]
    )


def _own_name(excerpt: Excerpt) -> str:
    return (excerpt.symbol or "").rpartition(".")[2]


def definition_of(file: SourceFile, symbol: Symbol, symbols: list[Symbol], topic: Topic) -> Excerpt:
    """Return a definition with its comments: the opening of a long class, or the best part of a huge function."""
    line, end_line = first_line_of(symbol, file.lines), min(symbol.end_line, len(file.lines))
    if symbol.kind not in CALLABLE_KINDS and len(file.excerpt(line, end_line)) > _LONGEST_WHOLE_CLASS:
        members = (
            first_line_of(member, file.lines) - 1
            for member in symbols
            if member.kind not in DATA_KINDS and symbol.line < member.line <= end_line
        )
        end_line = max(symbol.line, min(members, default=end_line))
    if len(file.excerpt(line, end_line)) > _LONGEST_DEFINITION:
        line = symbol.line
    if len(file.excerpt(line, end_line)) > _LONGEST_DEFINITION:
        line, end_line = _best_part(file, line, end_line, topic)
    text = file.excerpt(line, end_line)[:_LONGEST_DEFINITION].rstrip()
    return Excerpt(file.place(line, line + text.count("\n")), symbol.qualified_name, text)


def _best_part(file: SourceFile, line: int, end_line: int, topic: Topic) -> tuple[int, int]:
    """Return the run of paragraphs that says most of the topic. Of equals it is the first, which has the signature."""
    lines = file.lines
    starts = [line, *(number + 1 for number in range(line, end_line) if not lines[number - 1].strip())]
    parts = []
    for start in starts:
        text = file.excerpt(start, min(end_line, start + 60))[: _LONGEST_DEFINITION // 2]
        text = text.rpartition("\n\n")[0] or text.rpartition("\n")[0] or text
        if lines[start - 1].strip():
            parts.append((topic.share_in(text), start, start + text.count("\n")))
    return max(parts, key=lambda part: part[0])[1:]


def _holds(excerpt: Excerpt, line: int) -> bool:
    return excerpt.place.line <= line <= excerpt.place.end_line


def _repeats(one: Excerpt, other: Excerpt) -> bool:
    """Return True if two excerpts of a file overlap, or are twins such as a method and its async version."""
    are_twins = bool(one.symbol) and _own_name(one) == _own_name(other)
    return are_twins or _holds(one, other.place.line) or _holds(other, one.place.line)


def _fitting(excerpts: list[Excerpt]) -> list[Excerpt]:
    shown: list[Excerpt] = []
    room = _CHARACTERS
    for excerpt in excerpts:
        neighbours = [other for other in shown if other.place.path == excerpt.place.path]
        is_new = not any(_repeats(excerpt, other) for other in neighbours)
        if is_new and len(excerpt.text) <= room and len(neighbours) < _MOST_OF_A_FILE:
            shown.append(excerpt)
            room -= len(excerpt.text)
    return shown[:_MOST_SHOWN]
