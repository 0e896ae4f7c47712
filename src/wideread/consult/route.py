"""One call's way down the chain: which model is next, and how much it can take."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from wideread.consult.allowance import MEMORY_SECONDS, after_failure, memory_key
from wideread.domain.errors import Cause, WidereadError, did_you_mean
from wideread.domain.progress import Progress
from wideread.domain.results import Fallback
from wideread.models import gemini
from wideread.models.chain import cheapest
from wideread.models.failures import FREE_TIER_NOTE, ModelFailure, Remedy
from wideread.models.interface import Model, Window
from wideread.settings import Settings
from wideread.store.limits import Limits

T = TypeVar("T")

_MOST_SHRINKS = 4


class Route:
    """A call's place in its chain of models. The threads of a sweep share it, so one's failure moves them all on."""

    def __init__(
        self,
        chain: list[Model],
        settings: Settings,
        memory: Limits,
        progress: Progress,
        note: Callable[[str], None],
        *,
        fresh: bool,
        first_is_named: bool,
    ) -> None:
        self._chain, self._settings, self._memory, self._progress = chain, settings, memory, progress
        self._fresh, self._first_is_named = fresh, first_is_named
        self._position = 0
        self._limits: dict[str, int] = {}
        self._shrinks: Counter[str] = Counter()
        self._on_free_tier: set[str] = set()
        self._lock = threading.RLock()
        self.fallbacks: list[Fallback] = []
        self._note = note
        self._note_unused_windows()
        for model in chain if fresh else ():
            memory.forget(self._key("quota", model))
            memory.forget(self._key("ratio", model))
        if not first_is_named:
            self._pass_over_the_dead()

    @property
    def model(self) -> Model | None:
        return self._chain[self._position] if self._chain else None

    @property
    def so_far(self) -> list[Model]:
        """The current model, then those that were given up."""
        return self._chain[: self._position + 1][::-1]

    @property
    def acceptable(self) -> list[Model]:
        """The models whose cached replies will do for a sweep."""
        return self.so_far + ([] if self._first_is_named else self._chain[self._position + 1 :])

    def to_the_cheapest(self) -> "Route":
        """Return a route of one model: the cheapest of those that this call has not given up."""
        chain = [cheapest(self._chain[self._position :])]
        return Route(
            chain,
            self._settings,
            self._memory,
            self._progress,
            lambda _: None,
            fresh=self._fresh,
            first_is_named=True,
        )

    def has_fallback(self, model: Model) -> bool:
        return model is not self._chain[-1]

    def limits_of(self, models: list[Model]) -> list[int]:
        """Return the different input limits that cached requests to these models may have been planned for."""
        limits = (
            self._limits.get(model.name) or self._known_limits(model, may_ask=False)[0] for model in models
        )
        return list(dict.fromkeys(limits))

    def heard_from(self, model: Model, tokens: int) -> None:
        """Forget what earlier calls learnt against a model that has replied, unless this call has learnt it again."""
        with self._lock:
            if model is not self.model or self._shrinks[model.name]:
                return
            self._memory.forget(self._key("dead", model))
            if tokens > (self._memory.recall(self._key("limit", model)) or tokens):
                self._memory.forget(self._key("limit", model))

    def heard_of(self, model: Model, failure: ModelFailure) -> None:
        """Take in any failed request, even one that a retry then mends."""
        if failure.is_free_tier:
            self._note_free_tier(model)

    @contextmanager
    def warning_in_errors(self) -> Iterator[None]:
        """A call that fails has no receipt, so its error must tell of a free-tier quota."""
        try:
            yield
        except WidereadError as error:
            if self._on_free_tier:
                error.suggestion = f"{FREE_TIER_NOTE} {error.suggestion or ''}".strip()
            raise

    def input_limit(self, *, may_ask: bool) -> int:
        """Return the current model's input limit, or Gemini's if there is none. Only `may_ask` asks the service."""
        with self._lock:
            model = self.model
            if model is None:
                return gemini.WINDOW.input_limit
            if model.name not in self._limits:
                self._limits[model.name] = self._first_limit(model, may_ask)
            return self._limits[model.name]

    def attempt(self, step: Callable[[Model, int], T]) -> T:
        """Run `step(model, input limit)`, and again, to plan anew, after each failure that has a remedy."""
        while True:
            with self._lock:
                model, limit = self._chain[self._position], self.input_limit(may_ask=True)
            try:
                result = step(model, limit)
            except ModelFailure as failure:
                self._react(model, limit, failure)
                continue
            except WidereadError as error:
                if self.fallbacks:
                    error.details["fallbacks"] = [fallback.model_dump() for fallback in self.fallbacks]
                if self.fallbacks and error.cause is Cause.SPEND_LIMIT:
                    after_failure(
                        error, f"{self.fallbacks[-1].model} was given up. {self.fallbacks[-1].reason}"
                    )
                raise
            if self._shrinks[model.name]:
                # Only now is it known that the smaller size was the cure.
                self._remember_refusal("limit", model, limit, MEMORY_SECONDS)
            return result

    def _first_limit(self, model: Model, may_ask: bool) -> int:
        limit, usual = self._known_limits(model, may_ask)
        if limit < usual:
            self._note(
                f"{model.name} lately refused larger requests, so these were kept to {limit:,} tokens. "
                "Pass fresh to try the full size."
            )
            self._recall_tier(model)
        return limit

    def _known_limits(self, model: Model, may_ask: bool) -> tuple[int, int]:
        """Return a model's input limit as it was lately learnt, and as it usually is."""
        usual = min(self._window(model, may_ask).input_limit, self._settings.tpm)
        learnt = None if self._fresh else self._memory.recall(self._key("limit", model))
        return min(usual, learnt or usual), usual

    def _window(self, model: Model, may_ask: bool) -> Window:
        set_by_user = dict(self._settings.context_window)
        if size := set_by_user.get(model.name) or set_by_user.get(""):
            return Window(size)
        key = self._key("window", model)
        if not self._fresh and (known := self._memory.recall(key)):
            return Window(*known)
        if may_ask and (told := model.ask_window(self._progress)):
            self._memory.remember(key, told, MEMORY_SECONDS)
            return told
        return model.usual_window

    def _react(self, model: Model, limit: int, failure: ModelFailure) -> None:
        with self._lock:
            is_old_news = model is not self.model or limit != self._limits[model.name]
            if is_old_news and (model is not self.model or failure.remedy is Remedy.SHRINK):
                return
            if failure.token_limit and self._shrinks[model.name] < _MOST_SHRINKS:
                smaller = failure.token_limit
                if failure.is_limit_a_guess and self._shrinks[model.name]:
                    # A local server's window can be a thirtieth of the one that we assumed.
                    smaller = int(0.6 * smaller)
                self._shrinks[model.name] += 1
                self._limits[model.name] = min(limit, smaller)
                self._note(f"Planned again, for {smaller:,} tokens a request. {failure.message}")
                return
            if failure.avoid_for:
                self._remember_refusal("dead", model, failure.cause.value, failure.avoid_for)
            if self._position + 1 == len(self._chain):
                failure.details["fallbacks"] = [fallback.model_dump() for fallback in self.fallbacks]
                raise failure
            self._give_up(f"{failure.cause}: {failure.message}")
            self._pass_over_the_dead()

    def _pass_over_the_dead(self) -> None:
        """Skip the models that failed lately. The last model is always tried, in case it is back."""
        while not self._fresh and self._position + 1 < len(self._chain):
            model = self._chain[self._position]
            if not (cause := self._memory.recall(self._key("dead", model))):
                return
            self._recall_tier(model)
            self._give_up(
                f"{cause}: it failed so a short while ago, and was not tried again. Pass fresh to try it."
            )

    def _remember_refusal(self, kind: str, model: Model, value: object, seconds: float) -> None:
        """Remember a refusal with the key's tier, as a later call that goes by it does not see the model's reply."""
        self._memory.remember(self._key(kind, model), value, seconds)
        self._memory.remember(self._key("free tier", model), model.name in self._on_free_tier, MEMORY_SECONDS)

    def _recall_tier(self, model: Model) -> None:
        if self._memory.recall(self._key("free tier", model)):
            self._note_free_tier(model)

    def _note_free_tier(self, model: Model) -> None:
        with self._lock:
            self._note(FREE_TIER_NOTE)
            self._on_free_tier.add(model.name)

    def _give_up(self, reason: str) -> None:
        self.fallbacks.append(Fallback(model=self._chain[self._position].name, reason=reason))
        self._position += 1

    def _key(self, kind: str, model: Model) -> str:
        return memory_key(kind, model, self._settings)

    def _note_unused_windows(self) -> None:
        names = [model.name for model in self._chain]
        for name, _ in self._settings.context_window:
            if name and names and name not in names:
                ignored = f"Ignored the window for {name[:80]} in WIDEREAD_CONTEXT_WINDOW"
                self._note(
                    f"{ignored}: that model is not in the chain. {did_you_mean(name[:80], names) or ''}".strip()
                )
