"""Which files a question is about."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from wideread.index.hints import Role, hinted_role
from wideread.index.named_files import FileFinder
from wideread.index.passages import Passage
from wideread.index.query import Query
from wideread.store.documents import Documents, Field
from wideread.workspace.snapshot import Snapshot

_FIELD_WEIGHTS: dict[Field, float] = {"body": 1.0, "definitions": 0.5, "path": 0.7}
# Tests and docs repeat a question's words more than the code that answers it does.
_SUPPORTING_ROLE_WEIGHT = 0.25
# A report headed "Template crashes" names its subject, and does not ask for templates.
_REPORTED_ROLE_WEIGHT = 0.5
_ASKS_FOR = {
    Role.TEST: {"test", "tests", "tested", "spec", "specs", "fixture", "fixtures"},
    Role.DOCS: {"doc", "docs", "documentation", "documented", "readme", "changelog", "tutorial", "guide"},
    Role.OTHER: {"config", "configuration", "configured", "ci", "workflow", "template", "css", "dockerfile"},
}
# As a share of the best score, divided among the files that the question names.
_NAMED_FILE_BONUS = 0.4


@dataclass(frozen=True)
class Ranking:
    scores: dict[str, float]
    """The files that match at all, best first."""
    weights: dict[str, float]
    """How much each term of the question tells."""
    lines: Mapping[str, set[int]]
    """Those that the question names, by file."""
    passages: Mapping[str, list[Passage]] = field(default_factory=dict)
    """Of the files that were read to rank them."""


def rank(query: Query, snapshot: Snapshot, documents: Documents) -> Ranking:
    scores, weights = _text_scores(query, snapshot, documents)
    finder = FileFinder(snapshot.files if query.names else ())
    named = finder.named(query.names)
    for path in scores.keys() - named.keys():
        scores[path] *= role_weight(path, query)
    bonus = _NAMED_FILE_BONUS * max(scores.values(), default=1.0) / math.sqrt(len(named) or 1)
    for path, certainty in named.items():
        scores[path] = (scores[path] + bonus) * max(certainty, role_weight(path, query))
    return Ranking(best_first(scores), weights, finder.lines(query.lines))


def best_first(scores: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))


def _text_scores(
    query: Query, snapshot: Snapshot, documents: Documents
) -> tuple[defaultdict[str, float], dict[str, float]]:
    """BM25 for each field. A term's rarity is judged among the files of this call alone."""
    scores: defaultdict[str, float] = defaultdict(float)
    weights: dict[str, float] = {}
    with documents.unchanging():
        every_path = documents.paths()
        paths = {row: path for row, path in every_path.items() if path in snapshot.files}
        for term, emphasis in query.terms.items():
            for name, field_weight in _FIELD_WEIGHTS.items():
                rows = [row for row in documents.frequencies(name, term, len(every_path)) if row[0] in paths]
                weight = emphasis * math.log(1 + (len(paths) - len(rows) + 0.5) / (len(rows) + 0.5))
                if rows:
                    weights.setdefault(term, weight)
                for row, frequency in rows:
                    scores[paths[row]] += field_weight * weight * frequency
    return scores, weights


def role_weight(path: str, query: Query) -> float:
    role = hinted_role(path)
    if role is Role.SOURCE:
        return 1.0
    if query.title & _ASKS_FOR[role]:
        return _REPORTED_ROLE_WEIGHT if query.is_report else 1.0
    return _SUPPORTING_ROLE_WEIGHT
