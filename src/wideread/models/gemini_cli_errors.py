"""The Gemini CLI's failures as ours. It keeps Google's status and message, but mostly drops the details."""

import re
from typing import Any, NamedTuple

from wideread.domain.errors import Cause, WidereadError
from wideread.models import failures, gemini_errors
from wideread.models.failures import UNPAID_KEY_TERMS
from wideread.models.gemini_cli_text import objects_in
from wideread.models.interface import Reply
from wideread.process_group import CANNOT_START

HOW_TO_INSTALL = "Run `npm install -g @google/gemini-cli`, which needs Node 20, or name another model."

_NO_CREDENTIALS = 41
_TOOL_CALLED = (53, 54)
_OWN_EXIT_CODES = {
    42: "it rejected its input",
    44: "its sandbox failed",
    52: "it rejected its settings",
    55: "it does not trust its folder",
    130: "it was interrupted",
}
# An exit code holds only the low byte of the HTTP status.
_STATUSES = {status % 256: status for status in (400, 401, 402, 403, 404, 408, 429, 499, 500, 502, 503, 504)}
_STATUS = re.compile(r'\b(?:status|code)"?:? ([45]\d\d)\b', re.I)
_QUOTA = re.compile(
    r"QuotaError|RESOURCE_EXHAUSTED|quota exceeded|(?:exceeded|exhausted) your [\w ]{0,20}(?:quota|capacity)"
    r"|\b(?:status|code|error)\W{1,3}429\b|too many requests",
    re.I,
)
_RETRYING = re.compile(r"\bRetrying (?:after|with backoff)")
_LASTING_QUOTA = re.compile(r"TerminalQuotaError|daily|per ?day", re.I)
_TOKEN_QUOTA = re.compile(r"input_token\w*, limit: (\d+)")
_DELAY = re.compile(r"retry (?:after|in) (\d+(?:\.\d+)?s)")
_CONNECTION = re.compile(r"fetch failed|ECONN\w+|ENOTFOUND|ETIMEDOUT|EAI_AGAIN|socket hang up|\bterminated\b")
_ERROR_OBJECT = re.compile(r'\{\s*"(?:error|session_id)"')
_NOISE = re.compile(r"^(?:[ \t]+at |Warning: |Ripgrep |\[STARTUP\]).*|Full report available at: \S+", re.M)
_FINISH_REASONS = {
    "safety": "SAFETY",
    "recitation": "RECITATION",
    "other policy": "OTHER",
    "token limit": "MAX_TOKENS",
    "malformed function": "MALFORMED_FUNCTION_CALL",
    "unexpected tool": "UNEXPECTED_TOOL_CALL",
    "empty response": "STOP",
    "no final response": "STOP",
}


class CliReport(NamedTuple):
    """What the CLI left behind when it failed."""

    error: dict[str, Any] | None
    """The error object on its standard output, if there was one."""
    stderr: str
    exit_code: int | None


def has_failed(stderr: str) -> bool:
    """Return True if a CLI that is still running has hit a quota, or is about to try again by itself."""
    return bool(_QUOTA.search(stderr) or _RETRYING.search(stderr))


def cannot_start(model: str, why: str) -> WidereadError:
    message = f"The `gemini` program for {model} could not be started: {why}"
    return failures.next_model(message, HOW_TO_INSTALL, Cause.CLI_NOT_INSTALLED)


def from_report(
    model: str, report: CliReport, partial: Reply, size: int, location: str | None
) -> WidereadError:
    error = _most_telling_error(report)
    if error.get("type") == "INVALID_STREAM":
        return _from_invalid_stream(model, str(error.get("message")).lower(), partial)
    stderr = " ".join(_NOISE.sub("", report.stderr).split())
    said = " ".join(str(error.get("message") or stderr[-600:]).split())
    status = _status(error, f"{said} {stderr}", report.exit_code)
    if status is None:
        return _from_exit(model, report.exit_code, said[:600], partial)
    if status == 429 and not error.get("details"):
        error = {"details": _quota_details(f"{said} {stderr}")}
    failure = gemini_errors.from_status(model, status, error | {"message": said}, size, location)
    return failures.with_tier(failure, stderr)


def _most_telling_error(report: CliReport) -> dict[str, Any]:
    """Google's own JSON, where the CLI quotes it, or else the CLI's last word."""
    texts = [report.stderr, str((report.error or {}).get("message"))]
    found = [quoted.get("error") for text in texts for quoted in objects_in(text, _ERROR_OBJECT)]
    errors = [error for error in found if isinstance(error, dict)]
    detailed = next((error for error in errors if error.get("details")), None)
    return detailed or report.error or (errors[-1] if errors else {})


def _status(error: dict[str, Any], text: str, exit_code: int | None) -> int | None:
    code = error.get("code")
    if isinstance(code, int) and 400 <= code < 600:
        return code
    if exit_code in _STATUSES:
        return _STATUSES[exit_code]
    if exit_code == _NO_CREDENTIALS:
        return None
    if found := _STATUS.search(text):
        return int(found[1])
    if "ModelNotFoundError" in text:
        return 404
    return 429 if _QUOTA.search(text) else None


def _quota_details(text: str) -> list[dict[str, Any]]:
    """Google's details, rebuilt from the prose."""
    quotas = [{"quotaId": "InputTokens", "quotaValue": limit} for limit in _TOKEN_QUOTA.findall(text)]
    if _LASTING_QUOTA.search(text):
        quotas.append({"quotaId": "PerDay"})
    return [{"violations": quotas}, *({"retryDelay": delay} for delay in _DELAY.findall(text))]


def _from_invalid_stream(model: str, said: str, partial: Reply) -> WidereadError:
    reason = next((reason for words, reason in _FINISH_REASONS.items() if words in said), None)
    if reason is None and not partial.text.strip():
        # A blocked prompt looks like this too: the CLI drops the reason.
        return failures.empty(model, partial)
    return gemini_errors.from_finish(model, reason, partial)


def _from_exit(model: str, exit_code: int | None, said: str, partial: Reply) -> WidereadError:
    if exit_code == _NO_CREDENTIALS:
        suggestion = "Set GEMINI_API_KEY, or run `gemini` once and sign in with a Code Assist account."
        return failures.bad_key(
            f"{model} has no usable credentials: {said}", f"{suggestion} {UNPAID_KEY_TERMS}"
        )
    if exit_code == CANNOT_START:
        return cannot_start(model, said)
    if exit_code in _TOOL_CALLED:
        return failures.stopped(model, "it called a tool", partial)
    if _CONNECTION.search(said) or _RETRYING.search(said):
        return failures.unreachable(model, ConnectionError(said), "GOOGLE_GEMINI_BASE_URL")
    if partial.text.strip():
        return failures.ended_early(model, partial)
    why = _OWN_EXIT_CODES.get(exit_code or 0, f"exit code {exit_code}" if exit_code else "unreadable output")
    return WidereadError(
        Cause.API_ERROR,
        f"{model} gave no answer ({why}). {said}".strip(),
        suggestion="Check that `gemini` works by itself, and is version 0.72 or newer.",
        recoverable=exit_code not in (42, 44, 52, 55),
    )
