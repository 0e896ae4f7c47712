"""One file for each root, with its scans, its search index and its extracts. All of it can be rebuilt."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wideread.domain.omission import Omission
from wideread.domain.secrets import Secret
from wideread.domain.text import digest_of
from wideread.store import documents, extracts
from wideread.store.database import (
    cache_name,
    decoding,
    erase_deleted,
    files_of,
    open_cache,
    remove,
    store_errors,
    transaction,
)

_SCANS = [
    """CREATE TABLE scans (
        path TEXT PRIMARY KEY,
        stamp TEXT NOT NULL,
        omission TEXT,
        digest TEXT NOT NULL,
        size INTEGER NOT NULL,
        has_undecoded INTEGER NOT NULL,
        secrets TEXT
    ) WITHOUT ROWID"""
]

_SCHEMA = [*_SCANS, *documents.SCHEMA, *extracts.SCHEMA]
# Named for its tables, so that a file with other tables starts again.
_MIGRATIONS = {digest_of(repr(_SCHEMA)): _SCHEMA}


class Scan(NamedTuple):
    """What reading one file found, so that it need not be searched for secrets again while it is unchanged."""

    stamp: str
    """Differs when the file or the rules have changed."""
    omission: Omission | None = None
    digest: str = ""
    size: int = 0
    """Both are of the redacted text, in UTF-8, so neither tells anything about a secret."""
    has_undecoded: bool = False
    """Whether some of its bytes could not be decoded."""
    secrets: tuple[Secret, ...] = ()

    @property
    def inode(self) -> int:
        """The inode that the stamp holds, or 0 if there is no stamp."""
        return int(self.stamp.split(":")[3]) if self.stamp else 0


class Scans:
    """The table of scans."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def is_empty(self) -> bool:
        return self._db.execute("SELECT 1 FROM scans LIMIT 1").fetchone() is None

    @decoding()
    def all(self) -> dict[str, Scan]:
        scans = {}
        for path, stamp, why, digest, size, undecoded, spans in self._db.execute("SELECT * FROM scans"):
            secrets = tuple(Secret(*span) for span in json.loads(spans)) if spans else ()
            scans[path] = Scan(stamp, Omission(why) if why else None, digest, size, bool(undecoded), secrets)
        return scans

    def update(self, changed: dict[str, Scan], gone: Iterable[str]) -> None:
        rows = [
            (path, *scan[:-1], json.dumps(scan.secrets) if scan.secrets else None)
            for path, scan in changed.items()
        ]
        with transaction(self._db):
            self._db.executemany("INSERT OR REPLACE INTO scans VALUES (?,?,?,?,?,?,?)", rows)
            self._db.executemany("DELETE FROM scans WHERE path = ?", [(path,) for path in gone])


class IndexTables(documents.Documents):
    """All that is derived from the files' text. A file that has gone is deleted from all of it."""

    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self.extracts = extracts.Extracts(db)

    def passing_over(self, paths: Collection[str]) -> "IndexTables":
        """Return the same tables, but such that no extract of these files is stored."""
        tables = IndexTables(self._db)
        tables.extracts = extracts.PassingExtracts(self._db, paths)
        return tables

    def held_paths(self) -> set[str]:
        return {
            path for (path,) in self._db.execute("SELECT path FROM documents UNION SELECT path FROM extracts")
        }

    def delete(self, paths: Iterable[str]) -> None:
        """Delete these files and leave no byte of them, since a file that has gone may have been hidden."""
        named = set(paths)
        if gone := named and named & self.held_paths():
            super().delete(gone)
            self.extracts.delete(gone)
            erase_deleted(self._db)


@dataclass(frozen=True)
class ProjectCache:
    """The tables of one root's cache."""

    scans: Scans
    documents: IndexTables


@contextmanager
def project_cache(cache_dir: Path, root: Path, max_bytes: int) -> Iterator[ProjectCache]:
    file = index_file(cache_dir, root)
    try:
        with ExitStack() as stack:
            # An `OSError` from the caller's own work is no fault of the store.
            with store_errors(file):
                db = stack.enter_context(open_cache(file, _MIGRATIONS))
                os.utime(file)
            yield ProjectCache(Scans(db), IndexTables(db))
    except sqlite3.Error:
        with store_errors(file):
            raise
    _trim(file.parent, max_bytes)


def index_file(cache_dir: Path, root: Path) -> Path:
    return cache_dir / "index" / f"{cache_name(os.fsencode(root))}.db"


def drop_index(cache_dir: Path, root: Path) -> bool:
    """Delete a root's index, or return False if Windows refuses because it is open. Running calls go on with it."""
    try:
        remove(index_file(cache_dir, root))
    except OSError:
        return False
    return True


def _trim(folder: Path, max_bytes: int) -> None:
    """Drop the indexes that were used longest ago, until the rest fit."""
    found = []
    for file in folder.glob("*.db"):
        with suppress(OSError):
            size = sum(part.stat().st_size for part in files_of(file) if part.exists())
            found.append((file.stat().st_mtime_ns, size, file))
    total = 0
    for _, size, file in sorted(found, reverse=True):
        total += size
        if total > max_bytes:
            with suppress(OSError):
                remove(file)
