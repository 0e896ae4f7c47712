"""Which file an edit means, and whether that file may be written."""

import os
import posixpath
from pathlib import Path

from wideread.domain.omission import Omission
from wideread.domain.text import some_of
from wideread.features.edits.model import EditBlock, Reason, Rejected
from wideread.workspace.kinds import is_env_template
from wideread.workspace.paths import resolved, spelled_as_on_disk
from wideread.workspace.roots import Target
from wideread.workspace.snapshot import Snapshot
from wideread.workspace.walk import unwritable

_LONGEST_NAME = 255
_TEMPLATE_EXISTS = "The file exists, and is never read, as it may hold real keys. Change it by hand."
_BARRED = {
    Omission.GITIGNORED: "The path is ignored by git.",
    Omission.HIDDEN: "The path is hidden by an ignore file.",
    Omission.EXCLUDED: "The path is excluded by a .wideread.toml.",
    Omission.PRIVATE: "The path is in .git, or is of a kind that holds keys.",
}


def file_for(block: EditBlock, snapshot: Snapshot) -> tuple[str, bool]:
    """Return the path of an edit's file from the root, and whether the model wrote it otherwise."""
    path = snapshot.exactly(block.path)
    is_repaired = False
    if path is None:
        target = _inside_the_root(snapshot.relative(block.path), snapshot)
        path = target.name if target.name in snapshot.files else _unread(block, target, snapshot)
        is_repaired = path != posixpath.normpath(snapshot.relative(block.path))
    if path.lower().endswith(".ipynb"):
        raise Rejected(Reason.NOTEBOOK, "Notebooks are read as cells, and cannot be edited as text.")
    if not block.old and path in snapshot.files and snapshot.files[path].size:
        raise Rejected(Reason.FILE_EXISTS, "OLD is empty, which creates a file, but this one exists.")
    return path, is_repaired


def _inside_the_root(written: str, snapshot: Snapshot) -> Target:
    root = snapshot.target.root
    is_too_long = any(len(part.encode()) > _LONGEST_NAME for part in written.split("/"))
    if not written.isprintable() or not written or written.endswith("/") or is_too_long:
        raise Rejected(Reason.UNREADABLE, "The header does not name a file.")
    path = resolved(root, written)
    if written.startswith("~/") or written[1:3] == ":/" or not path.is_relative_to(root):
        raise Rejected(Reason.OUTSIDE_ROOT, f"The path is outside the root {root}.")
    if os.name == "nt" and ":" in written:
        raise Rejected(Reason.UNREADABLE, "On Windows, a name with a colon is a stream of another file.")
    target = Target(root, spelled_as_on_disk(root, path))
    # Git lists nothing below a file, so such a path would pass for ignored. The file is judged instead.
    if omission := unwritable(Target(root, _file_above(target) or target.path), snapshot.own_paths):
        is_a_template = is_env_template(target.name) and os.path.lexists(target.path)
        raise Rejected(Reason.OFF_LIMITS, _TEMPLATE_EXISTS if is_a_template else _BARRED[omission])
    return target


def _file_above(target: Target) -> Path | None:
    """Return the file that stands where the path needs a folder, if there is one."""
    nearest = next((parent for parent in target.path.parents if os.path.lexists(parent)), target.root)
    return None if nearest.is_dir() else nearest


def _unread(block: EditBlock, target: Target, snapshot: Snapshot) -> str:
    """Resolve a path that names no file of the snapshot: it is new, shortened, or wrong."""
    exists = os.path.lexists(target.path)
    if not block.old:
        file = _file_above(target)
        if exists or file:
            by_what = f": {Target(target.root, file).name} is not a folder" if file else ""
            raise Rejected(
                Reason.FILE_EXISTS, f"OLD is empty, which creates a file, but the path is taken{by_what}."
            )
        return target.name
    if exists:
        why = snapshot.omitted.get(target.name, "outside the target")
        raise Rejected(Reason.NOT_READ, f"The file was not read ({why}). Name it as target to edit it.")
    fitting = snapshot.find(block.path)
    if len(fitting) > 1:
        raise Rejected(Reason.AMBIGUOUS, f"The path could mean {some_of(fitting)}.")
    if not fitting:
        raise Rejected(Reason.NO_SUCH_FILE, "There is no such file. To create one, leave OLD empty.")
    return fitting[0]
