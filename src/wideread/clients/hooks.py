"""The design hook, in each client's own format."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wideread.clients.document import KeyPath
from wideread.clients.files import Configuration, open_configuration
from wideread.clients.json_document import JsonDocument
from wideread.clients.records import Client, home_of
from wideread.domain.design_pattern import DEFAULT_PATTERN, design_regex
from wideread.domain.errors import Cause, WidereadError

HookFile = Configuration[JsonDocument]

HOOK_FILES = {
    "claude-code": ".claude/settings.json",
    "cursor": ".cursor/hooks.json",
    "kiro": ".kiro/hooks/wideread-design.json",
}
_LISTS = {"claude-code": ("hooks", "PostToolUse"), "cursor": ("hooks", "postToolUse"), "kiro": ("hooks",)}
_KIRO_NAME = "wideread-design"
# A machine's first design also waits for the secret rules to be compiled.
_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class DesignHook:
    """The settings of the hook that recommends servers when the agent writes a design."""

    program: tuple[str, ...]
    """The words that start wideread."""
    pattern: str = DEFAULT_PATTERN
    auto_load: bool = False


def can_have_hook(client: Client, *, for_user: bool) -> bool:
    return client.name in HOOK_FILES and not (for_user and client.name == "kiro")


def hook_file(client: Client, root: Path | None, environ: Mapping[str, str]) -> HookFile:
    """Open the project's file of hooks, or with no `root`, the user's."""
    if client.name not in HOOK_FILES:
        message = f"There is no design hook for {client.title}, only for {', '.join(HOOK_FILES)}."
        raise WidereadError(Cause.INVALID_ARGUMENT, message, suggestion="Leave out --hook.")
    if root:
        return open_configuration(HOOK_FILES[client.name], JsonDocument, root)
    if client.name == "kiro":
        message = "Kiro's hooks belong to a project."
        raise WidereadError(Cause.INVALID_ARGUMENT, message, suggestion="Leave out --user or --hook.")
    if client.name == "claude-code" and (folder := environ.get("CLAUDE_CONFIG_DIR")):
        return open_configuration(Path(folder, "settings.json").absolute(), JsonDocument)
    return open_configuration(home_of(environ) / HOOK_FILES[client.name], JsonDocument)


def add_hook(client: Client, file: HookFile, hook: DesignHook) -> bool:
    """Add the hook, or return False if there is one already. In Kiro, the whole file is the hook."""
    if _places(client, file) or (client.name == "kiro" and file.document.value):
        return False
    with file.editing() as document:
        if client.name != "claude-code":
            document.insert_member((), "version", "v1" if client.name == "kiro" else 1)
        for entry in _entries(client, hook):
            document.append_item(_LISTS[client.name], entry)
    return True


def remove_hook(client: Client, file: HookFile) -> bool:
    """Remove the hook, or return False if there is none."""
    places = _places(client, file)
    with file.editing() as document:
        for place in reversed(places):
            # Claude Code groups commands under a matcher, which goes with its last one.
            is_alone = client.name == "claude-code" and len(document.get(place[:-1])) == 1
            document.remove(place[:-2] if is_alone else place)
        if places:
            document.remove_if_empty(_LISTS[client.name])
            document.remove_if_empty(["hooks"])
            file.is_deleted = client.name == "kiro" and document.value.keys() <= {"version"}
    return bool(places)


def hook_commands(client: Client, file: HookFile) -> list[list[str]]:
    """The words of each design hook in the file. Kiro's have none, as they are prompts."""
    return [_words(file.document.get(place)) for place in _places(client, file)]


def _entries(client: Client, hook: DesignHook) -> list[dict[str, Any]]:
    if client.name == "kiro":
        return [_kiro_entry(hook, "Create"), _kiro_entry(hook, "Save")]
    command = {"command": _command(client, hook), "timeout": _TIMEOUT_SECONDS}
    if client.name == "cursor":
        return [{"matcher": "Write", **command}]
    return [{"matcher": "Write|Edit", "hooks": [{"type": "command", **command}]}]


def _command(client: Client, hook: DesignHook) -> str:
    words = [*hook.program, "hook", client.name]
    words += ["--pattern", hook.pattern] if hook.pattern != DEFAULT_PATTERN else []
    words += ["--auto-load"] if hook.auto_load else []
    # On Windows too, Claude Code gives the command to bash.
    is_for_windows = os.name == "nt" and client.name == "cursor"
    return subprocess.list2cmdline(words) if is_for_windows else shlex.join(words)


def _kiro_entry(hook: DesignHook, event: str) -> dict[str, Any]:
    """Make Kiro's hook a prompt, since what a command prints after a write never reaches its agent."""
    load = 'call load_servers with their ids and the client "kiro"'
    prompt = (
        "You have just written a design document. Call wideread's recommend_servers tool with its path as "
        "designPath. If it gives servers that are not configured yet, tell the user each one's id and reason, "
        f"{f'then {load}' if hook.auto_load else f'and only if the user agrees, {load}'}. "
        "Name any variables that are still to be set. If a call fails, say so briefly and go on with your task."
    )
    return {
        "name": f"{_KIRO_NAME}-{event.lower()}",
        "description": "Recommends the MCP servers that a design calls for.",
        "trigger": f"PostFile{event}",
        "matcher": design_regex(hook.pattern),
        "action": {"type": "agent", "prompt": prompt},
        "enabled": True,
    }


def _places(client: Client, file: HookFile) -> list[KeyPath]:
    """Return where our hooks are in the file, in order."""
    document = file.document
    places = _items(document, _LISTS[client.name])
    if client.name == "claude-code":
        places = [inner for place in places for inner in _items(document, [*place, "hooks"])]
    return [place for place in places if _is_ours(client, document.get(place))]


def _items(document: JsonDocument, place: KeyPath) -> list[KeyPath]:
    items = document.get(place)
    is_list = isinstance(items, list)
    return [[*place, at] for at, item in enumerate(items) if isinstance(item, dict)] if is_list else []


def _is_ours(client: Client, entry: dict[str, Any]) -> bool:
    if client.name == "kiro":
        return str(entry.get("name")).startswith(_KIRO_NAME)
    words = _words(entry)
    return any(
        "wideread" in os.path.basename(word) and words[at + 1 : at + 3] == ["hook", client.name]
        for at, word in enumerate(words)
    )


def _words(entry: dict[str, Any]) -> list[str]:
    command = str(entry.get("command", ""))
    try:
        return shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError:
        return command.split()
