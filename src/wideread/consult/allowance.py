"""The spending caps and the rate limits. Every request passes here first, retries included."""

import math
import threading
import uuid
from collections import Counter
from typing import NamedTuple

from wideread.domain.errors import LOWER_BUDGET, NARROW_TARGET, Cause, WidereadError
from wideread.domain.progress import Clock, Progress
from wideread.domain.text import digest_of
from wideread.models.failures import Quota
from wideread.models.interface import Model
from wideread.settings import Settings
from wideread.store.limits import Limits

MEMORY_SECONDS = 3600
# In less, a service's own additions to the prompt would skew the ratio.
_FEWEST_TO_CALIBRATE = 1000


class Charge(NamedTuple):
    """What one request was charged before it was sent."""

    request: str
    model: Model
    estimate: int
    tokens: int


def memory_key(kind: str, model: Model, settings: Settings) -> str:
    """Another key has other quotas, and what was learnt must not outlast a setting that overrules it."""
    windows = dict(settings.context_window)
    overruling = {
        "limit": [windows.get(model.name) or windows.get(""), settings.tpm],
        "quota": [settings.rpm, settings.tpm],
    }
    return digest_of("\0".join([kind, model.name, model.endpoint, *settings.keys, str(overruling.get(kind))]))


class Allowance:
    """The tokens that one call may spend. A request costs our estimate, or the service's count if that is higher."""

    def __init__(self, settings: Settings, limits: Limits, clock: Clock) -> None:
        self._settings, self._limits, self._clock = settings, limits, clock
        self._spent = 0
        self._estimated: Counter[str] = Counter()
        self._reported: Counter[str] = Counter()
        self._was_undercharged = False
        self._lock = threading.Lock()
        self.planned = 0
        """The estimate for a sweep's requests that have no reply yet."""

    def expected(self, model: Model | None, estimate: int) -> int:
        """Scale an estimate by how the model has lately counted. Plans do not, or shards and cache keys would move."""
        ratio = self._limits.recall(memory_key("ratio", model, self._settings)) if model else None
        return math.ceil(estimate * max(1, ratio or 1))

    def require(self, tokens: int) -> None:
        """Refuse a plan that the caps would not let through."""
        if refusal := self.refusal(tokens):
            raise refusal

    def refusal(self, tokens: int) -> WidereadError | None:
        for setting, cap, spent in self._caps():
            if spent + tokens > cap:
                return _over(setting, cap, spent, tokens)
        return None

    def overruns(self) -> list[str]:
        """Return a note for each cap that was exceeded. The service's count is known only once it has been spent."""
        try:
            caps = self._caps() if self._was_undercharged else []
        except WidereadError as error:
            return [f"The day's spending could not be checked. {error.message}"]
        return [
            f"The service counted more input tokens than were estimated, so {spent:,} are spent, "
            f"which is over {setting} ({cap:,})."
            for setting, cap, spent in caps
            if spent > cap
        ]

    def admit(self, model: Model, estimate: int, progress: Progress) -> Charge:
        """Wait for the request's turn, and charge it."""
        request, tokens = uuid.uuid4().hex, self.expected(model, estimate)
        self.require(tokens)
        while wait := self._limits.take_turn(request, model.name, tokens, *self._rates(model)):
            progress.report(
                f"Waiting {math.ceil(wait)} s for WIDEREAD_RPM, WIDEREAD_TPM or the model's quota"
            )
            self._clock.sleep(wait, progress)
        progress.check()
        with self._lock:
            self.require(tokens)
            while not self._limits.spend(request, tokens, self._settings.max_day_tokens):
                self.require(tokens)
            self._spent += tokens
        return Charge(request, model, estimate, tokens)

    def settle(self, charge: Charge, reported: int) -> None:
        """Correct the charge for a request that the model read, by the count that the service reported."""
        name, tokens = charge.model.name, max(charge.estimate, reported)
        self._amend(charge, spent=tokens, read=tokens)
        with self._lock:
            self.planned -= charge.estimate
            self._was_undercharged |= tokens > charge.tokens
            self._estimated[name] += charge.estimate
            self._reported[name] += reported
            if self._estimated[name] >= _FEWEST_TO_CALIBRATE:
                ratio = self._reported[name] / self._estimated[name]
                self._limits.remember(
                    memory_key("ratio", charge.model, self._settings), ratio, MEMORY_SECONDS
                )

    def refund(self, charge: Charge) -> None:
        """Take back the charge for a request that never reached the service."""
        self._amend(charge, spent=0, read=0)

    def learn(self, charge: Charge, quota: Quota) -> None:
        """Remember the quota that refused a request, which stays charged but took none of the minute's tokens."""
        self._amend(charge, spent=charge.tokens, read=0)
        with self._lock:
            known = self._quota(charge.model)
            both = Quota(quota.requests or known.requests, quota.tokens or known.tokens)
            self._limits.remember(memory_key("quota", charge.model, self._settings), both, MEMORY_SECONDS)

    def _amend(self, charge: Charge, *, spent: int, read: int) -> None:
        with self._lock:
            self._limits.amend(charge.request, spent=spent, read=read)
            self._spent += spent - charge.tokens

    def _caps(self) -> list[tuple[str, int, int]]:
        return [
            ("WIDEREAD_MAX_CALL_TOKENS", self._settings.max_call_tokens, self._spent),
            ("WIDEREAD_MAX_DAY_TOKENS", self._settings.max_day_tokens, self._limits.spent_today()),
        ]

    def _rates(self, model: Model) -> tuple[int, int]:
        quota, rpm, tpm = self._quota(model), self._settings.rpm, self._settings.tpm
        return min(rpm, quota.requests or rpm), min(tpm, quota.tokens or tpm)

    def _quota(self, model: Model) -> Quota:
        return Quota(*self._limits.recall(memory_key("quota", model, self._settings)) or ())


def after_failure(refusal: WidereadError, failure: str) -> WidereadError:
    """Add the earlier failure to a cap's refusal, as a higher cap may not be what the user needs."""
    refusal.message += f" Before that: {failure}"
    refusal.args = (refusal.message,)
    return refusal


def _over(setting: str, cap: int, spent: int, tokens: int) -> WidereadError:
    already = f", and {spent:,} are spent already" if spent else ""
    return WidereadError(
        Cause.SPEND_LIMIT,
        f"This needs {tokens:,} input tokens{already}, but {setting} is {cap:,}.",
        suggestion=f"Set {setting} to {spent + tokens} or more.",
        details={"setting": setting, "cap": cap, "needed": spent + tokens},
        recoverable="DAY" in setting and tokens <= cap,
    ).advising(**NARROW_TARGET, depth="Or ask for less depth.", **LOWER_BUDGET)
