"""Uncommitted work, a commit or a range, as redacted diffs of the files that may be read."""

from wideread.workspace.changes.change_set import ChangeSet, FileDiff, read_changes
from wideread.workspace.changes.moves import moved_out_of_sight
from wideread.workspace.changes.revisions import main_branch

__all__ = ["ChangeSet", "FileDiff", "main_branch", "moved_out_of_sight", "read_changes"]
