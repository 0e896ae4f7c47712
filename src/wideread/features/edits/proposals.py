"""Applying a saved proposal, and finding that again to undo it."""

from collections.abc import Collection, Sequence
from pathlib import Path

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.omission import Omission
from wideread.domain.text import some_of
from wideread.features.edits.recipe import ChosenEdits, Recipe
from wideread.settings import Settings
from wideread.store.results import MADE_ELSEWHERE
from wideread.store.write_log import Record
from wideread.workspace.off_limits import off_limits
from wideread.workspace.roots import Target
from wideread.workspace.walk import unwritable
from wideread.writes import disk
from wideread.writes.file_change import FileChange
from wideread.writes.transaction import OUTSIDE_ROOTS, Writer, changed_files, changes_of, require_unchanged


def apply_recipe(
    writer: Writer, root: Path, recipe: Recipe, record: Record, settings: Settings
) -> list[FileChange]:
    """Apply those edits of `recipe` that `record` numbers."""
    chosen = ChosenEdits(recipe, record.edits)
    digests = chosen.digests
    done = [
        change.path
        for change in changes_of(writer.log.applied(root, record.proposal))
        if change.path in digests and disk.holds(root, change.path, change.after)
    ]
    if done:
        message = f"Edits of {record.proposal} are already applied to {some_of(done)}."
        raise WidereadError(
            Cause.FILE_CHANGED,
            message,
            suggestion=f"undo_edits, or `wideread undo {record.proposal}`, reverts them.",
        )
    chosen.require_free_paths()
    require_unchanged(root, digests, "since the proposal")
    if hidden := now_hidden(digests, root, settings):
        raise WidereadError(
            Cause.INVALID_TARGET, f"An ignore file now hides {some_of(hidden)}. Nothing was written."
        )
    try:
        changes = chosen.changes(root)
    except disk.NotAsExpected as error:
        raise changed_files([error.path], "since the proposal") from None
    writer.apply(root, record, changes)
    return changes


def applied_records(writer: Writer, roots: Sequence[Path], any_id: str) -> tuple[Path, list[Record]]:
    """Return the apply with this id, or all the applies of the proposal with this id, and their root."""
    for root in (*roots, OUTSIDE_ROOTS):
        if records := writer.log.applied(root, any_id):
            return root, records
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
