"""One round of look-ups, answered within the room that a transcript has left."""

from dataclasses import replace

from wideread.checks.tags import Lookup
from wideread.consult.inquiry import Inquiry
from wideread.consult.lookups.files import need
from wideread.consult.lookups.found import Found, Refusal
from wideread.consult.lookups.history import history
from wideread.consult.lookups.search import search
from wideread.consult.lookups.usages import usages
from wideread.consult.transcript import Transcript
from wideread.context.blocks import Block, tokens_of
from wideread.context.plan import Plan
from wideread.domain.text import counted, tokens_in
from wideread.workspace.snapshot import Snapshot

_KINDS = {"need": need, "search": search, "usages": usages, "history": history}
_MOST_IN_A_ROUND = 20
_SUMMARY_TOKENS = 60
_LEAST_FOR_A_ROUND = 200
_GO_ON = "Those are your look-ups. Do the task now, or look up more."
_LAST = "No more can be looked up. Do the task now, with what you have."


def with_answers(
    transcript: Transcript, lookups: list[Lookup], inquiry: Inquiry, room: int, *, is_last: bool
) -> Transcript:
    """Append the answers, in at most `room` tokens. A round that leaves no room for another is the last."""
    room -= tokens_in(f"\n\n{_LAST} {_unanswered(len(lookups))}")
    # Lists share the room. Files come after them, as a file is of little use unless it is whole.
    ordered = sorted(lookups[:_MOST_IN_A_ROUND], key=lambda lookup: lookup.kind == "need")
    blocks: list[Block] = []
    answered = refused = 0
    for lookup in ordered:
        inquiry.progress.report(f"Looking up: {lookup}")
        share = room if lookup.kind == "need" else room // min(len(ordered) - answered + 1, 4)
        share -= Block("lookup", f"{lookup}: ").tokens + _SUMMARY_TOKENS
        try:
            found, is_refused = _answer(lookup, transcript, inquiry, max(0, share)), False
        except Refusal as refusal:
            found, is_refused = Found(str(refusal)), True
        answer = [Block("lookup", f"{lookup}: {found.summary}"), *found.blocks]
        if tokens_of(answer) > room:
            continue
        blocks, room, answered = blocks + answer, room - tokens_of(answer), answered + 1
        if is_refused:
            refused += 1
        else:
            transcript = _having_shown(transcript, lookup, found, inquiry.index.snapshot)
        inquiry.draw_on(Plan(glimpsed=found.paths))
    if refused:
        inquiry.note(f"Refused {refused} of the model's look-ups: malformed, missing or left out.")
    is_last = is_last or room < _LEAST_FOR_A_ROUND
    words = f"{_unanswered(len(lookups) - answered)}{_LAST if is_last else _GO_ON}"
    return replace(transcript.saying(blocks, words), rounds=transcript.rounds + 1, is_closed=is_last)


def _answer(lookup: Lookup, transcript: Transcript, inquiry: Inquiry, tokens: int) -> Found:
    paths = inquiry.index.snapshot.find(lookup.path) if lookup.kind == "need" else []
    if len(paths) == 1 and paths[0] in transcript.plan.whole:
        return Found("The whole file is above.")
    if lookup in transcript.answered:
        return Found("Answered above.")
    return _KINDS[lookup.kind](lookup, inquiry, tokens)


def _having_shown(transcript: Transcript, lookup: Lookup, found: Found, snapshot: Snapshot) -> Transcript:
    return replace(
        transcript,
        answered=(*transcript.answered, lookup),
        whole=(*transcript.whole, *(block.path for block in found.blocks if block.tag == "file")),
        # A history may be of a name that the file no longer has.
        glimpsed=(*transcript.glimpsed, *(path for path in found.paths if path in snapshot.files)),
    )


def _unanswered(count: int) -> str:
    return f"There was no room for {counted(count, 'look-up')}. " if count else ""
