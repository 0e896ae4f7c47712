"""The modes that can be chosen by name: ours, and those that the project has saved."""

import os
import re
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import resources
from pathlib import Path

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import some_of
from wideread.toolkit.modes.files import CODEMENTOR_FOLDER, NAME, OUR_FOLDER, names_in, read_mode

BUILT_IN = (
    "general",
    "implementation",
    "refactoring",
    "explanation",
    "debugging",
    "audit",
    "security",
    "performance",
    "testing",
    "documentation",
    "review",
)
CUSTOM = "custom:"

# CodeMentor pastes these into a mode. We send each once, in its own place, so the mode only points there.
_PLACEHOLDERS = {
    "PROJECT_CONTEXT": "(the project's files, in the message)",
    "USER_QUESTION": "(the request, at the end of the message)",
    "CODE_CHANGES": "(the diff in the message, if there is one)",
}
_PLACEHOLDER = re.compile(r"\{\{ *(" + "|".join(_PLACEHOLDERS) + r") *\}\}")


@dataclass(frozen=True)
class Mode:
    name: str
    """As `analysisMode` takes it."""
    path: str | None
    """From the root; None for a built-in."""
    text: str = ""
    """Not yet redacted."""
    problem: str | None = None
    """Why it cannot be used."""


def mode_prompt(name: str, root: Path) -> str:
    """The text of a mode, not yet redacted. A project cannot replace a built-in."""
    if name in BUILT_IN:
        return _built_in(name)
    return without_placeholders(read_mode(root, saved_path(name, root)))


def without_placeholders(text: str) -> str:
    return _PLACEHOLDER.sub(lambda found: _PLACEHOLDERS[found[1]], text)


def list_modes(root: Path) -> list[Mode]:
    built_in = [Mode(name, None, _built_in(name)) for name in BUILT_IN]
    return built_in + [_saved(name, path, root) for name, path in _saved_modes(root)]


def saved_path(name: str, root: Path) -> str:
    """The file of `NAME` or `custom:NAME`."""
    stem = name.removeprefix(CUSTOM)
    folders = (OUR_FOLDER,) if stem == name else (OUR_FOLDER, CODEMENTOR_FOLDER)
    if NAME.fullmatch(stem):
        for path in (f"{folder}/{stem}.md" for folder in folders):
            if os.path.lexists(root / path):
                return path
    raise _unknown(name[:80], root)


def _built_in(name: str) -> str:
    return (resources.files(__package__) / "builtin" / f"{name}.md").read_text(encoding="utf-8").strip()


def _saved_modes(root: Path) -> list[tuple[str, str]]:
    return [
        (name if folder == OUR_FOLDER and name not in BUILT_IN else CUSTOM + name, f"{folder}/{name}.md")
        for folder in (OUR_FOLDER, CODEMENTOR_FOLDER)
        for name in names_in(root, folder)
    ]


def _saved(name: str, path: str, root: Path) -> Mode:
    try:
        if (chosen := saved_path(name, root)) != path:
            return Mode(name, path, problem=f"{chosen} has the same name, and is used instead")
        return Mode(name, path, read_mode(root, path))
    except WidereadError as error:
        return Mode(name, path, problem=error.details.get("problem", error.message))


def _unknown(name: str, root: Path) -> WidereadError:
    known = list(dict.fromkeys([*BUILT_IN, *(each for each, _ in _saved_modes(root))]))
    stems = {each: each.removeprefix(CUSTOM).lower() for each in known}
    close = get_close_matches(name.removeprefix(CUSTOM).lower(), set(stems.values()))
    near = [each for stem in close for each in known if stems[each] == stem]
    return WidereadError(
        Cause.INVALID_ARGUMENT,
        f"There is no mode {name}." + (f" Did you mean {' or '.join(near)}?" if near else ""),
        suggestion=f"The modes are {some_of(known, 30)}.",
        details={"near": near},
    )
