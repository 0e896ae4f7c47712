"""`wideread rename`, which takes two words where the usual command takes one."""

from typing import Any

import click

from wideread.cli.edit import apply_option, propose_with
from wideread.cli.invocation import root_option
from wideread.cli.options import arguments_from, parameters_for
from wideread.cli.tool_commands import json_option
from wideread.features.edits.renaming.tool import TOOL, RenameRequest


@click.command(params=parameters_for(RenameRequest, "symbol", without=["newName"]))
@click.argument("new_name", required=False, metavar="NEW_NAME")
@apply_option
@json_option
@root_option
def rename(apply: bool, as_json: bool, roots: tuple[str, ...], **values: Any) -> None:
    """Rename a symbol with its usages, overrides and imports. It needs no model, and shows the change as a diff."""
    propose_with(TOOL, arguments_from(values, "symbol"), roots, apply=apply, as_json=as_json)
