"""Checking a model's answer, and giving the model one chance to correct it."""

from wideread.checks.report import Checked, check_text, with_changed_files
from wideread.consult.consultation import follow_on
from wideread.consult.inquiry import Consultation, Inquiry
from wideread.consult.second_reading import SecondReader, allowance_after
from wideread.context.blocks import Block, render, texts_of
from wideread.context.plan import Plan
from wideread.domain.errors import WidereadError
from wideread.toolkit.problems import listed

_CORRECT = """\
We checked that reply against the files, and the `problems` block says what failed. Write the whole answer \
again, with its tags. Correct each problem, or leave the claim out, and keep the rest word for word. The \
reader has not seen the first reply, so do not mention it.
"""


def checked_answer(
    inquiry: Inquiry, first: Consultation, *, reads_twice: bool
) -> tuple[Consultation, Checked]:
    """Return the reply that stands, and what the checks found in it."""
    reader = _second_reader(inquiry, first) if reads_twice else None
    consultation, checked = first, _checked(inquiry, first, reader)
    if checked.problems and (corrected := _corrected(inquiry, first, checked)):
        rechecked = _checked(inquiry, corrected, reader)
        # An apology or a bare "Fixed." has no problems either.
        if checked.has_a_sound_claim and not rechecked.references:
            inquiry.note("The model's correction left out every citation, so its first answer stands.")
        else:
            consultation, checked = corrected, rechecked
    if reader and reader.note:
        inquiry.note(reader.note)
    checked = with_changed_files(checked, inquiry.index.snapshot)
    if checked.problems:
        inquiry.requester.forget()
    return consultation, checked


def _second_reader(inquiry: Inquiry, first: Consultation) -> SecondReader:
    budget = inquiry.budget.within(inquiry.route.input_limit(may_ask=False))
    # A sweep has no transcript, and each of its requests fills the budget.
    tokens = allowance_after(first.transcript.opening.tokens if first.transcript else budget)
    return SecondReader(inquiry.requester, inquiry.index, inquiry.progress, min(tokens, budget))


def _checked(inquiry: Inquiry, consultation: Consultation, reader: SecondReader | None) -> Checked:
    looked_up = "".join(consultation.transcript.turns) if consultation.transcript else ""
    past = "\n".join(
        [
            *(diff.text for diff in inquiry.task.diffs),
            *inquiry.task.changed_paths,
            *texts_of(["commits"], looked_up),
        ]
    )
    checked = check_text(
        consultation.reply, inquiry.index, inquiry.task.request, consultation.plan.sent, past
    )
    inquiry.draw_on(Plan(glimpsed=tuple(checked.paths)))
    return reader.read(checked) if reader else checked


def _corrected(inquiry: Inquiry, consultation: Consultation, checked: Checked) -> Consultation | None:
    """Return None if the model could not be asked again. Its first answer then stands, with its problems."""
    inquiry.progress.report("Asking the model to correct its answer", 93)
    try:
        return follow_on(
            inquiry, consultation, _CORRECT + render([Block("problems", listed(checked.problems))])
        )
    except WidereadError as error:
        inquiry.note(f"The model could not be asked to correct its answer. {error.cause}: {error.message}")
        return None
