"""Opening a SQLite file that is private to the user and shared by their processes."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from wideread.domain.errors import Cause, WidereadError

Migrations = Mapping[str, Sequence[str]]
"""Statements by name, in order. A released entry is never changed: append another."""

_BUSY_SECONDS = 60
_IF_DAMAGED = "The file is damaged. If it is still there, move it away, and a new one will be made."
_IF_UNWRITABLE = "Free some space, or set WIDEREAD_HOME to a folder that you can write to."


def connect(file: Path, migrations: Migrations) -> sqlite3.Connection:
    create_privately(file)
    db = sqlite3.connect(file, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        _use_write_ahead_log(db)
        _migrate(db, file, migrations)
    except BaseException:
        db.close()
        raise
    return db


def _connect_to_cache(file: Path, migrations: Migrations) -> sqlite3.Connection:
    """Open a file that can be rebuilt, starting again if it is damaged or of another version."""
    try:
        db = connect(file, migrations)
    except (sqlite3.DatabaseError, WidereadError) as error:
        if isinstance(error, sqlite3.OperationalError):
            raise
        remove(file)
        db = connect(file, migrations)
    db.execute("PRAGMA synchronous = NORMAL")
    return db


@contextmanager
def open_cache(file: Path, migrations: Migrations) -> Iterator[sqlite3.Connection]:
    """Damage deep in a file shows only when it is read. The file is then dropped, so that the next use works."""
    db = _connect_to_cache(file, migrations)
    try:
        with closing(db):
            yield db
    except sqlite3.Error as error:
        if not isinstance(error, sqlite3.OperationalError):
            # Windows refuses while another process has it open.
            with suppress(OSError):
                remove(file)
        raise


@contextmanager
def decoding() -> Iterator[None]:
    """SQLite has no checksums, so a damaged value is found only by the code that decodes it."""
    try:
        yield
    except (ValueError, TypeError, zlib.error) as error:
        raise sqlite3.DatabaseError("a stored value is damaged") from error


@contextmanager
def transaction(db: sqlite3.Connection, *, write: bool = True) -> Iterator[None]:
    """A writer takes its lock at the start, where SQLite waits for it instead of failing."""
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield


def erase_deleted(db: sqlite3.Connection) -> None:
    """Leave no byte of a deleted row in the file or its log. Other connections may stay open."""
    db.execute("VACUUM")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def store_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        is_damaged = type(error) is sqlite3.DatabaseError
        raise WidereadError(
            Cause.STORE_UNAVAILABLE,
            f"Cannot use the store at {file}: {error}",
            suggestion=_IF_DAMAGED if is_damaged else _IF_UNWRITABLE,
            recoverable=True,
        ) from error


def cache_name(root: bytes) -> str:
    """What the caches call a project."""
    return hashlib.sha256(root).hexdigest()[:24]


def files_of(file: Path) -> list[Path]:
    return [file.with_name(file.name + suffix) for suffix in ("", "-wal", "-shm")]


def remove(file: Path) -> None:
    for part in files_of(file):
        part.unlink(missing_ok=True)


def create_privately(file: Path) -> None:
    if file.exists():
        return
    for folder in reversed(file.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700, exist_ok=True)
    # Closing any descriptor drops this process's locks on a file, so an existing one is never opened.
    with suppress(FileExistsError):
        os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # SQLite does not wait for the lock that this needs.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _migrate(db: sqlite3.Connection, file: Path, migrations: Migrations) -> None:
    if _applied(db) == migrations.keys():
        return
    with transaction(db):
        applied = _applied(db)
        if not applied <= migrations.keys():
            raise WidereadError(
                Cause.STORE_UNAVAILABLE,
                f"The store at {file} was written by a newer wideread, and was left as it is.",
                suggestion="Upgrade wideread, or set WIDEREAD_HOME to another folder.",
            )
        db.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        for name in (name for name in migrations if name not in applied):
            for statement in migrations[name]:
                db.execute(statement)
            db.execute("INSERT INTO migrations VALUES (?)", (name,))


def _applied(db: sqlite3.Connection) -> set[str]:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'migrations'").fetchone():
        return set()
    return {name for (name,) in db.execute("SELECT name FROM migrations")}
