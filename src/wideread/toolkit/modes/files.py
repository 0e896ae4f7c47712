"""Where a project keeps its modes, and reading one. The project is untrusted."""

import os
import re
from pathlib import Path

from wideread.domain.decode import decode
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.omission import Omission
from wideread.workspace.folders import HIDE_FILES, FolderRules
from wideread.workspace.reader import read_bytes

OUR_FOLDER = ".wideread/modes"
CODEMENTOR_FOLDER = ".mcp/analysis_modes"
NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
MAX_BYTES = 200_000

_PROBLEMS = {
    Omission.OVERSIZED: f"it is over {MAX_BYTES:,} bytes",
    Omission.SPECIAL_FILE: "it is not a regular file",
    Omission.UNREADABLE: "it is not a readable file",
}


def names_in(root: Path, folder: str) -> list[str]:
    """Of the modes in a folder. A hidden one is not even named."""
    if _has_link(root, folder):
        return []
    try:
        files = os.listdir(root / folder)
    except OSError:
        return []
    names = [file.removesuffix(".md") for file in files if file.endswith(".md")]
    return sorted(
        name for name in names if NAME.fullmatch(name) and not _is_hidden(root, f"{folder}/{name}.md")
    )


def read_mode(root: Path, path: str) -> str:
    """Not yet redacted."""
    decoded = decode(mode_bytes(root, path))
    if decoded is None:
        raise unusable(path, "it is not text")
    if not decoded.text.strip():
        raise unusable(path, "it is empty")
    return decoded.with_line_feeds.strip()


def mode_bytes(root: Path, path: str) -> bytes:
    require_allowed(root, path)
    data = read_bytes(root / path, MAX_BYTES)
    if isinstance(data, Omission):
        raise unusable(path, _PROBLEMS[data])
    return data


def require_allowed(root: Path, path: str) -> None:
    """The path need not exist. Even a link within the root is refused, as it could lead to `.env`."""
    if _has_link(root, path):
        raise unusable(path, "it is, or is behind, a symbolic link")
    if _is_hidden(root, path):
        raise unusable(path, "an ignore file hides it")


def unusable(path: str, problem: str) -> WidereadError:
    message = f"Cannot use {path} as a mode: {problem}."
    return WidereadError(Cause.INVALID_TARGET, message, details={"path": path, "problem": problem})


def _has_link(root: Path, path: str) -> bool:
    return Path(os.path.realpath(root / path)) != Path(os.path.realpath(root), path)


def _is_hidden(root: Path, path: str) -> bool:
    """By the hide files alone: people keep their own modes out of git, and still want to use them."""
    file, rules = root / path, FolderRules()
    for step in [*reversed(file.parents), file][1:]:
        folder = step.parent.as_posix().removesuffix("/") + "/"
        present = [name for name in HIDE_FILES if os.path.lexists(folder + name)]
        rules = rules.entering(folder, present, folder, [])
        if rules.hides(step.as_posix(), is_folder=step != file):
            return True
    return False
