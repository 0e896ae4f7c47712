"""Changing one file so that, whenever we are stopped, it is wholly old or wholly new.

The new bytes wait in a draft until they are whole, where a killed process leaves nothing to be committed.
"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from wideread.domain.text import digest_of_bytes
from wideread.workspace.reader import read_bytes
from wideread.writes.drafts import discard_drafts, draft_for
from wideread.writes.file_change import FileChange, spliced

# Far above any file that is read. One that has grown so large is not the one expected.
_MAX_BYTES = 256 * 2**20


class NotAsExpected(Exception):
    """A file does not hold the bytes that a change was planned for."""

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


def shows(root: Path, change: FileChange) -> bool:
    """Return True if the file seems to have had the change, though it may have been edited further."""
    data = read_bytes(root / change.path, _MAX_BYTES)
    if not isinstance(data, bytes) or change.after is None:
        return holds(root, change.path, change.after)
    return all(new in data and (old in new or old not in data) for _, old, new in change.splices)


def write(root: Path, change: FileChange, outside: Path) -> None:
    """Make one change. `outside` is a free name out of the project, for the draft."""
    file = root / change.path
    old = read_expecting(root, change.path, change.before)
    if change.after is None:
        file.unlink()
        tidy(root, change)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    with draft_for(file, 0o600 if change.before else 0o666, outside) as (draft, stream):
        with stream:
            stream.write(spliced(old, change.splices))
            stream.flush()
            os.fsync(stream.fileno())
        if change.before:
            _copy_owner_and_mode(file, draft)
        # An editor may have saved the file while the draft was on its way to the disk.
        read_expecting(root, change.path, change.before)
        if change.before:
            draft.replace(file)
        else:
            _create(draft, root, change.path)


def tidy(root: Path, *changes: FileChange) -> None:
    """Remove the folders that were made for these files, if they are empty."""
    for folder in (folder for change in changes for folder in change.folders):
        with suppress(OSError):
            (root / folder).rmdir()


def discard_draft(root: Path, path: str) -> None:
    if Path(os.path.realpath((root / path).parent)) == (root / path).parent:
        discard_drafts(root / path)


def missing_folders(root: Path, path: str) -> tuple[str, ...]:
    return tuple(parent.as_posix() for parent in Path(path).parents if not os.path.lexists(root / parent))


def _copy_owner_and_mode(file: Path, draft: Path) -> None:
    """If the file has just been deleted, the check that follows says so."""
    with suppress(FileNotFoundError):
        previous = file.stat()
        if sys.platform != "win32":
            with suppress(OSError):
                os.chown(draft, previous.st_uid, previous.st_gid)
        draft.chmod(stat.S_IMODE(previous.st_mode))


def _create(draft: Path, root: Path, path: str) -> None:
    """Unlike a rename, a link fails if the name has just been taken."""
    try:
        os.link(draft, root / path)
    except OSError:
        # Either it has been taken, or the file system has no hard links.
        read_expecting(root, path, None)
        draft.replace(root / path)
