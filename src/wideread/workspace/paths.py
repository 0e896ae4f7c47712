"""Where the file systems of macOS and Windows would let a path lead somewhere unexpected."""

import os
import stat
import sys
from pathlib import Path, PurePath
from typing import Literal

from wideread.domain.omission import Omission
from wideread.domain.text import composed

Entries = dict[str, Literal["file", "folder"] | Omission]
"""What each name in a folder is, or why it is neither."""


def with_slash(folder: PurePath) -> str:
    """Return a folder's path as the ignore rules take it: with `/` as its separator, and one at its end."""
    return folder.as_posix().removesuffix("/") + "/"


def is_link(entry: os.DirEntry[str]) -> bool:
    """Return True for a link, and for a junction on Windows, which Python calls a folder."""
    if sys.platform == "win32" and entry.is_dir(follow_symlinks=False):
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return entry.is_symlink()


def is_real_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and not is_link(entry)


def entries_of(folder: str) -> Entries | None:
    """Return None if the folder cannot be listed."""
    try:
        with os.scandir(folder) as found:
            return {
                entry.name: "file" if entry.is_file(follow_symlinks=False) else _kind_of(entry)
                for entry in found
            }
    except OSError:
        return None


def _kind_of(no_file: os.DirEntry[str]) -> Literal["folder"] | Omission:
    if is_link(no_file):
        return Omission.SYMLINK if os.path.exists(no_file.path) else Omission.BROKEN_LINK
    return "folder" if no_file.is_dir(follow_symlinks=False) else Omission.SPECIAL_FILE


def resolved(base: Path, name: str) -> Path:
    """Return a path free of links. One on another share is left as it is: to look at it, Windows would log in."""
    path = base / name
    return path if is_on_another_share(path, base) else Path(os.path.realpath(path))


def is_on_another_share(path: PurePath, base: PurePath) -> bool:
    return path.drive.startswith("\\\\") and path.drive.lower() != base.drive.lower()


def spelled_as_on_disk(root: Path, path: Path) -> Path:
    """Where the file system takes several spellings of a name, none may slip past the ignore rules."""
    spelled = root
    for part in path.relative_to(root).parts:
        # Where it does not, a name in the other Unicode form is still the one meant: the two look the same.
        spelling = folded if os.path.lexists(spelled / part) else composed
        names = _names_in(spelled) if spelling is folded or not part.isascii() else []
        alike = (name for name in names if spelling(name) == spelling(part))
        respelled = spelled / (part if part in names else next(alike, part))
        # The caller has resolved the path as it was written, so another spelling must not bring in a link.
        spelled = spelled / part if os.path.islink(respelled) else respelled
    return spelled


def folded(name: str) -> str:
    return composed(name).casefold()


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
