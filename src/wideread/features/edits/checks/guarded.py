"""Files that steer wideread or start programs. Text in a repository must not get a model to change them."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from wideread.features.edits.model import Reason, Rejected
from wideread.workspace.folders import HIDE_FILES, RULE_FILES
from wideread.workspace.git import hook_paths
from wideread.workspace.paths import folded, resolved
from wideread.workspace.snapshot import Snapshot

_IGNORE_FILES = (*HIDE_FILES, ".gitignore")
# These lie in a client's folder, but hold checkouts of the project, and its designs.
_ORDINARY = re.compile(r"/\.(?:\w+/worktrees/[^/]+|kiro/specs)(?=/.)")
# The files and folders from which a client, an editor or git takes commands to run. Build files and CI
# workflows run commands too, but only when someone starts them, and they are ordinary work.
_CLIENTS = """
    .mcp.json .agents .claude .codex .cursor .gemini .kiro .github/agents .github/hooks .github/skills
    .amazonq .clinerules .continue .junie .opencode opencode.json opencode.jsonc .roo .windsurf .aider.conf.yml
"""
_EDITORS = """
    .vscode *.code-workspace .devcontainer .devcontainer.json .idea .run .zed .helix
    .dir-locals.el .exrc .nvim.lua .nvimrc mise.toml .mise.toml mise.*.toml .mise.*.toml .mise .config/mise
"""
_GIT = """
    .githooks .git-hooks .husky .huskyrc* .lintstagedrc* lint-staged.config.* .simple-git-hooks.* .overcommit.yml
    .lefthook* lefthook*.yml lefthook*.yaml lefthook*.toml lefthook*.json .pre-commit-config.y*ml .gitmodules
"""

COMMAND_PLACES = tuple((_CLIENTS + _EDITORS + _GIT).split())


class EditGuard:
    """Refuses an edit to a guarded file that the caller has not allowed."""

    def __init__(self, snapshot: Snapshot, places: Collection[str], allowed: Collection[str]) -> None:
        """`places` are patterns for files and folders beside the ignore rules, and each counts in any folder.

        `allowed` are files and folders, from the root or from the target.
        """
        self._snapshot = snapshot
        self._places = [*RULE_FILES, *places]
        self._guarded = re.compile(
            "|".join(re.escape(_key(place)) for place in self._places).replace(r"\*", "[^/]*")
        )
        target = snapshot.target
        folder = posixpath.dirname(target.name) if target.path.is_file() else target.name
        named = [snapshot.relative(path) for path in allowed if path.strip("./\\ ")]
        self._allowed = tuple(
            _key(posixpath.normpath(posixpath.join(start, path))) for path in named for start in ("", folder)
        )

    def require_leave(self, path: str, lines: tuple[Sequence[str], Sequence[str]] | None = None) -> None:
        """Reject a change to a guarded file, unless it is allowed.

        `lines` are the whole lines before and after an edit. A move or a deletion has none.
        """
        names = [name for name in (path, *self._through_links(path)) if self._is_guarded(name)]
        if not names or any(map(self._is_allowed, [path, *names])):
            return
        are_ignore_files = all(posixpath.basename(name) in _IGNORE_FILES for name in names)
        if lines and are_ignore_files and self._only_hides(names, *lines):
            return
        link = "" if names[0] == path else f", as {names[0]} leads to it"
        raise Rejected(
            Reason.OFF_LIMITS,
            f"The file decides what wideread reads, or what a client, an editor or git runs{link}. "
            f"To change it, give its path in allowGuarded (--allow-guarded): {path}",
        )

    def _only_hides(self, names: list[str], old: Sequence[str], new: Sequence[str]) -> bool:
        """Return True if every old rule stays, in order, and no new one is a negation."""
        root = self._snapshot.target.root
        if not "".join(old).strip() and any(
            name.endswith(".aiexclude") and (root / name).exists() for name in names
        ):
            return False  # While it is empty, it hides everything.
        remaining = list(reversed(old))
        for line in new:
            if remaining and line == remaining[-1]:
                remaining.pop()
            elif line.lstrip("\ufeff").startswith("!") or "\r" in line:
                return False
        return not "".join(remaining).strip()

    def _is_guarded(self, path: str) -> bool:
        return self._guarded.search(_ORDINARY.sub("", _key(path))) is not None

    def _is_allowed(self, path: str) -> bool:
        return _key(path).startswith(self._allowed)

    def _through_links(self, path: str) -> Iterator[str]:
        """Yield the other names by which this file would be read."""
        root = self._snapshot.target.root
        for name, real in self._links:
            if _key((root / path).as_posix()).startswith(_key(real)):
                yield "/".join([name, *(root / path).parts[len(PurePosixPath(real).parts) :]])

    @cached_property
    def _links(self) -> list[tuple[str, str]]:
        """Each guarded place that is, or is behind, a link or git's `core.hooksPath`, and where that leads."""
        snapshot, root = self._snapshot, self._snapshot.target.root
        starts = {folded(place.partition("/")[0]) for place in self._places}
        # The target's own folders are added, as the rules above it hold but are not in the snapshot.
        folders = set(PurePosixPath(snapshot.target.name, "_").parents)
        names = set()
        for path in (*snapshot.files, *snapshot.omitted):
            parts = path.split("/")
            for depth in (depth for depth, part in enumerate(parts) if folded(part) in starts):
                folders.add(PurePosixPath(*parts[:depth]))
                names.add(path.removesuffix("/"))
        names |= {(folder / place).as_posix() for folder in folders for place in self._places}
        reached = [(name, resolved(root, name)) for name in sorted(names) if self._is_guarded(name)]
        reached += [(".git/hooks", real) for real in hook_paths(root) if not root.is_relative_to(real)]
        return [(name, real.as_posix()) for name, real in reached if real != root / name]


def _key(path: str) -> str:
    """Return a key that is equal for all spellings of a path. Windows drops a name's last dots and spaces."""
    return "".join(f"/{part.rstrip('. ')}" for part in folded(path).split("/")) + "/"
