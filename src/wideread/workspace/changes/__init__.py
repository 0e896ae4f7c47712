"""Uncommitted work, a commit, a range or the past of some lines, as redacted diffs of the files that may be read."""

from wideread.workspace.changes.change_set import ChangeSet, FileDiff, read_changes
from wideread.workspace.changes.history import Shaping, read_history
from wideread.workspace.changes.moves import moved_out_of_sight
from wideread.workspace.changes.revisions import main_branch

__all__ = [
    "ChangeSet",
    "FileDiff",
    "Shaping",
    "main_branch",
    "moved_out_of_sight",
    "read_changes",
    "read_history",
]
