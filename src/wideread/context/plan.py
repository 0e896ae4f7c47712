"""Choosing what to send: everything if it fits, else the best files and a map of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wideread.context.blocks import Block, tags_cost, tokens_of
from wideread.context.prompt import Task
from wideread.context.repo_map import draw_map
from wideread.domain.omission import Omission
from wideread.domain.source import SourceFile
from wideread.domain.symbols import Symbol
from wideread.domain.text import counted, some_of, tokens_for
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.index.passages import ScoredPassage, best_passages, named_first
from wideread.index.ranking import Ranking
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

_LARGEST_PASSAGE = 3000
_SMALLEST_PASSAGE = 200

_CUT = "[the rest of this diff did not fit]\n"
_FEWEST_DIFF_TOKENS = 100


@dataclass(frozen=True)
class Plan:
    """What one request shows a model of the project: whole files, parts of files, and a map of others."""

    blocks: tuple[Block, ...] = ()
    whole: tuple[str, ...] = ()
    in_parts: tuple[str, ...] = ()
    outlined: tuple[str, ...] = ()
    why_not_the_rest: Omission = Omission.BUDGET
    notes: tuple[str, ...] = ()
    """Notes on what had no room. They reach the receipt only if the answer rests on this plan."""

    @property
    def sent(self) -> tuple[str, ...]:
        return self.whole + self.in_parts


def cost_of(snapshot: Snapshot, path: str) -> int:
    return tags_cost("file", path) + tokens_for(snapshot.files[path].size, path)


def plan_for(index: Index, task: Task, tokens: int, asked_for: Sequence[str] = ()) -> Plan:
    """A plan of at most `tokens`: the task's diffs, then the files that the model `asked_for`, then the rest."""
    files = sum(cost_of(index.snapshot, path) for path in index.snapshot.files) if task.diffs else 0
    diffs, notes = fit_diffs(task.diffs, max(int(tokens * _DIFF_SHARE), tokens - files))
    tiers = [asked_for, *task.pinned, task.earlier.paths]
    plan = _plan_files(index, task, tokens - tokens_of(diffs), tiers)
    if missing := sorted({path for tier in task.pinned for path in tier} - set(plan.sent)):
        notes.append(f"Pinned or changed, but the budget had no room for: {some_of(missing)}.")
    return replace(plan, blocks=(*plan.blocks, *diffs), notes=tuple(notes))


def _plan_files(index: Index, task: Task, tokens: int, pinned: list[Sequence[str]]) -> Plan:
    """The tiers of `pinned` files go before all others, and those that the task prefers next."""
    snapshot = index.snapshot
    costs = {path: cost_of(snapshot, path) for path in snapshot.files}
    if sum(costs.values()) <= tokens:
        blocks = tuple(Block("file", snapshot.hold(path).text, path) for path in costs)
        # A file may have grown since it was measured.
        if tokens_of(blocks) <= tokens:
            return Plan(blocks, tuple(costs))
    return _Selection(index, task, costs, pinned).fill(tokens)


class _Selection:
    """Fills a plan with the best files, when not all of them fit."""

    def __init__(self, index: Index, task: Task, costs: dict[str, int], pinned: list[Sequence[str]]) -> None:
        self._index, self._costs = index, costs
        self._ranking = index.rank(task.search_text)
        ranked = dict.fromkeys([*_by_worth(self._ranking.scores, costs), *sorted(costs, key=_overview_order)])
        position = {path: at for at, path in enumerate(ranked)}
        first = [
            path
            for tier in [*pinned, *task.preferred]
            for path in sorted(position.keys() & tier, key=position.__getitem__)
        ]
        self._pinned = {path for tier in pinned for path in tier}
        self._order = list(dict.fromkeys([*first, *ranked]))
        self._blocks: list[Block] = []
        self._whole: list[str] = []
        self._in_parts: list[str] = []

    def fill(self, tokens: int) -> Plan:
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
        blocks = sorted(self._blocks, key=lambda block: block.path)
        sent = {*self._whole, *self._in_parts}
        rest = [path for path in self._order if path not in sent]
        drawing, outlined = draw_map(rest, self._index, tokens - tokens_of(blocks) - tags_cost("map"))
        if drawing:
            blocks.append(Block("map", drawing))
        return Plan(tuple(blocks), tuple(self._whole), tuple(self._in_parts), outlined)

    def _add_whole(self, path: str, limit: int) -> int:
        if self._costs[path] > limit:
            return 0
        block = Block("file", self._index.snapshot.hold(path).text, path)
        if block.tokens > limit:
            return 0
        self._blocks.append(block)
        self._whole.append(path)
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
        parts = _best_parts(file, self._index.symbols(path), self._ranking, tokens)
        self._blocks += parts
        self._in_parts += [path] if parts else []
        return tokens_of(parts)

    def _complete_parts(self, room: int) -> None:
        """Spend what is left on the files that were held to their share."""
        whole = set(self._whole)
        for path in (path for path in self._order if path not in whole):
            parts = [block for block in self._blocks if block.path == path] if path in self._in_parts else []
            refund = tokens_of(parts)
            if spent := self._add_whole(path, room + refund):
                room += refund - spent
                self._blocks = [block for block in self._blocks if block not in parts]
                self._in_parts = [other for other in self._in_parts if other != path]


def _by_worth(scores: dict[str, float], costs: dict[str, int]) -> list[str]:
    """After the best matches, of two that score alike the smaller goes first, as it leaves room for more."""
    paths = list(scores)
    rest = sorted(paths[_BEST_MATCHES:], key=lambda path: -scores[path] / costs[path] ** _COST_EXPONENT)
    return paths[:_BEST_MATCHES] + rest


def _overview_order(path: str) -> tuple[int, int, str]:
    """Order the files that the question does not point to: the README, then source, then the rest."""
    if "/" not in path and path.lower().startswith("readme"):
        return 0, 0, path
    return (1 if hinted_role(path) is Role.SOURCE else 2), path.count("/"), path


def _best_parts(file: SourceFile, symbols: list[Symbol], ranking: Ranking, tokens: int) -> list[Block]:
    size = max(_SMALLEST_PASSAGE, min(_LARGEST_PASSAGE, tokens // 2))
    chosen = []
    passages = best_passages(file, symbols, ranking.weights, size)
    for passage in named_first(passages, ranking.lines.get(file.path, ())):
        if (cost := _part_block(file, passage).tokens) <= tokens:
            chosen.append(passage)
            tokens -= cost
    return [_part_block(file, passage) for passage in _joined(file, chosen)]


def _joined(file: SourceFile, passages: list[ScoredPassage]) -> list[ScoredPassage]:
    """Neighbours become one part. The tags that this saves pay for the blank lines between them."""
    joined: list[ScoredPassage] = []
    for passage in sorted(passages, key=lambda passage: passage.start):
        gap = file.text[joined[-1].end : passage.start] if joined else "none"
        if len(gap) < 40 and not gap.strip():
            joined[-1] = replace(joined[-1], end=passage.end, end_line=passage.end_line)
        else:
            joined.append(passage)
    return joined


def _part_block(file: SourceFile, passage: ScoredPassage) -> Block:
    lines = f"{passage.line}-{passage.end_line} of {len(file.lines)}"
    return Block("part", file.text[passage.start : passage.end], file.path, lines)


def fit_diffs(diffs: Sequence[Block], tokens: int) -> tuple[list[Block], list[str]]:
    """Return the diffs that fit, and notes on the rest. Source goes first, and short diffs before long ones."""
    kept, left = [], []
    for diff in sorted(
        diffs,
        key=lambda block: (block.tag == "diff", hinted_role(block.path) is not Role.SOURCE, block.tokens),
    ):
        if diff.tokens <= tokens:
            kept.append(diff)
            tokens -= diff.tokens
        else:
            left.append(diff)
    notes = []
    if left and tokens >= _FEWEST_DIFF_TOKENS and (start := _start_of(left[0], tokens)):
        kept.append(start)
        notes.append(
            f"Only the start of the diff of {left.pop(0).path or 'the commit list'} fitted the budget."
        )
    if paths := [block.path for block in left if block.path]:
        notes.append(
            f"The budget had no room for the diffs of {counted(len(paths), 'file')}: {some_of(paths, 20)}."
        )
    return sorted(kept, key=lambda block: block.path), notes


def _start_of(diff: Block, tokens: int) -> Block | None:
    lines = diff.text.splitlines(keepends=True)
    count = len(lines) * tokens // diff.tokens
    while count > 3:
        start = replace(diff, text="".join(lines[:count]) + _CUT)
        if start.tokens <= tokens:
            return start
        count = count * 9 // 10
    return None
