"""Getting one prompt answered by one model: waiting, asking again and going on, within its share of the time."""

import logging
import math
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from wideread.consult.allowance import Allowance, Charge, after_failure
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Clock, Progress
from wideread.models.failures import CutOff, ModelFailure, Paused, Remedy, endless, stalled, too_large
from wideread.models.interface import Model, Prompt, Reply, Reported

log = logging.getLogger(__name__)

_LONGEST_BACK_OFF = 60
# Each of these two is a bill for the whole prompt.
_MOST_BAD_REPLIES = 2
_MOST_CONTINUATIONS = 8
_LONGEST_ANSWER = 4 * 1024 * 1024
# A model that thinks is as silent as one that hangs, so it gets most of the time, but never the next model's.
_SHARE_OF_THE_TIME = 2 / 3
_NEVER_STARTED = (Cause.CLI_NOT_INSTALLED, Cause.INVALID_SETTING)


class Sender:
    """Sends the requests of one call, whose threads share it. `on_failure` is told of each failed attempt."""

    def __init__(
        self,
        allowance: Allowance,
        clock: Clock,
        max_attempts: int,
        request_seconds: float,
        on_failure: Callable[[Model, ModelFailure], None] = lambda _model, _failure: None,
    ) -> None:
        self.allowance, self._on_failure = allowance, on_failure
        self._clock, self._max_attempts, self._request_seconds = clock, max_attempts, request_seconds
        self._rate_limited: set[str] = set()
        self._single_file = threading.Lock()
        self._counting = threading.Lock()
        self._under_way: list[int] = []
        self.requests = self.tokens = 0
        self.reported = Reported()

    def send(self, model: Model, prompt: Prompt, progress: Progress, *, has_fallback: bool) -> Reply:
        seconds = _SHARE_OF_THE_TIME * progress.seconds_left if has_fallback else math.inf
        share = progress.within(round(seconds, 2))
        share.message = progress.message
        self._under_way.append(prompt.tokens)
        try:
            return self._with_continuations(model, prompt, share, has_fallback)
        except WidereadError as error:
            if error.cause is Cause.ANALYSIS_TIMEOUT and has_fallback and progress.seconds_left > 0:
                raise stalled(error) from None
            raise
        finally:
            self._under_way.remove(prompt.tokens)

    def _with_continuations(
        self, model: Model, prompt: Prompt, progress: Progress, has_fallback: bool
    ) -> Reply:
        tokens_used: set[bytes] = set()
        while True:
            try:
                return self._with_retries(model, prompt, progress, has_fallback)
            except Paused as paused:
                if paused.continuation.token in tokens_used or len(tokens_used) == _MOST_CONTINUATIONS:
                    raise
                tokens_used.add(paused.continuation.token)
                prompt = replace(prompt, continuation=paused.continuation)

    def _with_retries(self, model: Model, prompt: Prompt, progress: Progress, has_fallback: bool) -> Reply:
        attempt, bad_replies, delay, stage = 0, 0, 0.0, progress.message
        last: ModelFailure | None = None
        while True:
            attempt += 1
            try:
                with self._turn(model, progress):
                    self._clock.sleep(delay, progress)
                    return self._request(model, prompt, progress, stage)
            except ModelFailure as failure:
                log.info("%s failed on attempt %d: %s", model.name, attempt, failure.cause)
                self._on_failure(model, failure)
                if last and _is_over_the_quota(prompt, last) and _is_over_the_quota(prompt, failure):
                    raise too_large(failure.message, prompt.tokens, None) from None
                last, delay = failure, _delay(failure, attempt)
                bad_replies += failure.remedy is Remedy.ASK_AGAIN
                is_last_try = attempt == self._max_attempts or bad_replies == _MOST_BAD_REPLIES
                if is_last_try or delay >= progress.seconds_left:
                    raise
                if has_fallback and not self._can_spare_a_retry(model, prompt):
                    raise
                if failure.cause is Cause.RATE_LIMIT:
                    self._rate_limited.add(model.name)
                state = "gave no usable answer" if failure.remedy is Remedy.ASK_AGAIN else "is busy"
                progress.report(f"{model.name} {state}; trying again in {math.ceil(delay)} s")
            except WidereadError as error:
                if error.cause is Cause.SPEND_LIMIT and last:
                    raise after_failure(error, f"{last.cause}: {last.message}") from None
                raise

    def _can_spare_a_retry(self, model: Model, prompt: Prompt) -> bool:
        """Return True if the caps leave room for the next model even after every running request fails once more."""
        tokens = sum(self._under_way) + max(prompt.tokens, self.allowance.planned)
        return not self.allowance.refusal(self.allowance.expected(model, tokens))

    def _request(self, model: Model, prompt: Prompt, progress: Progress, stage: str) -> Reply:
        charge = self.allowance.admit(model, prompt.tokens, progress)
        progress.report(stage)
        with self._counting:
            self.requests += 1
        request = progress.within(self._request_seconds)
        request.message = f"Waiting for {model.name}"
        try:
            reply = self._counted(model.complete(prompt, request), charge)
        except WidereadError as error:
            self._account_for(error, charge)
            if isinstance(error, CutOff):
                _require_bounded(model, error.partial)
            raise
        _require_bounded(model, reply)
        return reply

    def _account_for(self, error: WidereadError, charge: Charge) -> None:
        if isinstance(error, CutOff):
            self._counted(error.partial, charge)
        elif isinstance(error, ModelFailure) and error.billed:
            self._counted(error.billed, charge)
        elif error.cause in _NEVER_STARTED or (isinstance(error, ModelFailure) and not error.connected):
            self.allowance.refund(charge)
        elif isinstance(error, ModelFailure) and any(error.quota):
            self.allowance.learn(charge, error.quota)

    def _counted(self, reply: Reply, charge: Charge) -> Reply:
        log.info("%s read %d tokens and wrote %d", charge.model.name, reply.input_tokens, reply.output_tokens)
        self.allowance.settle(charge, reply.input_tokens)
        with self._counting:
            self.tokens += reply.input_tokens + reply.output_tokens
            self.reported = self.reported.plus(reply.reported)
        return reply

    @contextmanager
    def _turn(self, model: Model, progress: Progress) -> Iterator[None]:
        """Once a model has said to slow down, requests go one at a time, or they would take each other's quota."""
        if model.name not in self._rate_limited:
            yield
            return
        while not self._single_file.acquire(timeout=0.05):
            progress.check()
        try:
            yield
        finally:
            self._single_file.release()


def _require_bounded(model: Model, reply: Reply) -> None:
    """A back end's own limit is on what is transferred, which may be mostly envelopes, or compressed."""
    if len(reply.text.encode(errors="replace")) > _LONGEST_ANSWER:
        raise endless(model.name)


def _is_over_the_quota(prompt: Prompt, failure: ModelFailure) -> bool:
    """Return True if the prompt alone might exceed the token quota. No tokenizer makes two tokens of a byte."""
    quota = failure.quota.tokens if failure.remedy is Remedy.WAIT else None
    return quota is not None and len((prompt.system + prompt.user).encode()) > quota


def _delay(failure: ModelFailure, attempt: int) -> float:
    """Return the seconds to wait before the next attempt, or infinity if waiting cannot help."""
    if failure.remedy is Remedy.WAIT:
        return (failure.retry_after or 0) + random.random()
    if failure.remedy in (Remedy.BACK_OFF, Remedy.ASK_AGAIN):
        doubled = 2 ** min(attempt - 1, 6) * (1 + random.random() / 2)
        return float(min(_LONGEST_BACK_OFF, max(doubled, failure.retry_after or 0)))
    return math.inf
