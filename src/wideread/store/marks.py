"""Telling a folder from every other, whatever it is called, without writing anything into it."""

import ctypes
import os
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wideread.domain.text import digest_of_bytes

_MOST_LANDMARKS = 32
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _STATX_BTIME = -100, 0x100, 0x800
_STATX_BYTES, _STATX_BTIME_OFFSET = 256, 80
_STATX = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None


class Marks(NamedTuple):
    """The facts about a folder that stay the same when it is renamed or moved."""

    inode: int
    born: float | None
    """A new folder may be given the inode of a deleted one, but not its time of birth."""
    device: int
    landmarks: dict[str, int]
    """When some of its entries were modified, in nanoseconds. A move to another disk keeps only these.

    They are listed by the digests of their names, as a name may hold a secret.
    """

    def is_same_folder(self, other: "Marks") -> bool:
        # The device does not count, as its number may change whenever it is mounted.
        return (self.inode, self.born) == (other.inode, other.born)

    def has_a_trace_in(self, other: "Marks") -> bool:
        """Return True if a folder under the same path may be this one, on a file system whose inodes do not last."""
        is_as_old = self.born is not None and self.born == other.born
        return is_as_old or not self.landmarks.items().isdisjoint(other.landmarks.items())

    def is_like(self, other: "Marks") -> bool:
        """Return True if `other` is this folder or an exact copy. A clone's files have times of their own."""
        shared = self.landmarks.items() & other.landmarks.items()
        return bool(shared) and 2 * len(shared) >= len(self.landmarks)


def marks_of(folder: Path) -> Marks | None:
    """Return a folder's marks, or None if it cannot be listed."""
    try:
        status, names = os.stat(folder), sorted(os.listdir(folder))
    except OSError:
        return None
    landmarks = {}
    for name in names[:_MOST_LANDMARKS]:
        with suppress(OSError):
            landmarks[digest_of_bytes(os.fsencode(name))[:12]] = os.lstat(folder / name).st_mtime_ns
    # An archive gives the same whole seconds to every folder that it is unpacked into.
    telling = {name: modified for name, modified in landmarks.items() if modified % 10**9}
    return Marks(status.st_ino, birth_of(folder), status.st_dev, telling)


def birth_of(path: Path) -> float | None:
    """When a file or folder was made, if its file system records that. On Linux, `os.stat` does not say."""
    if _STATX:
        found = ctypes.create_string_buffer(_STATX_BYTES)
        failed = _STATX(_AT_FDCWD, os.fsencode(path), _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, found)
        (fields,) = struct.unpack_from("I", found)
        seconds, nanoseconds = struct.unpack_from("qI", found, _STATX_BTIME_OFFSET)
        return None if failed or not fields & _STATX_BTIME else float(seconds + nanoseconds / 1e9) or None
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return getattr(status, "st_birthtime", status.st_ctime if os.name == "nt" else None)
