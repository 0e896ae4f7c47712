"""The folders that may be read, and what a target means inside them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wideread.domain.errors import Cause, WidereadError
from wideread.workspace.not_projects import why_not_a_project
from wideread.workspace.paths import resolved, spelled_as_on_disk


@dataclass(frozen=True)
class Target:
    root: Path
    path: Path
    """Absolute, free of links, and inside `root`."""

    @cached_property
    def name(self) -> str:
        return self.path.relative_to(self.root).as_posix()

    def covers(self, path: str) -> bool:
        return self.path == self.root or f"{path}/".startswith(f"{self.name}/")


@dataclass(frozen=True)
class Roots:
    """The folders that may be read. The first is the project."""

    folders: tuple[Path, ...]
    explicit: bool
    """Whether the user chose the first, so that it counts even if it does not look like a project."""

    @classmethod
    def of(cls, named: Sequence[str | Path]) -> "Roots":
        """The named folders, or else the working directory."""
        # An unset variable leaves an empty name, which nobody chose.
        named = [name for name in named if name]
        folders = [Path(os.path.realpath(os.path.expanduser(name))) for name in named or [_working_folder()]]
        for folder in folders:
            if not os.path.isdir(folder):
                code = None if os.path.exists(folder) else "NOT_FOUND"
                raise WidereadError(Cause.INVALID_TARGET, f"The root {folder} is not a folder.", code=code)
        return cls(tuple(dict.fromkeys(folders)), explicit=bool(named))

    @cached_property
    def accident(self) -> str | None:
        """Why the first folder is not read, if it is only the place where wideread was started."""
        if self.explicit or not (reason := why_not_a_project(self.folders[0])):
            return None
        return f"No project is known: the working directory, {self.folders[0]}, is {reason}."

    def moved_to(self, offered: Sequence[Path]) -> "Roots":
        """Put the projects among `offered`, if there are any, in place of the first folder."""
        folders = [Path(os.path.realpath(folder)) for folder in offered if os.path.isdir(folder)]
        projects = [folder for folder in folders if not why_not_a_project(folder)]
        return Roots(tuple(dict.fromkeys([*projects, *self.folders[1:]])), True) if projects else self

    def resolve(self, target: str) -> Target:
        """Find `target` in the first root that has it.

        Links are resolved before containment is tested. A folder swapped for a link later in the call
        is not noticed, though a file is.
        """
        if self.accident:
            suggestion = (
                "Open the project or start wideread in its folder, or give its full path with --root."
            )
            raise self._error(self.accident, suggestion)
        if "\0" in target:
            raise self._error(f"The target {target!r} is not a path in {self._described}.")
        spellings = dict.fromkeys([target, target.replace("\\", "/"), os.path.expanduser(target)])
        paths = [resolved(root, name) for name in spellings for root in self.folders]
        inside = [Target(root, path) for path in paths for root in self.folders if path.is_relative_to(root)]
        for found in inside:
            path = spelled_as_on_disk(found.root, found.path)
            if os.path.exists(path):
                return Target(found.root, path)
        if not inside:
            suggestion = "Name a path inside it, or allow another folder with --root."
            raise self._error(f"The target {target} is outside {self._described}.", suggestion)
        message = f"The target {target} does not exist in {self._described}."
        missing = self._error(message, "Give its path relative to the root.", code="NOT_FOUND")
        raise missing.advising(
            includePatterns="A target is a file or folder; a glob goes in includePatterns."
        )

    @property
    def _described(self) -> str:
        return f"the root{'s' if len(self.folders) > 1 else ''} {', '.join(map(str, self.folders))}"

    def _error(self, message: str, suggestion: str | None = None, code: str | None = None) -> WidereadError:
        details = {"roots": [str(folder) for folder in self.folders]}
        return WidereadError(Cause.INVALID_TARGET, message, suggestion=suggestion, details=details, code=code)


def _working_folder() -> str:
    try:
        return os.getcwd()
    except OSError as error:
        raise WidereadError(Cause.INVALID_TARGET, "The working directory no longer exists.") from error
