"""What is saved with a proposal, and how some of its edits become changes to files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.source import Splice
from wideread.domain.text import digest_of_bytes
from wideread.features.edits.model import Edit
from wideread.writes import disk
from wideread.writes.file_change import FileChange, spliced

Step = dict[str, Any]
"""One edit: its file's `path` and `digest`, and either a `splice` or the path that the file goes `to`."""
Recipe = list[Step]


def recipe_for(edits: Sequence[Edit]) -> Recipe:
    """Return what is saved of the edits. Removed bytes are only counted, as they may hold a secret."""
    return [{"path": edit.path, "digest": edit.digest} | _action(edit) for edit in edits]


def _action(edit: Edit) -> Step:
    if edit.splice is None:
        return {"to": edit.to}
    return {"splice": [edit.splice.offset, len(edit.splice.old), edit.splice.new.decode("latin-1")]}


class ChosenEdits:
    """The edits of a recipe that are to be applied together."""

    def __init__(self, recipe: Recipe, numbers: Sequence[int]) -> None:
        self._recipe = recipe
        self._steps = {number: recipe[number - 1] for number in numbers}
        steps = self._steps.values()
        self._fates: dict[str, str] = {step["path"]: step["to"] for step in steps if "to" in step}
        """The new path of each file that is moved, and an empty one for each that is deleted."""
        self._origins = {new: old for old, new in self._fates.items() if new}
        # The digest tells a file from a new one that is created at its path.
        self._splices: defaultdict[tuple[str, str | None], list[Any]] = defaultdict(list)
        for step in (step for step in steps if "splice" in step):
            self._splices[step["path"], step["digest"]].append(step["splice"])

    @property
    def digests(self) -> dict[str, str | None]:
        """What each path that is written must hold beforehand."""
        steps = self._steps.values()
        paths = dict.fromkeys(path for step in steps for path in (step["path"], step.get("to")) if path)
        return paths | {step["path"]: step["digest"] for step in steps if step["digest"]}

    def require_free_paths(self) -> None:
        """Refuse an edit that puts a file where another is, if the edit that takes that away is left out."""
        freed_by = {step["path"]: number for number, step in enumerate(self._recipe, 1) if "to" in step}
        for number, step in self._steps.items():
            taken = step.get("to") if step["digest"] else step["path"]
            if taken in freed_by and taken not in self._fates:
                message = f"Edit {number} needs edit {freed_by[taken]}, which frees the path {taken}."
                raise WidereadError(Cause.INVALID_ARGUMENT, message, suggestion="Add that edit to `only`.")

    def changes(self, root: Path) -> list[FileChange]:
        """Return one change for each path. Files are removed last, so that a moved one is never missing."""
        digests = self.digests
        contents = {path: disk.read_expecting(root, path, digest) for path, digest in digests.items()}

        def edited(path: str, digest: str | None) -> tuple[tuple[Splice, ...], bytes]:
            data = contents[path] if digest else b""
            splices = tuple(_splice(data, *saved) for saved in self._splices.get((path, digest), ()))
            return splices, spliced(data, splices)

        changes = []
        for path, before in digests.items():
            origin = self._origins.get(path, "")
            if not origin and path not in self._fates:
                splices, data = edited(path, before)
                folders = disk.missing_folders(root, path)
                changes.append(FileChange(path, before, digest_of_bytes(data), splices, folders))
                continue
            is_filled = origin or (path, None) in self._splices
            arriving = edited(origin or path, digests.get(origin))[1] if is_filled else None
            changes.append(self._exchange(root, path, contents[path] if before else None, arriving))
        return sorted(changes, key=lambda change: change.after is None)

    def _exchange(self, root: Path, path: str, old: bytes | None, new: bytes | None) -> FileChange:
        """Return the change to a path that a whole file leaves, or that one is moved to, or both."""
        origin = self._origins.get(path, "")
        before, after = (None if data is None else digest_of_bytes(data) for data in (old, new))
        change = FileChange(
            path,
            before,
            after,
            (Splice(0, old or b"", new or b""),),
            disk.missing_folders(root, path),
            old_permissions=disk.permissions_of(root / path) if before else None,
            new_permissions=disk.permissions_of(root / origin) if origin else None,
            moved_from=origin,
            moved_to=self._fates.get(path, ""),
        )
        if after:
            return change
        folders = tuple(map(str, PurePosixPath(path).parents))[:-1]
        permissions = tuple(disk.permissions_of(root / folder) for folder in folders)
        return replace(change, folders=folders, folder_permissions=permissions)


def _splice(data: bytes, offset: int, removed: int | str, new: str) -> Splice:
    """In the store's first format, `removed` is the bytes themselves."""
    length = removed if isinstance(removed, int) else len(removed)
    return Splice(offset, data[offset : offset + length], new.encode("latin-1"))
