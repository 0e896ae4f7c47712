"""Recognising a folder that was renamed while the store was in its first format, which kept only paths.

The folder is known by a file that the store has a record of. Equal contents are not enough, as every clone
has those.
"""

import json
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from wideread.domain.text import digest_of_bytes
from wideread.store.marks import birth_of
from wideread.store.project_cache import index_file

_MOST_FILES_TRIED = 50
_LONGEST_WRITE_SECONDS = 60


def was_at(old: Path, root: Path, db: sqlite3.Connection, cache_dir: Path) -> bool:
    """Return True if `root` is the folder that used to be at `old`."""
    return _has_an_indexed_file(root, index_file(cache_dir, old)) or _has_a_written_file(root, old, db)


def _has_an_indexed_file(root: Path, index: Path) -> bool:
    """The index has each file's inode and time of change, which no copy shares."""
    stamps = []
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{index.as_uri()}?mode=rw", uri=True)) as db:
        query = "SELECT path, stamp FROM scans WHERE stamp != '' LIMIT ?"
        stamps = db.execute(query, (_MOST_FILES_TRIED,)).fetchall()
    for path, stamp in stamps:
        with suppress(OSError):
            now = os.lstat(root / path)
            if stamp.startswith(f"{now.st_size}:{now.st_mtime_ns}:{now.st_ctime_ns}:{now.st_ino}:"):
                return True
    return False


def _has_a_written_file(root: Path, old: Path, db: sqlite3.Connection) -> bool:
    """A file that holds what an apply wrote, and has held it since then, in a folder that is older."""
    query = "SELECT created, state, changes FROM applies WHERE root = ? AND created > ?"
    for created, state, changes in db.execute(query, (os.fsencode(old), birth_of(root) or 0)).fetchall():
        for change in json.loads(changes)[:_MOST_FILES_TRIED]:
            file = root / change["path"]
            with suppress(OSError):
                delay = file.stat().st_mtime - created
                is_of_that_time = delay > -_LONGEST_WRITE_SECONDS and (delay <= 0 or state == "applying")
                if (
                    is_of_that_time
                    and file.is_file()
                    and digest_of_bytes(file.read_bytes()) == change["after"]
                ):
                    return True
    return False
