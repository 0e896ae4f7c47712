"""What each extractor found in each file, so that an unchanged file is not parsed again."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from wideread.store.database import transaction

SCHEMA = [
    """CREATE TABLE extracts (
        extractor TEXT NOT NULL,
        path TEXT NOT NULL,
        version TEXT NOT NULL,
        fault TEXT NOT NULL,
        data TEXT,
        PRIMARY KEY (extractor, path)
    )""",
    "CREATE INDEX extract_paths ON extracts (path)",
]


class Extract(NamedTuple):
    """What one extractor found in one version of a file."""

    extractor: str
    path: str
    version: str
    fault: str
    """Empty if there was none."""
    data: str | None
    """JSON, or None if the extractor gave nothing."""


class Extracts:
    """The table of extracts."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def of(self, extractor: str, paths: Iterable[str]) -> dict[str, Extract]:
        query = "SELECT * FROM extracts WHERE extractor = ? AND path IN (SELECT value FROM json_each(?))"
        rows = self._db.execute(query, (extractor, json.dumps(list(paths))))
        return {row[1]: Extract._make(row) for row in rows}

    def put(self, extracts: list[Extract]) -> None:
        with transaction(self._db):
            self._db.executemany("INSERT OR REPLACE INTO extracts VALUES (?,?,?,?,?)", extracts)

    def trim(self, prefix: str, most: int) -> None:
        """Of the extractors whose names start with `prefix`, keep only the rows that were written last."""
        rows = "SELECT rowid FROM extracts WHERE extractor GLOB ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
        if oldest := self._db.execute(rows, (f"{prefix}*", most)).fetchall():
            with transaction(self._db):
                self._db.executemany("DELETE FROM extracts WHERE rowid = ?", oldest)

    def delete(self, paths: Iterable[str]) -> None:
        with transaction(self._db):
            self._db.executemany("DELETE FROM extracts WHERE path = ?", [(path,) for path in paths])


class PassingExtracts(Extracts):
    """Reads the table, but keeps in memory what is found in some files, whose texts are only proposed."""

    def __init__(self, db: sqlite3.Connection, paths: Collection[str]) -> None:
        super().__init__(db)
        # A fact about all files has the empty path.
        self._paths = {*paths, ""}
        self._rows: dict[tuple[str, str], Extract] = {}

    def of(self, extractor: str, paths: Iterable[str]) -> dict[str, Extract]:
        wanted = list(paths)
        kept = {path: row for path in wanted if (row := self._rows.get((extractor, path)))}
        return super().of(extractor, wanted) | kept

    def put(self, extracts: list[Extract]) -> None:
        self._rows |= {row[:2]: row for row in extracts if row.path in self._paths}
        super().put([row for row in extracts if row.path not in self._paths])
