"""Getting edits from a model, and sending back those that are rejected, and what the others break."""

from dataclasses import dataclass, field, replace

from wideread.checks.wholeness.change import ProjectChange
from wideread.consult.consultation import try_to_consult
from wideread.consult.inquiry import Consultation, Inquiry
from wideread.context.plan import Plan
from wideread.domain.errors import WidereadError
from wideread.domain.results import Problem
from wideread.domain.text import counted, some_of
from wideread.features.edits.checks.parse import ParsedReply, parse_reply
from wideread.features.edits.checks.review import EditVerdict, Review
from wideread.features.edits.consequences import UNCHECKED, Consequences
from wideread.features.edits.mending_prompt import mending_prompt
from wideread.features.edits.model import EditBlock, Placed, Reason, Rejection
from wideread.features.edits.pairing import answers_to, is_answered
from wideread.features.edits.repair_prompt import repair_prompt
from wideread.models.failures import CutOff
from wideread.models.interface import Model, Prompt

_REPAIR_ROUNDS = 2
# Problems wait until no edit is rejected, so they may need a round more.
_ALL_ROUNDS = 3
# No rewording can get an edit past these.
_BEYOND_REPAIR = (
    Reason.CUT_OFF,
    Reason.OUTSIDE_ROOT,
    Reason.OFF_LIMITS,
    Reason.NOT_READ,
    Reason.FILE_CHANGED,
    Reason.NOTEBOOK,
)


@dataclass
class Editing:
    """The rounds of one proposal, and the edits that stand or are rejected so far."""

    inquiry: Inquiry
    review: Review
    verdict: EditVerdict = field(default_factory=EditVerdict)
    rejections: list[Rejection] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    _consequences: Consequences | None = None
    _rounds_for_problems: int = 0

    @property
    def consequences(self) -> Consequences:
        """What the edits that stand would break."""
        if self._consequences is None:
            self._consequences = Consequences.of(self._change) if self.verdict.edits else Consequences(None)
        return self._consequences

    def _change(self) -> ProjectChange:
        self.inquiry.progress.report("Checking the project as it would be", 94)
        return ProjectChange.of(self.inquiry.index, self.verdict.texts, self.verdict.moves)

    def run(self) -> Consultation:
        """Return the first consultation, with every reason why the proposal is incomplete."""
        inquiry = self.inquiry
        parsed, consultation = self._first_reply()
        self.prose.append(parsed.prose)
        results = self.review.place_all(parsed.blocks).values()
        if idle := sum(isinstance(result, Placed) and result.is_idle for result in results):
            inquiry.note(f"Dropped {counted(idle, 'edit')} that would change nothing.")
        self._judge([*results, *parsed.unreadable])
        for attempt in range(1, _ALL_ROUNDS + 1):
            if not (self._repair(attempt) if self.rejections else self._mend(attempt)):
                break
        for note in (*self.verdict.notes, *self.consequences.notes, *self._notes_on_reach()):
            inquiry.note(note)
        if self.rejections:
            consultation = consultation.falling_short(
                f"{counted(len(self.rejections), 'edit')} had to be rejected"
            )
        elif not self.verdict.edits:
            consultation = consultation.falling_short("the model proposed no edits")
        for shortfall in self.consequences.shortfalls:
            consultation = consultation.falling_short(shortfall)
        # A reply that only could not be checked is kept, so that asking again costs nothing.
        if set(consultation.shortfalls) - {UNCHECKED}:
            inquiry.requester.forget()
        return consultation

    def _first_reply(self) -> tuple[ParsedReply, Consultation]:
        consultation = try_to_consult(self.inquiry)
        partial = consultation.failure.partial.text if isinstance(consultation.failure, CutOff) else ""
        parsed = parse_reply(partial if partial.strip() else consultation.answered().reply)
        if partial or parsed.is_cut_off:
            shortfalls = ("the model's reply was cut off", *consultation.shortfalls)
            consultation = replace(consultation, shortfalls=shortfalls, failure=None)
        return parsed, consultation

    def _judge(self, results: list[Placed | Rejection]) -> None:
        self.verdict = self.review.judge([result for result in results if isinstance(result, Placed)])
        self.rejections = [
            result for result in results if isinstance(result, Rejection)
        ] + self.verdict.rejections
        self._consequences = None

    def _repair(self, attempt: int) -> bool:
        """Send the rejected edits back once. Return False if there are none, or if that cannot be done."""
        inquiry = self.inquiry
        if attempt - self._rounds_for_problems > _REPAIR_ROUNDS:
            return False
        fixable = [
            rejection
            for rejection in self.rejections
            if not (rejection.is_final or rejection.reason in _BEYOND_REPAIR)
        ]

        def draft(model: Model, budget: int) -> tuple[Prompt | None, list[Rejection]]:
            prompt, sent = repair_prompt(inquiry.task, fixable, inquiry.index.snapshot, attempt, budget)
            inquiry.progress.report(f"Sending {counted(len(sent), 'edit')} back to {model.name}")
            return prompt if sent else None, sent

        try:
            reply, sent = inquiry.follow_up(draft) if fixable else ("", [])
        except WidereadError as error:
            inquiry.note(f"The rejected edits could not be sent back. {error.cause}: {error.message}")
            return False
        if sent:
            self._take_repairs(parse_reply(reply), sent)
        return bool(sent)

    def _mend(self, attempt: int) -> bool:
        """Send the certain problems back once. Return False if there are none, or if that changes nothing."""
        inquiry, accepted, consequences = self.inquiry, self.verdict.accepted, self.consequences
        change, problems = consequences.change, self._within_reach(consequences.certain)
        if not (change and problems) or self._rounds_for_problems == _REPAIR_ROUNDS:
            return False

        def draft(model: Model, budget: int) -> tuple[Prompt | None, list[str]]:
            prompt, shown = mending_prompt(
                inquiry.task, problems, change, accepted, inquiry.index, attempt, budget
            )
            inquiry.progress.report(f"Telling {model.name} what its edits would break")
            return prompt, shown

        try:
            reply, shown = inquiry.follow_up(draft)
        except WidereadError as error:
            inquiry.note(f"The problems could not be sent back. {error.cause}: {error.message}")
            return False
        inquiry.draw_on(Plan(glimpsed=tuple(shown)))
        self._rounds_for_problems += 1
        self._take_repairs(parse_reply(reply), [])
        return bool(self.rejections) or self.verdict.accepted != accepted

    def _within_reach(self, problems: list[Problem]) -> list[Problem]:
        """Return the problems in files that the model may see and edit."""
        files, written = self.inquiry.index.snapshot.files, self.verdict.texts
        return [problem for problem in problems if problem.path in files or problem.path in written]

    def _notes_on_reach(self) -> list[str]:
        certain = self.consequences.certain
        beyond = {problem.path or "" for problem in certain} - {
            problem.path for problem in self._within_reach(certain)
        }
        note = (
            f"The model was not asked to mend {some_of(sorted(beyond))}, which the target or the patterns "
            "leave out. Widen them and ask again."
        )
        return [note] if beyond else []

    def _take_repairs(self, parsed: ParsedReply, sent: list[Rejection]) -> None:
        standing = {edit.effect for edit in self.verdict.accepted}
        results = self.review.place_all(parsed.blocks)
        fresh = {
            block: result
            for block, result in results.items()
            if isinstance(result, Rejection) or not (result.is_idle or result.effect in standing)
        }
        answers = answers_to(sent, [(result.path, block) for block, result in fresh.items()])
        deleted = {result.path for block, result in fresh.items() if block.departs and not block.to}
        left = [
            rejection
            for rejection in self.rejections
            if not is_answered(rejection, answers.get(rejection, []))
            and not (rejection.reason is Reason.EMPTIED and rejection.path in deleted)
        ]
        repeats = {_content(block) for rejection in left for block in rejection.blocks}
        kept = [result for block, result in fresh.items() if _content(block) not in repeats]
        # An unreadable answer to a rejection that still stands is the same failure, not a second one.
        unreadable = [] if set(sent) & set(left) else parsed.unreadable
        if any(isinstance(result, Placed) for result in kept) and parsed.prose not in self.prose:
            self.prose.append(parsed.prose)
        rewritten = [result for result in kept if isinstance(result, Placed) and self._rounds_for_problems]
        accepted = [old for old in self.verdict.accepted if not any(_replaces(new, old) for new in rewritten)]
        self._judge([*accepted, *kept, *left, *unreadable])


def _replaces(new: Placed, old: Placed) -> bool:
    """Return True if `new` covers all of `old`. To drop `old` for less could lose a part of the change."""
    is_of_the_same_text = (new.path, new.is_new, new.block.departs) == (
        old.path,
        old.is_new,
        old.block.departs,
    )
    return is_of_the_same_text and new.top <= old.top and old.bottom <= new.bottom


def _content(block: EditBlock) -> object:
    return block.path, block.hint, block.old, block.new, block.departs, block.to
