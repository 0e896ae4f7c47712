"""The best parts of a file that is too big to send whole."""

from dataclasses import replace

from wideread.context.blocks import Block
from wideread.domain.source import SourceFile
from wideread.domain.symbols import Symbol
from wideread.index.passages import Passage, best_passages, named_first
from wideread.index.ranking import Ranking

_LARGEST_PASSAGE = 3000
_SMALLEST_PASSAGE = 200


def best_parts(file: SourceFile, symbols: list[Symbol], ranking: Ranking, tokens: int) -> list[Block]:
    size = max(_SMALLEST_PASSAGE, min(_LARGEST_PASSAGE, tokens // 2))
    chosen = []
    passages = best_passages(file, symbols, ranking.weights, size)
    for passage in named_first(passages, ranking.lines.get(file.path, ())):
        if (cost := _block(file, passage).tokens) <= tokens:
            chosen.append(passage)
            tokens -= cost
    return [_block(file, passage) for passage in _joined(file, chosen)]


def _joined(file: SourceFile, passages: list[Passage]) -> list[Passage]:
    """Neighbours become one part. The tags that this saves pay for the blank lines between them."""
    joined: list[Passage] = []
    for passage in sorted(passages, key=lambda each: each.start):
        gap = file.text[joined[-1].end : passage.start] if joined else "none"
        if len(gap) < 40 and not gap.strip():
            joined[-1] = replace(joined[-1], end=passage.end, end_line=passage.end_line)
        else:
            joined.append(passage)
    return joined


def _block(file: SourceFile, passage: Passage) -> Block:
    lines = f"{passage.line}-{passage.end_line} of {len(file.lines)}"
    return Block("part", file.text[passage.start : passage.end], file.path, lines)
