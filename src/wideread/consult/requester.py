"""A prompt's reply: from the cache, from an identical request in flight, or from the model."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from wideread.checks.lookups import lookups_in
from wideread.consult.route import Route
from wideread.consult.sender import Sender
from wideread.context.blocks import in_any_order
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.domain.secrets import MASK, Secret, mask
from wideread.domain.text import digest_of
from wideread.models.failures import CutOff
from wideread.models.interface import Model, Prompt
from wideread.settings import Settings
from wideread.store.locks import Lock
from wideread.store.replies import ReplyCache

# A mask must not swallow one of these.
_TAGS = re.compile(r"(</cite>|<cite [^<>]{0,300}>)")


class Usage(NamedTuple):
    """The requests that were made, failed ones included, and their input and output tokens."""

    requests: int = 0
    tokens: int = 0

    def since(self, earlier: "Usage") -> "Usage":
        return Usage(self.requests - earlier.requests, self.tokens - earlier.tokens)


@dataclass(frozen=True)
class Requester:
    """Gets the replies of one call, whose threads share it."""

    settings: Settings
    route: Route
    sender: Sender
    secrets_in: Callable[[str], list[Secret]]
    """Finds what must be masked in a reply."""
    fresh: bool
    uses_cache: bool = True
    """If not, no reply is looked up or kept."""
    marker: str = MASK
    authors: list[str] = field(default_factory=list)
    """The model behind each reply that was given out, cached or not."""
    _started: float = field(default_factory=time.time)
    _short_lived: list[str] = field(default_factory=list)

    @property
    def usage(self) -> Usage:
        return Usage(self.sender.requests, self.sender.tokens)

    @property
    def cache(self) -> ReplyCache:
        return ReplyCache(self.settings.cache_dir, self.settings.max_cache_bytes, self.settings.projects)

    def aside(self) -> "Requester":
        """Return a requester for a small job on the side, which only the cheapest model is asked to do."""
        return replace(self, route=self.route.to_the_cheapest(), authors=[], _short_lived=[])

    def ask(self, model: Model, prompt: Prompt, progress: Progress, *, of_a_sweep: bool = False) -> str:
        """Return the redacted reply to a prompt, from the cache or from the model."""
        key = self._key(model, prompt)
        in_flight = Lock(self.settings.cache_dir, key)
        while not in_flight.acquire():
            progress.pause()
        try:
            if (cached := self.reuse(prompt, of_a_sweep=of_a_sweep)) is not None:
                return cached
            text = self._sent(model, prompt, progress)
            if of_a_sweep and not lookups_in(text)[0].strip():
                message = f"{model.name} only asked for files."
                raise WidereadError(Cause.EMPTY_REPLY, message, suggestion="Try again.", recoverable=True)
            if self.uses_cache:
                ttl = self.settings.sweep_cache_ttl if of_a_sweep else self.settings.cache_ttl
                self.cache.put(key, text, ttl)
            self._given_out(model, prompt, of_a_sweep)
            return text
        finally:
            in_flight.release()

    def reuse(self, prompt: Prompt, *, of_a_sweep: bool = False) -> str | None:
        model, text = self.cached(prompt, of_a_sweep=of_a_sweep) or (None, None)
        if model:
            self._given_out(model, prompt, of_a_sweep)
        return text

    def cached(self, prompt: Prompt, *, of_a_sweep: bool) -> tuple[Model, str] | None:
        """Return a cached reply and its model. Under `fresh`, only a reply that came since this call began will do."""
        if not self.uses_cache:
            return None
        since = self._started if self.fresh else 0
        for model in self.route.acceptable if of_a_sweep else self.route.so_far:
            if (text := self.cache.get(self._key(model, prompt), since)) is not None:
                return model, text
        return None

    def forget(self) -> None:
        """Drop this call's useless replies from the cache, so that a retry asks again. A sweep's cost too much."""
        self.cache.delete(self._short_lived)

    def _sent(self, model: Model, prompt: Prompt, progress: Progress) -> str:
        try:
            reply = self.sender.send(model, prompt, progress, has_fallback=self.route.has_fallback(model))
        except CutOff as cut:
            cut.partial = replace(cut.partial, text=self._redacted(cut.partial.text, prompt))
            raise
        self.route.heard_from(model, prompt.tokens)
        return self._redacted(reply.text, prompt)

    def _given_out(self, model: Model, prompt: Prompt, of_a_sweep: bool) -> None:
        self.authors.append(model.name)
        if not of_a_sweep:
            self._short_lived.append(self._key(model, prompt))

    def _redacted(self, reply: str, prompt: Prompt) -> str:
        """Mask a reply's secrets, but no text of the prompt: out of its file, a line can look like a secret."""
        pieces = []
        for text in _TAGS.split(reply):
            unsent = [
                found for found in self.secrets_in(text) if text[found.start : found.end] not in prompt.user
            ]
            pieces.append(mask(text, unsent, self.marker))
        return "".join(pieces)

    def _key(self, model: Model, prompt: Prompt) -> str:
        """Saving a file moves it in the prompt, which is no reason to ask again."""
        user = in_any_order(prompt.user)
        parts = (model.name, model.endpoint, self.settings.thinking_level, prompt.system, user)
        return digest_of("\0".join(part for part in parts if part is not None))
