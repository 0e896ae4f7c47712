"""All that is measured of one snapshot. Each part is computed when it is first asked for."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from wideread.code.metrics.churn import Churn, read_churn
from wideread.code.metrics.duplicates import FINGERPRINTS, DuplicateBlock, find_duplicates
from wideread.code.metrics.files import LINES_ONLY, METRICS, FileMetrics, Part, part_of
from wideread.domain.progress import Progress
from wideread.domain.symbols import Function
from wideread.index.extract import Extractor
from wideread.index.imports.extractor import IMPORTS
from wideread.index.imports.graph import Import
from wideread.index.index import Index
from wideread.languages import language_name, language_of


class BusyFile(NamedTuple):
    """A file that is both complex and often changed."""

    path: str
    commits: int
    complexity: int
    """The sum over all its functions."""

    @property
    def score(self) -> int:
        return self.commits * self.complexity


class Codebase:
    """The measurements of one snapshot. Any further `extractors` run on the judged files in the same parse."""

    def __init__(self, index: Index, progress: Progress, extractors: Sequence[Extractor[Any]] = ()) -> None:
        self.index, self.snapshot, self._progress = index, index.snapshot, progress
        self.parts: dict[Part, list[str]] = {"source": [], "tests": [], "examples": [], "generated": []}
        for path in self.snapshot.files:
            if part := part_of(path, index.roles[path]):
                self.parts[part].append(path)
        self.borrowed = index.roles.borrowed
        """Copied libraries and tools' output, which are counted as generated."""
        self.judged_part: Part = next((part for part, paths in self.parts.items() if paths), "source")
        """The part of the project that is reviewed: its source, unless the target has none."""
        self.judged = dict.fromkeys(self.parts[self.judged_part])
        self.extracted = index.extract([METRICS, FINGERPRINTS, IMPORTS, *extractors], self.judged)
        rest = [path for path in self.parts["tests"] + self.parts["examples"] if path not in self.judged]
        others = index.extract([LINES_ONLY, IMPORTS], rest)
        measured = self.extracted[METRICS] | others[LINES_ONLY]
        self.files = {path: FileMetrics.from_json(data) for path, data in measured.items()}

    @cached_property
    def functions(self) -> list[tuple[str, Function]]:
        """The functions of the judged files, each with its path, the most complex first."""
        found = [
            (path, function)
            for path, file in self.files.items()
            for function in file.functions
            if not function.is_test
        ]
        return sorted(found, key=lambda pair: -pair[1].complexity)

    def languages_without(self, is_covered: Callable[[str], object]) -> list[str]:
        """Return the languages of the judged files that a check misses. HTML and CSS have nothing to miss."""
        names = {language_name(path) or "" for path in self.judged if not is_covered(path)}
        return sorted(names - {"HTML", "CSS"})

    @cached_property
    def has_imports(self) -> bool:
        return any(path in self.index.imports.imports for path in self.judged)

    @cached_property
    def with_errors(self) -> list[str]:
        return [path for path, file in self.files.items() if file.has_errors]

    @cached_property
    def has_parsed_code(self) -> bool:
        return any(language_of(path) and path not in self.extracted.unparsed for path in self.judged)

    @cached_property
    def duplicates(self) -> list[DuplicateBlock]:
        return find_duplicates(self.extracted[FINGERPRINTS])

    @cached_property
    def imports(self) -> list[Import]:
        """The imports that the judged files make."""
        return [imported for path in self.judged for imported in self.index.imports.imports.get(path, ())]

    @cached_property
    def edges(self) -> list[Import]:
        return [edge for edge in self.index.imports.edges if edge.path in self.judged]

    @cached_property
    def fan_in(self) -> Counter[str]:
        """For each judged file, how many others import it."""
        return Counter(target for _, target in self._links)

    @cached_property
    def fan_out(self) -> Counter[str]:
        return Counter(path for path, _ in self._links)

    @cached_property
    def churn(self) -> Churn:
        return read_churn(self.snapshot.target, self._progress)

    @cached_property
    def hot_spots(self) -> list[BusyFile]:
        """Files that have changed since they were added, by commits times complexity."""
        complexity: Counter[str] = Counter()
        for path, function in self.functions:
            complexity[path] += function.complexity
        spots = (BusyFile(path, self.churn.by_path.get(path, 0), total) for path, total in complexity.items())
        return sorted((spot for spot in spots if spot.commits > 1), key=lambda spot: (-spot.score, spot.path))

    @cached_property
    def _links(self) -> list[tuple[str, str]]:
        return sorted({(edge.path, edge.target) for edge in self.edges if edge.target in self.judged})
