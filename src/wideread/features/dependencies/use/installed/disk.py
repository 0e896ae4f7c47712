"""Installed files. Git usually ignores them, so no snapshot has them, but the root and the hide files hold."""

import os
from collections.abc import Iterator

from wideread.domain.decode import decode
from wideread.domain.omission import Omission
from wideread.domain.secrets import mask
from wideread.redaction.private_files import is_private
from wideread.workspace.folders import HIDE_FILES, FolderRules
from wideread.workspace.paths import is_real_folder
from wideread.workspace.reader import read_bytes
from wideread.workspace.snapshot import Snapshot

_MOST_BYTES = 8_000_000


class Disk:
    """Reads installed files by their paths from the root. A file that may not be read seems not to exist."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._root = snapshot.target.root.as_posix().removesuffix("/") + "/"
        self._finder = snapshot.reader.finder
        self._own_paths = {path.resolve().as_posix() for path in snapshot.own_paths}
        self._rules: dict[str, FolderRules | None] = {}

    def text(self, path: str) -> str:
        """Return a file's text, which is not redacted: pass whatever is kept of it through `redacted`."""
        real = self._real(path, is_folder=False)
        data = read_bytes(real, _MOST_BYTES) if real else b""
        decoded = None if isinstance(data, Omission) else decode(data)
        return decoded.with_line_feeds if decoded else ""

    def redacted(self, text: str) -> str:
        return mask(text, self._finder.find(text, ""))

    def names_in(self, folder: str) -> list[str]:
        real = self._real(folder, is_folder=True)
        return sorted(entry.name for entry in self._entries(real)) if real else []

    def is_link(self, path: str) -> bool:
        return os.path.islink(self._root + path)

    def size_of(self, folder: str, without: str = "") -> int | None:
        """Bytes in its files, but for those in folders named `without`."""
        real = self._real(folder, is_folder=True)
        if not real:
            return None
        total, pending = 0, [real]
        while pending:
            for entry in self._entries(pending.pop()):
                if not is_real_folder(entry):
                    total += _size(entry)
                elif entry.name != without:
                    pending.append(entry.path.replace(os.sep, "/"))
        return total

    def _entries(self, folder: str) -> Iterator[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as found:
                entries = list(found)
        except OSError:
            return
        for entry in entries:
            if not self._hides(f"{folder}/{entry.name}", entry.is_dir(follow_symlinks=False)):
                yield entry

    def _real(self, path: str, *, is_folder: bool) -> str | None:
        """pnpm installs by links, so one is followed if both of its ends may be read."""
        written = os.path.normpath(self._root + path).replace(os.sep, "/")
        if not (os.path.isdir if is_folder else os.path.isfile)(written):
            return None
        real = os.path.realpath(written).replace(os.sep, "/")
        ends = {written, real}
        is_barred = any(not f"{end}/".startswith(self._root) or self._hides(end, is_folder) for end in ends)
        return None if is_barred or (not is_folder and is_private(real)) else real

    def _hides(self, path: str, is_folder: bool) -> bool:
        rules = self._rules_in(path.rpartition("/")[0])
        is_ours = path in self._own_paths and len(path) >= len(self._root)
        return rules is None or is_ours or rules.hides(path, is_folder)

    def _rules_in(self, folder: str) -> FolderRules | None:
        """Return the hide rules that hold in a folder, or None if the folder itself is hidden."""
        if folder not in self._rules:
            parent, slash, _ = folder.rpartition("/")
            rules: FolderRules | None = FolderRules()
            if slash:
                rules = None if self._hides(folder, True) else self._rules_in(parent)
            present = [name for name in HIDE_FILES if os.path.lexists(f"{folder}/{name}")]
            self._rules[folder] = rules and rules.entering(f"{folder}/", present, folder, [])
        return self._rules[folder]


def _size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except OSError:
        return 0
