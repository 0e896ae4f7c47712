"""What the lockfiles and manifests of a target say. No field holds the credentials of an address."""

import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple


class Ecosystem(StrEnum):
    """As OSV names them."""

    NPM = "npm"
    PYPI = "PyPI"
    GO = "Go"
    CRATES = "crates.io"
    RUBYGEMS = "RubyGems"
    PACKAGIST = "Packagist"
    MAVEN = "Maven"


class Origin(StrEnum):
    """Where a package is fetched from. Only one from a registry can be looked up."""

    REGISTRY = auto()
    GIT = auto()
    PATH = auto()
    URL = auto()


class Privacy(NamedTuple):
    """Why the name of a package from a registry must not be sent."""

    reason: str
    is_certain: bool
    """False if it may well be a public package, which a check should have covered."""
    may_be_mirrored: bool = True
    """Whether it would be public if its registry were named as a mirror."""


@dataclass(frozen=True, slots=True)
class Package:
    """One version of one package in one project. Two projects of a monorepo may each have it."""

    ecosystem: Ecosystem
    name: str
    """As written. Behind an alias, the real one."""
    version: str | None
    """None unless it is locked or pinned. Go's has no leading `v`."""
    file: str
    line: int
    requested: str | None = None
    """The range that the project asks for."""
    direct: bool | None = None
    dev: bool | None = None
    """Whether only development needs it. Like `direct`, None where the files cannot tell."""
    origin: Origin = Origin.REGISTRY
    privacy: Privacy | None = None
    chain: tuple[str, ...] = ()
    """The names that bring it in, from a direct dependency down to its parent."""
    license: str | None = None
    size: int | None = None
    """Of its download, in bytes."""
    declared: tuple["Declaration", ...] = ()
    """Where manifests ask for it."""

    @property
    def key(self) -> tuple[Ecosystem, str]:
        return self.ecosystem, canonical_name(self.ecosystem, self.name)

    @property
    def lower_bound(self) -> str | None:
        """Of a Maven range that includes it. A build takes the highest release, so this is never looked up."""
        is_range = self.ecosystem is Ecosystem.MAVEN and not self.version
        found = re.match(r"\[\s*([\w.+-]+)\s*,", self.requested or "") if is_range else None
        return found[1] if found else None


class Declaration(NamedTuple):
    file: str
    line: int
    name: str
    """What the project's code calls it: the alias, if it has one."""


class FileRead(NamedTuple):
    path: str
    format: str
    ecosystem: Ecosystem
    partial: bool
    """Whether packages that get installed may be missing, as with a manifest that has no lockfile."""


class Problem(NamedTuple):
    """A file that could not be read, or not all of it."""

    file: str
    cause: str


@dataclass
class Inventory:
    packages: list[Package] = field(default_factory=list)
    files: list[FileRead] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Sentences for the user, on what was assumed or left out."""


def canonical_name(ecosystem: Ecosystem, name: str) -> str:
    """The same for all spellings of one package's name."""
    if ecosystem is Ecosystem.PYPI:
        return re.sub(r"[-_.]+", "-", name).lower()
    return name.lower() if ecosystem is Ecosystem.PACKAGIST else name
