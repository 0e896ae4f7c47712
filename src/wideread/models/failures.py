"""How a request can fail. A back end says what went wrong and what may help; `consult` acts on it."""

import re
from enum import Enum, auto
from typing import NamedTuple

from wideread.domain.errors import LOWER_BUDGET, NARROW_TARGET, Cause, WidereadError
from wideread.models.free_tier import names_a_free_tier_quota
from wideread.models.interface import Reply

_LONGEST_WAIT = 300
_HOUR = 3600


class Remedy(Enum):
    WAIT = auto()
    """For `retry_after`, then ask again."""
    BACK_OFF = auto()
    SHRINK = auto()
    NEXT_MODEL = auto()


class Quota(NamedTuple):
    """What a service allows a minute, as far as it said."""

    requests: int | None = None
    tokens: int | None = None


class ModelFailure(WidereadError):
    """A failure with a remedy. Any other `WidereadError` from a back end ends the call."""

    remedy: Remedy
    token_limit: int | None = None
    """For SHRINK, the most input tokens, by our estimate, that should get through."""
    avoid_for: float = 0
    """Seconds for which later calls should pass over this model."""
    quota: Quota = Quota()
    connected: bool = True
    """False only when it is certain that the service got nothing."""
    is_free_tier: bool = False
    """Whether the reply named one of Google's quotas for unpaid keys."""


class CutOff(WidereadError):
    """A reply that ended early. What came of it is never an answer, but its whole edits can be used."""

    def __init__(self, message: str, partial: Reply, *, suggestion: str, recoverable: bool) -> None:
        super().__init__(Cause.REPLY_TRUNCATED, message, suggestion=suggestion, recoverable=recoverable)
        self.partial = partial


def with_tier(error: WidereadError, reply: str) -> WidereadError:
    """Mark a failure whose `reply`, which is all that the service said, names a free-tier quota."""
    if isinstance(error, ModelFailure) and names_a_free_tier_quota(reply):
        error.is_free_tier = True
    return error


def rate_limited(message: str, delay: float | None, quota: Quota = ModelFailure.quota) -> WidereadError:
    if delay and delay > _LONGEST_WAIT:
        return out_of_quota(message, delay)
    suggestion = "Try again in a minute, or lower WIDEREAD_RPM and WIDEREAD_TPM to match your quota."
    failure = ModelFailure(Cause.RATE_LIMIT, message, suggestion=suggestion, recoverable=True)
    failure.remedy, failure.retry_after = Remedy.WAIT, 60 if delay is None else delay
    failure.quota = quota
    return failure


def out_of_quota(message: str, delay: float | None = None, *, renews: bool = True) -> WidereadError:
    suggestion = (
        f"{'Wait for the quota to renew' if renews else 'Turn on billing'}, or add to WIDEREAD_MODELS."
    )
    failure = ModelFailure(
        Cause.QUOTA_EXCEEDED, message, suggestion=suggestion, recoverable=renews, retry_after=delay
    )
    failure.remedy, failure.avoid_for = Remedy.NEXT_MODEL, min(delay or _HOUR, _HOUR)
    return failure


def too_large(message: str, size: int, limit: int | None, counted: int | None = None) -> ModelFailure:
    """`size` is our estimate of the prompt; `limit` and `counted` are the service's figures, if it gave them."""
    failure = ModelFailure(Cause.CONTEXT_TOO_LARGE, message, suggestion="Ask about less at a time.").advising(
        **LOWER_BUDGET, **NARROW_TARGET
    )
    if limit and counted and counted > size:
        limit = limit * size // counted
    failure.remedy, failure.token_limit = (
        Remedy.SHRINK,
        int(0.9 * limit if limit and limit < size else 0.6 * size),
    )
    return failure


def no_such_model(message: str, suggestion: str, cause: Cause = Cause.MODEL_UNAVAILABLE) -> WidereadError:
    failure = ModelFailure(cause, message, suggestion=suggestion)
    failure.remedy, failure.avoid_for = Remedy.NEXT_MODEL, _HOUR if cause is Cause.MODEL_UNAVAILABLE else 0
    return failure


def overloaded(message: str, delay: float | None = None) -> WidereadError:
    suggestion = "Try again later, or add another model to WIDEREAD_MODELS."
    failure = ModelFailure(
        Cause.MODEL_UNAVAILABLE, message, suggestion=suggestion, recoverable=True, retry_after=delay
    )
    failure.remedy, failure.avoid_for = Remedy.BACK_OFF, 60
    return failure


def unreachable(model: str, error: Exception, endpoint_variable: str) -> WidereadError:
    message = f"The connection to {model} failed: {str(error) or type(error).__name__}"
    suggestion = f"Check the network, and {endpoint_variable} if it is set."
    failure = ModelFailure(Cause.API_ERROR, message, suggestion=suggestion, recoverable=True)
    failure.remedy, failure.connected = Remedy.BACK_OFF, not _is_before_connecting(error)
    return failure


def _is_before_connecting(error: Exception) -> bool:
    import httpx2

    never_sent = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.UnsupportedProtocol)
    # Of a CLI's connection we have only its words.
    return isinstance(error, never_sent) or bool(re.search("ECONNREFUSED|ENOTFOUND|EAI_AGAIN", str(error)))


def stalled(timeout: WidereadError) -> WidereadError:
    """Later calls do not pass over the model: they may be more patient."""
    failure = ModelFailure(timeout.cause, timeout.message, suggestion=timeout.suggestion, recoverable=True)
    failure.remedy = Remedy.NEXT_MODEL
    return failure.advising(**LOWER_BUDGET)


def bad_key(message: str, suggestion: str) -> WidereadError:
    return WidereadError(Cause.AUTH_INVALID, message, suggestion=suggestion)


def out_of_credit(message: str) -> WidereadError:
    return WidereadError(
        Cause.QUOTA_EXCEEDED, message, suggestion="Add credit, or raise the account's spending cap."
    )


def refused(message: str) -> WidereadError:
    return WidereadError(Cause.API_ERROR, message, suggestion="Check the model's name and the endpoint.")


def blocked(model: str, what: str, reason: str) -> WidereadError:
    message = f"{model} blocked {what} ({reason})."
    return WidereadError(
        Cause.CONTENT_BLOCKED, message, suggestion="Reword the request.", details={"reason": reason}
    ).advising(**NARROW_TARGET)


def empty(model: str) -> WidereadError:
    return WidereadError(
        Cause.EMPTY_REPLY, f"{model} gave an empty answer.", suggestion="Try again.", recoverable=True
    )


def ended_early(model: str, partial: Reply) -> WidereadError:
    message = f"The reply from {model} ended before the answer did."
    return CutOff(message, partial, suggestion="Try again.", recoverable=True)


def hit_output_limit(model: str, partial: Reply) -> WidereadError:
    message = f"{model} reached its output limit before it finished."
    return CutOff(message, partial, suggestion="Ask for less at a time.", recoverable=False)


def garbled(model: str, endpoint_variable: str) -> WidereadError:
    message = f"The reply from {model} is not in the format of its API."
    suggestion = f"Try again, and check {endpoint_variable} if it is set."
    return WidereadError(Cause.API_ERROR, message, suggestion=suggestion, recoverable=True)


def endless(model: str) -> WidereadError:
    message = f"The reply from {model} grew far past any real answer, and was stopped."
    return WidereadError(
        Cause.API_ERROR, message, suggestion="Try again, or name another model.", recoverable=True
    )
