"""What all of a user's processes share about models: rates, spending, and what has been learnt of each."""

import json
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from wideread.domain.errors import WidereadError
from wideread.domain.progress import Clock
from wideread.store.database import Migrations, connect, store_errors, transaction

log = logging.getLogger(__name__)

_DAY = 86_400
# A little over, as the service starts its minute when a request arrives, not when it leaves.
_MINUTE = 62
_MIGRATIONS: Migrations = {
    "limits": [
        "CREATE TABLE turns (id TEXT PRIMARY KEY, model TEXT NOT NULL, time REAL NOT NULL, tokens INTEGER NOT NULL)",
        "CREATE TABLE spending (id TEXT PRIMARY KEY, time REAL NOT NULL, tokens INTEGER NOT NULL)",
        "CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires REAL NOT NULL)",
    ]
}


class Limits:
    """The database of recent requests, of the day's spending, and of what was learnt about each model."""

    def __init__(self, folder: Path, clock: Clock) -> None:
        self._file, self._clock = folder / "limits.db", clock

    def take_turn(self, request: str, model: str, tokens: int, rpm: int, tpm: int) -> float:
        """Take a turn and return 0, or else return the seconds to wait. No minute holds more than either rate."""
        with self._open() as db:
            now = self._clock.now()
            db.execute("DELETE FROM turns WHERE time <= ?", (now - _MINUTE,))
            # In case the clock was set back.
            db.execute("UPDATE turns SET time = :now WHERE time > :now", {"now": now})
            turns = db.execute("SELECT time, tokens FROM turns WHERE model = ? ORDER BY time DESC", (model,))
            total = min(tokens, tpm)
            for count, (then, used) in enumerate(turns.fetchall(), 2):
                total += used
                if count > rpm or total > tpm:
                    return max(0.001, float(then + _MINUTE - now))
            db.execute("INSERT INTO turns VALUES (?,?,?,?)", (request, model, now, tokens))
            return 0

    def spent_today(self) -> int:
        with self._open() as db:
            return self._spent(db)

    def spend(self, request: str, tokens: int, cap: float) -> bool:
        """Record a request's tokens, or return False if that would take the last 24 hours over `cap`."""
        with self._open() as db:
            if self._spent(db) + tokens > cap:
                return False
            db.execute("INSERT INTO spending VALUES (?,?,?)", (request, self._clock.now(), tokens))
            return True

    def amend(self, request: str, *, spent: int, read: int) -> None:
        """Record what a request turned out to take of the day's cap, and of the minute's tokens."""
        with _if_possible(), self._open() as db:
            db.execute("UPDATE spending SET tokens = ? WHERE id = ?", (spent, request))
            db.execute("UPDATE turns SET tokens = ? WHERE id = ?", (read, request))

    def recall(self, key: str) -> Any:
        with _if_possible(), self._open() as db:
            query = "SELECT value FROM memory WHERE key = ? AND expires > ?"
            if row := db.execute(query, (key, self._clock.now())).fetchone():
                return json.loads(row[0])
        return None

    def remember(self, key: str, value: Any, seconds: float) -> None:
        now = self._clock.now()
        with _if_possible(), self._open() as db:
            db.execute("DELETE FROM memory WHERE expires <= ?", (now,))
            db.execute(
                "INSERT OR REPLACE INTO memory VALUES (?,?,?)", (key, json.dumps(value), now + seconds)
            )

    def forget(self, key: str) -> None:
        with _if_possible(), self._open() as db:
            db.execute("DELETE FROM memory WHERE key = ?", (key,))

    def _spent(self, db: sqlite3.Connection) -> int:
        db.execute("DELETE FROM spending WHERE time <= ?", (self._clock.now() - _DAY,))
        return int(db.execute("SELECT total(tokens) FROM spending").fetchone()[0])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with store_errors(self._file), closing(connect(self._file, _MIGRATIONS)) as db, transaction(db):
            yield db


@contextmanager
def _if_possible() -> Iterator[None]:
    """Only log a failure of the store: once a request is charged, a full disk must not cost its reply."""
    try:
        yield
    except WidereadError as error:
        log.warning("%s", error.message)
