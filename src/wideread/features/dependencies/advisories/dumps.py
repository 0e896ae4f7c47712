"""Reading the records in a folder: JSON files, and zip archives of them."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from lzma import LZMAError
from pathlib import Path
from typing import IO, NamedTuple

from pydantic import TypeAdapter, ValidationError

from wideread.domain.decode import decode
from wideread.features.dependencies.advisories.records import Record
from wideread.features.dependencies.versions import ECOSYSTEMS

_MAX_RECORD_BYTES = 64 * 1024 * 1024
_READ = (".json", ".zip")
_RECORDS: TypeAdapter[Record | list[Record]] = TypeAdapter(Record | list[Record])
# Passing these by in silence would make a part of the database look like the whole.
_NOT_READ = re.compile(r"(?i:\.(?:tar|tgz|gz|bz2|xz|zst|7z|jsonl|ndjson|zip))$|^[A-Z]+-.*[0-9].*\.ya?ml$")
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, LZMAError)


class Unreadable(NamedTuple):
    name: str
    cause: str


def list_files(top: Path) -> tuple[dict[str, str], list[Unreadable]]:
    """Each file that may hold records, with a stamp that changes when it does."""
    stamps: dict[str, str] = {}
    problems, seen, waiting = [], set(), [str(top)]
    while waiting:
        path = waiting.pop()
        try:
            status = os.stat(path)
            if not os.path.isdir(path):
                if _may_hold_records(os.path.basename(path)):
                    stamps[path] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            elif (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                waiting += sorted(os.path.join(path, name) for name in os.listdir(path) if name[0] != ".")
        except OSError as error:
            problems.append(Unreadable(path, error.strerror or "it cannot be opened"))
    return stamps, problems


def _may_hold_records(name: str) -> bool:
    return name.lower().endswith(_READ) or bool(_NOT_READ.search(name))


def read_file(path: str) -> Iterator[Record | Unreadable]:
    try:
        if not (os.path.isfile(path) and path.lower().endswith(_READ)):
            yield Unreadable(path, "only .json and .zip files are read")
        elif path.lower().endswith(".zip"):
            yield from _read_archive(path)
        else:
            with open(path, "rb") as file:
                yield from _read_json(path, file)
    except _DAMAGE as error:
        yield Unreadable(path, getattr(error, "strerror", None) or "it is cut off or damaged")


def _read_archive(path: str) -> Iterator[Record | Unreadable]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            name, place = member.filename.rpartition("/")[2], f"{path}/{member.filename}"
            if name.startswith(".") or not _may_hold_records(name):
                continue
            if not name.lower().endswith(".json"):
                yield Unreadable(place, "only .json files are read in an archive")
                continue
            try:
                with archive.open(member) as file:
                    yield from _read_json(place, file)
            except _DAMAGE:
                yield Unreadable(place, "it is cut off or damaged")


def _read_json(name: str, file: IO[bytes]) -> list[Record | Unreadable]:
    data = file.read(_MAX_RECORD_BYTES + 1)
    if len(data) > _MAX_RECORD_BYTES:
        return [Unreadable(name, "it is too large")]
    decoded = decode(data)
    try:
        records = _RECORDS.validate_json(decoded.text if decoded else "")
    except ValidationError as error:
        is_json = error.errors()[0]["type"] != "json_invalid"
        return [Unreadable(name, "it is not an OSV record" if is_json else "it is not valid JSON")]
    records = records if isinstance(records, list) else [records]
    return [record if _is_whole(record) else Unreadable(name, "it names no package") for record in records]


def _is_whole(record: Record) -> bool:
    """The schema lets a record name no package, as one about a git repository does. It then has a date."""
    packages = [entry.package for entry in record.affected or () if entry.package]
    if any(not it.name if it.ecosystem in ECOSYSTEMS else it.name and not it.ecosystem for it in packages):
        return False
    return bool(record.modified or packages)
