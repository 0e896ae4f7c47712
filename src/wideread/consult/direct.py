"""A request with no code in it. It has the same limits, retries and fallbacks as any other, but no cache."""

from wideread.consult.allowance import Allowance
from wideread.consult.requester import Requester
from wideread.consult.route import Route
from wideread.consult.sender import Sender
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Clock, Progress
from wideread.domain.results import Receipt
from wideread.domain.secrets import SecretFinder
from wideread.models.failures import ModelFailure, Remedy
from wideread.models.interface import Model, Prompt
from wideread.settings import Settings
from wideread.store.limits import Limits


class Direct:
    def __init__(
        self,
        chain: list[Model],
        settings: Settings,
        finder: SecretFinder,
        clock: Clock,
        progress: Progress,
        *,
        seconds: float,
        fresh: bool,
        first_is_named: bool = False,
    ) -> None:
        limits = Limits(settings.data_dir, clock)
        self._progress = progress
        self._route = Route(chain, settings, limits, progress, fresh, first_is_named=first_is_named)
        allowance = Allowance(settings, limits, clock)
        self._sender = Sender(allowance, clock, settings.max_attempts, seconds, self._route.heard_of)
        self._requester = Requester(
            settings, finder.find, self._sender, fresh, uses_cache=False, route=self._route
        )

    def ask(self, prompt: Prompt, budget: int | None) -> tuple[str, Receipt]:
        """The reply, redacted."""
        _require_within(budget, prompt)

        def step(model: Model, limit: int) -> str:
            if prompt.tokens > limit:
                raise _too_large(model, limit, prompt)
            self._progress.report(f"Waiting for {model.name}", 40)
            return self._requester.ask(model, prompt, self._progress)

        with self._route.warning_in_errors():
            reply = self._route.attempt(step)
        return reply, self._receipt(self._sender.tokens, [])

    def dry_run(self, prompt: Prompt, budget: int | None) -> Receipt:
        _require_within(budget, prompt)
        notes = ["Dry run: no request was made, and tokensUsed estimates the input."]
        try:
            self._sender.allowance.require(prompt.tokens)
        except WidereadError as error:
            notes.append(f"The call would be refused. {error.message}")
        return self._receipt(prompt.tokens, notes)

    def _receipt(self, tokens: int, notes: list[str]) -> Receipt:
        route = self._route
        return Receipt(
            model=route.model.name if route.model else None,
            fallbacks=route.fallbacks,
            requests=self._sender.requests,
            tokens_used=tokens,
            notes=[*notes, *route.notes],
        )


def _require_within(budget: int | None, prompt: Prompt) -> None:
    if budget and prompt.tokens > budget:
        message = f"The request takes {prompt.tokens:,} tokens, over the budget of {budget:,}."
        raise WidereadError(
            Cause.INVALID_ARGUMENT, message, suggestion=f"Set budget to {prompt.tokens} or more."
        )


def _too_large(model: Model, limit: int, prompt: Prompt) -> ModelFailure:
    message = f"{model.name} takes {limit:,} tokens a request, and this one needs {prompt.tokens:,}."
    failure = ModelFailure(Cause.CONTEXT_TOO_LARGE, message, suggestion="Shorten the request.")
    failure.remedy = Remedy.NEXT_MODEL
    return failure
