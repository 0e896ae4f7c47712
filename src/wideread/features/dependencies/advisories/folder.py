"""Looking packages up in a folder of records. It is read once, into an index that lasts until it changes."""

import logging
import os
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from wideread import __version__
from wideread.domain.progress import Progress
from wideread.domain.text import digest_of, digest_of_bytes
from wideread.features.dependencies.advisories.dumps import Unreadable, list_files, read_file
from wideread.features.dependencies.advisories.records import Candidates, Record
from wideread.features.dependencies.lookups.pins import Pin, canonical_name, one_line
from wideread.features.dependencies.versions import ECOSYSTEMS
from wideread.store.database import create_privately

log = logging.getLogger(__name__)

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE records (id TEXT PRIMARY KEY, modified TEXT NOT NULL, json TEXT NOT NULL);
    CREATE TABLE packages (ecosystem TEXT, name TEXT, id TEXT, PRIMARY KEY (ecosystem, name, id)) WITHOUT ROWID;
    CREATE TABLE covered (ecosystem TEXT PRIMARY KEY);
    CREATE TABLE state (stamp TEXT NOT NULL, gap TEXT);
"""
_KEEP_THE_NEWER = """
    INSERT INTO records VALUES (?,?,?) ON CONFLICT DO UPDATE
    SET modified = excluded.modified, json = excluded.json WHERE excluded.modified > modified"""
_RECORDS_OF = "SELECT json FROM packages JOIN records USING (id) WHERE ecosystem = ? AND name = ?"
_REPORT_EVERY = 10_000

_Found = dict[Pin, Candidates]


def candidates(pins: list[Pin], folder: Path, cache_dir: Path, progress: Progress) -> _Found:
    if not pins:
        return {}
    if not os.path.exists(folder):
        return {pin: Candidates(gap="WIDEREAD_OSV_DIR does not exist") for pin in pins}
    progress.report("Reading the OSV folder")
    files, problems = list_files(folder)
    stamp = digest_of(ascii((__version__, _SCHEMA, files, problems)))
    file = cache_dir / f"osv-{digest_of_bytes(os.fsencode(folder))}.db"

    def build(database: str) -> _Found:
        with closing(sqlite3.connect(database)) as db, db:
            db.executescript(_SCHEMA)
            unreadable = problems + _fill(db, list(files), progress)
            db.execute("INSERT INTO state VALUES (?,?)", (stamp, _describe(unreadable, folder)))
            return _look_up(db, pins)

    return _from_index(file, stamp, pins) or _build_aside(file, build)


def _from_index(file: Path, stamp: str, pins: list[Pin]) -> _Found | None:
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as db:
            return (
                _look_up(db, pins) if db.execute("SELECT stamp FROM state").fetchone() == (stamp,) else None
            )
    except (sqlite3.Error, ValueError):
        return None


def _build_aside(file: Path, build: Callable[[str], _Found]) -> _Found:
    """No other process sees half an index."""
    try:
        create_privately(file)
        with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            draft = Path(scratch, file.name)
            create_privately(draft)
            found = build(str(draft))
            draft.replace(file)
            return found
    except (sqlite3.Error, OSError) as error:
        log.warning("Cannot keep an index of the OSV folder: %s", error)
        return build(":memory:")


def _fill(db: sqlite3.Connection, files: list[str], progress: Progress) -> list[Unreadable]:
    unreadable, covered = [], set()
    for count, record in enumerate((record for file in files for record in read_file(file)), 1):
        progress.check()
        if count % _REPORT_EVERY == 0:
            progress.report(f"Indexing the OSV folder, once: {count:,} records so far")
        if isinstance(record, Unreadable):
            unreadable.append(record)
            continue
        packages = {entry.package.key for entry in record.affected or () if entry.package}
        # One ecosystem's dump has a few records that name another's packages too. They do not cover it.
        if len(ecosystems := {ecosystem for ecosystem, _ in packages}) == 1:
            covered |= ecosystems
        rows = [(*key, record.id) for key in packages if key[0] in ECOSYSTEMS]
        if rows or record.withdrawn:
            db.execute(_KEEP_THE_NEWER, (record.id, record.modified.removesuffix("Z"), record.compact()))
            db.executemany("INSERT OR IGNORE INTO packages VALUES (?,?,?)", rows)
    db.executemany("INSERT INTO covered VALUES (?)", [(ecosystem,) for ecosystem in covered])
    return unreadable


def _describe(unreadable: list[Unreadable], folder: Path) -> str | None:
    """A record that cannot be read could be about any package."""
    if not unreadable:
        return None
    name, cause = min(unreadable)
    shown = one_line(name.removeprefix(f"{folder}{os.sep}"), 100)
    more = f", and {len(unreadable) - 1:,} more" if len(unreadable) > 1 else ""
    return f"a part of WIDEREAD_OSV_DIR cannot be read: {shown} ({cause}){more}"


def _look_up(db: sqlite3.Connection, pins: list[Pin]) -> _Found:
    (gap,) = db.execute("SELECT gap FROM state").fetchone()
    covered = {ecosystem for (ecosystem,) in db.execute("SELECT ecosystem FROM covered")}
    found = {}
    for pin in pins:
        rows = db.execute(_RECORDS_OF, (pin.ecosystem, canonical_name(pin.ecosystem, pin.name)))
        lack = None if pin.ecosystem in covered else f"WIDEREAD_OSV_DIR has no records for {pin.ecosystem}"
        found[pin] = Candidates([Record.model_validate_json(text) for (text,) in rows], gap=gap or lack)
    return found
