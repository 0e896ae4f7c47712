"""Reading what the Gemini CLI prints, in its `json` or its `stream-json` format."""

import re
from dataclasses import dataclass
from typing import Any

from wideread.formats.json import values_in

_LINE_OF_JSON = re.compile(r"^\{", re.M)
_MAX_MALFORMED = 50


@dataclass(frozen=True)
class Output:
    text: str
    finished: bool
    error: dict[str, Any] | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    sent_nothing: bool = False


def parse(stdout: str) -> Output:
    objects = objects_in(stdout, _LINE_OF_JSON)
    whole = next((each for each in objects if "type" not in each and {"response", "error"} & {*each}), None)
    return _from_events(objects) if whole is None else _from_object(whole)


def objects_in(text: str, start: re.Pattern[str]) -> list[dict[str, Any]]:
    """Return the JSON objects that begin where `start` matches, among other text."""
    return [found.value for found in values_in(text, start, _MAX_MALFORMED)]


def _from_object(whole: dict[str, Any]) -> Output:
    response, models = whole.get("response"), _object(whole.get("stats")).get("models")
    tokens = [_object(_object(model).get("tokens")) for model in _object(models).values()]
    return Output(
        text=response if isinstance(response, str) else "",
        finished=isinstance(response, str),
        error=_error(whole["error"]) if whole.get("error") else None,
        input_tokens=sum(_count(each, "prompt") for each in tokens),
        output_tokens=sum(_count(each, "candidates") + _count(each, "thoughts") for each in tokens),
        sent_nothing=models == {},
    )


def _from_events(events: list[dict[str, Any]]) -> Output:
    pieces = [each.get("content") for each in events if each.get("role") == "assistant"]
    result, complaint = _last(events, "result"), _last(events, "error")
    stats = _object(result.get("stats"))
    # An error with no detail in the result is what the other format calls an invalid stream.
    error = result.get("error") or {"type": "INVALID_STREAM", "message": complaint.get("message", "")}
    return Output(
        text="".join(piece for piece in pieces if isinstance(piece, str)),
        finished=bool(result),
        error=_error(error) if result.get("status") == "error" else None,
        input_tokens=_count(stats, "input_tokens"),
        output_tokens=max(
            _count(stats, "output_tokens"),
            # Thinking is counted only in the total.
            _count(stats, "total_tokens") - _count(stats, "input_tokens"),
        ),
        sent_nothing=stats.get("models") == {},
    )


def _last(events: list[dict[str, Any]], kind: str) -> dict[str, Any]:
    return next((each for each in reversed(events) if each.get("type") == kind), {})


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _error(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"message": str(value)}


def _count(counts: dict[str, Any], key: str) -> int:
    value = counts.get(key)
    return value if isinstance(value, int) and value > 0 else 0
