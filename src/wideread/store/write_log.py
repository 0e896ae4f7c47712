"""The record of writes to a user's files: those that can be undone, and those that have not ended."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wideread.store.database import connect, store_errors, transaction
from wideread.store.user_data import user_data

State = Literal["applying", "applied", "undoing"]
_COLUMNS = "id, proposal, state, is_reversible, finished_by, edits, changes"


class Record(NamedTuple):
    """One apply. It is recorded before the first file is written, and deleted once it has been undone."""

    id: str
    proposal: str
    """The id of the proposal, or else a name that the writes of one command share."""
    state: State = "applying"
    is_reversible: bool = True
    """If not, `changes` lack the bytes that were removed."""
    finished_by: str | None = None
    """The id of the call that finished it after an interruption."""
    edits: Sequence[int] = ()
    """The numbers of the applied edits in the proposal."""
    changes: Sequence[dict[str, Any]] = ()


class WriteLog:
    """The applies that are on record, and the lock that their writers take."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @property
    def draft(self) -> Path:
        """Where the holder of the lock may prepare a file."""
        return self._folder / "draft"

    @contextmanager
    def locked(self, *, wait: bool = True) -> Iterator[bool]:
        """One writer at a time for the user. SQLite's lock is portable, and dies with its process.

        Gives False if another holds the lock and `wait` is not set.
        """
        file = self._folder / "write.lock"
        with store_errors(file):
            db = connect(file, {})
        with closing(db):
            with store_errors(file):
                is_ours = _take_lock(db, wait)
                if is_ours:
                    self.draft.unlink(missing_ok=True)
                    self._note_interruptions()
            yield is_ours

    def put(self, root: Path, records: Sequence[Record]) -> None:
        """Save the records in one step. A record with no changes is deleted."""
        with user_data(self._folder) as db, transaction(db):
            for record in records:
                lists = json.dumps(record.edits), json.dumps(record.changes)
                db.execute(
                    f"""INSERT INTO applies (root, created, {_COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?)
                    ON CONFLICT (id) DO UPDATE SET state = excluded.state, is_interrupted = 0,
                    finished_by = excluded.finished_by, changes = excluded.changes""",
                    (os.fsencode(root), time.time(), *record[:-2], *lists),
                )
                if not record.changes:
                    db.execute("DELETE FROM applies WHERE id = ?", (record.id,))

    def applied(self, root: Path, any_id: str) -> list[Record]:
        """The finished applies with this id or of this proposal, oldest first."""
        return self._select(root, "state = 'applied' AND ? IN (id, proposal, finished_by)", any_id)

    def interrupted(self, root: Path) -> list[Record]:
        """Return the applies whose writer had gone when the lock was last taken, oldest first."""
        return self._select(root, "state != 'applied' AND is_interrupted")

    def has_unfinished(self) -> bool:
        with user_data(self._folder) as db:
            return bool(db.execute("SELECT 1 FROM applies WHERE state != 'applied'").fetchone())

    def _note_interruptions(self) -> None:
        """A writer holds the lock, so whatever is unfinished when we get it has been interrupted."""
        if self.has_unfinished():
            with user_data(self._folder) as db:
                db.execute(
                    "UPDATE applies SET is_interrupted = 1 WHERE state != 'applied' AND NOT is_interrupted"
                )

    def _select(self, root: Path, condition: str, *values: str) -> list[Record]:
        query = f"SELECT {_COLUMNS} FROM applies WHERE root = ? AND {condition} ORDER BY created"
        with user_data(self._folder) as db:
            rows = db.execute(query, (os.fsencode(root), *values)).fetchall()
        return [Record._make([*row[:-2], *map(json.loads, row[-2:])]) for row in rows]


def _take_lock(db: sqlite3.Connection, wait: bool) -> bool:
    if not wait:
        db.execute("PRAGMA busy_timeout = 0")
    try:
        db.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if wait or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise
        return False
    return True
