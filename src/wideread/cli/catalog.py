"""The commands that are made from tool records, built in or from plugins."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wideread import plugins
from wideread.catalog import COMMAND_LINE_TOOLS

if TYPE_CHECKING:
    from wideread.toolkit.toolbox import AnyTool


def built_in_command(tool_name: str) -> click.Command:
    return _command_of(COMMAND_LINE_TOOLS[tool_name])


def plugin_commands(roots: Sequence[str], problems: list[str]) -> dict[str, click.Command]:
    """Return the plugins' one-word commands, and add to `problems` why any plugin was skipped."""
    with suppress(plugins.BrokenPlugin):  # The toolbox will say so.
        if not plugins.installed(plugins.TOOLS):
            return {}

    from wideread.cli.invocation import toolbox_for

    projects = []
    with suppress(OSError):  # The working directory is gone; the call will say so.
        projects = [Path(os.path.realpath(os.path.expanduser(root))) for root in roots or [os.curdir]]
    toolbox = toolbox_for(projects)
    problems += toolbox.problems
    added = [tool for name, tool in toolbox.known.items() if name not in COMMAND_LINE_TOOLS]
    return {tool.command: _command_of(tool) for tool in added if tool.command and " " not in tool.command}


def _command_of(tool: "AnyTool") -> click.Command:
    if tool.report:
        from wideread.cli.report import report_command

        return report_command(tool, tool.report)

    from wideread.cli.tool_commands import command_for

    return command_for(tool)
