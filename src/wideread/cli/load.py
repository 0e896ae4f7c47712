"""`wideread load`, which takes any number of ids."""

import sys
from typing import Any

import click

from wideread.cli.invocation import BAD_INPUT, exit_on_failure, make_runner, root_option
from wideread.cli.options import arguments_from, parameters_for
from wideread.cli.tool_commands import call_with_progress, json_option, show
from wideread.domain.text import to_json
from wideread.features.recommend.load import TOOL


@click.command(help=TOOL.summary, params=parameters_for(TOOL.request, ""))
@click.argument("ids", metavar="[SERVER_ID]...", nargs=-1)
@json_option
@root_option
def load(ids: tuple[str, ...], as_json: bool, roots: tuple[str, ...], **values: Any) -> None:
    with exit_on_failure(as_json):
        arguments = arguments_from(values | {"server_ids": ids + values["server_ids"]}, "")
        body = call_with_progress(make_runner(roots), TOOL.name, arguments, as_json)
        if as_json:
            print(to_json(body, indent=2))
        else:
            show(TOOL, body)
        if not (body["loaded"] or body["alreadyPresent"]):
            sys.exit(BAD_INPUT)
