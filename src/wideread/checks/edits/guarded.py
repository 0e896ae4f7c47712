"""Files that steer wideread or start programs. Text in a repository must not get a model to change them."""

import posixpath
import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import PurePosixPath

from wideread.domain.edits import Reason, Rejected
from wideread.workspace.folders import RULE_FILES
from wideread.workspace.paths import resolved
from wideread.workspace.snapshot import Snapshot


class Guard:
    def __init__(self, snapshot: Snapshot, request: str, places: Collection[str]) -> None:
        """`places` are files and folders beside those of the ignore rules. Each counts in any folder."""
        self._snapshot = snapshot
        self._request = _folded(request.replace("\\", "/"))
        self._places = [*RULE_FILES, *places]

    def require_leave(self, path: str) -> None:
        names = [name for name in (path, *self._through_links(path)) if self._is_guarded(name)]
        if names and not any(map(self._is_named, [path, *names])):
            link = "" if names[0] == path else f", as {names[0]} leads to it"
            raise Rejected(
                Reason.OFF_LIMITS,
                f"The file decides what wideread reads or does, or what a client runs{link}. "
                f"It is changed only if the request names it: {path}",
            )

    def _is_guarded(self, path: str) -> bool:
        return any(_key(place) in _key(path) for place in self._places)

    def _is_named(self, path: str) -> bool:
        """In full, from the root or the target, so that leave for one `.gitignore` is not leave for all."""
        target = self._snapshot.target
        folder = posixpath.dirname(target.name) if target.path.is_file() else target.name
        spellings = (path, path.removeprefix(f"{folder}/"), (target.root / path).as_posix())
        either = "|".join(re.escape(_folded(each)) for each in spellings)
        return bool(re.search(rf"(?<![\w./~-])(?:\./)?(?:{either})(?![\w/~-]|\.\w)", self._request, re.ASCII))

    def _through_links(self, path: str) -> Iterator[str]:
        """The other names by which this file would be read."""
        root = self._snapshot.target.root
        for name, real in self._links.items():
            if _key((root / path).as_posix()).startswith(_key(real)):
                yield "/".join([name, *(root / path).parts[len(PurePosixPath(real).parts) :]])

    @cached_property
    def _links(self) -> dict[str, str]:
        """Each guarded place that is, or is behind, a link, and where that leads."""
        snapshot, root = self._snapshot, self._snapshot.target.root
        starts = {_folded(place.partition("/")[0]) for place in self._places}
        # The target's own folders are added, as the rules above it hold but are not in the snapshot.
        folders = set(PurePosixPath(snapshot.target.name, "_").parents)
        names = set()
        for path in (*snapshot.files, *snapshot.omitted):
            parts = path.split("/")
            for depth in (depth for depth, part in enumerate(parts) if _folded(part) in starts):
                folders.add(PurePosixPath(*parts[:depth]))
                names.add(path.removesuffix("/"))
        names |= {(folder / place).as_posix() for folder in folders for place in self._places}
        reached = {name: resolved(root, name) for name in sorted(names) if self._is_guarded(name)}
        return {name: real.as_posix() for name, real in reached.items() if real != root / name}


def _key(path: str) -> str:
    """Equal for all spellings that some file system takes as one. Windows drops a name's last dots and spaces."""
    return "".join(f"/{part.rstrip('. ')}" for part in _folded(path).split("/")) + "/"


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
