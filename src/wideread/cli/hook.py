"""`wideread hook`, which answers a client's "file written" event.

A client runs it after every write, so nothing heavy is imported until the file is known to be a design.
"""

import json
import os
import sys

import click

from wideread.domain.decode import decode
from wideread.domain.design_pattern import DEFAULT_PATTERN, is_design

# An event can hold a whole written file several times over.
_MOST_EVENT_BYTES = 64 * 1024 * 1024
_MOST_DISCARDED_MEBIBYTES = 1024


class _NeverBlocking(click.Command):
    """A command whose usage errors do not stop the agent."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            # To both clients, click's usual status of 2 means "stop the agent".
            raise click.ClickException(error.format_message()) from None


@click.command(cls=_NeverBlocking)
@click.argument("client", type=click.Choice(["claude-code", "cursor"], case_sensitive=False))
@click.option(
    "--pattern", default=DEFAULT_PATTERN, metavar="GLOB", help=f"The designs. Default: {DEFAULT_PATTERN}"
)
@click.option("--auto-load", is_flag=True, help="Also add the servers to the client's configuration.")
def hook(client: str, pattern: str, auto_load: bool) -> None:
    """Recommend servers for a design that was just written. A client runs this: see setup --hook."""
    try:
        designs = [place for place in written_file(_read_event()) if is_design(place[1], pattern)]
        if not designs:
            return

        from wideread.cli.hook_advice import advice_for

        if advice := advice_for(client, *designs[0], auto_load):
            print(json.dumps(_reply(client, advice)), flush=True)
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the agent must go on
        print(f"wideread hook: {type(error).__name__}: {ascii(str(error))[1:-1]}", file=sys.stderr)


def _read_event() -> dict[str, object]:
    if sys.stdin.isatty():
        raise ValueError(
            "The client runs this, and gives the event on standard input. Try wideread recommend."
        )
    data = sys.stdin.buffer.read(_MOST_EVENT_BYTES + 1)
    if len(data) > _MOST_EVENT_BYTES:
        # A client that cannot finish writing may take that for a failure. But the input may never end.
        for _ in range(_MOST_DISCARDED_MEBIBYTES):
            sys.stdin.buffer.read(1 << 20)
        raise ValueError(f"The event on standard input is over {_MOST_EVENT_BYTES >> 20} MiB.")
    decoded = decode(data)
    try:
        event = json.loads(decoded.text if decoded else "")
    except ValueError as error:
        raise ValueError(f"The event on standard input is not JSON: {error}") from None
    if not isinstance(event, dict):
        raise ValueError("The event on standard input is not a JSON object.")
    return event


def written_file(event: dict[str, object]) -> list[tuple[str, str]]:
    """Return the project's folder and the file's path in it, with links followed and as spelled."""
    arguments = event.get("tool_input", event)
    if isinstance(arguments, str):
        arguments = json.loads(arguments)
    name = (arguments.get("file_path") or arguments.get("path")) if isinstance(arguments, dict) else None
    if not isinstance(name, str):
        return []
    roots, places = _roots(event), []
    for spelled in (os.path.realpath, os.path.abspath):
        file = spelled(os.path.join(str(event.get("cwd") or roots[0]), name))
        for root in roots:
            prefix = os.path.join(spelled(root), "")
            if os.path.normcase(file).startswith(os.path.normcase(prefix)):
                places.append((root, file[len(prefix) :].replace(os.sep, "/")))
    return places


def _roots(event: dict[str, object]) -> list[str]:
    if isinstance(named := event.get("workspace_roots"), list) and named:
        if not all(isinstance(root, str) for root in named):
            raise ValueError("workspace_roots must be a list of paths")
        return named
    # The event's cwd follows the agent into subfolders.
    return [os.environ.get("CLAUDE_PROJECT_DIR") or str(event.get("cwd") or os.getcwd())]


def _reply(client: str, advice: str) -> dict[str, object]:
    if client == "cursor":
        return {"additional_context": advice}
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": advice}}
