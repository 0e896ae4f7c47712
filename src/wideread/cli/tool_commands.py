"""The usual command for a tool, and `wideread call`, which calls any tool by its MCP name."""

import json
import sys
from typing import Any

import click

from wideread.cli.invocation import FINDINGS, exit_on_failure, make_runner, root_option
from wideread.cli.options import arguments_from, parameters_for, standard_input
from wideread.cli.terminal import note_lines, receipt_lines, show_aside, show_markdown, showing_progress
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import to_json
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.record import Tool

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result, or the error, as JSON.")


class _WithActions(click.Command):
    """A command that takes `results cancel ID` to mean `results --action cancel ID`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        actions = next(option.metavar or "" for option in self.params if option.name == "action").split("|")
        has_the_flag = any(word.partition("=")[0] == "--action" for word in args)
        if args and args[0] in actions and not has_the_flag:
            args = ["--action", *args]
        return super().parse_args(ctx, args)


def command_for(tool: Tool[Any, Any]) -> click.Command:
    kind = _WithActions if tool.name == "results" else click.Command

    @click.command(
        tool.command, kind, help=tool.summary, params=parameters_for(tool.request, tool.main_argument)
    )
    @json_option
    @root_option
    def command(as_json: bool, roots: tuple[str, ...], **values: Any) -> None:
        with exit_on_failure(as_json):
            runner = make_runner(roots)
            body = call_with_progress(runner, tool.name, arguments_from(values, tool.main_argument), as_json)
            if as_json:
                _print_json(body)
            else:
                # `results` hands back another tool's result, which is shown as that tool would.
                is_anothers = body.get("status") == "completed"
                show(runner.toolbox.known.get(body["tool"], tool) if is_anothers else tool, body)
        if tool.fails(tool.result.model_validate(body)):
            sys.exit(FINDINGS)

    return command


def call_with_progress(runner: Runner, name: str, arguments: dict[str, Any], as_json: bool) -> dict[str, Any]:
    with showing_progress() as progress:
        return runner.call(name, arguments, Caller("cli", progress, is_a_person=not as_json))


def _print_json(body: dict[str, Any]) -> None:
    """Indentation helps a person at a terminal, but costs an agent a fifth more."""
    print(to_json(body, indent=2 if sys.stdout.isatty() else None))


def show(tool: Tool[Any, Any], body: dict[str, Any]) -> None:
    result = tool.result.model_validate(body)
    show_markdown(tool.render(result))
    # The `target` of `results` is only a filter.
    reads_files = "target" in tool.request.model_fields and tool.name != "results"
    lines = receipt_lines(result.receipt, result.id) if reads_files else note_lines(result.receipt)
    if "page" in body:
        lines.append(f"Page {body['page']} of {body['pages']}")
    if lines:
        show_aside("\n".join(["", *lines]), sys.stdout)


@click.command()
@click.argument("tool")
@click.argument("arguments", default="{}", metavar="[JSON]")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@root_option
def call(tool: str, arguments: str, roots: tuple[str, ...]) -> None:
    """Call any tool by its MCP name, and print JSON. With - the arguments come from standard input."""
    with exit_on_failure(as_json=True):
        parsed = _json_object(standard_input() if arguments == "-" else arguments)
        _print_json(call_with_progress(make_runner(roots), tool, parsed, as_json=True))


def _json_object(text: str) -> dict[str, Any]:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise WidereadError(Cause.INVALID_ARGUMENT, f"The arguments are not valid JSON: {error}") from None
    if not isinstance(parsed, dict):
        raise WidereadError(Cause.INVALID_ARGUMENT, 'The arguments must be a JSON object: {"name": "value"}.')
    return parsed
