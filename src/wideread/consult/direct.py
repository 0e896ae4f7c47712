"""A request with no code in it. It has the same limits, retries and fallbacks as any other."""

from wideread.consult.receipts import DRY_RUN_NOTE, spent_by
from wideread.consult.requester import Requester
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.domain.results import Receipt
from wideread.models.failures import next_model
from wideread.models.interface import Model, Prompt


def ask_directly(
    requester: Requester, prompt: Prompt, budget: int | None, progress: Progress
) -> tuple[str, Receipt]:
    """Return the reply, redacted, and its receipt."""
    _require_within(budget, prompt)

    def step(model: Model, limit: int) -> str:
        if prompt.tokens > limit:
            message = f"{model.name} takes {limit:,} tokens a request, and this one needs {prompt.tokens:,}."
            raise next_model(message, "Shorten the request.", Cause.CONTEXT_TOO_LARGE)
        progress.report(f"Waiting for {model.name}", 40)
        return requester.ask(model, prompt, progress)

    with requester.route.warning_in_errors():
        reply = requester.route.attempt(step)
    return reply, _receipt(requester, requester.usage.tokens, [])


def direct_dry_run(requester: Requester, prompt: Prompt, budget: int | None) -> Receipt:
    _require_within(budget, prompt)
    notes = [DRY_RUN_NOTE]
    if refusal := requester.sender.allowance.refusal(prompt.tokens):
        notes.append(f"The call would be refused. {refusal.message}")
    return _receipt(requester, prompt.tokens, notes)


def _receipt(requester: Requester, tokens: int, notes: list[str]) -> Receipt:
    route = requester.route
    return Receipt(
        model=route.model.name if route.model else None,
        fallbacks=route.fallbacks,
        notes=notes,
        **spent_by(requester.sender) | {"tokens_used": tokens},
    )


def _require_within(budget: int | None, prompt: Prompt) -> None:
    if budget and prompt.tokens > budget:
        message = f"The request takes {prompt.tokens:,} tokens, over the budget of {budget:,}."
        raise WidereadError(
            Cause.INVALID_ARGUMENT, message, suggestion=f"Set budget to {prompt.tokens} or more."
        )
