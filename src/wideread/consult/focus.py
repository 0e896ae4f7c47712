"""Sending the files that best fit a task, and then the answers to what the model looks up."""

from contextlib import suppress
from dataclasses import replace

from wideread.checks.lookups import Lookup, lookups_in
from wideread.consult.inquiry import Consultation, Inquiry
from wideread.consult.lookups.answers import with_answers
from wideread.consult.lookups.guesses import for_the_caller, sparing_guesses
from wideread.consult.transcript import Transcript, room_for_follow_on, room_for_opening
from wideread.context.blocks import tokens_of
from wideread.context.choice import cost_of
from wideread.context.plan import Plan, plan_for
from wideread.context.prompt import build_prompt, fixed_cost
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import counted, some_of, tokens_in
from wideread.models.failures import CutOff, ModelFailure
from wideread.models.interface import Model

_ROUNDS = 4
_ROUNDS_WHEN_DEEP = 8
_NO_CODE = "The code was read earlier. It is not sent again, and nothing can be looked up."


class FocusedReading:
    """One consultation at any depth but `comprehensive`, or what follows on from any."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._requester = sparing_guesses(inquiry.requester)
        self._transcript = Transcript()
        self._has_code = True
        self._follow_on_room = 0

    @property
    def plan(self) -> Plan:
        """What the latest request shows."""
        return self._transcript.plan

    @property
    def transcript(self) -> Transcript:
        return self._transcript

    def rehearse(self) -> int:
        """Plan, and give the input tokens of the first request."""
        self._transcript = self._fitted(self._inquiry.route.input_limit(may_ask=False))
        return self._transcript.prompt.tokens

    def run(self) -> Consultation:
        answer, lookups = self._round()
        self._follow_on_room = room_for_follow_on(self._transcript.budget - fixed_cost(self._inquiry.task))
        return self._investigate(answer, lookups)

    def follow_on(self, earlier: Consultation, message: str) -> Consultation:
        inquiry = self._inquiry
        self._has_code = inquiry.budget.depth != "comprehensive"
        self._transcript = earlier.transcript or Transcript(opening_plan=earlier.plan, is_closed=True)
        self._transcript = inquiry.route.attempt(lambda _, limit: self._fitted(limit))
        self._transcript = self._transcript.answering(earlier.reply, message)
        if self._transcript.room < 0:
            raise WidereadError(Cause.CONTEXT_TOO_LARGE, "The budget has no room for a further request.")
        later = self._investigate(*self._round())
        return replace(later, shortfalls=tuple(dict.fromkeys([*earlier.shortfalls, *later.shortfalls])))

    def _investigate(self, answer: Consultation, lookups: list[Lookup]) -> Consultation:
        inquiry = self._inquiry
        most_rounds = _ROUNDS_WHEN_DEEP if inquiry.budget.depth == "deep" else _ROUNDS
        while lookups and not (transcript := self._transcript).is_closed:
            room, rounds_left = transcript.room - self._follow_on_room, most_rounds - transcript.rounds - 1
            longer = with_answers(transcript, lookups, inquiry, room, rounds_left)
            if longer.room < 0:
                break
            self._transcript = longer
            try:
                later, lookups = self._round()
            except WidereadError as error:
                if not self._settles_for(answer.reply, error):
                    raise
                why = inquiry.note_failure(error)
                return answer.falling_short(f"{why} before the model had what it wanted to look up")
            answer = later if later.reply.strip() else replace(later, reply=answer.reply)
        return self._give_up(answer, lookups) if lookups else answer

    def _round(self) -> tuple[Consultation, list[Lookup]]:
        """Return an answer, and what the model wants looked up."""
        reply, lookups = lookups_in(self._inquiry.route.attempt(self._ask))
        return Consultation(reply, self.plan, transcript=self._transcript), lookups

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
                if inquiry.budget.within(other) != inquiry.budget.within(limit):
                    transcript = self._fitted(other)
                    if (cached := self._requester.reuse(transcript.prompt)) is not None:
                        self._transcript = transcript
                        return cached
        self._transcript = self._fitted(limit)
        inquiry.progress.report(f"Waiting for {model.name}", 40)
        return self._requester.ask(model, self._transcript.prompt, inquiry.progress)

    def _fitted(self, limit: int) -> Transcript:
        """Return the transcript for a model's limit. Only another limit plans its opening anew, and keeps its turns."""
        inquiry, task, transcript = self._inquiry, self._inquiry.task, self._transcript
        budget = inquiry.budget.within(limit)
        if budget == transcript.budget or (transcript.turns and transcript.prompt.tokens <= budget):
            return replace(transcript, budget=budget)
        appended = tokens_in("".join(transcript.turns))
        room = inquiry.budget.room_for_code(limit, fixed_cost(task) + appended)
        if not self._has_code:
            return replace(transcript, budget=budget, opening=build_prompt(task, [], _NO_CODE))
        snapshot = inquiry.index.snapshot
        everything = tokens_of(task.diffs) + sum(cost_of(snapshot, path) for path in snapshot.files)
        plan = plan_for(inquiry.index, task, room_for_opening(room, everything))
        return replace(transcript, budget=budget, opening=build_prompt(task, plan.blocks), opening_plan=plan)

    def _give_up(self, answer: Consultation, lookups: list[Lookup]) -> Consultation:
        inquiry = self._inquiry
        inquiry.requester.forget()
        rounds = counted(self._transcript.rounds, "round")
        named = some_of([for_the_caller(lookup, inquiry.requester) for lookup in lookups])
        wanted = f"After {rounds} of look-ups the model still wanted: {named}."
        if not answer.reply.strip():
            raise WidereadError(
                Cause.EMPTY_REPLY, f"{wanted} It gave no answer.", suggestion="Narrow the request."
            ).advising(budget="Or raise the budget.", depth="Or raise the depth.")
        inquiry.note(wanted)
        return answer.falling_short("the model wanted to look up more than it could")
