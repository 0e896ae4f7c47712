"""gemini-mcp-tool's slash commands."""

from collections.abc import Mapping
from functools import partial

from wideread.toolkit.record import Shortcut


def old_prompt(name: str, summary: str, *arguments: str) -> tuple[Shortcut, ...]:
    """Return one of gemini-mcp-tool's slash commands."""
    return (Shortcut(name, summary, arguments, wording=partial(_wording, name)),)


def _wording(name: str, given: Mapping[str, str]) -> str:
    prompt = f": {given['prompt']}" if "prompt" in given else ""
    others = "".join(f" ({argument}: {value})" for argument, value in given.items() if argument != "prompt")
    return f"Use the {name} tool{prompt}{others}"
