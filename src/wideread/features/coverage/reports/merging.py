"""Several reports as one: a line is measurable if any measures it, and covered if any saw it run."""

from wideread.features.coverage.reports.formats.parsed import merged
from wideread.features.coverage.reports.mapping import Match, endings
from wideread.features.coverage.reports.model import FileCoverage


class Merger:
    """Several reports as one: a line is measurable if any measures it, and covered if any saw it run."""

    def __init__(self) -> None:
        self.mapped: dict[str, FileCoverage] = {}
        self.strays: dict[str, FileCoverage] = {}
        """What fits no file of the project, or several."""
        self.lines_held = 0
        self.candidates: dict[str, list[str]] = {}
        self._earlier: dict[str, str | None] = {}
        """The stray of an earlier report that has each ending, if only one has."""

    def add(self, files: dict[str, FileCoverage], matches: dict[str, Match]) -> None:
        strays = set()
        for path, file in files.items():
            match = matches[path]
            if len(match.files) == 1:
                self._merge_into(self.mapped, match.files[0], file)
                continue
            name = self._known_as(match.spelling)
            strays.add(name)
            self._merge_into(self.strays, name, file)
            if match.files:
                self.candidates[name] = list(match.files[:5])
        for name in strays:
            for ending in endings(name.lstrip("/")):
                self._earlier[ending] = name if self._earlier.get(ending, name) == name else None

    def _known_as(self, path: str) -> str:
        """One run may be written with absolute paths in one format, and relative ones in another."""
        if not path.startswith("/"):
            return self._earlier.get(path) or path
        return next((ending for ending in endings(path[1:]) if self._earlier.get(ending) == ending), path)

    def _merge_into(self, files: dict[str, FileCoverage], path: str, file: FileCoverage) -> None:
        if earlier := files.get(path):
            self.lines_held -= earlier.lines_total
            file = merged(earlier, file, _fewer)
        files[path] = file
        self.lines_held += file.lines_total


def _fewer(untaken: int, other: int) -> int:
    """Tools number branches differently, so those of two reports cannot be paired."""
    return min(untaken, other, key=int.bit_count)
