"""A client's arguments as a request. Clients are sloppy about types and case, but a wrong name is an error."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from wideread.domain.errors import Cause, WidereadError, did_you_mean
from wideread.domain.text import valid_unicode
from wideread.toolkit.record import In, input_schema

_ADDED_BY_CLIENTS = {"wait_for_previous"}
_NOT_GIVEN: tuple[object, ...] = (None, "", [], {}, "null")
_MOST_ITEMS = 2_000


def parse_arguments(request: type[In], arguments: Mapping[str, Any]) -> In:
    schema = input_schema(request)
    properties, required = schema["properties"], schema.get("required", [])
    values = {}
    for name in (name for name in arguments if name not in _ADDED_BY_CLIENTS):
        if name not in properties:
            raise _unknown(name, list(properties))
        value = _decoded(arguments[name], properties[name]["type"])
        if isinstance(value, list | dict) and len(value) > _MOST_ITEMS:
            raise _invalid([(name, f"It should have at most {_MOST_ITEMS:,} items")])
        if name in required and isinstance(value, str) and not value.strip():
            raise _invalid([(name, "It must not be empty")])
        if name in required or value not in _NOT_GIVEN:
            values[name] = _as_listed(value, properties[name])
    try:
        return request.model_validate(values)
    except ValidationError as error:
        problems = [(".".join(map(str, problem["loc"])), problem["msg"]) for problem in error.errors()]
        invalid = _invalid(problems)
        if "analysisMode" in properties and any(name == "mode" for name, _ in problems):
            invalid.suggestion = "For an expert mode, such as review, use analysisMode (--analysis-mode)."
        raise invalid from None


def _decoded(value: Any, wanted: str) -> Any:
    if isinstance(value, list):
        return [valid_unicode(item) if isinstance(item, str) else item for item in value if item != ""]
    if not isinstance(value, str):
        return [value] if wanted == "array" and isinstance(value, int) else value
    value = valid_unicode(value)
    if wanted == "string" or value in _NOT_GIVEN:
        return value
    try:
        parsed = json.loads(value)
    except (ValueError, RecursionError):
        parsed = value
    if wanted == "array" and not isinstance(parsed, list):
        return [parsed if isinstance(parsed, str) else value]
    return _decoded(parsed, "string")


def _as_listed(value: Any, schema: Mapping[str, Any]) -> Any:
    """One of a fixed set of words may come in any case."""
    if isinstance(value, list):
        return [
            _as_listed(item, schema.get("items", {})) if isinstance(item, str) else item for item in value
        ]
    words = schema.get("enum", [])
    if not isinstance(value, str) or value in words:
        return value
    return next((word for word in words if str(word).lower() == value.lower()), value)


def _unknown(name: str, known: list[str]) -> WidereadError:
    return WidereadError(
        Cause.INVALID_ARGUMENT,
        f"Unknown argument {name[:80]}. {did_you_mean(name[:80], known, cutoff=0)}",
        suggestion=f"The arguments are {', '.join(known)}.",
        details={"arguments": [name[:80]]},
    )


def _invalid(problems: list[tuple[str, str]]) -> WidereadError:
    sentences = [
        f"Bad argument{f' {name}' if name else 's'}: {problem.removeprefix('Value error, ')}."
        for name, problem in problems[:5]
    ]
    details = {"arguments": [name for name, _ in problems[:5] if name]}
    return WidereadError(Cause.INVALID_ARGUMENT, " ".join(sentences), details=details)
