"""Where a file's new bytes wait until they are whole, so that a killed process leaves nothing to be committed."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wideread.domain.text import digest_of


@contextmanager
def draft_for(file: Path, mode: int, outside: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """An empty file that can be renamed to `file`. It is named `outside`, out of the project, where that can be."""
    with ExitStack() as stack:
        try:
            draft = stack.enter_context(_named_elsewhere(file.parent, mode, outside))
        except OSError:
            discard_drafts(file)
            draft = stack.enter_context(ignored_draft(_folder_for(file), mode))
        yield draft


@contextmanager
def ignored_draft(folder: Path, mode: int) -> Iterator[tuple[Path, BinaryIO]]:
    """An empty file in a new folder that both git and wideread ignore. The folder goes afterwards."""
    folder.mkdir()
    try:
        (folder / ".gitignore").write_bytes(b"*\n")
        with open(folder / "draft", "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield folder / "draft", stream
    finally:
        _remove(folder)


def discard_drafts(file: Path) -> None:
    """Remove what a killed process left beside `file`."""
    _remove(_folder_for(file))


@contextmanager
def _named_elsewhere(folder: Path, mode: int, name: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """Linux can make a file with no name in `folder`, so that it inherits the group, ACL and label of that.

    This fails on other systems, and if `name` is on another disk.
    """
    with open(os.open(folder, os.O_WRONLY | getattr(os, "O_TMPFILE", 0), mode), "wb") as stream:
        # Only when it is given a descriptor does Python make the call that follows this link.
        os.link(f"/proc/self/fd/{stream.fileno()}", name, src_dir_fd=stream.fileno())
        try:
            yield name, stream
        finally:
            name.unlink(missing_ok=True)


def _folder_for(file: Path) -> Path:
    return file.with_name(f".wideread-{digest_of(file.name)[:12]}.tmp")


def _remove(folder: Path) -> None:
    """Anything else of that name goes first, so that no link is followed."""
    with suppress(OSError):
        folder.unlink()
    if not os.path.islink(folder):
        with suppress(OSError):
            (folder / "draft").unlink(missing_ok=True)
            (folder / ".gitignore").unlink(missing_ok=True)
            folder.rmdir()
