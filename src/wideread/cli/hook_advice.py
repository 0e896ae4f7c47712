"""What the hook tells the agent about a design."""

import os
from typing import Any

from wideread.cli.invocation import make_runner
from wideread.domain.errors import WidereadError
from wideread.domain.text import printable
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller

# Claude Code passes on no more than 10,000.
_MOST_CHARACTERS = 9_500


def advice_for(client: str, root: str, path: str, auto_load: bool) -> str:
    """Return the advice, which is empty if the design calls for nothing that the client lacks."""
    # As the working directory, a home folder is refused like any other accidental root.
    os.chdir(root)
    try:
        advice = _advice(make_runner([]), client, path, auto_load)
    except WidereadError as error:
        advice = f"wideread could not recommend MCP servers for {path}. {error.message}"
    return printable(
        advice if len(advice) <= _MOST_CHARACTERS else f"{advice[:_MOST_CHARACTERS]} [cut short]"
    )


def _advice(runner: Runner, client: str, path: str, auto_load: bool) -> str:
    # The agent waits for the hook after every edit of a design, so no model is asked.
    result = runner.call("recommend_servers", {"designPath": path, "model": "none"}, Caller("hook"))
    wanted = [server for server in result["recommendations"] if client not in server["configuredIn"]]
    if not wanted:
        return ""
    ids = [server["serverId"] for server in wanted]
    next_step = (
        _loaded(runner, client, ids)
        if auto_load
        else f'Tell the user. Only if they agree, call wideread\'s load_servers with the client "{client}".'
    )
    return "\n".join(
        [f"wideread: the design {path} calls for these MCP servers.", *map(_line, wanted), next_step]
    )


def _line(recommendation: dict[str, Any]) -> str:
    needs = f" It needs {', '.join(names)}." if (names := recommendation["requiredEnv"]) else ""
    return f"- {recommendation['serverId']}: {recommendation['reason']}{needs}"


def _loaded(runner: Runner, client: str, ids: list[str]) -> str:
    try:
        result = runner.call("load_servers", {"serverIds": ids, "client": client}, Caller("hook"))
    except WidereadError as error:
        return f"Tell the user that they could not be loaded. {error.message}"
    tool = runner.toolbox.get("load_servers")
    return f"Tell the user what was loaded:\n{tool.render(tool.result.model_validate(result))}"
