"""Changing one file so that, whenever we are stopped, it is wholly old or wholly new."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from wideread.domain.text import digest_of, digest_of_bytes
from wideread.workspace.reader import read_bytes
from wideread.writes.file_change import FileChange, spliced

# Far above any file that is read. One that has grown so large is not the one expected.
_MAX_BYTES = 256 * 2**20


class NotAsExpected(Exception):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.path = path


def read_expecting(root: Path, path: str, digest: str | None) -> bytes:
    """The file's bytes, if it has this digest and no link has appeared on the way to it."""
    file = root / path
    if Path(os.path.realpath(file)) != file:
        raise NotAsExpected(path)
    if digest is None and not os.path.lexists(file):
        return b""
    data = read_bytes(file, _MAX_BYTES)
    if not isinstance(data, bytes) or digest_of_bytes(data) != digest:
        raise NotAsExpected(path)
    return data


def holds(root: Path, path: str, digest: str | None) -> bool:
    try:
        read_expecting(root, path, digest)
    except NotAsExpected:
        return False
    return True


def write(root: Path, change: FileChange) -> None:
    file = root / change.path
    data = spliced(read_expecting(root, change.path, change.before), change.splices)
    if change.after is None:
        file.unlink()
        tidy(root, change)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    previous = None if change.before is None else file.stat()
    draft = _draft_of(file)
    draft.unlink(missing_ok=True)
    with open(
        draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if previous else 0o666)
    ) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if previous:
        if sys.platform != "win32":
            with suppress(OSError):
                os.chown(draft, previous.st_uid, previous.st_gid)
        draft.chmod(stat.S_IMODE(previous.st_mode))
    draft.replace(file)


def tidy(root: Path, change: FileChange) -> None:
    """Remove a draft that was left behind, and the folders that were made for a file, if they are empty."""
    with suppress(OSError):
        _draft_of(root / change.path).unlink()
    for folder in change.folders:
        with suppress(OSError):
            (root / folder).rmdir()


def missing_folders(root: Path, path: str) -> tuple[str, ...]:
    return tuple(parent.as_posix() for parent in Path(path).parents if not os.path.lexists(root / parent))


def _draft_of(file: Path) -> Path:
    return file.with_name(f".wideread-{digest_of(file.name)[:12]}.tmp")
