"""The design hook's part in `setup`."""

import os
from pathlib import Path

from wideread.clients import hooks
from wideread.clients.own_entry import installed_command
from wideread.domain.errors import WidereadError
from wideread.writes.registration import Setup


def add_hook(plan: Setup, pattern: str, auto_load: bool) -> None:
    file, pattern = _hook_file(plan), _within(plan.root, pattern)
    if not hooks.add_hook(
        plan.client, file, hooks.DesignHook(tuple(installed_command()), pattern, auto_load)
    ):
        plan.messages.append(
            f"{file.name} already has a design hook, which is left as it is. To replace it, use --remove first."
        )
        return
    outcome = "are loaded without asking" if auto_load else "are recommended to the agent"
    message = f"{file.name} has the design hook: when {pattern} is written, its servers {outcome}."
    plan.add(file, message, has_paths=plan.client.name != "kiro")


def remove_hook(plan: Setup) -> None:
    """Take the design hook out. It is of no use without the server, so it goes whenever that does."""
    if not hooks.can_have_hook(plan.client, for_user=plan.for_user):
        return
    try:
        file = _hook_file(plan)
    except WidereadError as error:
        plan.warnings.append(f"No design hook was looked for. {error.message}")
        return
    if hooks.remove_hook(plan.client, file):
        plan.cut(file, f"The design hook is out of {file.name}.")


def _within(root: Path, pattern: str) -> str:
    """The hook sees paths from the root down, so a pattern that began with the root would never match."""
    path = Path(pattern)
    for folder in reversed(path.parents) if path.is_absolute() else ():
        if Path(os.path.realpath(folder)) == root:
            return path.relative_to(folder).as_posix() + "/" * pattern.endswith(("/", os.sep))
    return pattern


def _hook_file(plan: Setup) -> hooks.HookFile:
    return hooks.hook_file(plan.client, None if plan.for_user else plan.root, plan.environ)
