"""What a file or a variable says about where packages are fetched from."""

from enum import Enum, auto
from fnmatch import fnmatchcase
from typing import NamedTuple

PUBLIC = "public"
"""Stands for the address of an ecosystem's own registry, where a file means it without writing it."""
UNKNOWN = "unknown"
"""Stands for an address that is computed, or is kept somewhere else."""


class RouteRole(Enum):
    """The way in which a package manager uses a registry."""

    MAIN = auto()
    """It takes the place of the public registry."""
    EXTRA = auto()
    """It is searched as well, so a name may come from either."""
    ASSIGNED = auto()
    """These names come from it alone."""
    RESERVED = auto()
    """These names are set apart as an organisation's own, so calling the registry a mirror changes nothing."""


class RegistryRoute(NamedTuple):
    """One registry, and the names that it may serve."""

    role: RouteRole
    address: str = UNKNOWN
    """The address may hold a token, so it is never shown."""
    names: str = "*"
    """A pattern for `begins_with`."""
    said_by: str = ""
    """The file or the variable, as the user would look for it."""


def begins_with(path: str, pattern: str) -> bool:
    """Return True if the leading parts of a name or an address, split at slashes, match those of a glob."""
    parts, globs = path.split("/"), pattern.rstrip("/").split("/")
    return len(globs) <= len(parts) and all(map(fnmatchcase, parts, globs))
