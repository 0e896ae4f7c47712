"""The cache of model replies, bounded in age and size."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from wideread.store.database import (
    Migrations,
    cache_name,
    erase_deleted,
    open_cache,
    store_errors,
    transaction,
)

log = logging.getLogger(__name__)

_MIGRATIONS: Migrations = {
    "replies": [
        """CREATE TABLE replies (
            key TEXT PRIMARY KEY,
            created REAL NOT NULL,
            expires REAL NOT NULL,
            size INTEGER NOT NULL,
            text TEXT NOT NULL
        )"""
    ],
    "owners": ["ALTER TABLE replies ADD owners TEXT NOT NULL DEFAULT ''"],
}
_TRIM = """
    DELETE FROM replies WHERE expires <= :now OR key IN (
        SELECT key FROM (SELECT key, sum(size) OVER (ORDER BY created DESC) AS total FROM replies)
        WHERE total > :limit
    )"""


class ReplyCache:
    """The cached replies. A cache that cannot be used is a miss: it must not cost the user a paid reply."""

    def __init__(self, folder: Path, max_bytes: int, roots: Sequence[Path] = ()) -> None:
        """What is put in belongs to `roots`, and goes when any of them is cleared."""
        self._owners = [cache_name(os.fsencode(root)) for root in roots]
        self._file = folder / "replies.db"
        self._max_bytes = max_bytes

    def get(self, key: str, since: float = 0) -> str | None:
        query = "SELECT text FROM replies WHERE key = ? AND expires > ? AND created >= ?"
        with _if_possible("read"), open_cache(self._file, _MIGRATIONS) as db:
            row = db.execute(query, (key, time.time(), since)).fetchone()
            return row[0] if row else None
        return None

    def put(self, key: str, text: str, seconds: float) -> None:
        now = time.time()
        with _if_possible("write to"), open_cache(self._file, _MIGRATIONS) as db, transaction(db):
            row = (key, now, now + seconds, len(text.encode()), text, " ".join(self._owners))
            db.execute("INSERT OR REPLACE INTO replies VALUES (?,?,?,?,?,?)", row)
            db.execute(_TRIM, {"now": now, "limit": self._max_bytes})

    def delete(self, keys: list[str]) -> None:
        with _if_possible("write to"), open_cache(self._file, _MIGRATIONS) as db:
            db.executemany("DELETE FROM replies WHERE key = ?", [(key,) for key in keys])

    def clear(self, before: float) -> None:
        """Erase the replies of these roots that are older than `before`, and those whose owner is not known."""
        with store_errors(self._file), open_cache(self._file, _MIGRATIONS) as db:
            query = "DELETE FROM replies WHERE created < ? AND (owners = '' OR instr(owners, ?))"
            db.executemany(query, [(before, owner) for owner in self._owners])
            erase_deleted(db)

    def refile(self, old_root: bytes, new_root: bytes) -> None:
        with _if_possible("write to"), open_cache(self._file, _MIGRATIONS) as db:
            query = "UPDATE replies SET owners = replace(owners, :old, :new) WHERE instr(owners, :old)"
            db.execute(query, {"old": cache_name(old_root), "new": cache_name(new_root)})


@contextmanager
def _if_possible(action: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        log.warning("Cannot %s the reply cache: %s", action, error)
