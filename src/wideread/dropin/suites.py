"""The tools that `serve --tools` lists to stand in for another program, with the small `ping` and `Help`."""

from typing import Any

from wideread.dropin.ask_gemini import ASK_GEMINI, FETCH_CHUNK
from wideread.dropin.brainstorm import BRAINSTORM
from wideread.dropin.forge import FORGE
from wideread.dropin.insight import ANALYZER, INSIGHT
from wideread.dropin.ping_and_help import HELP, OLDER_PING, PING
from wideread.dropin.sketch import SKETCH
from wideread.dropin.weigh import TOKEN_COUNT, WEIGH
from wideread.features.modes.create import TOOL as CREATE_ANALYSIS_MODE
from wideread.toolkit.record import Tool

SUITES: dict[str, list[Tool[Any, Any]]] = {
    "gemini-mcp-tool": [ASK_GEMINI, FETCH_CHUNK, BRAINSTORM, PING, HELP],
    "codementor": [INSIGHT, FORGE, WEIGH, SKETCH],
    "codementor-3": [ANALYZER, CREATE_ANALYSIS_MODE, TOKEN_COUNT],
}
OLD_NAMES = [*(tool for suite in SUITES.values() for tool in suite), OLDER_PING]
