"""The one error type that callers see, and its causes."""

from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from enum import StrEnum, auto
from typing import Any, Self


class Cause(StrEnum):
    """The reason for a failure, which a client sees as the error's `type`."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name

    INVALID_ARGUMENT = auto()
    INVALID_SETTING = auto()
    INVALID_TARGET = auto()
    UNKNOWN_TOOL = auto()
    NOT_ALLOWED = auto()
    RESULT_NOT_FOUND = auto()
    INCOMPLETE_PROPOSAL = auto()
    FILE_CHANGED = auto()
    WRITE_FAILED = auto()
    MODULE_NOT_CONFIGURED = auto()
    AUTH_INVALID = auto()
    RATE_LIMIT = auto()
    QUOTA_EXCEEDED = auto()
    CONTEXT_TOO_LARGE = auto()
    MODEL_UNAVAILABLE = auto()
    ANALYSIS_TIMEOUT = auto()
    CONTENT_BLOCKED = auto()
    REPLY_TRUNCATED = auto()
    EMPTY_REPLY = auto()
    API_ERROR = auto()
    CLI_NOT_INSTALLED = auto()
    SPEND_LIMIT = auto()
    QUEUE_FULL = auto()
    INTERRUPTED = auto()
    CANCELLED = auto()
    STORE_UNAVAILABLE = auto()
    INTERNAL_ERROR = auto()


# Every other cause is the failure of a model, a service or the disk.
_FAMILIES = {
    Cause.INVALID_ARGUMENT: "VALIDATION_ERROR",
    Cause.INVALID_SETTING: "VALIDATION_ERROR",
    Cause.INVALID_TARGET: "VALIDATION_ERROR",
    Cause.INCOMPLETE_PROPOSAL: "VALIDATION_ERROR",
    Cause.FILE_CHANGED: "VALIDATION_ERROR",
    Cause.SPEND_LIMIT: "VALIDATION_ERROR",
    Cause.UNKNOWN_TOOL: "NOT_FOUND",
    Cause.RESULT_NOT_FOUND: "NOT_FOUND",
    Cause.MODULE_NOT_CONFIGURED: "UNAUTHORIZED",
    Cause.AUTH_INVALID: "UNAUTHORIZED",
    Cause.NOT_ALLOWED: "UNAUTHORIZED",
    Cause.INTERNAL_ERROR: "INTERNAL_ERROR",
}

LOWER_BUDGET = {"budget": "Or lower the budget."}
NARROW_TARGET = {"target": "Or narrow the target."}


class WidereadError(Exception):
    """An expected failure. `recoverable` says that the same call may work later, unchanged."""

    def __init__(
        self,
        cause: Cause,
        message: str,
        *,
        suggestion: str | None = None,
        details: dict[str, Any] | None = None,
        recoverable: bool = False,
        retry_after: float | None = None,
        code: str | None = None,
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.message = message
        self.suggestion = suggestion
        self.details = details or {}
        self.recoverable = recoverable
        self.retry_after = retry_after
        self.code = code or _FAMILIES.get(cause, "SERVICE_UNAVAILABLE")
        self._advice_by_argument: dict[str, str] = {}

    @property
    def is_bad_input(self) -> bool:
        return self.code in ("VALIDATION_ERROR", "NOT_FOUND")

    def advising(self, **by_argument: str) -> Self:
        """Add sentences to the suggestion. Each is shown only by a tool that has the argument with that wire name."""
        self._advice_by_argument |= by_argument
        return self

    def for_tool_with(self, arguments: Collection[str]) -> Self:
        advice = [sentence for name, sentence in self._advice_by_argument.items() if name in arguments]
        self.suggestion = " ".join(filter(None, [self.suggestion, *advice])) or None
        self._advice_by_argument = {}
        return self

    def scrubbed(self, scrub: Callable[[str], str]) -> Self:
        """Mask the secrets in this error. It may quote an argument or a service, and either may hold one."""
        self.message = scrub(self.message)
        self.args = (self.message,)
        self.details = _scrubbed(self.details, scrub)
        return self

    def to_json(self) -> dict[str, Any]:
        return {
            "error": {
                "code": self.code,
                "type": self.cause.value,
                "message": self.message,
                "details": self.details,
                "recoverable": self.recoverable,
                "retryAfter": self.retry_after,
                "suggestion": self.suggestion,
            }
        }


def _scrubbed(value: Any, scrub: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _scrubbed(item, scrub) for key, item in value.items()}
    if isinstance(value, list):
        return [_scrubbed(item, scrub) for item in value]
    return scrub(value) if isinstance(value, str) else value


class Cancelled(BaseException):
    """The caller no longer wants the result. Like KeyboardInterrupt, it is not a failure."""


def did_you_mean(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    nearest = get_close_matches(name, list(known), n=1, cutoff=cutoff)
    return f"Did you mean {nearest[0]}?" if nearest else None


def near_ones(name: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(name, list(known), n=3, cutoff=0.5)
    return f"Did you mean {' or '.join(nearest)}?" if nearest else ""
