"""Changing several files, all or none, with a record from which an interrupted write can be finished or reverted."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import some_of
from wideread.settings import Settings
from wideread.store.folders import recognise
from wideread.store.write_log import Record, WriteLog
from wideread.writes import disk
from wideread.writes.file_change import FileChange

OUTSIDE_ROOTS = Path(os.sep)
"""What the log has for a root when a write is to the user's own files. Their paths are absolute."""


@dataclass
class Writer:
    """The holder of the lock on writing, which applies and undoes changes and logs them."""

    log: WriteLog
    notes: list[str]

    def apply(self, root: Path, record: Record, changes: Sequence[FileChange]) -> None:
        """Make the changes, and keep them in `record`."""
        kept = changes if record.is_reversible else [change.without_removed_bytes() for change in changes]
        under_way = record._replace(changes=[change.to_json() for change in kept])
        self._write(root, changes, [under_way], [as_applied(under_way)], [as_undone(record)])

    def undo(self, root: Path, records: Sequence[Record]) -> list[FileChange]:
        changes = [change.inverse() for change in reversed(changes_of(records))]
        digests = {change.path: change.before for change in changes}
        require_unchanged(root, digests, "since the edits were applied")
        under_way = [record._replace(state="undoing") for record in records]
        self._write(root, changes, under_way, list(map(as_undone, records)), records)
        return changes

    def _write(
        self,
        root: Path,
        changes: Sequence[FileChange],
        under_way: Sequence[Record],
        if_done: Sequence[Record],
        if_failed: Sequence[Record],
    ) -> None:
        self.log.put(root, under_way)
        begun = []
        try:
            for change in changes:
                begun.append(change)
                disk.write(root, change, self.log.draft)
            self.log.put(root, if_done)
        except BaseException as error:
            # What someone else has put in a file is theirs, even if it is what we were about to write.
            self._roll_back(root, begun[:-1] if isinstance(error, disk.NotAsExpected) else begun)
            disk.tidy(root, *reversed(begun))
            self.log.put(root, if_failed)
            if isinstance(error, disk.NotAsExpected):
                raise changed_files([error.path], "while the edits were being written") from None
            if isinstance(error, OSError):
                message = f"Cannot write {begun[-1].path}: {error.strerror}. No file was changed."
                raise WidereadError(Cause.WRITE_FAILED, message, recoverable=True) from None
            raise

    def _roll_back(self, root: Path, changes: Sequence[FileChange]) -> None:
        """Only a file that still holds what this call wrote is touched."""
        for change in reversed(changes):
            try:
                disk.write(root, change.inverse(), self.log.draft)
            except disk.NotAsExpected:
                continue
            except OSError as error:
                message = f"A write failed half-way, and {change.path} cannot be put back: {error.strerror}."
                raise WidereadError(Cause.WRITE_FAILED, message, recoverable=True) from None


@contextmanager
def writing(settings: Settings, roots: Sequence[Path], notes: list[str]) -> Iterator[Writer]:
    recognise(settings, roots)
    log = WriteLog(settings.data_dir)
    with log.locked():
        yield Writer(log, notes)


def changes_of(records: Sequence[Record]) -> list[FileChange]:
    """Return the records' changes. If a file was put back by hand and changed again, the last counts."""
    latest = {stored["path"]: stored for record in records for stored in record.changes}
    return list(map(FileChange.from_json, latest.values()))


def is_of_a_proposal(record: Record) -> bool:
    """Any other write has its own id for a proposal's, or a name that the writes of `setup` share."""
    return record.proposal != record.id and record.proposal.isalnum()


def as_applied(record: Record) -> Record:
    return record._replace(state="applied") if record.is_reversible else as_undone(record)


def as_undone(record: Record) -> Record:
    return record._replace(changes=())


def require_unchanged(root: Path, digests: dict[str, str | None], since: str) -> None:
    if stale := [path for path, digest in digests.items() if not disk.holds(root, path, digest)]:
        raise changed_files(stale, since)
    require_writable(root, digests)


def require_writable(root: Path, digests: dict[str, str | None]) -> None:
    if locked := [path for path, digest in digests.items() if digest and not os.access(root / path, os.W_OK)]:
        raise WidereadError(
            Cause.WRITE_FAILED, f"Cannot write {some_of(locked)}: read-only. No file was changed."
        )


def changed_files(paths: list[str], since: str) -> WidereadError:
    message = f"{some_of(paths)} changed {since}. Nothing was written."
    return WidereadError(Cause.FILE_CHANGED, message, details={"paths": paths[:50]})
