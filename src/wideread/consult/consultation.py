"""Putting a task to a model, and accounting for it."""

from collections import Counter

from wideread.consult.focus import Focus
from wideread.consult.inquiry import Inquiry
from wideread.consult.receipts import receipt_for
from wideread.consult.sweep import Sweep
from wideread.domain.results import Receipt

_REUSED = (
    "The same call again reuses the cached replies and asks only for what is missing. Pass fresh to ask anew."
)


def consult(inquiry: Inquiry) -> str:
    """The model's reply, not yet checked."""
    with inquiry.route.warning_in_errors():
        reply = _reading(inquiry).run()
    inquiry.progress.report("Checking the reply", 92)
    return reply


def rehearse(inquiry: Inquiry) -> int:
    """Plan, with no request made, and estimate the input tokens."""
    return _reading(inquiry).rehearse()


def dry_run(inquiry: Inquiry) -> Receipt:
    allowance = inquiry.requester.sender.allowance
    tokens = allowance.expected(inquiry.route.model, rehearse(inquiry))
    inquiry.note("Dry run: no request was made, and tokensUsed estimates the input.")
    if refusal := allowance.refusal(tokens):
        inquiry.note(f"Unless it is cached, the call would be refused. {refusal.message}")
    return receipt_of(inquiry).model_copy(update={"tokens_used": tokens, "cached": False})


def receipt_of(inquiry: Inquiry) -> Receipt:
    route, sender, budget = inquiry.route, inquiry.requester.sender, inquiry.budget
    notes = [*inquiry.notes, *route.notes, *sender.allowance.overruns()]
    if inquiry.shortfalls and budget.depth == "comprehensive" and inquiry.requester.uses_cache:
        notes.append(_REUSED)
    if budget.asked and (lowered := budget.within(route.input_limit(may_ask=False))) < budget.asked:
        notes.insert(0, f"The budget was lowered to {lowered:,} tokens, the most that one request can have.")
    usage = {"requests": sender.requests, "tokens_used": sender.tokens, "cached": not sender.requests}
    model, authors = route.model and route.model.name, Counter(inquiry.requester.authors)
    if authors.keys() - {model}:
        counts = ", ".join(f"{count} by {name}" for name, count in sorted(authors.items()))
        notes.append(f"Replies, cached ones included: {counts}.")
    if authors and model not in authors:
        model = authors.most_common(1)[0][0]
    # A model whose cached reply is the answer was not passed over.
    fallbacks = [each for each in route.fallbacks if sender.requests or each.model != model]
    models = {"model": model, "fallbacks": fallbacks}
    return receipt_for(inquiry.index.snapshot, inquiry.plan, notes).model_copy(update=usage | models)


def incomplete(shortfalls: list[str]) -> str:
    """The first words of a result that is not whole."""
    return f"INCOMPLETE: {'; '.join(shortfalls)}." if shortfalls else ""


def _reading(inquiry: Inquiry) -> Focus | Sweep:
    return Sweep(inquiry) if inquiry.budget.depth == "comprehensive" else Focus(inquiry)
