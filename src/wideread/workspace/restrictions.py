"""Applying each `.wideread.toml` to the files beneath it, whether it lies above the root or below."""

import os
from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wideread.domain.omission import Omission
from wideread.settings import Settings
from wideread.settings.files import PROJECT_FILE, ProjectFile
from wideread.workspace.patterns import select
from wideread.workspace.roots import Target


def restricted(
    root: Path, paths: Collection[str], unrestricted: Container[str] = (), *, for_a_model: bool = False
) -> dict[str, Omission]:
    """Return those of `paths` that a project's file keeps back, and why. Paths are relative to the root.

    `unrestricted` are folders that a walk has just seen to hold no such file.
    """
    kept_back: dict[str, Omission] = {}
    for folder, beneath in _folders_over(root, paths, unrestricted):
        left = {name: path for name, path in beneath.items() if path not in kept_back}
        if not left:
            continue
        file = ProjectFile.read(folder, root)
        if for_a_model and file.forbids_models:
            kept_back |= dict.fromkeys(left.values(), Omission.LOCAL_ONLY)
        if (limit := file.values.get("max_file_bytes")) is not None and not root.is_relative_to(folder):
            kept_back |= {path: Omission.OVERSIZED for path in left.values() if _size(root / path) > limit}
        excluded, _ = select(
            file.values.get("exclude_patterns", ()), left, Target(folder, folder), any_case=True
        )
        kept_back |= {left[name]: Omission.EXCLUDED for name in excluded}
    return kept_back


def files_below(root: Path, paths: Collection[str], unrestricted: Container[str] = ()) -> list[ProjectFile]:
    """Return the project files over `paths`, but for those of the root and above, which the settings have."""
    folders = (
        folder for folder, _ in _folders_over(root, paths, unrestricted) if not root.is_relative_to(folder)
    )
    return [ProjectFile.read(folder, root) for folder in folders]


def narrowed_by(files: Iterable[ProjectFile], settings: Settings, root: Path) -> Settings:
    """Return the settings of a call under these files. What cannot be kept apart by path holds for all of it."""
    for file in files:
        narrowed = file.narrow(settings)
        stopped = [key for key in ("models", "offline") if getattr(narrowed, key) != getattr(settings, key)]
        name = (file.folder / PROJECT_FILE).relative_to(root).as_posix()
        notes = [f"{name} sets {key} for the whole call, unless its folder is left out." for key in stopped]
        settings = replace(narrowed, max_file_bytes=settings.max_file_bytes, notes=(*narrowed.notes, *notes))
    return settings


def _folders_over(
    root: Path, paths: Collection[str], unrestricted: Container[str]
) -> Iterator[tuple[Path, dict[str, str]]]:
    """Yield each folder that has the file, outermost first, with the paths beneath it by their names from there."""
    for folder in (*reversed(root.parents), root):
        if os.path.lexists(folder / PROJECT_FILE):
            prefix = "" if folder == root else f"{root.relative_to(folder).as_posix()}/"
            yield folder, {prefix + path: path for path in paths}
    below: set[str] = set()
    for path in paths:
        parent = path
        while (parent := parent.rpartition("/")[0]) and parent not in below:
            below.add(parent)
    for parent in sorted(folder for folder in below if folder not in unrestricted):
        if os.path.lexists(f"{root}/{parent}/{PROJECT_FILE}"):
            prefix = f"{parent}/"
            yield (
                root / parent,
                {path.removeprefix(prefix): path for path in paths if path.startswith(prefix)},
            )


def _size(file: Path) -> int:
    return os.path.getsize(file) if os.path.isfile(file) else 0
