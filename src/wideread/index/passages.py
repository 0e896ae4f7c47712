"""The parts of a file that a question is about."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from wideread.domain.source import SourceFile
from wideread.domain.symbols import Symbol
from wideread.index.terms import terms_of
from wideread.languages.symbols import DATA_KINDS
from wideread.store.documents import TOKENIZER, term_frequencies

_NAME_WEIGHT = 0.7
_LEAD_INS = ("@", "#", "//", "/*", "*", "[")


@dataclass(frozen=True)
class ScoredPassage:
    """A stretch of a file, with the definition that it is part of and how well it matches a question."""

    line: int
    end_line: int
    start: int
    end: int
    """Offsets into the file's text. They fall inside a line only when that line is very long."""
    symbol: str | None
    score: float = 0.0


def best_passages(
    file: SourceFile, symbols: list[Symbol], weights: dict[str, float], size: int
) -> list[ScoredPassage]:
    """All of `file` in passages of at most `size` characters, best first."""
    passages = list(_cut(file, symbols, size))
    texts = _scores([file.text[passage.start : passage.end] for passage in passages], weights)
    names = _scores([passage.symbol or "" for passage in passages], weights)
    scored = [
        replace(passage, score=(texts[at] + _NAME_WEIGHT * names[at]) * _substance(passage, bool(symbols)))
        for at, passage in enumerate(passages)
    ]
    return sorted(scored, key=lambda passage: -passage.score)


def named_first(passages: list[ScoredPassage], lines: Collection[int]) -> list[ScoredPassage]:
    """Move the passages that hold one of `lines` before the rest, whatever their words."""
    return sorted(
        passages, key=lambda passage: not any(passage.line <= line <= passage.end_line for line in lines)
    )


def first_line_of(symbol: Symbol, lines: list[str]) -> int:
    """Return the line at which a definition starts, with the comments and decorators above it."""
    line = symbol.line
    while line > 1 and lines[line - 2].lstrip().startswith(_LEAD_INS):
        line -= 1
    return line


def _substance(passage: ScoredPassage, has_definitions: bool) -> float:
    """Return a weight that holds back imports and lone lines, which are dense in names but explain little."""
    is_between_definitions = has_definitions and passage.symbol is None
    return (0.5 if is_between_definitions else 1) * (0.6 if passage.end_line - passage.line < 2 else 1)


def _scores(texts: list[str], weights: dict[str, float]) -> defaultdict[int, float]:
    """Score the texts in a throw-away index, so that words are stemmed exactly as in the real one."""
    scores: defaultdict[int, float] = defaultdict(float)
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE passages USING fts5(terms, content='', tokenize='{TOKENIZER}')")
        db.executemany("INSERT INTO passages (rowid, terms) VALUES (?,?)", enumerate(map(terms_of, texts)))
        for term, weight in weights.items():
            for at, frequency in term_frequencies(db, "passages", term, len(texts)):
                scores[at] += weight * frequency
    return scores


def _cut(file: SourceFile, symbols: list[Symbol], size: int) -> Iterator[ScoredPassage]:
    lines = file.lines
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    owners = _owners(file, symbols)
    cells = [origin.cell for origin in file.origins] or [0] * len(lines)
    changes = [
        at for at in range(1, len(lines)) if (owners[at], cells[at]) != (owners[at - 1], cells[at - 1])
    ]
    for first, stop in pairwise([0, *changes, len(lines)]):
        for top, bottom in _windows(lines, offsets, first, stop, size):
            for start in range(offsets[top], offsets[bottom] - 1, size):
                yield ScoredPassage(
                    top + 1, bottom, start, min(start + size, offsets[bottom] - 1), owners[top]
                )


def _owners(file: SourceFile, symbols: list[Symbol]) -> list[str | None]:
    """For each line, the innermost definition that it is part of, with the comments above that."""
    lines = file.lines
    owners: list[str | None] = [None] * len(lines)
    for symbol in sorted(symbols, key=lambda symbol: (symbol.line, -symbol.end_line)):
        top, bottom = symbol.line - 1, min(symbol.end_line, len(lines))
        is_minor = symbol.kind in DATA_KINDS and (symbol.parent or bottom - top < 3)
        if is_minor or top >= bottom:
            continue
        while top and owners[top - 1] == owners[top] and lines[top - 1].lstrip().startswith(_LEAD_INS):
            top -= 1
        owners[top:bottom] = [symbol.qualified_name] * (bottom - top)
    return owners


def _windows(
    lines: list[str], offsets: list[int], top: int, stop: int, size: int
) -> Iterator[tuple[int, int]]:
    """Runs of lines that fit `size`, cut at a blank line where there is one, with none at either end."""
    while top < stop:
        if not lines[top].strip():
            top += 1
            continue
        bottom = top + 1
        while bottom < stop and offsets[bottom + 1] - offsets[top] <= size:
            bottom += 1
        if bottom < stop:
            second_half = range(bottom, (top + bottom) // 2, -1)
            bottom = next((at for at in second_half if not lines[at].strip()), bottom)
        while not lines[bottom - 1].strip():
            bottom -= 1
        yield top, bottom
        top = bottom
