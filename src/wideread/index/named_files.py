"""The files that a question names, by path or as modules."""

import re
from collections import defaultdict
from collections.abc import Iterable

_PACKAGE_FILE = re.compile(r"/(?:__init__|index|mod)$")


class FileFinder:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_last_part: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path in paths:
            module = _PACKAGE_FILE.sub("", path.rpartition(".")[0])
            self._by_last_part[path.rpartition("/")[2]].append((path, path))
            self._by_last_part[module.rpartition("/")[2]].append((module, path))

    def named(self, names: Iterable[str]) -> dict[str, float]:
        """Each with 1 if it is named by its path, and 0 if only as a module."""
        named: dict[str, float] = {}
        for name in names:
            as_path = name.replace("\\", "/")
            for spelling in dict.fromkeys([as_path, as_path.strip("()[]@")]):
                if path := self._only_match(spelling):
                    named[path] = 1.0
            parts = re.split(r"\.|::", name.strip("()[]@"))
            modules = ("/".join(parts[:end]) for end in range(len(parts), 1, -1))
            if path := self._first_match(modules):
                named.setdefault(path, 0.0)
        return named

    def lines(self, places: Iterable[tuple[str, int]]) -> dict[str, set[int]]:
        lines: dict[str, set[int]] = {}
        for name, line in places:
            as_path = name.replace("\\", "/").lstrip("\"'`@")
            # Java and Node put the file in brackets, after the function.
            if path := self._first_match([as_path, as_path.partition("(")[2]]):
                lines.setdefault(path, set()).add(line)
        return lines

    def _first_match(self, names: Iterable[str]) -> str:
        return next(filter(None, map(self._only_match, filter(None, names))), "")

    def _only_match(self, name: str) -> str:
        """A stack trace has more folders in front than the project does, and prose has fewer."""
        candidates = self._by_last_part.get(name.rpartition("/")[2], [])
        longer = [(len(known), path) for known, path in candidates if f"/{name}".endswith(f"/{known}")]
        shorter = {path for known, path in candidates if known.endswith(f"/{name}")}
        return max(longer)[1] if longer else shorter.pop() if len(shorter) == 1 else ""
