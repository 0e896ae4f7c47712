"""The tools that plugins add."""

import logging
import re
import sys
from collections import ChainMap
from collections.abc import MutableMapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path

from wideread import plugins
from wideread.domain.results import Result
from wideread.toolkit.record import Tool
from wideread.toolkit.requests import Request
from wideread.toolkit.toolbox import AnyTool, Toolbox
from wideread.workspace.survey import Survey

log = logging.getLogger(__name__)

_NAME = re.compile(r"[A-Za-z][\w-]{0,39}", re.A)


def with_plugins(
    built_in: MutableMapping[str, AnyTool], projects: Sequence[Path], reserved: Sequence[str]
) -> Toolbox:
    """A plugin cannot take a name, command or prompt that is in use, or `reserved`."""
    # A copy would import every record.
    known: ChainMap[str, AnyTool] = ChainMap({}, built_in)
    problems = []

    def checked(loaded: object) -> list[AnyTool]:
        tools = [_valid(tool) for tool in (loaded if isinstance(loaded, list | tuple) else [loaded])]
        taken = {*reserved, *(name for tool in known.values() for name in _names(tool))}
        if clashes := [name for tool in tools for name in _names(tool) if name in taken]:
            raise ValueError(f"the name {clashes[0]} is taken")
        return [replace(tool, relevant=partial(_is_relevant, tool)) for tool in tools]

    try:
        entries = plugins.installed(plugins.TOOLS)
    except plugins.BrokenPlugin as broken:
        return Toolbox(known, problems=(str(broken),))
    for entry in entries.values():
        try:
            known.update({tool.name: tool for tool in plugins.load(entry, projects, checked)})
        except plugins.BrokenPlugin as broken:
            problems.append(str(broken))
    return Toolbox(known, problems=tuple(problems))


def _names(tool: AnyTool) -> list[str]:
    prompts = [tool.command.replace(" ", "-"), *(shortcut.name for shortcut in tool.shortcuts)]
    return [name for name in (tool.name, tool.command, *prompts) if name]


def _is_relevant(tool: AnyTool, survey: Survey) -> bool:
    try:
        with redirect_stdout(sys.stderr):
            return bool(tool.relevant(survey))
    except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin may fail in any way
        log.warning("%s counts as relevant, as its own test failed. %s", tool.name, plugins.why(error))
        return True


def _valid(tool: object) -> AnyTool:
    if not isinstance(tool, Tool):
        raise TypeError("it is neither a Tool nor a list of them")
    if not _NAME.fullmatch(tool.name):
        raise ValueError(f"{tool.name!r} is not a name that clients accept")
    if not (issubclass(tool.request, Request) and issubclass(tool.result, Result)):
        raise TypeError(f"{tool.name} needs a Request and a Result")
    arguments = tool.input_schema()["properties"]
    if untyped := [name for name, schema in arguments.items() if "type" not in schema]:
        raise TypeError(f"the argument {untyped[0]} of {tool.name} has no JSON type")
    if tool.main_argument and tool.main_argument not in tool.request.model_fields:
        raise ValueError(f"{tool.name} has no argument {tool.main_argument}")
    return tool
