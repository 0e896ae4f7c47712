"""The files and passages that best match a question."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from wideread.domain.source import Place
from wideread.index.index import Index
from wideread.index.passages import best_passages, named_first
from wideread.index.ranking import PASSAGE_CHARACTERS

_PASSAGES_PER_FILE = 2
# A further passage is shown only if its score is this share of the file's best.
_WORTH_SHOWING = 0.7


@dataclass(frozen=True)
class Excerpt:
    """A passage as it is shown: its place, the definition around it, and its text."""

    place: Place
    symbol: str | None
    text: str


@dataclass(frozen=True)
class Hit:
    """A file that matches a question, with its best passages."""

    path: str
    score: float
    """Relative to the best file's, which is 1."""
    excerpts: list[Excerpt]


def search(index: Index, question: str, first: Collection[str] = ()) -> Iterator[Hit]:
    """Yield the matching files, best first, after those named as `first`. Each is read only when it is reached."""
    ranking = index.rank(question)
    top = max(ranking.scores.values(), default=1.0)
    scores = ranking.scores | {path: 0.0 for path in sorted(first) if path not in ranking.scores}
    for path, score in sorted(scores.items(), key=lambda item: item[0] not in first):
        file = index.snapshot.load(path)
        passages = ranking.passages.get(path) or best_passages(
            file, index.symbols(path), ranking.weights, PASSAGE_CHARACTERS
        )
        passages = named_first(passages, ranking.lines.get(path, ()))
        excerpts = [
            Excerpt(
                file.place(passage.line, passage.end_line),
                passage.symbol,
                file.text[passage.start : passage.end],
            )
            for position, passage in enumerate(passages[:_PASSAGES_PER_FILE])
            if position == 0 or passage.score > _WORTH_SHOWING * passages[0].score
        ]
        yield Hit(path, score / top, excerpts)
