"""Applying a saved proposal, and undoing that."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from wideread.domain.edits import Edit
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import digest_of_bytes, some_of
from wideread.store.results import MADE_ELSEWHERE
from wideread.workspace.roots import Target
from wideread.workspace.walk import unwritable
from wideread.writes import disk
from wideread.writes.file_change import FileChange, splice_from_json, splice_to_json, spliced
from wideread.writes.transaction import OUTSIDE_ROOTS, Writer, require_unchanged

Recipe = list[dict[str, Any]]
"""What is saved with a proposal so that it can be applied: one entry for each edit."""


def recipe_for(edits: Sequence[Edit]) -> Recipe:
    return [
        {"path": edit.path, "digest": edit.digest, "splice": splice_to_json(edit.splice)} for edit in edits
    ]


def apply_recipe(
    writer: Writer,
    root: Path,
    recipe: Recipe,
    *,
    proposal_id: str,
    apply_id: str,
    own_paths: Collection[Path],
) -> list[FileChange]:
    digests = {step["path"]: step["digest"] for step in recipe}
    done = [each for each in _standing(writer, root, proposal_id)[1] if each.path in digests]
    if done and all(disk.holds(root, each.path, each.after) for each in done):
        message = f"Edits of {proposal_id} are already applied to {some_of([each.path for each in done])}."
        raise WidereadError(
            Cause.FILE_CHANGED, message, suggestion=f"`wideread undo {proposal_id}` reverts them."
        )
    require_unchanged(root, digests, "since the proposal")
    if hidden := [path for path in digests if unwritable(Target(root, root / path), own_paths)]:
        raise WidereadError(
            Cause.INVALID_TARGET, f"An ignore file now hides {some_of(hidden)}. Nothing was written."
        )

    splices = defaultdict(list)
    for step in recipe:
        splices[step["path"]].append(splice_from_json(step["splice"]))
    changes = []
    for path, before in digests.items():
        after = digest_of_bytes(spliced(disk.read_expecting(root, path, before), splices[path]))
        changes.append(
            FileChange(path, before, after, tuple(splices[path]), disk.missing_folders(root, path))
        )
    writer.write(root, proposal_id, changes, partial(writer.log.finish_apply, root, apply_id))
    return changes


def undo_applied(writer: Writer, roots: Sequence[Path], any_id: str) -> list[FileChange]:
    """`any_id` is that of an apply, or of a proposal, which stands for all of its applies."""
    for root in (*roots, OUTSIDE_ROOTS):
        apply_ids, applied = _standing(writer, root, any_id)
        if applied:
            changes = [change.inverse() for change in reversed(applied)]
            require_unchanged(
                root, {change.path: change.before for change in changes}, "since the edits were applied"
            )
            writer.write(root, any_id, changes, partial(writer.log.finish_undo, root, apply_ids))
            return changes
    if any_id in writer.recovered:
        return []
    message = (
        f"There is nothing to undo for {any_id}: it was not applied in this project, or is already undone."
    )
    raise WidereadError(Cause.RESULT_NOT_FOUND, message, suggestion=MADE_ELSEWHERE)


def _standing(writer: Writer, root: Path, any_id: str) -> tuple[list[str], list[FileChange]]:
    """If a file was put back by other means and then applied to again, only the last time counts."""
    applies = writer.log.applies(root, any_id)
    latest = {each["path"]: FileChange.from_json(each) for stored in applies.values() for each in stored}
    return list(applies), list(latest.values())
