"""What reading each file found, so that an unchanged one need not be searched for secrets again."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from wideread.domain.omission import Omission
from wideread.domain.secrets import Secret
from wideread.store.database import decoding, transaction

SCHEMA = [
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


class Scan(NamedTuple):
    stamp: str
    """Differs when the file or the rules have changed."""
    omission: Omission | None = None
    digest: str = ""
    size: int = 0
    """Both are of the redacted text, in UTF-8, so neither tells anything about a secret."""
    has_undecoded: bool = False
    """Whether some of its bytes could not be decoded."""
    secrets: tuple[Secret, ...] = ()


class Scans:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def is_empty(self) -> bool:
        return self._db.execute("SELECT 1 FROM scans LIMIT 1").fetchone() is None

    @decoding()
    def all(self) -> dict[str, Scan]:
        return {
            path: Scan(
                stamp,
                Omission(omission) if omission else None,
                digest,
                size,
                bool(has_undecoded),
                tuple(Secret(*span) for span in json.loads(secrets)) if secrets else (),
            )
            for path, stamp, omission, digest, size, has_undecoded, secrets in self._db.execute(
                "SELECT * FROM scans"
            )
        }

    def update(self, changed: dict[str, Scan], gone: Iterable[str]) -> None:
        rows = [
            (path, *scan[:-1], json.dumps(scan.secrets) if scan.secrets else None)
            for path, scan in changed.items()
        ]
        with transaction(self._db):
            self._db.executemany("INSERT OR REPLACE INTO scans VALUES (?,?,?,?,?,?,?)", rows)
            self._db.executemany("DELETE FROM scans WHERE path = ?", [(path,) for path in gone])
