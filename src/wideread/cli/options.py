"""Turning a request's arguments into command-line parameters, and their values back into arguments."""

import sys
from collections.abc import Collection, Mapping
from typing import Any

import click
from pydantic.alias_generators import to_camel, to_snake

from wideread.domain.decode import decode, undecoded_note
from wideread.toolkit.record import input_schema
from wideread.toolkit.requests import Request, Slow

_MOST_INPUT_BYTES = 16 * 1024 * 1024
_ALIASES = {"includePatterns": ["--include"], "excludePatterns": ["--exclude"]}
_METAVARS = {"integer": "N", "number": "N", "object": "JSON"}
_POSITIONAL = "positional"
# A command always waits, and its job is the only one in its process.
_WITHOUT_EFFECT = ("mode", "priority")


def parameters_for(request: type[Request], main: str, without: Collection[str] = ()) -> list[click.Parameter]:
    """Values stay strings: the runner judges them, so both front doors give the same errors."""
    schema, word, main = input_schema(request), to_snake(main).upper(), to_camel(to_snake(main))
    shown = word if main in schema.get("required", []) else f"[{word}]"
    hidden = (main, *_WITHOUT_EFFECT) if issubclass(request, Slow) else (main,)
    options: list[click.Parameter] = [
        _option(name, details, hidden=name in hidden)
        for name, details in schema["properties"].items()
        if name not in without
    ]
    return [click.Argument([_POSITIONAL], required=False, metavar=shown), *options] if main else options


def arguments_from(values: Mapping[str, Any], main: str) -> dict[str, Any]:
    arguments = {
        to_camel(name): list(value) if isinstance(value, tuple) else value
        for name, value in values.items()
        if name != _POSITIONAL and value not in (None, ())
    }
    if (positional := values.get(_POSITIONAL)) is not None:
        main = to_camel(to_snake(main))
        if main in arguments:
            raise click.UsageError(f"{main.upper()} was given twice.")
        arguments[main] = standard_input() if positional == "-" else positional
    return arguments


def standard_input() -> str:
    data = sys.stdin.buffer.read(_MOST_INPUT_BYTES + 1) if sys.stdin else b""
    if len(data) > _MOST_INPUT_BYTES:
        raise click.UsageError(f"Standard input is over {_MOST_INPUT_BYTES >> 20} MiB.")
    decoded = decode(data)
    if decoded is None:
        raise click.UsageError("Standard input is not text.")
    if not decoded.is_clean:
        click.echo(undecoded_note(["standard input"]), err=True)
    return decoded.with_line_feeds


def _split_at_commas(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> tuple[str, ...]:
    return tuple(piece for value in values for piece in value.strip("[]").split(","))


def _option(name: str, details: dict[str, Any], hidden: bool) -> click.Option:
    flags = [f"--{to_snake(name).replace('_', '-')}", *_ALIASES.get(name, []), to_snake(name)]
    kind, description = details["type"], details.get("description", "")
    if kind == "boolean" and description.endswith("Default: True"):
        return click.Option([f"{flags[0]}/--no-{flags[0][2:]}", flags[-1]], default=None, help=description)
    if kind == "boolean":
        return click.Option(flags, is_flag=True, default=None, help=description)
    are_numbers = details.get("items", {}).get("type") == "integer"
    choices = details.get("items", details).get("enum", [])
    return click.Option(
        flags,
        callback=_split_at_commas if are_numbers or (choices and kind == "array") else None,
        multiple=kind == "array",
        metavar="|".join(choices) or ("N" if are_numbers else _METAVARS.get(kind, "TEXT")),
        help=description + (" Repeat it for more." if kind == "array" else ""),
        hidden=hidden,
    )
