"""A glance at what a project holds, quick enough for a server's start. It goes by names, and opens no file."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from wideread.workspace import kinds
from wideread.workspace.paths import is_real_folder

_MOST_FILES = 20_000
_NOT_THE_PROJECTS = {*kinds.VENDORED_FOLDERS, *kinds.GENERATED_FOLDERS}


class Survey:
    """Answers questions about a project's file names. It lists from the top, and only until one is settled."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._seen: list[str] = []
        self._unseen = islice(_top_down(roots), _MOST_FILES)

    def has(self, matches: Callable[[str], object]) -> bool:
        return any(map(matches, self._paths()))

    def has_more_files_than(self, count: int) -> bool:
        return any(islice(self._paths(), count, None))

    def _paths(self) -> Iterator[str]:
        yield from self._seen
        for path in self._unseen:
            self._seen.append(path)
            yield path


def _top_down(roots: Sequence[Path]) -> Iterator[str]:
    pending = deque((root, "") for root in roots)
    while pending:
        root, prefix = pending.popleft()
        try:
            with os.scandir(root / prefix) as found:
                entries = {entry.name: is_real_folder(entry) for entry in found}
        except OSError:
            continue
        if prefix and "pyvenv.cfg" in entries:
            continue
        for name, is_folder in entries.items():
            if not is_folder:
                yield prefix + name
            elif not name.startswith(".") and name not in _NOT_THE_PROJECTS:
                pending.append((root, f"{prefix}{name}/"))
