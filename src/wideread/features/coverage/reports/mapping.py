"""Mapping reports' paths, often written on another machine, to the project's files, and merging reports."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from wideread.features.coverage.reports.formats.parsed import merged
from wideread.features.coverage.reports.model import FileCoverage

_DRIVE = re.compile(r"^/?([A-Za-z]):/")
_INSTALLED = ("site-packages/", "dist-packages/")
_MOST_SOURCES = 200


def normalised(path: str) -> str:
    path = path.replace("\\", "/")
    if path.startswith("file://"):
        path = unquote(path.removeprefix("file://"))
    return posixpath.normpath(_DRIVE.sub(lambda drive: f"/{drive[1].upper()}:/", path))


def is_installed(path: str) -> bool:
    """Return True for a file of a package that was installed, which a run may measure along with the project."""
    return any(f"/{folder}" in f"/{path}" for folder in (*_INSTALLED, "node_modules/"))


def endings(path: str) -> Iterator[str]:
    """Yield the endings of a path, from the whole of it down to its last name."""
    while path:
        yield path
        path = path.partition("/")[2]


class PathMatch(NamedTuple):
    """The files of the project that one path in a report may mean."""

    spelling: str
    """The report's path, with the source folder that fits best."""
    ending: str = ""
    """What it has in common with `files`."""
    files: Sequence[str] = ()
    exact: bool = False

    @property
    def strength(self) -> tuple[int, bool]:
        return self.ending.count("/") + bool(self.ending), self.exact

    @property
    def theirs(self) -> str:
        """The folder on the report's machine that stands for `ours`."""
        return self.spelling.removesuffix(self.ending)

    @property
    def ours(self) -> str:
        return self.files[0].removesuffix(self.ending)

    @property
    def by_name_alone(self) -> bool:
        return not self.exact and "/" not in self.ending and bool(self.theirs) and bool(self.ours)


class ProjectPaths:
    """The project's paths, indexed by their endings."""

    def __init__(self, root: str, files: Collection[str], left_out: Collection[str]) -> None:
        """Files that are `left_out` are known too, so that what is said of one is not taken for another."""
        self.root = normalised(root).removesuffix("/") + "/"
        self.files, self.all = set(files), {*files, *left_out}
        self.by_ending: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self.all):
            for ending in endings(path):
                self.by_ending[ending].append(path)


@dataclass
class Mapper:
    """Maps the paths of one report to the project's files."""

    project: ProjectPaths
    report: str
    sources: Sequence[str]
    modules: Mapping[str, str]
    """The folder of each Go module, by its name."""

    def __post_init__(self) -> None:
        folders = self.report.split("/")[:-1]
        self._folders = [
            "".join(f"{name}/" for name in folders[:depth]) for depth in range(len(folders), -1, -1)
        ]
        self._sources = list(dict.fromkeys(normalised(source) for source in self.sources if source))[
            :_MOST_SOURCES
        ]
        self._nearest: dict[str, list[str]] = {}

    def map(self, paths: Iterable[str]) -> dict[str, PathMatch]:
        """A match has no file if nothing fits, and several if it is ambiguous."""
        spelled = {path: normalised(path) for path in paths}
        in_modules = {path: self._in_module(spelling) for path, spelling in spelled.items()}
        if any(in_modules.values()):
            return {
                path: match or self._exact(spelled[path]) or PathMatch(spelled[path])
                for path, match in in_modules.items()
            }
        return _consistent({path: self._best(spelling) for path, spelling in spelled.items()})

    def _in_module(self, path: str) -> PathMatch | None:
        for ending in reversed(list(endings(path)) if self.modules else []):
            folder = self.modules.get(path.removesuffix("/" + ending))
            if folder is not None and folder + ending in self.project.all:
                return PathMatch(path, ending, [folder + ending], exact=True)
        return None

    def _best(self, path: str) -> PathMatch:
        joined = [posixpath.normpath(posixpath.join(source, path)) for source in self._sources]
        matches = [
            self._exact(spelling) or self._by_ending(spelling) for spelling in dict.fromkeys([*joined, path])
        ]
        best = max(matches, key=lambda match: match.strength)
        if not best.files:
            return PathMatch(joined[0] if len(joined) == 1 else path)
        rivals = [match for match in matches[: len(joined)] if match.strength == best.strength]
        if len(rivals) > 1:
            return best._replace(files=sorted({file for match in rivals for file in match.files}))
        return best

    def _exact(self, path: str) -> PathMatch | None:
        if path.startswith("/"):
            file = path.removeprefix(self.project.root)
            return PathMatch(path, file, [file], exact=True) if file in self.project.all else None
        for folder in self._folders:
            if (file := posixpath.normpath(folder + path)) in self.project.all:
                return PathMatch(path, re.sub(r"^(?:\.\./)+", "", path), [file], exact=True)
        return None

    def _by_ending(self, path: str) -> PathMatch:
        for ending in endings(path.lstrip("/")):
            if ending in self.project.by_ending:
                if ending not in self._nearest:
                    self._nearest[ending] = self._narrowed(ending)
                return PathMatch(path, ending, self._nearest[ending])
        return PathMatch(path)

    def _narrowed(self, ending: str) -> list[str]:
        """In a monorepo, a report is about the package that it lies in."""
        files = self.project.by_ending[ending]
        for folder in self._folders:
            if folder + ending in self.project.all:
                return [folder + ending]
            if near := [file for file in files if file.startswith(folder)]:
                return [file for file in near if file in self.project.files] or near
        return files


def _consistent(matches: dict[str, PathMatch]) -> dict[str, PathMatch]:
    """The paths of one report moved together. One that did not is a deleted file, or a library's namesake."""
    single = [match for match in matches.values() if len(match.files) == 1]
    moves = Counter((match.theirs, match.ours) for match in single)
    known = {(match.theirs, match.ours) for match in single if not match.by_name_alone}
    roots = {theirs for theirs, _ in known}
    places = defaultdict(list)
    for theirs, ours in moves:
        places[theirs].append(ours)

    def checked(match: PathMatch) -> PathMatch:
        if match.exact or not match.files:
            return match
        if _is_below(match.theirs, roots):
            return PathMatch(match.spelling)
        if len(match.files) > 1:
            likely = places.get(match.theirs, [])
            is_settled = len(likely) == 1 and likely[0] + match.ending in match.files
            return match._replace(files=[likely[0] + match.ending]) if is_settled else match
        has_company = moves[match.theirs, match.ours] > 1
        is_all_there_is = not known and match.spelling.startswith("/")
        return (
            PathMatch(match.spelling)
            if match.by_name_alone and not (has_company or is_all_there_is)
            else match
        )

    return {path: checked(match) for path, match in matches.items()}


def _is_below(folder: str, roots: Collection[str]) -> bool:
    """Return True if the folder is inside one that stands for ours, so its files should have been found."""
    if folder.endswith(_INSTALLED):
        return False
    if "/node_modules/" in f"/{folder}":
        return True
    above = [folder[: slash.end()] for slash in re.finditer("/", folder[:-1])]
    is_relative = bool(folder) and not folder.startswith(("/", "../"))
    return any(parent in roots for parent in above) or (is_relative and "" in roots)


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

    def add(self, files: dict[str, FileCoverage], matches: dict[str, PathMatch]) -> None:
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
