"""The tools that `serve --tools` lists to stand in for another program, with the small `ping` and `Help`."""

from dataclasses import replace
from typing import Any

from wideread.dropin.ask_gemini import ASK_GEMINI, FETCH_CHUNK
from wideread.dropin.asking import old_prompt
from wideread.dropin.brainstorm import BRAINSTORM
from wideread.dropin.codementor import ANALYZER, INSIGHT, SKETCH
from wideread.dropin.forge import FORGE
from wideread.dropin.weigh import TOKEN_COUNT, WEIGH
from wideread.features.modes.create import TOOL as CREATE_ANALYSIS_MODE
from wideread.runner import help as help_tool
from wideread.runner import ping
from wideread.toolkit.call import Call
from wideread.toolkit.record import Tool
from wideread.toolkit.requests import Request

_USAGE = "Usage: this is wideread, answering to gemini-mcp-tool's names. `wideread --help` has its commands."


def describe_suite(_: Request, call: Call) -> help_tool.Help:
    old = [tool for tool in (ASK_GEMINI, FETCH_CHUNK, BRAINSTORM) if tool.name in call.toolbox.offered]
    tools = {tool.name: tool for tool in old} | dict(call.toolbox.listed)
    return help_tool.Help(tools=list(map(help_tool.describe, tools.values())))


PING = replace(
    ping.TOOL,
    command="",
    summary="Echo the prompt, to check that the server is running.",
    text=lambda result: result.message,
    level=3,
    error_prefix="Error executing ping: ",
    shortcuts=old_prompt("ping", "Check that the server is running.", "prompt"),
)
OLDER_PING = replace(PING, name="Ping", error_prefix="Error executing Ping: ", shortcuts=())
HELP = Tool(
    name="Help",
    command="",
    summary="Describe these tools and their arguments.",
    request=Request,
    result=help_tool.Help,
    run=describe_suite,
    render=help_tool.render,
    text=lambda result: f"{_USAGE}\n\n{help_tool.render(result)}",
    main_argument="",
    level=3,
    error_prefix="Error executing Help: ",
    shortcuts=old_prompt("Help", "Describe these tools."),
    saved=False,
)


SUITES: dict[str, list[Tool[Any, Any]]] = {
    "gemini-mcp-tool": [ASK_GEMINI, FETCH_CHUNK, BRAINSTORM, PING, HELP],
    "codementor": [INSIGHT, FORGE, WEIGH, SKETCH],
    "codementor-3": [ANALYZER, CREATE_ANALYSIS_MODE, TOKEN_COUNT],
}
OLD_NAMES = [*(tool for suite in SUITES.values() for tool in suite), OLDER_PING]
