"""What a file or a variable says about where packages are fetched from."""

from enum import Enum, auto
from fnmatch import fnmatchcase
from typing import NamedTuple

PUBLIC = "public"
"""Stands for the address of an ecosystem's own registry, where a file means it without writing it."""
UNKNOWN = "unknown"
"""Stands for an address that is computed, or is kept somewhere else."""


class Role(Enum):
    """How a registry is used."""

    MAIN = auto()
    """It takes the place of the public registry."""
    EXTRA = auto()
    """It is searched as well, so a name may come from either."""
    ASSIGNED = auto()
    """These names come from it alone."""
    RESERVED = auto()
    """These names are set apart as an organisation's own, so calling the registry a mirror changes nothing."""


class Route(NamedTuple):
    """One registry, and the names that it may serve."""

    role: Role
    address: str = UNKNOWN
    """It may hold a token, and is never shown."""
    names: str = "*"
    """A pattern for `begins_with`."""
    said_by: str = ""
    """The file or the variable, as the user would look for it."""


def begins_with(path: str, pattern: str) -> bool:
    """Whether the leading parts of a name or an address, split at slashes, match those of a glob."""
    parts, globs = path.split("/"), pattern.rstrip("/").split("/")
    return len(globs) <= len(parts) and all(map(fnmatchcase, parts, globs))
