"""What a parser is given, and what it gives back."""

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from wideread.domain.text import counted, some_of
from wideread.features.dependencies.packages.model import Origin, Privacy
from wideread.features.dependencies.packages.routes import Route

_CONFLICT = re.compile(r"\n(?:<{7}|>{7})(?: |$)", re.M)


class Malformed(Exception):
    """The only error that a parser raises. Its cause never quotes the file."""


class Missing(Malformed):
    """Of a file that another refers to."""


@dataclass(frozen=True)
class Source:
    path: str
    text: str
    load: Callable[[str], "Source"]
    """Another file, by its path from the root. It raises `Malformed` if that cannot be had."""

    def __post_init__(self) -> None:
        if conflict := _CONFLICT.search("\n" + self.text):
            raise Malformed(f"it has merge-conflict markers, at line {self.line_at(conflict.start())}")

    def path_to(self, relative: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.path), relative.replace("\\", "/")))

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def line_of(self, *marks: str) -> int:
        """The line of the last mark, each being sought from the one before."""
        offset = 0
        for mark in marks:
            found = self.text.find(mark, offset)
            offset = offset if found < 0 else found + mark.startswith("\n")
        return self.line_at(offset)


class Lines:
    """Where a pattern's first group occurs. JSON, TOML and YAML readers do not say."""

    def __init__(self, text: str, pattern: str) -> None:
        self._found: dict[str, deque[int]] = defaultdict(deque)
        line, done = 1, 0
        for found in re.finditer(pattern, text, re.M):
            line += text.count("\n", done, found.start(1))
            done = found.start(1)
            self._found[found[1]].append(line)

    def take(self, name: str) -> int:
        """Each call gives the next occurrence."""
        lines = self._found.get(name) or deque([1])
        return lines.popleft() if len(lines) > 1 else lines[0]


@dataclass(slots=True)
class Entry:
    name: str
    version: str | None
    line: int
    origin: Origin = Origin.REGISTRY
    registry: str = ""
    """The address that serves it, if the file tells. It may hold a token."""
    privacy: Privacy | None = None
    requested: str | None = None
    direct: bool | None = None
    dev: bool | None = None
    alias: str = ""
    license: str | None = None
    size: int | None = None
    needs: list[str] = field(default_factory=list)
    """Keys of other entries."""
    member: str = ""
    """For a project of the workspace, what its roots call it."""
    file: str = ""
    """Where it is listed, if that is another file."""
    own: bool = False
    """A project of the workspace: it links others, but is not a dependency."""


class Root(NamedTuple):
    """A project's own need for an entry."""

    member: str
    """The project's folder, from the lockfile's and `.` for the same; in Cargo's, its name."""
    key: str
    dev: bool | None = None
    requested: str | None = None


@dataclass
class Parsed:
    entries: dict[str, Entry] = field(default_factory=dict)
    roots: list[Root] = field(default_factory=list)
    members: set[str] = field(default_factory=set)
    """The projects that a lockfile covers, or the patterns for them in a manifest."""
    specs: dict[str, str] = field(default_factory=dict)
    """The key for `name@range`, or for a name alone, where several versions may be locked."""
    project: str = ""
    includes: list[str] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    """What it says of registries, beyond the one of each entry."""
    complete: bool = False
    """Whether a manifest also lists what its dependencies bring in."""
    says_nothing: bool = False
    """Whether it is sound but lists no dependencies, and so is no sign that the project has none."""
    unlisted: set[str] = field(default_factory=set)
    """Names that it refers to but does not list, which is a fault unless they are the workspace's own."""
    unseen: list[str] = field(default_factory=list)
    """Why a manifest has dependencies that it does not show, as when it computes them."""
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, entry: Entry) -> None:
        self.entries[str(len(self.entries))] = entry

    def lacks(self, names: Iterable[str]) -> None:
        if missing := sorted(set(names)):
            what = f"{counted(len(missing), 'package')} that it does not list ({some_of(missing, 3)})"
            self.faults.append(f"it may be cut off, as it refers to {what}")

    def cannot_read(self, lines: list[int]) -> None:
        if lines:
            which = f"line{'s' * (len(lines) > 1)} {some_of([str(line) for line in lines])}"
            self.faults.append(f"{which} could not be understood")
