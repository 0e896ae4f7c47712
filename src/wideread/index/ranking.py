"""Which files a question is about."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from wideread.index.passages import Passage
from wideread.index.query import Query
from wideread.index.roles import Role, role_of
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
_PACKAGE_FILE = re.compile(r"/(?:__init__|index|mod)$")


@dataclass(frozen=True)
class Ranking:
    scores: dict[str, float]
    """The files that match at all, best first."""
    weights: dict[str, float]
    """How much each term of the question tells."""
    passages: Mapping[str, list[Passage]] = field(default_factory=dict)
    """Of the files that were read to rank them."""


def rank(query: Query, snapshot: Snapshot, documents: Documents) -> Ranking:
    scores, weights = _text_scores(query, snapshot, documents)
    named = _named_files(query.names, snapshot.files)
    for path in scores.keys() - named.keys():
        scores[path] *= role_weight(path, query)
    bonus = _NAMED_FILE_BONUS * max(scores.values(), default=1.0) / math.sqrt(len(named) or 1)
    for path, certainty in named.items():
        scores[path] = (scores[path] + bonus) * max(certainty, role_weight(path, query))
    return Ranking(best_first(scores), weights)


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
    role = role_of(path)
    if role is Role.SOURCE:
        return 1.0
    if query.title & _ASKS_FOR[role]:
        return _REPORTED_ROLE_WEIGHT if query.is_report else 1.0
    return _SUPPORTING_ROLE_WEIGHT


def _named_files(names: Iterable[str], paths: Iterable[str]) -> dict[str, float]:
    """The files that are named, each with 1 if by its path, and 0 if only as a module."""
    by_last_part = defaultdict(list)
    for path in paths if names else ():
        module = _PACKAGE_FILE.sub("", path.rpartition(".")[0])
        by_last_part[path.rpartition("/")[2]].append((path, path))
        by_last_part[module.rpartition("/")[2]].append((module, path))
    named: dict[str, float] = {}
    for name in names:
        as_path = name.replace("\\", "/")
        for spelling in dict.fromkeys([as_path, as_path.strip("()[]@")]):
            if path := _only_match(spelling, by_last_part):
                named[path] = 1.0
        parts = re.split(r"\.|::", name.strip("()[]@"))
        modules = ("/".join(parts[:end]) for end in range(len(parts), 1, -1))
        if path := next(filter(None, (_only_match(module, by_last_part) for module in modules)), ""):
            named.setdefault(path, 0.0)
    return named


def _only_match(name: str, by_last_part: dict[str, list[tuple[str, str]]]) -> str:
    """A stack trace has more folders in front than the project does, and prose has fewer."""
    candidates = by_last_part.get(name.rpartition("/")[2], [])
    longer = [(len(known), path) for known, path in candidates if f"/{name}".endswith(f"/{known}")]
    shorter = {path for known, path in candidates if known.endswith(f"/{name}")}
    return max(longer)[1] if longer else shorter.pop() if len(shorter) == 1 else ""
