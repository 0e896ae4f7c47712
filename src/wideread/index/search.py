"""The files and passages that best match a question."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from wideread.domain.markdown import code_block, code_span
from wideread.domain.source import Place, SourceFile
from wideread.index.index import Index
from wideread.index.passages import ScoredPassage, best_passages, named_first
from wideread.index.ranking import PASSAGE_CHARACTERS
from wideread.index.topic import Topic

_PASSAGES_PER_FILE = 2
# A further passage is shown only if its score is this share of the file's best.
_WORTH_SHOWING = 0.7
_LINE_CHARACTERS = 100


@dataclass(frozen=True)
class Excerpt:
    """A passage as it is shown: its place, the definition around it, and its text."""

    place: Place
    symbol: str | None
    text: str

    @property
    def caption(self) -> str:
        cell = f" (cell {self.place.cell})" if self.place.cell else ""
        symbol = f" in {code_span(self.symbol)}" if self.symbol else ""
        return f"{code_span(str(self.place))}{cell}{symbol}"

    @property
    def markdown(self) -> str:
        return f"{self.caption}\n{code_block(self.text, self.place.path.rpartition('.')[2])}"


@dataclass(frozen=True)
class Hit:
    """A file that matches a question, with its best passages."""

    path: str
    score: float
    """Relative to the best file's, which is 1."""
    excerpts: list[Excerpt]
    best_line: Excerpt | None
    """The line of the first excerpt that says most, or its start if it is long. An empty file has none."""


def search(index: Index, question: str, first: Collection[str] = ()) -> Iterator[Hit]:
    """Yield the matching files, best first, after those named as `first`. Each is read only when it is reached."""
    ranking = index.rank(question)
    topic = Topic(question, ranking.weights)
    top = max(ranking.scores.values(), default=1.0)
    scores = ranking.scores | {path: 0.0 for path in sorted(first) if path not in ranking.scores}
    for path, score in sorted(scores.items(), key=lambda item: item[0] not in first):
        file = index.snapshot.load(path)
        passages = ranking.passages.get(path) or best_passages(
            file, index.symbols(path), ranking.weights, PASSAGE_CHARACTERS
        )
        named = ranking.lines.get(path, ())
        passages = named_first(passages, named)
        excerpts = [
            Excerpt(
                file.place(passage.line, passage.end_line),
                passage.symbol,
                file.text[passage.start : passage.end],
            )
            for position, passage in enumerate(passages[:_PASSAGES_PER_FILE])
            if position == 0 or passage.score > _WORTH_SHOWING * passages[0].score
        ]
        best_line = _best_line(file, passages[0], topic, named) if passages else None
        yield Hit(path, score / top, excerpts, best_line)


def _best_line(file: SourceFile, passage: ScoredPassage, topic: Topic, named: Collection[int]) -> Excerpt:
    lines = [line.strip()[:_LINE_CHARACTERS] for line in file.text[passage.start : passage.end].split("\n")]
    numbers = range(passage.line, passage.line + len(lines))
    number = min(set(numbers).intersection(named), default=0) or numbers[topic.best_of(lines)]
    return Excerpt(file.place(number, number), passage.symbol, lines[number - passage.line])
