"""A sweep's shards: where they part, what each is sent, and what they will cost."""

import sys
from contextlib import suppress

from wideread.consult.inquiry import Inquiry
from wideread.consult.merge import NOTHING, merge_cost, says_something
from wideread.context.blocks import Block, tokens_of
from wideread.context.budget import FEWEST_CODE_TOKENS
from wideread.context.diffs import fit_diffs
from wideread.context.prompt import build_prompt, fixed_cost
from wideread.context.shards import Shard, Sharding
from wideread.domain.text import digest_of
from wideread.models.failures import ModelFailure
from wideread.models.interface import Prompt

_DIFF_SHARE = 0.25
# Shards are not filled to the brim, so exactly half would give three parts.
_HALF = 0.6
_ALONE = "Every file is above, and no more can be sent."
_ONE_OF_MANY = (
    "These files are one slice of the repository; the others are being read separately, so do not ask for "
    f"more. Do the part of the task that concerns these files. If none does, reply with just {NOTHING}."
)


class SweepPlan:
    """Divides one sweep's files into shards, and writes their prompts."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._snapshot, self._requester = inquiry, inquiry.index.snapshot, inquiry.requester
        self._memory_seconds = self._requester.settings.sweep_cache_ttl
        self._sharding = Sharding(self._snapshot, self._requester.cache, self._memory_seconds)
        self._diffs = self._fitted_diffs() if inquiry.task.diffs else []
        self._fixed = fixed_cost(inquiry.task, _ONE_OF_MANY) + tokens_of(self._diffs)

    def shards(self, limit: int) -> list[Shard]:
        """Split for the budget first and then for `limit`, so that learning a smaller limit moves no boundary."""
        route = self._inquiry.route
        others = [other for other in route.limits_of(route.acceptable) if other != limit]
        whole = self.split(self._sharding.everything(), sys.maxsize)
        return [part for shard in whole for part in self._as_answered(shard, limit, others)]

    def split(self, shard: Shard, limit: int) -> list[Shard]:
        room = self._inquiry.budget.room_for_code(limit, self._fixed)
        return self._sharding.split(shard, room, self._inquiry.task.closing)

    def halve(self, shard: Shard) -> list[Shard]:
        """Halve a shard whose reply was too long, and remember that, so as not to pay for that reply again."""
        room = int(shard.tokens * _HALF)
        if room < FEWEST_CODE_TOKENS:
            return []
        self._requester.cache.put(_halved_key(self.prompt(shard)), "halved", self._memory_seconds)
        return self._sharding.split(shard, room, self._inquiry.task.closing)

    def was_halved(self, prompt: Prompt) -> bool:
        return not self._requester.fresh and self._requester.cache.get(_halved_key(prompt)) is not None

    def prompt(self, shard: Shard) -> Prompt:
        is_alone = shard.piece is None and len(shard.paths) == len(self._snapshot.files)
        return build_prompt(
            self._inquiry.task,
            shard.blocks(self._snapshot) + self._diffs,
            _ALONE if is_alone else _ONE_OF_MANY,
        )

    def cost(self, shards: list[Shard], replies: list[str | None] | None = None) -> int:
        """The input tokens of the shards that have no reply yet, and of the merge."""
        replies = replies or [None] * len(shards)
        unanswered = [shard for shard, reply in zip(shards, replies, strict=True) if reply is None]
        if not unanswered:
            return 0
        findings = [reply for reply in replies if reply is None or says_something(reply)]
        merging = merge_cost(self._inquiry, findings, self._inquiry.route.input_limit(may_ask=False))
        return sum(shard.tokens + self._fixed for shard in unanswered) + merging

    def cached(self, shard: Shard) -> str | None:
        found = self._requester.cached(self.prompt(shard), of_a_sweep=True)
        return found[1] if found else None

    def _as_answered(self, shard: Shard, limit: int, others: list[int]) -> list[Shard]:
        """Split a shard for `limit`, unless the cache has it whole, or split for another model's limit."""
        ways = [self.split(shard, limit)]
        for other in others:
            with suppress(ModelFailure):
                ways.append(self.split(shard, other))
        if all(parts == [shard] for parts in ways) or self.cached(shard) is not None:
            return [shard]
        answered = (parts for parts in ways if any(self.cached(part) is not None for part in parts))
        return next(answered, ways[0]) if others else ways[0]

    def _fitted_diffs(self) -> list[Block]:
        """Return the diffs that fit their share of the budget. Every shard is sent them."""
        inquiry = self._inquiry
        budget = inquiry.budget.within(inquiry.route.input_limit(may_ask=False))
        diffs, notes = fit_diffs(inquiry.task.diffs, int(budget * _DIFF_SHARE))
        for note in notes:
            inquiry.note(note)
        return diffs


def _halved_key(prompt: Prompt) -> str:
    return digest_of("\0".join(("halved", prompt.system, prompt.user)))
