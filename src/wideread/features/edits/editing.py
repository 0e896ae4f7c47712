"""Getting edits from a model, and sending back those that are rejected."""

from dataclasses import dataclass, field

from wideread.consult.consultation import consult
from wideread.consult.inquiry import Inquiry
from wideread.domain.errors import WidereadError
from wideread.domain.text import counted
from wideread.features.edits.answers import answers_to, is_answered
from wideread.features.edits.checks.parse import ParsedReply, parse_reply
from wideread.features.edits.checks.review import Placed, Review, Verdict
from wideread.features.edits.model import Block, Reason, Rejection
from wideread.features.edits.repair_prompt import repair_prompt
from wideread.models.failures import CutOff
from wideread.models.interface import Model

_REPAIR_ROUNDS = 2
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
    inquiry: Inquiry
    review: Review
    verdict: Verdict = field(default_factory=Verdict)
    rejections: list[Rejection] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)

    def run(self) -> None:
        inquiry = self.inquiry
        parsed = self._first_reply()
        self.prose.append(parsed.prose)
        results = [self.review.place(block) for block in parsed.blocks]
        if idle := sum(isinstance(each, Placed) and not each.changes for each in results):
            inquiry.note(f"Dropped {counted(idle, 'edit')} that would change nothing.")
        self._judge([*results, *parsed.unreadable])
        for attempt in range(1, _REPAIR_ROUNDS + 1):
            if not self._repair(attempt):
                break
        inquiry.notes += self.verdict.notes
        if self.rejections:
            inquiry.shortfalls.append(f"{counted(len(self.rejections), 'edit')} had to be rejected")
        elif not self.verdict.edits:
            inquiry.shortfalls.append("the model proposed no edits")
        if inquiry.shortfalls:
            inquiry.requester.forget()

    def _first_reply(self) -> ParsedReply:
        try:
            parsed = parse_reply(consult(self.inquiry))
            is_cut_off = parsed.is_cut_off
        except CutOff as cut:
            if not cut.partial.text.strip():
                raise
            parsed, is_cut_off = parse_reply(cut.partial.text), True
        if is_cut_off:
            self.inquiry.shortfalls.insert(0, "the model's reply was cut off")
        return parsed

    def _judge(self, results: list[Placed | Rejection]) -> None:
        self.verdict = self.review.judge([each for each in results if isinstance(each, Placed)])
        self.rejections = [each for each in results if isinstance(each, Rejection)] + self.verdict.rejections

    def _repair(self, attempt: int) -> bool:
        """False if there is nothing to send back, or no way to."""
        inquiry = self.inquiry
        fixable = [each for each in self.rejections if not (each.is_final or each.reason in _BEYOND_REPAIR)]

        def ask(model: Model, limit: int) -> tuple[str, list[Rejection]]:
            budget = inquiry.budget.within(limit)
            prompt, sent = repair_prompt(inquiry.task, fixable, inquiry.index.snapshot, attempt, budget)
            inquiry.progress.report(f"Sending {counted(len(sent), 'edit')} back to {model.name}")
            return inquiry.requester.ask(model, prompt, inquiry.progress) if sent else "", sent

        try:
            reply, sent = inquiry.route.attempt(ask) if fixable else ("", [])
        except WidereadError as error:
            inquiry.note(f"The rejected edits could not be sent back. {error.cause}: {error.message}")
            return False
        if sent:
            self._take_repairs(parse_reply(reply), sent)
        return bool(sent)

    def _take_repairs(self, parsed: ParsedReply, sent: list[Rejection]) -> None:
        standing = {each.effect for each in self.verdict.accepted}
        results = {block: self.review.place(block) for block in parsed.blocks}
        fresh = {
            block: result
            for block, result in results.items()
            if isinstance(result, Rejection) or (result.changes and result.effect not in standing)
        }
        answers = answers_to(sent, [(result.path, block) for block, result in fresh.items()])
        left = [each for each in self.rejections if not is_answered(each, answers.get(each, []))]
        repeats = {_content(block) for each in left for block in each.blocks}
        kept = [result for block, result in fresh.items() if _content(block) not in repeats]
        # An unreadable answer to a rejection that still stands is the same failure, not a second one.
        unreadable = [] if set(sent) & set(left) else parsed.unreadable
        if any(isinstance(result, Placed) for result in kept) and parsed.prose not in self.prose:
            self.prose.append(parsed.prose)
        self._judge([*self.verdict.accepted, *kept, *left, *unreadable])


def _content(block: Block) -> object:
    return block.path, block.hint, block.old, block.new
