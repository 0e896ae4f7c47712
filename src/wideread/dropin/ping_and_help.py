"""gemini-mcp-tool's `ping` and `Help`."""

from dataclasses import replace

from wideread.dropin.ask_gemini import ASK_GEMINI, FETCH_CHUNK
from wideread.dropin.brainstorm import BRAINSTORM
from wideread.dropin.old_prompts import old_prompt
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
