"""MCP prompts, which clients show as slash commands. Each tells the agent to make one call."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mcp import MCPError, types

from wideread.domain.errors import near_ones
from wideread.domain.text import to_json
from wideread.toolkit.record import Shortcut
from wideread.toolkit.requests import Reading
from wideread.toolkit.toolbox import AnyTool, Toolbox


class _Offer(NamedTuple):
    """One prompt, and the tool that it tells the agent to call."""

    shortcut: Shortcut
    tool: AnyTool
    is_listed: bool
    afterwards: str = ""

    def describe(self) -> types.Prompt:
        shortcut, schema = self.shortcut, self.tool.input_schema()
        arguments = [
            types.PromptArgument(
                name=name,
                description=schema["properties"].get(name, {}).get("description"),
                required=name in schema.get("required", []) and name not in shortcut.defaults,
            )
            for name in shortcut.arguments
        ]
        return types.Prompt(name=shortcut.name, description=shortcut.summary, arguments=arguments)

    def words(self, given: Mapping[str, str]) -> str:
        if self.shortcut.wording:
            return self.shortcut.wording(given)
        name = self.tool.name
        arguments: dict[str, Any] = {**self.shortcut.defaults, **given}
        if not self.is_listed:
            name, arguments = "use_tool", {"name": name, "arguments": arguments}
        return (
            f"Call wideread's {name} tool with these arguments, and tell me what it found, with its places "
            f"and anything that its receipt says was left out.{self.afterwards}\n{to_json(arguments)}"
        )


class Prompts:
    """The handlers that list the prompts and fill one in."""

    def __init__(self, toolbox: Toolbox) -> None:
        self._offers = {offer.shortcut.name: offer for offer in _offers(toolbox)}

    async def list(self, _context: object, _params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[offer.describe() for offer in self._offers.values()])

    async def get(self, _context: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name not in self._offers:
            name = params.name[:80]
            raise MCPError(
                types.INVALID_PARAMS, f"There is no prompt {name}. {near_ones(name, self._offers)}"
            )
        offer = self._offers[params.name]
        given = {name: value for name, value in (params.arguments or {}).items() if value.strip()}
        for argument in offer.describe().arguments or []:
            if argument.required and argument.name not in given:
                raise MCPError(types.INVALID_PARAMS, f"The prompt {params.name} needs {argument.name}.")
        message = types.PromptMessage(role="user", content=types.TextContent(text=offer.words(given)))
        return types.GetPromptResult(description=offer.shortcut.summary, messages=[message])


def _offers(toolbox: Toolbox) -> Iterator[_Offer]:
    reachable = {name: tool for name, tool in toolbox.offered.items() if tool.level < 3}
    for tool in {**(reachable if "use_tool" in toolbox.listed else {}), **toolbox.listed}.values():
        for shortcut in [*_own_shortcut(tool), *tool.shortcuts]:
            yield _Offer(shortcut, tool, tool.name in toolbox.listed, _afterwards(tool, toolbox))


def _afterwards(tool: AnyTool, toolbox: Toolbox) -> str:
    if tool.name not in ("propose_edits", "rename_symbol"):
        return ""
    step = "call apply_edits with its id" if toolbox.can_apply_edits else "tell me to run `wideread apply ID`"
    return f" Check `complete`: if it is true, {step}; if not, tell me what is missing, and apply nothing."


def _own_shortcut(tool: AnyTool) -> list[Shortcut]:
    """Return the prompt that each tool that reads code has, named as its command."""
    if not tool.command or not issubclass(tool.request, Reading):
        return []
    arguments = (*tool.input_schema().get("required", []), "target")
    return [Shortcut(tool.command.replace(" ", "-"), tool.summary, arguments)]
