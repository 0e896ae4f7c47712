"""Choosing what to send: everything if it fits, else the best files and a map of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wideread.context.blocks import Block, tags_cost
from wideread.context.diffs import fit_diffs
from wideread.context.parts import best_parts
from wideread.context.prompt import Task
from wideread.context.repo_map import draw_map
from wideread.domain.omission import Omission
from wideread.domain.text import some_of
from wideread.domain.tokens import tokens_for
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.workspace.snapshot import Snapshot

_MAP_SHARE = 0.12
# Enough to outline the next few dozen files and name hundreds. Past that, code is worth more.
_MOST_MAP_TOKENS = 12_000
_DIFF_SHARE = 0.6
# No file may crowd out the others, unless it was asked for or is the best match.
_ONE_FILE_SHARE = 0.4
# A file that does not fit goes in parts if its score is at least this share of the best.
_RELEVANT = 0.5
_FEWEST_PART_TOKENS = 100
_BEST_MATCHES = 5
_LESSER_MATCH_TOKENS = 2000
# The odds that a file is needed grow as about the 6.7th power of its score, whatever its size.
_COST_EXPONENT = 1 / 6.7


@dataclass
class Plan:
    blocks: list[Block] = field(default_factory=list)
    whole: list[str] = field(default_factory=list)
    in_parts: list[str] = field(default_factory=list)
    outlined: tuple[str, ...] = ()
    why_not_the_rest: Omission = Omission.BUDGET
    notes: list[str] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return sum(block.tokens for block in self.blocks)

    @property
    def sent(self) -> list[str]:
        return self.whole + self.in_parts


def cost_of(snapshot: Snapshot, path: str) -> int:
    return tags_cost("file", path) + tokens_for(snapshot.files[path].size, path)


def plan_for(index: Index, task: Task, tokens: int, asked_for: Sequence[str] = ()) -> Plan:
    """A plan of at most `tokens`: the task's diffs, then the files that the model `asked_for`, then the rest."""
    files = sum(cost_of(index.snapshot, path) for path in index.snapshot.files) if task.diffs else 0
    diffs, notes = fit_diffs(task.diffs, max(int(tokens * _DIFF_SHARE), tokens - files))
    tiers = [asked_for, *task.pinned, task.earlier.paths]
    plan = make_plan(
        index, task.search_text, tokens - sum(each.tokens for each in diffs), tiers, task.preferred
    )
    plan.blocks += diffs
    plan.notes += notes
    if missing := sorted({path for tier in task.pinned for path in tier} - set(plan.sent)):
        plan.notes.append(f"Pinned or changed, but the budget had no room for: {some_of(missing)}.")
    return plan


def make_plan(
    index: Index,
    question: str,
    tokens: int,
    pinned: Sequence[Sequence[str]] = (),
    preferred: Sequence[Sequence[str]] = (),
) -> Plan:
    """The tiers of `pinned` files go before all others, and `preferred` ones next."""
    snapshot = index.snapshot
    costs = {path: cost_of(snapshot, path) for path in snapshot.files}
    if sum(costs.values()) <= tokens:
        plan = Plan([Block("file", snapshot.hold(path).text, path) for path in costs], whole=list(costs))
        # A file may have grown since it was measured.
        if plan.tokens <= tokens:
            return plan
    return _Selection(index, question, costs, pinned, preferred).fill(tokens)


class _Selection:
    def __init__(
        self,
        index: Index,
        question: str,
        costs: dict[str, int],
        pinned: Sequence[Sequence[str]],
        preferred: Sequence[Sequence[str]],
    ) -> None:
        self._index, self._costs = index, costs
        self._ranking = index.rank(question)
        ranked = dict.fromkeys([*_by_worth(self._ranking.scores, costs), *sorted(costs, key=_overview_order)])
        position = {path: at for at, path in enumerate(ranked)}
        first = [
            path
            for tier in [*pinned, *preferred]
            for path in sorted(position.keys() & tier, key=position.__getitem__)
        ]
        self._pinned = {path for tier in pinned for path in tier}
        self._order = list(dict.fromkeys([*first, *ranked]))
        self._plan = Plan()

    def fill(self, tokens: int) -> Plan:
        plan = self._plan
        names = sum(tokens_for(len(path.encode()) + 1) for path in self._order)
        # A short list of files needs only a small map, outlines and all.
        for_files = tokens - min(int(tokens * _MAP_SHARE), _MOST_MAP_TOKENS, 20 * names + tags_cost("map"))
        if (pinned := sum(self._costs[path] for path in self._pinned)) <= tokens:
            for_files = max(for_files, pinned)
        room = for_files
        for position, path in enumerate(self._order):
            is_first_class = position < max(1, len(self._pinned))
            limit = room if is_first_class else min(room, int(for_files * _ONE_FILE_SHARE))
            room -= self._add_whole(path, limit) or self._add_parts(path, position, limit)
        self._complete_parts(room)
        plan.blocks.sort(key=lambda block: block.path)
        self._add_map(tokens - plan.tokens)
        return plan

    def _add_whole(self, path: str, limit: int) -> int:
        if self._costs[path] > limit:
            return 0
        block = Block("file", self._index.snapshot.hold(path).text, path)
        if block.tokens > limit:
            return 0
        self._plan.blocks.append(block)
        self._plan.whole.append(path)
        return block.tokens

    def _add_parts(self, path: str, position: int, limit: int) -> int:
        scores = self._ranking.scores
        best = next(iter(scores.values()), 0.0)
        is_pinned = path in self._pinned
        is_relevant = position == 0 or is_pinned or scores.get(path, -1) >= _RELEVANT * best
        waiting = sum(self._costs[other] for other in self._order[position + 1 : position + 20])
        half = limit - limit // 2
        share = half if is_pinned or position < _BEST_MATCHES else min(half, _LESSER_MATCH_TOKENS)
        # It gets more than its share if the files that follow do not need the room.
        tokens = max(share, limit - waiting)
        if not is_relevant or tokens < _FEWEST_PART_TOKENS:
            return 0
        file = self._index.snapshot.hold(path)
        parts = best_parts(file, self._index.symbols(path), self._ranking, tokens)
        self._plan.blocks += parts
        self._plan.in_parts += [path] if parts else []
        return sum(part.tokens for part in parts)

    def _complete_parts(self, room: int) -> None:
        """Spend what is left on the files that were held to their share."""
        plan = self._plan
        whole = set(plan.whole)
        for path in (path for path in self._order if path not in whole):
            parts = [block for block in plan.blocks if block.path == path] if path in plan.in_parts else []
            refund = sum(part.tokens for part in parts)
            if spent := self._add_whole(path, room + refund):
                room += refund - spent
                plan.blocks = [block for block in plan.blocks if block not in parts]
                plan.in_parts = [other for other in plan.in_parts if other != path]

    def _add_map(self, tokens: int) -> None:
        sent = set(self._plan.sent)
        rest = [path for path in self._order if path not in sent]
        drawn = draw_map(rest, self._index, tokens - tags_cost("map"))
        if drawn.text:
            self._plan.blocks.append(Block("map", drawn.text))
            self._plan.outlined = drawn.paths


def _by_worth(scores: dict[str, float], costs: dict[str, int]) -> list[str]:
    """After the best matches, of two that score alike the smaller goes first, as it leaves room for more."""
    paths = list(scores)
    rest = sorted(paths[_BEST_MATCHES:], key=lambda path: -scores[path] / costs[path] ** _COST_EXPONENT)
    return paths[:_BEST_MATCHES] + rest


def _overview_order(path: str) -> tuple[int, int, str]:
    """For files that the question does not point to: the top of the project, then source, then the rest."""
    if "/" not in path and path.lower().startswith("readme"):
        return 0, 0, path
    return (1 if hinted_role(path) is Role.SOURCE else 2), path.count("/"), path
