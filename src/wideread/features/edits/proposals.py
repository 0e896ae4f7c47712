"""Applying a saved proposal, and undoing that."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.omission import Omission
from wideread.domain.source import Splice
from wideread.domain.text import digest_of_bytes, some_of
from wideread.features.edits.model import Edit
from wideread.settings import Settings
from wideread.store.results import MADE_ELSEWHERE
from wideread.store.write_log import Record
from wideread.workspace.off_limits import off_limits
from wideread.workspace.roots import Target
from wideread.workspace.walk import unwritable
from wideread.writes import disk
from wideread.writes.file_change import FileChange, spliced
from wideread.writes.transaction import OUTSIDE_ROOTS, Writer, changed_files, changes_of, require_unchanged

Recipe = list[dict[str, Any]]
"""What is saved with a proposal so that it can be applied: one entry for each edit."""


def recipe_for(edits: Sequence[Edit]) -> Recipe:
    """Return what is saved of the edits. Removed bytes are only counted, as they may hold a secret."""
    return [
        {
            "path": edit.path,
            "digest": edit.digest,
            "splice": [edit.splice.offset, len(edit.splice.old), edit.splice.new.decode("latin-1")],
        }
        for edit in edits
    ]


def apply_recipe(
    writer: Writer, root: Path, recipe: Recipe, record: Record, settings: Settings
) -> list[FileChange]:
    """Apply those edits of `recipe` that `record` numbers."""
    steps = defaultdict(list)
    for number in record.edits:
        steps[recipe[number - 1]["path"]].append(recipe[number - 1])
    digests = {path: own[0]["digest"] for path, own in steps.items()}
    done = [
        change for change in changes_of(writer.log.applied(root, record.proposal)) if change.path in steps
    ]
    if done and all(disk.holds(root, change.path, change.after) for change in done):
        message = f"Edits of {record.proposal} are already applied to {some_of([c.path for c in done])}."
        raise WidereadError(
            Cause.FILE_CHANGED, message, suggestion=f"`wideread undo {record.proposal}` reverts them."
        )
    require_unchanged(root, digests, "since the proposal")
    if hidden := now_hidden(digests, root, settings):
        raise WidereadError(
            Cause.INVALID_TARGET, f"An ignore file now hides {some_of(hidden)}. Nothing was written."
        )
    changes = [_change(root, path, digests[path], own) for path, own in steps.items()]
    writer.apply(root, record, changes)
    return changes


def undo_applied(writer: Writer, roots: Sequence[Path], any_id: str) -> list[FileChange]:
    """Revert an apply by its id, or all the applies of a proposal by the proposal's id."""
    for root in (*roots, OUTSIDE_ROOTS):
        if records := writer.log.applied(root, any_id):
            return writer.undo(root, records)
    message = (
        f"There is nothing to undo for {any_id}: it was not applied in this project, or is already undone."
    )
    raise WidereadError(Cause.RESULT_NOT_FOUND, message, suggestion=MADE_ELSEWHERE)


def now_hidden(paths: Collection[str], root: Path, settings: Settings) -> list[str]:
    """Return the files of a proposal that may no longer be written."""
    return [
        path
        for path, reason in off_limits(paths, root, settings).items()
        if reason is not Omission.PRIVATE or unwritable(Target(root, root / path), settings.own_paths)
    ]


def _change(root: Path, path: str, before: str | None, steps: Recipe) -> FileChange:
    try:
        data = disk.read_expecting(root, path, before)
    except disk.NotAsExpected:
        raise changed_files([path], "since the proposal") from None
    splices = tuple(_splice(data, *step["splice"]) for step in steps)
    after = digest_of_bytes(spliced(data, splices))
    return FileChange(path, before, after, splices, disk.missing_folders(root, path))


def _splice(data: bytes, offset: int, removed: int | str, new: str) -> Splice:
    """In the store's first format, `removed` is the bytes themselves."""
    length = removed if isinstance(removed, int) else len(removed)
    return Splice(offset, data[offset : offset + length], new.encode("latin-1"))
