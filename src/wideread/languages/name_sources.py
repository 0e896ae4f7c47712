"""What it takes to say that a name is unknown: where a language uses one, and where one can come from unseen."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wideread.languages.mentions import Spot

NOTHING = r"(?!)"


class NameSources(NamedTuple):
    """A language's side of the check for unknown names. Each text is a regular expression."""

    is_a_use: Callable[[Spot], bool]
    """Whether a bare word can only refer to something there. It is False for a declaration, a label or a key."""
    provided: str
    """The names that need no import, besides `Builtins.everywhere`."""
    members: str
    """The members that a type can have although no code of the project declares them."""
    plain_bases: str = NOTHING
    """The bases from outside that add no member but those."""
    unlisted: str = NOTHING
    """The chains of bare names that the platform has too many of to list."""
    makes_names: str = NOTHING
    """Code that gives its file names which the file does not spell out."""
    makes_members: str = NOTHING
    """Code in a type, or above it, that does the same for the type."""
    makes_a_global: str = NOTHING
    """A line that gives `NAME` to every file."""
    attaches: str = NOTHING
    """A line that gives the member `NAME` to an object from outside its class, or tests whether one has it."""
    optional_import: str = NOTHING
    """What comes before an import whose failure is expected."""
    manifests: str = NOTHING
    """The names of the files that declare packages."""
    well_known_packages: str = NOTHING
    """The packages that a loose script may well import, although no manifest declares them."""
    generators: str = NOTHING
    """What a manifest says if the build writes code, or adds imports."""


def one_of(*words: str) -> str:
    """Return a pattern for any of these patterns, which are separated by spaces."""
    return "|".join(" ".join(words).split())


def is_one(pattern: str, text: str) -> bool:
    return re.fullmatch(pattern, text) is not None


def in_places(places: str) -> Callable[[Spot], bool]:
    """Return a test for a word whose parent is one of `places`: a type of node, or `type.field` for one field."""
    listed = [place.partition(".") for place in places.split()]

    def is_there(spot: Spot) -> bool:
        parent = spot.parent
        return spot.node.type.endswith("identifier") and any(
            parent.type == kind and (not field or spot.node in parent.children_by_field_name(field))
            for kind, _, field in listed
        )

    return is_there
