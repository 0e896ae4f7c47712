"""The snapshot's rules about names, applied to paths that need not exist any more."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from wideread.domain.decode import decode
from wideread.domain.source import Omission
from wideread.domain.text import split_lines, valid_unicode
from wideread.settings import Settings
from wideread.workspace import kinds
from wideread.workspace.changes.plumbing import SYMLINK, Git, Tree
from wideread.workspace.folders import HIDE_FILES, RULE_FILES, FolderRules, hide_rules
from wideread.workspace.gitignore import RuleStack
from wideread.workspace.roots import Target
from wideread.workspace.scope import Scope, drop_secret_names, narrow
from wideread.workspace.walk import Folder, Listing, Walk, folder_omission

BARRED = (Omission.HIDDEN, Omission.PRIVATE, Omission.GITIGNORED)
"""The reasons that no argument can overrule."""


def omissions(paths: Collection[str], scope: Scope, settings: Settings) -> dict[str, Omission]:
    """Why any of these paths, which are relative to the root, is left out today."""
    judge = _Judge(scope.target, settings.own_paths)
    omitted = {path: reason for path in paths if (reason := judge.omission(path))}
    listing = Listing([path for path in paths if path not in omitted])
    drop_secret_names(listing)
    unnamed = set(paths).difference(omitted, listing.files)
    kept = {path for path in narrow(listing, scope, settings) if scope.target.covers(path)}
    excluded = dict.fromkeys(set(listing.files) - kept, Omission.EXCLUDED)
    return omitted | excluded | dict.fromkeys(unnamed, Omission.PRIVATE)


def hidden_at_the_time(paths: Collection[str], tree: Tree, git: Git) -> set[str]:
    """Those of `paths` that the hide files in `tree` hid. A rule is often removed along with its files."""
    files = {path: version for path, version in tree.items() if path.rpartition("/")[2] in HIDE_FILES}
    blobs = git.blobs(version.oid for version in files.values() if paths and not version.on_disk)
    stacks: dict[str, RuleStack] = {}
    for path in sorted(files, key=len):
        if files[path].oid in blobs and files[path].mode != SYMLINK:
            name = path.rpartition("/")[2]
            rules = hide_rules(_hide_lines(name, blobs[files[path].oid]))
            stacks[path] = RuleStack().extended(path.removesuffix(name), rules)
    return {path for path in paths if stacks and any(_hides(stacks, name, path) for name in HIDE_FILES)}


def _hide_lines(name: str, data: bytes) -> list[str]:
    decoded = decode(data)
    if decoded is None or (name == ".aiexclude" and not decoded.text.strip()):
        return ["*"]
    return split_lines(decoded.with_line_feeds)


def _hides(stacks: dict[str, RuleStack], name: str, path: str) -> bool:
    stack = RuleStack()
    for folder, step in _steps(path):
        if own := stacks.get(folder + name):
            stack = RuleStack(own.rules + stack.rules)
        if stack.matches(step, is_folder=step != path):
            return True
    return False


def _steps(path: str) -> Iterator[tuple[str, str]]:
    """Each folder on the way to `path`, with the path of what comes next in it."""
    folder = ""
    for name in path.split("/"):
        yield folder, folder + name
        folder += name + "/"


class _Judge(Walk):
    """Walks to the paths that it is asked about, entering each folder once."""

    def __init__(self, target: Target, own_paths: Collection[Path]) -> None:
        super().__init__(Target(target.root, target.root), own_paths)
        self._asked_for = target
        start = self.descend()
        self._entered = {"": (self._rules_in(start), start.omission)}

    def omission(self, path: str) -> Omission | None:
        # Git's objects can hold names that no checkout would accept.
        if valid_unicode(path) != path or {"", ".", ".."} & set(path.split("/")):
            return Omission.BAD_NAME
        *above, (folder, _) = _steps(path)
        for parent, step in above:
            if step + "/" not in self._entered:
                self._entered[step + "/"] = self._step_into(step, *self._entered[parent])
        rules, inherited = self._entered[folder]
        file = self._root + path
        barred = self._ruled_out(file, rules, False, os.path.isfile(file))
        if barred or inherited or path == self._asked_for.name:
            return barred or inherited
        by_attribute = Omission.GENERATED if rules.generated.matches(file, False) else None
        return kinds.omission_by_name(path.removeprefix(folder)) or by_attribute

    def _step_into(
        self, folder: str, rules: FolderRules, inherited: Omission | None
    ) -> tuple[FolderRules, Omission | None]:
        path = self._root + folder
        omission = self._ruled_out(path, rules, True, False) or inherited
        if not omission and not f"{self._asked_for.name}/".startswith(f"{folder}/"):
            is_virtual_environment = os.path.lexists(f"{path}/pyvenv.cfg")
            by_name = folder_omission(folder.rpartition("/")[2])
            omission = by_name or (Omission.VENDORED if is_virtual_environment else None)
        return self._rules_in(Folder(path + "/", rules, omission)), omission

    def _rules_in(self, folder: Folder) -> FolderRules:
        return self._enter(folder, [name for name in RULE_FILES if os.path.lexists(folder.path + name)])
