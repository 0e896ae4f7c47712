"""Sending the files that best fit a task, and then those that the model asks for."""

from contextlib import suppress

from wideread.checks.tags import split_needs
from wideread.consult.inquiry import Inquiry
from wideread.context.plan import plan_for
from wideread.context.prompt import build_prompt, fixed_cost
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import some_of, to_json
from wideread.models.failures import CutOff, ModelFailure
from wideread.models.interface import Model, Prompt

_FURTHER_ROUNDS = 2
_MAX_NEEDS = 20
# Less than the least room for code, so that a later round is within the budget too.
_MAX_REMARK_BYTES = 400


class Focus:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._granted: list[str] = []
        self._refused: list[str] = []
        self._remarks = ""

    def rehearse(self) -> int:
        """Plan, and give the input tokens of the first request."""
        return self._prompt(self._inquiry.route.input_limit(may_ask=False)).tokens

    def run(self) -> str:
        inquiry = self._inquiry
        reply, needs = split_needs(inquiry.route.attempt(self._ask))
        for rounds_left in reversed(range(_FURTHER_ROUNDS)):
            if not needs:
                break
            self._grant(needs[:_MAX_NEEDS], is_last=not rounds_left)
            answered_from = inquiry.plan
            try:
                later, needs = split_needs(inquiry.route.attempt(self._ask))
            except WidereadError as error:
                if not self._settles_for(reply, error):
                    raise
                inquiry.plan = answered_from
                return reply
            if later.strip():
                reply = later
            elif reply.strip():
                inquiry.plan = answered_from
        if needs:
            self._give_up(reply, needs)
        return reply

    def _settles_for(self, reply: str, error: WidereadError) -> bool:
        """Whether the answer so far is given, now that a further round has failed."""
        inquiry, is_capped = self._inquiry, error.cause is Cause.SPEND_LIMIT
        # Edits stand each by itself, so those in a cut-off reply are worth more than an earlier guess.
        has_edits = (
            isinstance(error, CutOff) and error.partial.text.strip() and not inquiry.task.needs_merging
        )
        if has_edits or not (is_capped or reply.strip()):
            return False
        why = "a spending cap was reached" if is_capped else "a request failed"
        inquiry.shortfalls.append(f"{why} before the model had the files that it wanted")
        inquiry.note(f"{error.cause}: {error.message} {error.suggestion or ''}".strip())
        return True

    def _ask(self, model: Model, limit: int) -> str:
        inquiry = self._inquiry
        # A model that was given up may have answered already, with a plan for its own window.
        for other in inquiry.route.limits_of(inquiry.route.so_far[1:]):
            with suppress(ModelFailure):
                is_other_plan = inquiry.budget.within(other) != inquiry.budget.within(limit)
                if is_other_plan and (cached := inquiry.requester.reuse(self._prompt(other))) is not None:
                    return cached
        prompt = self._prompt(limit)
        inquiry.progress.report(f"Waiting for {model.name}", 40)
        return inquiry.requester.ask(model, prompt, inquiry.progress)

    def _prompt(self, limit: int) -> Prompt:
        inquiry, task = self._inquiry, self._inquiry.task
        room = inquiry.budget.room_for_code(limit, fixed_cost(task))
        room -= fixed_cost(task, self._remarks) - fixed_cost(task)
        inquiry.plan = plan_for(inquiry.index, task, room, self._granted)
        return build_prompt(task, inquiry.plan.blocks, self._remarks)

    def _grant(self, needs: list[str], is_last: bool) -> None:
        """Only files of the snapshot can be had, so every ignore rule holds here too."""
        found = {written: self._inquiry.index.snapshot.find(written) for written in needs}
        granted = [paths[0] for paths in found.values() if len(paths) == 1]
        refused = [written for written, paths in found.items() if len(paths) != 1]
        self._granted = list(dict.fromkeys(granted + self._granted))
        self._refused = list(dict.fromkeys(self._refused + refused))
        if granted:
            self._inquiry.note(f"The model asked for {some_of(granted)}.")
        if refused:
            self._inquiry.note(
                f"Refused {len(refused)} of the model's requests for files: missing or left out."
            )

        remarks = ["No more files can be sent. Do the task with what you have."] if is_last else []
        if self._granted:
            remarks.append("The files that you asked for are above, as far as they fit.")
        if self._refused:
            remarks.append(f"Not available: {some_of([to_json(path) for path in self._refused])}.")
        self._remarks = " ".join(remarks).encode()[:_MAX_REMARK_BYTES].decode(errors="ignore")

    def _give_up(self, reply: str, needs: list[str]) -> None:
        inquiry = self._inquiry
        inquiry.requester.forget()
        paths = some_of([path[:200] for path in needs])
        wanted = f"The model still wanted {paths} after {_FURTHER_ROUNDS} further rounds"
        if not reply.strip():
            raise WidereadError(
                Cause.EMPTY_REPLY, f"{wanted}, and gave no answer.", suggestion="Narrow the request."
            ).advising(budget="Or raise the budget.", depth="Or raise the depth.")
        inquiry.shortfalls.append("the model wanted more files than it could be sent")
        inquiry.note(f"{wanted}.")
