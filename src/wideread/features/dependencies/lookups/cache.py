"""What services have answered before."""

import logging
import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path

from wideread.store.database import Migrations, open_cache, transaction

log = logging.getLogger(__name__)

_MIGRATIONS: Migrations = {
    "answers": [
        "CREATE TABLE answers (key TEXT PRIMARY KEY, expires REAL NOT NULL, text TEXT NOT NULL)",
        "CREATE INDEX answers_by_expiry ON answers (expires)",
    ],
}


class AnswerCache:
    """A cache that cannot be used is a miss."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "lookups.db"

    def get(self, keys: Iterable[str]) -> dict[str, str]:
        query, now = "SELECT key, text FROM answers WHERE key = ? AND expires > ?", time.time()
        try:
            with open_cache(self._file, _MIGRATIONS) as db, transaction(db, write=False):
                return dict(row for key in keys for row in db.execute(query, (key, now)))
        except (sqlite3.Error, OSError) as error:
            log.warning("Cannot read the look-up cache: %s", error)
            return {}

    def put(self, answers: Iterable[tuple[str, str, float]]) -> None:
        """Each is a key, a text, and the seconds for which it holds."""
        now = time.time()
        try:
            with open_cache(self._file, _MIGRATIONS) as db, transaction(db):
                db.execute("DELETE FROM answers WHERE expires <= ?", (now,))
                rows = ((key, now + seconds, text) for key, text, seconds in answers)
                db.executemany("INSERT OR REPLACE INTO answers VALUES (?,?,?)", rows)
        except (sqlite3.Error, OSError) as error:
            log.warning("Cannot write to the look-up cache: %s", error)
