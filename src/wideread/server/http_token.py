"""The token that guards the HTTP server when the user has set none. It is made once, and kept in a file."""

import os
import secrets
import stat
from pathlib import Path

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.settings.token_file import token_in
from wideread.store.database import create_privately, store_errors
from wideread.store.locks import Lock

_OTHERS_RIGHTS = stat.S_IRWXG | stat.S_IRWXO


def kept_token(file: Path) -> str:
    """Return the token in `file`, after making one if the file is missing or empty."""
    # Servers that start together must all end up with the token that is in the file.
    lock, progress = Lock(file.parent, file.name), Progress()
    while not lock.acquire():
        progress.pause()
    try:
        with store_errors(file):
            if _is_missing_or_empty(file):
                _make(file)
            return _checked(file)
    finally:
        lock.release()


def _is_missing_or_empty(file: Path) -> bool:
    return not os.path.lexists(file) or (file.is_file() and not file.read_bytes().strip())


def _make(file: Path) -> None:
    # An empty file is not reused: somebody else may have it open.
    file.unlink(missing_ok=True)
    create_privately(file)
    _require_private(file)
    file.write_text(f"{secrets.token_hex(32)}\n", encoding="ascii", newline="")


def _checked(file: Path) -> str:
    _require_private(file)
    if not (token := token_in(file)):
        raise _unusable(file, "is damaged: it must hold one word of 32 to 1,024 ASCII characters")
    return token


def _require_private(file: Path) -> None:
    status = file.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise _unusable(file, "is not an ordinary file")
    # Windows has no such modes. There the file has the rights of its folder.
    if os.name == "posix" and status.st_uid != os.geteuid():
        raise _unusable(file, "belongs to another user")
    if os.name == "posix" and status.st_mode & _OTHERS_RIGHTS:
        mode = stat.S_IMODE(status.st_mode)
        raise _unusable(file, f"has mode {mode:o}, not 600, so other users may know the token")


def _unusable(file: Path, problem: str) -> WidereadError:
    return WidereadError(
        Cause.INVALID_SETTING,
        f"The token file {file} {problem}.",
        suggestion="Delete it to have a new token made, and give that to your clients. Or set WIDEREAD_HTTP_TOKEN.",
    )
