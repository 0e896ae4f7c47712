"""Opening a report that the caller names. Git's ignore rules do not count, as reports are usually ignored."""

import json
import os
from pathlib import Path
from typing import Any

from wideread.domain.decode import decode
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.omission import Omission
from wideread.workspace.access import Access
from wideread.workspace.reader import read_bytes
from wideread.workspace.roots import Roots
from wideread.workspace.snapshot import Snapshot

_MOST_MEBIBYTES = 64
_WHY_UNREAD = {
    Omission.OVERSIZED: f"it is larger than {_MOST_MEBIBYTES} MiB",
    Omission.SPECIAL_FILE: "it is not a regular file",
}


class BadReport(Exception):
    """Its text is the cause, and quotes nothing from the file."""


def named_file(written: str, what: str, roots: Roots, snapshot: Snapshot) -> Path:
    """From a root, or else from the target."""
    target = snapshot.target
    if not os.path.lexists(target.root / written) and os.path.lexists(target.path / written):
        written = str(target.path / written)
    try:
        found = roots.resolve(written)
    except WidereadError as error:
        message = error.message.replace("The target", f"The {what}", 1)
        suggestion = "Name a file inside the root, or allow its folder with another --root."
        raise WidereadError(Cause.INVALID_ARGUMENT, message, suggestion=suggestion, code=error.code) from None
    if not Access(found.root, snapshot.own_paths).allows(found.path):
        raise WidereadError(Cause.INVALID_ARGUMENT, f"The {what} {written} is hidden or private.")
    return found.path


def read_json(file: Path) -> Any:
    data = Omission.SPECIAL_FILE if file.is_dir() else read_bytes(file, _MOST_MEBIBYTES * 2**20)
    if isinstance(data, Omission):
        raise BadReport(_WHY_UNREAD.get(data, "it could not be opened"))
    decoded = decode(data)
    if decoded is None or not decoded.text.strip():
        raise BadReport("it is empty" if decoded else "it is not text")
    try:
        return json.loads(decoded.text)
    except json.JSONDecodeError as error:
        raise BadReport(f"it is not valid JSON ({error.msg}: line {error.lineno})") from None
    except (RecursionError, ValueError):
        raise BadReport("its JSON is nested too deeply, or holds an endless number") from None
