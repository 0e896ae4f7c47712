"""Listing a target: each path is either a file to read or left out with a reason."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wideread.domain.source import Omission
from wideread.domain.text import valid_unicode
from wideread.redaction.private_files import is_private
from wideread.workspace import kinds
from wideread.workspace.folders import RULE_FILES, FolderRules, Repository
from wideread.workspace.paths import is_link, is_real_folder
from wideread.workspace.restrictions import restricted
from wideread.workspace.roots import Target


@dataclass
class Listing:
    """Paths are relative to the root. A folder that was not entered stands once, ending in `/`."""

    files: list[str] = field(default_factory=list)
    omitted: dict[str, Omission] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Folder(NamedTuple):
    path: str
    rules: FolderRules
    """Those of its parent."""
    omission: Omission | None
    """Why everything in it is left out."""


def walk(target: Target, own_paths: Collection[Path] = ()) -> Listing:
    """List `target`. `own_paths` are wideread's, and are never entered."""
    return Walk(target, own_paths).run()


def barred(target: Target, own_paths: Collection[Path]) -> Omission | None:
    """Why the ignore rules keep this path, which need not exist, from being read or written."""
    by_project_file = restricted(target.root, [target.name]).get(target.name)
    is_excluded = by_project_file is Omission.EXCLUDED and target.path != target.root
    return Walk(target, own_paths).descend().omission or (by_project_file if is_excluded else None)


def unwritable(target: Target, own_paths: Collection[Path]) -> Omission | None:
    """As `barred`, but a new `.env.example` holds only what an edit puts there, so it may be made."""
    omission = barred(target, own_paths)
    if (
        omission is Omission.PRIVATE
        and kinds.is_env_template(target.name)
        and not os.path.lexists(target.path)
    ):
        beside = Target(target.root, target.path.with_name("file"))
        return barred(beside, own_paths) or restricted(target.root, [target.name]).get(target.name)
    return omission


class Walk:
    def __init__(self, target: Target, own_paths: Collection[Path]) -> None:
        self._target = target.path.as_posix()
        self._root = target.root.as_posix().removesuffix("/") + "/"
        self._own_paths = {folder.resolve().as_posix() for folder in own_paths}
        self._repositories: dict[str, Repository] = {}
        self._listing = Listing()

    def run(self) -> Listing:
        start = self.descend()
        if not os.path.isdir(self._target):
            # A file that was asked for by name is read, whatever kind it is.
            is_regular = os.path.isfile(self._target)
            self._record(self._target, start.omission or (None if is_regular else Omission.SPECIAL_FILE))
        elif start.omission in (Omission.GITIGNORED, Omission.PRIVATE):
            self._record(start.path, start.omission)
        else:
            pending = [start]
            while pending:
                pending += self._list(pending.pop())
        if any(repo.asked and repo.visible is None for repo in self._repositories.values()):
            self._listing.notes.append(
                "git is missing, or failed on this repository, so its ignore files were applied without it; "
                "a tracked file that matches one is left out."
            )
        self._listing.files.sort()
        return self._listing

    def descend(self) -> Folder:
        """Gather the rules from the top of the file system down to the target."""
        first, *names = self._target.removesuffix("/").split("/")
        folder = Folder(first + "/", FolderRules(), None)
        for name in names:
            present = [file for file in RULE_FILES if os.path.lexists(folder.path + file)]
            rules, path = self._enter(folder, present), folder.path + name
            is_folder = path != self._target or os.path.isdir(path)
            omission = folder.omission or self._ruled_out(path, rules, is_folder, os.path.isfile(path))
            if len(path) < len(self._root) and (omission is Omission.GITIGNORED or path in self._own_paths):
                # The user chose this root, so it is a project of its own, whatever is around it.
                rules = rules.starting_at(path + "/", None)
                omission = Omission.HIDDEN if rules.hides(path, is_folder) else None
            folder = Folder(path + "/", rules, omission)
        return folder

    def _enter(self, folder: Folder, names: Collection[str]) -> FolderRules:
        rules = folder.rules
        if folder.path == self._root and rules.repository is None:
            rules = rules.starting_at(folder.path, None)
        rules = rules.entering(folder.path, names, self._target, self._listing.notes)
        if rules.repository:
            self._repositories[rules.repository.top] = rules.repository
        return rules

    def _list(self, folder: Folder) -> list[Folder]:
        """Record the files in a folder, and return the folders in it that must be listed too."""
        try:
            with os.scandir(folder.path) as found:
                entries = {entry.name: entry for entry in found}
        except OSError:
            self._record(folder.path, folder.omission or Omission.UNREADABLE)
            return []
        rules = self._enter(folder, entries)
        is_virtual_environment = "pyvenv.cfg" in entries and folder.path != self._target + "/"
        inherited = folder.omission or (Omission.VENDORED if is_virtual_environment else None)
        subfolders = []
        for name in entries.keys() - kinds.VERSION_CONTROL_FOLDERS:
            entry, path = entries[name], folder.path + name
            is_folder = is_real_folder(entry)
            omission = self._ruled_out(path, rules, is_folder, entry.is_file(follow_symlinks=False))
            if not is_folder:
                self._record(path, omission or inherited or _file_omission(entry, path, rules))
            elif omission in (Omission.GITIGNORED, Omission.PRIVATE):
                self._record(path + "/", omission)
            else:
                subfolders.append(Folder(path + "/", rules, omission or inherited or folder_omission(name)))
        return subfolders

    def _ruled_out(self, path: str, rules: FolderRules, is_folder: bool, is_file: bool) -> Omission | None:
        """The reasons that no argument can overrule."""
        if path in self._own_paths or path.rpartition("/")[2].lower() in kinds.VERSION_CONTROL_FOLDERS:
            return Omission.PRIVATE
        if rules.git_ignores(path, is_folder=is_folder, git_would_list=is_file):
            return Omission.GITIGNORED
        if rules.hides(path, is_folder):
            return Omission.HIDDEN
        if not is_folder and is_private(path):
            return Omission.PRIVATE
        return None

    def _record(self, path: str, omission: Omission | None) -> None:
        relative = path[len(self._root) :] or "./"
        if valid_unicode(relative) != relative:
            relative = os.fsencode(relative).decode("utf-8", "backslashreplace")
            omission = omission or Omission.BAD_NAME
        if omission:
            self._listing.omitted[relative] = omission
        else:
            self._listing.files.append(relative)


def folder_omission(name: str) -> Omission | None:
    if name in kinds.VENDORED_FOLDERS:
        return Omission.VENDORED
    return Omission.GENERATED if name in kinds.GENERATED_FOLDERS else None


def _file_omission(entry: os.DirEntry[str], path: str, rules: FolderRules) -> Omission | None:
    if is_link(entry):
        return Omission.SYMLINK if os.path.exists(path) else Omission.BROKEN_LINK
    if not entry.is_file():
        return Omission.SPECIAL_FILE
    by_attribute = Omission.GENERATED if rules.generated.matches(path, False) else None
    return kinds.omission_by_name(entry.name) or by_attribute
