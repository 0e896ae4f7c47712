"""The order in which files get room, when nothing but a question's words tells them apart."""

import re
from collections.abc import Mapping
from itertools import islice

from wideread.index.hints import Role, hinted_role
from wideread.index.query import Query
from wideread.index.ranking import Ranking

BEST_MATCHES = 5
# The odds that a file is needed grow as about the 6.7th power of its score, whatever its size.
_COST_EXPONENT = 1 / 6.7
_HISTORY = re.compile(
    r"(?:^|/)(?:change(?:s|log)|history|news|release[-_ ]?notes|releases|whatsnew)(?:/|[^/]*$)", re.I
)
_FORMALITIES = re.compile(r"(?:^|/)(?:code[-_]of[-_]conduct|(?:issue|pull_request)_template)\b", re.I)
_ASKS_FOR_FORMALITIES = frozenset({"conduct", "template", "templates"})
_ASKS_FOR_HISTORY = frozenset({"changelog", "release", "released", "releases", "version", "history"})


def by_priority(ranking: Ranking, query: Query, costs: Mapping[str, int], room: int) -> list[str]:
    """Return every file, best first. Source goes before the tests and changelogs that were not asked for."""
    order = list(dict.fromkeys([*_by_worth(ranking.scores, costs), *sorted(costs, key=_unmatched_order)]))
    source = {path for path in order if hinted_role(path) is Role.SOURCE}
    unasked = {path for path in order if path not in source and _is_unasked(path, query)} - ranking.named
    best = list(islice(ranking.scores, BEST_MATCHES))
    if sum(costs[path] for path in source) > room:
        # With no hope of sending all source, a test that matches better than nearly any is worth its room.
        unasked -= {path for path in best if hinted_role(path) not in query.set_aside}
        return sorted(order, key=unasked.__contains__)
    asked = [path for path in best if hinted_role(path) in query.asks_for]
    first = (source | ranking.named | {*best[:1], *asked}) - unasked
    return sorted(order, key=lambda path: (path not in first, path in unasked))


def spare_files(order: list[str], ranking: Ranking, query: Query) -> set[str]:
    """Return the files that get no room while source waits for it: they match nothing, or were not asked for."""
    best = [path for path in islice(ranking.scores, BEST_MATCHES) if hinted_role(path) is Role.TEST]
    kept = ranking.named | set(() if Role.TEST in query.set_aside else best)
    return {
        path
        for path in order
        if hinted_role(path) is not Role.SOURCE and path not in kept
        if _is_unasked(path, query) or not (ranking.scores.get(path) or _is_the_readme(path))
    }


def _is_the_readme(path: str) -> bool:
    return "/" not in path and path.lower().startswith("readme")


def _is_unasked(path: str, query: Query) -> bool:
    role = hinted_role(path)
    if role in query.set_aside:
        return True
    if role is Role.TEST:
        return role not in query.asks_for
    if _FORMALITIES.search(path) and role is not Role.SOURCE:
        return not query.title & _ASKS_FOR_FORMALITIES
    return bool(_HISTORY.search(path)) and not query.title & _ASKS_FOR_HISTORY


def _by_worth(scores: Mapping[str, float], costs: Mapping[str, int]) -> list[str]:
    """After the best matches, of two that score alike the smaller goes first, as it leaves room for more."""
    paths = list(scores)
    rest = sorted(paths[BEST_MATCHES:], key=lambda path: -scores[path] / costs[path] ** _COST_EXPONENT)
    return paths[:BEST_MATCHES] + rest


def _unmatched_order(path: str) -> tuple[int, int, str]:
    """Order the files that the question does not point to: the README, then source, then the rest."""
    if _is_the_readme(path):
        return 0, 0, path
    return (1 if hinted_role(path) is Role.SOURCE else 2), path.count("/"), path
