"""Saving and deleting a project's modes, in a way that `undo` can revert."""

import os
from pathlib import Path
from typing import NamedTuple

from wideread.domain.decode import decode
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.secrets import SecretFinder
from wideread.domain.source import Splice
from wideread.domain.text import digest_of_bytes
from wideread.store.write_log import Record
from wideread.toolkit.modes import (
    BUILT_IN,
    MAX_BYTES,
    NAME,
    OUR_FOLDER,
    mode_bytes,
    require_allowed,
    saved_path,
    unusable,
)
from wideread.writes import disk
from wideread.writes.file_change import FileChange
from wideread.writes.transaction import Writer, require_unchanged


class SavedMode(NamedTuple):
    """Where a mode was saved."""

    path: str
    replaced: bool
    """Whether the file held another text."""


def check_saving(root: Path, name: str, finder: SecretFinder) -> str:
    """The path that `save_mode` would write. It fails as that would, before a model has been paid."""
    path = _path_for(name)
    _present(root, path, finder)
    return path


def save_mode(
    writer: Writer, root: Path, name: str, text: str, *, finder: SecretFinder, undo_id: str
) -> SavedMode:
    """Save a mode in the project. `text` must already be redacted."""
    path, new = _path_for(name), f"{text.strip()}\n".encode()
    if len(new) > MAX_BYTES:
        message = f"The mode has {len(new):,} bytes, and a saved one may have {MAX_BYTES:,}."
        raise WidereadError(Cause.INVALID_ARGUMENT, message)
    if "\0" in text:
        raise WidereadError(Cause.INVALID_ARGUMENT, "The mode holds a NUL character, so it cannot be saved.")
    old = _present(root, path, finder)
    if old == new:
        writer.notes.append(f"{path} already held this text, so nothing was written.")
    else:
        _write(writer, root, path, old, new, undo_id)
    return SavedMode(path, replaced=old not in (None, new))


def delete_mode(writer: Writer, root: Path, name: str, *, finder: SecretFinder, undo_id: str) -> str:
    """Delete the mode with this `analysisMode` name, and return the path that is gone."""
    if name in BUILT_IN:
        raise WidereadError(Cause.INVALID_ARGUMENT, f"The mode {name} is built in, and cannot be deleted.")
    path = saved_path(name, root)
    _write(writer, root, path, _present(root, path, finder), None, undo_id)
    return path


def _path_for(name: str) -> str:
    if not NAME.fullmatch(name):
        message = f"{name[:80]!r} cannot be a mode's name: use up to 64 of A-Z, a-z, 0-9, _ and -."
        raise WidereadError(Cause.INVALID_ARGUMENT, message)
    if name.lower() in BUILT_IN:
        message = f"The name {name} is that of a built-in mode."
        raise WidereadError(Cause.INVALID_ARGUMENT, message, suggestion=f"Choose another, such as my-{name}.")
    return f"{OUR_FOLDER}/{name}.md"


def _present(root: Path, path: str, finder: SecretFinder) -> bytes | None:
    """Return the file's bytes if it may be changed. `undo` keeps them, so they must hold no secret."""
    require_allowed(root, path)
    if not os.path.lexists(root / path):
        nearest = next(parent for parent in Path(path).parents if os.path.lexists(root / parent))
        if not (root / nearest).is_dir():
            raise unusable(path, f"{nearest.as_posix()} is not a folder")
        return None
    data = mode_bytes(root, path)
    decoded = decode(data)
    if decoded is None or finder.find(decoded.with_line_feeds, path):
        why = "is not text" if decoded is None else "seems to hold a secret"
        message = f"{path} {why}, so no copy can be kept for undo. It was not changed."
        raise WidereadError(Cause.INVALID_TARGET, message, suggestion="Edit or remove the file yourself.")
    require_unchanged(root, {path: digest_of_bytes(data)}, "while it was being read")
    return data


def _write(writer: Writer, root: Path, path: str, old: bytes | None, new: bytes | None, undo_id: str) -> None:
    before, after = (None if data is None else digest_of_bytes(data) for data in (old, new))
    splice = Splice(0, old or b"", new or b"")
    change = FileChange(path, before, after, (splice,), disk.missing_folders(root, path))
    writer.apply(root, Record(undo_id, undo_id), [change])
