"""Sending the files that best fit a task, and then those that the model asks for."""

from contextlib import suppress

from wideread.checks.tags import split_needs
from wideread.consult.inquiry import Consultation, Inquiry
from wideread.context.plan import Plan, plan_for
from wideread.context.prompt import build_prompt, fixed_cost
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import some_of, to_json
from wideread.models.failures import CutOff, ModelFailure
from wideread.models.interface import Model, Prompt

_FURTHER_ROUNDS = 2
_MAX_NEEDS = 20
# Less than the least room for code, so that a later round is within the budget too.
_MAX_REMARK_BYTES = 400


class FocusedReading:
    """One consultation at any depth but `comprehensive`."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._granted: list[str] = []
        self._refused: list[str] = []
        self._remarks = ""
        self.plan = Plan()
        """The plan of the latest request."""

    def rehearse(self) -> int:
        """Plan, and give the input tokens of the first request."""
        return self._prompt(self._inquiry.route.input_limit(may_ask=False)).tokens

    def run(self) -> Consultation:
        answer, needs = self._round()
        for rounds_left in reversed(range(_FURTHER_ROUNDS)):
            if not needs:
                break
            self._grant(needs[:_MAX_NEEDS], is_last=not rounds_left)
            try:
                later, needs = self._round()
            except WidereadError as error:
                if not self._settles_for(answer.reply, error):
                    raise
                why = self._inquiry.note_failure(error)
                return answer.falling_short(f"{why} before the model had the files that it wanted")
            if later.reply.strip() or not answer.reply.strip():
                answer = later
        return self._give_up(answer, needs) if needs else answer

    def _round(self) -> tuple[Consultation, list[str]]:
        """Return an answer, and the files that the model asked for."""
        reply, needs = split_needs(self._inquiry.route.attempt(self._ask))
        return Consultation(reply, self.plan), needs

    def _settles_for(self, reply: str, error: WidereadError) -> bool:
        """Return True if the answer so far is given, now that a further round has failed."""
        # Edits stand each by itself, so those in a cut-off reply are worth more than an earlier guess.
        if isinstance(error, CutOff) and error.partial.text.strip() and not self._inquiry.task.needs_merging:
            return False
        return error.cause is Cause.SPEND_LIMIT or bool(reply.strip())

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
        self.plan = plan_for(inquiry.index, task, room, self._granted)
        return build_prompt(task, self.plan.blocks, self._remarks)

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

    def _give_up(self, answer: Consultation, needs: list[str]) -> Consultation:
        inquiry = self._inquiry
        inquiry.requester.forget()
        paths = some_of([path[:200] for path in needs])
        wanted = f"The model still wanted {paths} after {_FURTHER_ROUNDS} further rounds"
        if not answer.reply.strip():
            raise WidereadError(
                Cause.EMPTY_REPLY, f"{wanted}, and gave no answer.", suggestion="Narrow the request."
            ).advising(budget="Or raise the budget.", depth="Or raise the depth.")
        inquiry.note(f"{wanted}.")
        return answer.falling_short("the model wanted more files than it could be sent")
