"""Every tool, in the order in which they are listed. A record is imported when it is first asked for."""

from collections.abc import Callable, Iterable, Iterator, MutableMapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from wideread.toolkit.toolbox import AnyTool

Value = TypeVar("Value")

# Where each record is, below `wideread`.
_BUILT_IN = {
    "ask": "features.ask.ask",
    "locate": "features.ask.locate",
    "propose_edits": "features.edits.propose",
    "apply_edits": "features.edits.apply",
    "codebase_analyze": "features.analyze.tool",
    "architecture_map": "features.map.tool",
    "security_scan": "features.security.tool",
    "dependency_analyze": "features.dependencies.tool",
    "coverage_assess": "features.coverage.tool",
    "create_analysis_mode": "features.modes.create",
    "recommend_servers": "features.recommend.recommend",
    "load_servers": "features.recommend.load",
    "results": "runner.results",
    "help": "runner.help",
    "ping": "runner.ping",
    "use_tool": "runner.use_tool",
}
_ONLY_COMMANDS = {"undo": "features.edits.undo"}
# Where a name is also ours, the old tool is not here: it answers only on a server that lists it.
_OLD_NAMES = (
    "ask-gemini fetch-chunk brainstorm Help insight forge weigh sketch gemini_codebase_analyzer "
    "calculate_token_count"
).split()


class _OnDemand(MutableMapping[str, Value]):
    """Its names are known without loading anything."""

    def __init__(self, names: Iterable[str], load: Callable[[str], Value]) -> None:
        self._values: dict[str, Value | None] = dict.fromkeys(names)
        self._load = load

    def __getitem__(self, name: str) -> Value:
        if (value := self._values[name]) is None:
            value = self._values[name] = self._load(name)
        return value

    def __setitem__(self, name: str, value: Value) -> None:
        self._values[name] = value

    def __delitem__(self, name: str) -> None:
        del self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def _record(name: str) -> "AnyTool":
    if name in _OLD_NAMES:
        from wideread.dropin.suites import OLD_NAMES

        return next(tool for tool in OLD_NAMES if tool.name == name)
    tool: AnyTool = resolve_name(f"wideread.{(_BUILT_IN | _ONLY_COMMANDS)[name]}:TOOL")
    return tool


def _suite(name: str) -> "list[AnyTool]":
    from wideread.dropin import suites

    return suites.SUITES[name]


SUITES = _OnDemand(["gemini-mcp-tool", "codementor", "codementor-3"], _suite)
"""What `serve --tools` lists to stand in for another program."""
TOOLS = _OnDemand([*_BUILT_IN, *_OLD_NAMES], _record)
COMMAND_LINE_TOOLS = _OnDemand([*TOOLS, *_ONLY_COMMANDS], _record)
