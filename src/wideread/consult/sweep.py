"""Putting a task to every file, a shard at a time."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import copy_context
from dataclasses import replace
from typing import NamedTuple

from wideread.checks.lookups import lookups_in
from wideread.consult.inquiry import Consultation, Inquiry
from wideread.consult.merge import merge, says_something
from wideread.consult.sweep_plan import SweepPlan
from wideread.context.plan import Plan
from wideread.context.shards import Shard
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.omission import Omission
from wideread.domain.text import counted, some_of
from wideread.models.failures import CutOff, ModelFailure, Remedy
from wideread.models.interface import Model

NOTHING_FOUND = "No part of what was read bears on this."

_AT_A_TIME = 3
_MOST_HALVINGS = 2
_MOST_FAILURES_IN_A_ROW = 6
_MOST_FAILURES_NAMED = 20
# After one of these, the remaining shards would fail in the same way.
_FATAL = (Cause.SPEND_LIMIT, Cause.QUOTA_EXCEEDED, Cause.AUTH_INVALID, Cause.CLI_NOT_INSTALLED)


class _Outcome(NamedTuple):
    """The reply to one shard, or the reason why it has none."""

    shard: Shard
    reply: str = ""
    error: WidereadError | None = None


class Sweep:
    """One consultation at the depth `comprehensive`."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._snapshot = inquiry, inquiry.index.snapshot
        self._planner = SweepPlan(inquiry)
        self._stopped_by: WidereadError | None = None
        self._failures_in_a_row = 0
        self.plan = Plan()
        """The files that were read, once that is known."""

    def rehearse(self) -> int:
        """Plan, and give the input tokens of all the shards and the merge."""
        shards = self._planner.shards(self._inquiry.route.input_limit(may_ask=False))
        self.plan = Plan(whole=tuple(self._snapshot.files))
        self._inquiry.note(f"A sweep in {counted(len(shards), 'shard')}.")
        return self._planner.cost(shards)

    def run(self) -> Consultation:
        inquiry = self._inquiry
        shards = inquiry.route.attempt(lambda _, limit: self._planner.shards(limit))
        self._require_allowance(shards)
        outcomes = self._ask_all(shards)
        failed = [outcome for outcome in outcomes if outcome.error]
        stopped_by = self._stopped_by
        if len(failed) == len(outcomes) or (stopped_by and stopped_by.cause is Cause.AUTH_INVALID):
            raise stopped_by or failed[0].error  # type: ignore[misc]
        swept = self._account(outcomes, failed)
        replies = [outcome.reply for outcome in outcomes if says_something(outcome.reply)]
        if replies and inquiry.task.needs_merging:
            return merge(inquiry, swept, replies, may_ask=not stopped_by)
        return replace(swept, reply="\n\n".join(replies) or NOTHING_FOUND)

    def _require_allowance(self, shards: list[Shard]) -> None:
        allowance, model = self._inquiry.requester.sender.allowance, self._inquiry.route.model
        allowance.planned = self._planner.cost(shards)
        # Cached shards are free, but finding them means reading everything once more: only near a cap.
        if allowance.refusal(allowance.expected(model, 2 * allowance.planned)):
            allowance.planned = self._planner.cost(shards, [self._planner.cached(shard) for shard in shards])
            if allowance.planned:
                allowance.require(allowance.expected(model, allowance.planned))

    def _ask_all(self, shards: list[Shard]) -> list[_Outcome]:
        progress = self._inquiry.progress
        progress.report(f"Sweeping {counted(len(shards), 'shard')}", 20)
        with ThreadPoolExecutor(_AT_A_TIME) as threads:
            futures = [threads.submit(copy_context().run, self._ask, shard) for shard in shards]
            try:
                for done, future in enumerate(as_completed(futures), 1):
                    future.result()
                    progress.report(f"Swept {done} of {len(shards)} shards", 20 + 65 * done / len(shards))
            except BaseException:
                progress.cancel()
                raise
        return [outcome for future in futures for outcome in future.result()]

    def _ask(self, shard: Shard, halvings: int = 0, *, is_retry: bool = False) -> list[_Outcome]:
        self._inquiry.progress.check()
        try:
            answer = self._inquiry.route.attempt(lambda model, limit: self._ask_model(shard, model, limit))
        except WidereadError as error:
            return self._after_failure(shard, error, halvings, is_retry)
        if isinstance(answer, list):
            return [outcome for part in answer for outcome in self._ask(part, halvings)]
        self._failures_in_a_row = 0
        return [answer]

    def _after_failure(
        self, shard: Shard, error: WidereadError, halvings: int, is_retry: bool
    ) -> list[_Outcome]:
        if isinstance(error, CutOff) and not error.recoverable:
            if halvings < _MOST_HALVINGS and (parts := self._planner.halve(shard)):
                return [outcome for part in parts for outcome in self._ask(part, halvings + 1)]
        # A ModelFailure has had its retries already.
        elif not (is_retry or isinstance(error, ModelFailure) or error.cause in _FATAL or self._stopped_by):
            return self._ask(shard, halvings, is_retry=True)
        self._count_failure(error)
        return [_Outcome(shard, error=error)]

    def _ask_model(self, shard: Shard, model: Model, limit: int) -> _Outcome | list[Shard]:
        """Return the reply to a shard, or smaller shards if it no longer fits."""
        inquiry = self._inquiry
        prompt = self._planner.prompt(shard)
        reply = inquiry.requester.reuse(prompt, of_a_sweep=True)
        if reply is None:
            if self._planner.was_halved(prompt) and (parts := self._planner.halve(shard)):
                return parts
            if self._stopped_by:
                return _Outcome(shard, error=self._stopped_by)
            if (parts := self._planner.split(shard, limit)) != [shard]:
                return parts
            if prompt.tokens > inquiry.budget.within(limit):
                raise WidereadError(
                    Cause.FILE_CHANGED, "It no longer fits the budget, as its files have grown."
                )
            reply = inquiry.requester.ask(model, prompt, inquiry.progress, of_a_sweep=True)
        return _Outcome(shard, lookups_in(reply)[0])

    def _count_failure(self, error: WidereadError) -> None:
        self._failures_in_a_row += 1
        is_dead = isinstance(error, ModelFailure) and error.remedy is Remedy.NEXT_MODEL
        if error.cause in _FATAL or is_dead or self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            self._stopped_by = self._stopped_by or error

    def _account(self, outcomes: list[_Outcome], failed: list[_Outcome]) -> Consultation:
        """Return what was read and what was not, with no reply yet."""
        inquiry = self._inquiry
        unread = {path for outcome in failed for path in outcome.shard.paths}
        whole = tuple(path for path in self._snapshot.files if path not in unread)
        self.plan = Plan(whole=whole, why_not_the_rest=Omission.FAILED_SHARD)
        inquiry.note(f"A sweep in {counted(len(outcomes), 'shard')}.")
        by_message: dict[str, list[str]] = {}
        for shard, _, error in failed:
            assert error is not None
            by_message.setdefault(f"{error.cause}: {error.message}", []).append(_name(shard))
        for message, names in list(by_message.items())[:_MOST_FAILURES_NAMED]:
            inquiry.note(f"Not read: {some_of(names, _MOST_FAILURES_NAMED)}. {message}")
        why = f"{len(failed)} of {len(outcomes)} shards ({counted(len(unread), 'file')}) went unread"
        if self._stopped_by and self._stopped_by.cause is Cause.SPEND_LIMIT:
            why = f"a spending cap was reached, and {why}"
        return Consultation(plan=self.plan, shortfalls=(why,) if failed else ())


def _name(shard: Shard) -> str:
    first, last = shard.paths[0], shard.paths[-1]
    if shard.piece is not None:
        return f"part of {first}"
    if len(shard.paths) <= 3:
        return ", ".join(shard.paths)
    return f"{first} to {last} ({len(shard.paths)} files)"
