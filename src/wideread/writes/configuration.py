"""Saving edited configurations, all or none, in a way that `undo` can revert."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

from wideread.clients.document import EditableDocument
from wideread.clients.files import Configuration, unusable
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.source import Splice
from wideread.domain.text import digest_of_bytes, valid_unicode
from wideread.store.write_log import Record, WriteLog
from wideread.writes import disk
from wideread.writes.file_change import FileChange, spliced
from wideread.writes.transaction import OUTSIDE_ROOTS, Writer, changed_files, require_unchanged

Edited = Configuration[EditableDocument]


def write(writer: Writer, root: Path, edited: Sequence[Edited], undo_id: str, group: str = "") -> bool:
    """Save the files, and return whether `undo` can revert that. Cut text of the user's may be secret, so is not kept.

    `group` names the writes that `take_back` looks among.
    """
    edited = [file for file in edited if file.is_changed]
    base = _base(root, edited)
    changes = [_change(base, file) for file in edited]
    _require_writable(base, changes)
    if not changes:
        return False
    is_reversible = not any(_cuts_foreign_text(*pair) for pair in zip(edited, changes, strict=True))
    writer.apply(base, Record(undo_id, group or undo_id, is_reversible=is_reversible), changes)
    return is_reversible


def take_back(log: WriteLog, root: Path, edited: Edited, group: str) -> None:
    """Make a removal exact: if the file is as a write of `group` left it, it becomes what it was before."""
    if (earlier := _insertion(log, root, edited, group)) is None:
        return
    data, (_, text, encoding, bom) = edited.data or b"", edited.decoded
    edited.is_deleted, edited.cuts_only_ours = earlier.before is None, True
    edited.folders = tuple(root / folder for folder in earlier.folders)
    edited.document = type(edited.document)(text)
    spans = []
    for offset, old, _ in earlier.inverse().splices:
        heads = (data[len(bom) : at] for at in (offset, offset + len(old)))
        start, end = (len(head.decode(encoding, "surrogateescape")) for head in heads)
        spans.append((start, end, ""))
    edited.document.replace(*spans)


def write_secret(writer: Writer, edited: Edited) -> None:
    """Save a file that only the user may read, with no record: the store must not hold what was added."""
    try:
        if edited.data is None:
            edited.file.parent.mkdir(parents=True, exist_ok=True)
            edited.file.touch(0o600, exist_ok=False)
            edited.data = b""
        change = _change(OUTSIDE_ROOTS, edited)
        _require_writable(OUTSIDE_ROOTS, [change])
        edited.file.chmod(0o600)
        disk.write(OUTSIDE_ROOTS, change, writer.log.draft)
    except disk.NotAsExpected:
        raise changed_files([change.path], "while it was being edited") from None
    except OSError as error:
        message = f"Cannot write {edited.name}: {error.strerror}."
        raise WidereadError(Cause.WRITE_FAILED, message, recoverable=True) from None


def check_writable(root: Path, edited: Sequence[Edited]) -> None:
    """Fail as `write` would, before anything has been written."""
    base = _base(root, edited)
    _require_writable(base, [_change(base, file) for file in edited if file.is_changed])


def _base(root: Path, edited: Sequence[Edited]) -> Path:
    return root if all(file.file.is_relative_to(root) for file in edited) else OUTSIDE_ROOTS


def _name_in(base: Path, path: Path) -> str:
    is_relative = base != OUTSIDE_ROOTS and path.is_relative_to(base)
    return path.relative_to(base).as_posix() if is_relative else str(path)


def _change(base: Path, edited: Edited) -> FileChange:
    path = _name_in(base, edited.file)
    before = None if edited.data is None else digest_of_bytes(edited.data)
    if edited.is_deleted:
        folders = tuple(_name_in(base, folder) for folder in edited.folders)
        return FileChange(path, before, None, (Splice(0, edited.data or b"", b""),), folders)
    splices = _splices(edited)
    after = digest_of_bytes(spliced(edited.data or b"", splices))
    return FileChange(path, before, after, splices, disk.missing_folders(base, path))


def _splices(edited: Edited) -> tuple[Splice, ...]:
    splices, offset = [], len(edited.decoded.bom)
    for fate, text in edited.document.pieces:
        if fate == "added" and not (edited.decoded.is_clean or text.isascii()):
            raise unusable(edited.name, "it is not UTF-8, and the new entry is not plain ASCII")
        if fate == "added" and valid_unicode(text) != text:
            raise unusable(edited.name, "the new entry holds a name that is not valid Unicode")
        data = edited.decoded.encode(text)
        if fate != "kept":
            splices.append(Splice(offset, b"", data) if fate == "added" else Splice(offset, data, b""))
        offset += 0 if fate == "added" else len(data)
    return tuple(splices)


def _insertion(log: WriteLog, root: Path, edited: Edited, group: str) -> FileChange | None:
    """The write that only added text, and left the file as it is now."""
    digest = digest_of_bytes(edited.data or b"")
    for base in (root, OUTSIDE_ROOTS):
        for record in reversed(log.applied(base, group)):
            for change in map(FileChange.from_json, record.changes):
                only_added = not any(splice.old for splice in change.splices)
                if only_added and (base / change.path, change.after) == (edited.file, digest):
                    return change
    return None


def _cuts_foreign_text(edited: Edited, change: FileChange) -> bool:
    return not edited.cuts_only_ours and any(splice.old for splice in change.splices)


def _require_writable(base: Path, changes: Sequence[FileChange]) -> None:
    require_unchanged(base, {change.path: change.before for change in changes}, "while it was being edited")
    for change in changes:
        # The superuser may write to any file, but the mode still says what its owner wants.
        if change.before and not os.stat(base / change.path).st_mode & stat.S_IWUSR:
            raise WidereadError(
                Cause.WRITE_FAILED, f"Cannot write {change.path}: read-only. No file was changed."
            )
