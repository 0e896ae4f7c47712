"""Deciding which sites change: by the index, then by a model, and what is left for the caller."""

from dataclasses import dataclass, replace

from wideread.consult.direct import ask_directly, direct_dry_run
from wideread.consult.receipts import spent_by
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.results import Receipt
from wideread.features.edits.renaming.family import Family
from wideread.features.edits.renaming.settling import MOST_DOUBTS, answers_in, prompt_about
from wideread.features.edits.renaming.sites import Doubt, Site, Survey, survey_of
from wideread.index.index import Index
from wideread.models.chain import model_chain
from wideread.toolkit.call import Call
from wideread.toolkit.inquiring import requester_for
from wideread.toolkit.requests import Modelled


@dataclass(frozen=True)
class Decision:
    """A survey, and a model's answer to those of its doubts that it settled."""

    family: Family
    survey: Survey
    answers: dict[Site, bool]
    receipt: Receipt | None = None
    """What the request to a model cost, if there was one."""

    @property
    def changing(self) -> list[Site]:
        return [*self.survey.certain, *(site for site, is_meant in self.answers.items() if is_meant)]

    @property
    def unsettled(self) -> list[Doubt]:
        return [doubt for doubt in self.survey.doubts if doubt.site not in self.answers]


def with_doubts_settled(
    undecided: Decision, request: Modelled, call: Call, target: Index, whole: Index
) -> Decision:
    """Only the target's code is sent. If no model answers, the doubts stay, and the rest of the rename stands."""
    snapshot, family = target.snapshot, undecided.family
    doubts = [
        doubt for doubt in undecided.unsettled if doubt.site.path in snapshot.files and doubt.site.at >= 0
    ]
    chain = model_chain(call.settings, request.model, call.notes)
    if not (doubts and chain):
        return undecided
    if len(doubts) > MOST_DOUBTS:
        call.notes.append(
            f"No model was asked: {len(doubts):,} places are in doubt, and the most is {MOST_DOUBTS}."
        )
        return undecided
    prompt = prompt_about(doubts, family, snapshot)
    requester = replace(requester_for(request, call, chain), uses_cache=True)
    sent = {doubt.site.path for doubt in doubts} | (
        snapshot.files.keys() & {symbol.path for symbol in family.symbols}
    )
    if request.dry_run:
        return replace(undecided, receipt=direct_dry_run(requester, prompt, request.budget))
    call.ledger.drawing.add_sent(sent)
    try:
        reply, receipt = ask_directly(requester, prompt, request.budget, call.progress)
    except WidereadError as error:
        if error.cause in (Cause.CANCELLED, Cause.INTERRUPTED):
            raise
        call.notes.append(f"No model settled the places in doubt. {error.cause}: {error.message}")
        return replace(undecided, receipt=Receipt(**spent_by(requester.sender)))
    answers = answers_in(reply, doubts)
    if not answers:
        requester.forget()
    receipt = receipt.model_copy(update={"files_sent": len(sent), "cached": not receipt.requests})
    # A declaration that the model takes for the same member brings its own usages along.
    if joining := [doubt.declares for doubt in doubts if doubt.declares and answers.get(doubt.site)]:
        family = Family([*family.symbols, *map(whole.names.defined, joining)], whole.names)
        return Decision(family, survey_of(family, whole), answers, receipt)
    return Decision(family, undecided.survey, answers, receipt)
