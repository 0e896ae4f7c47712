"""Telling which deleted file a new one used to be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from wideread.workspace.changes.contents import Text

_LEAST_SHARE = 0.5
# A line that so many files have tells nothing, and comparing through it would take quadratic time.
_MOST_HOLDERS = 20


class Deleted:
    def __init__(self, texts: Iterable[Text]) -> None:
        self._by_text: dict[str, list[str]] = defaultdict(list)
        self._by_line: dict[str, list[str]] = defaultdict(list)
        for path, _, plain in texts:
            self._by_text[plain].append(path)
            for line in _lines(plain):
                self._by_line[line].append(path)
        self._common = {line for line, holders in self._by_line.items() if len(holders) > _MOST_HOLDERS}
        self._weights = {
            path: self._weight(plain) for plain, paths in self._by_text.items() for path in paths
        }

    def renames(self, added: Iterable[Text]) -> dict[str, str]:
        """The old path for each new path that has one. The best matches choose first."""
        renames: dict[str, str] = {}
        taken = set()
        for _, _, new, old in sorted(match for text in added for match in self._matches(text)):
            if new not in renames and old not in taken:
                renames[new] = old
                taken.add(old)
        return renames

    def _matches(self, text: Text) -> Iterator[tuple[float, bool, str, str]]:
        own, name = self._weight(text.plain), text.path.rpartition("/")[2]
        for path, weight in self._shared(text.plain).most_common(_MOST_HOLDERS):
            share = weight / max(own, self._weights[path])
            if share >= _LEAST_SHARE:
                yield -share, path.rpartition("/")[2] != name, text.path, path

    def _shared(self, plain: str) -> Counter[str]:
        shared: Counter[str] = Counter()
        for line in _lines(plain) - self._common:
            for path in self._by_line.get(line, ()):
                shared[path] += len(line)
        for path in self._by_text.get(plain, ()) if plain.strip() else ():
            shared[path] = self._weights[path]
        return shared

    def _weight(self, plain: str) -> int:
        return sum(map(len, _lines(plain) - self._common)) or 1


def _lines(plain: str) -> set[str]:
    return {line.strip() for line in plain.split("\n")} - {""}
