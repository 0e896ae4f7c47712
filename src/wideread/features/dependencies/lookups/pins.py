"""A pinned package as services are asked about it, and the shape of their answers."""

import re
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from wideread.domain.text import printable
from wideread.features.dependencies.versions import ECOSYSTEMS, release_key

T = TypeVar("T")

OFFLINE = "look-ups are off (WIDEREAD_OFFLINE)"
# Whatever else a lockfile has in these places, such as a URL with a password, is not sent anywhere.
_NAME = re.compile(r"(?!.*:/)[\w@][\w@./:~+-]{0,299}", re.A)
_VERSION = re.compile(r"\w[\w.+!~-]{0,199}", re.A)


class Pin(NamedTuple):
    """One version of one package, as it is looked up."""

    ecosystem: str
    """The name that OSV gives the ecosystem."""
    name: str
    version: str | None


@dataclass
class Looked(Generic[T]):
    """The answers of a look-up. Each pin is in `found` or `unchecked`, or in both if its answer is partial."""

    found: dict[Pin, T] = field(default_factory=dict)
    unchecked: dict[Pin, str] = field(default_factory=dict)
    """The reason for each. Pins with one cause share one text, so that they can be counted together."""
    settled: set[Pin] = field(default_factory=set)
    """The unchecked pins for which asking again would not help. Any other unchecked pin is a failure."""
    notes: list[str] = field(default_factory=list)

    def leave(self, pin: Pin, reason: str, *, settled: bool) -> None:
        self.unchecked[pin] = reason
        if settled:
            self.settled.add(pin)


def name_problem(pin: Pin) -> str | None:
    if pin.ecosystem not in ECOSYSTEMS:
        return "the ecosystem is not supported"
    return None if _NAME.fullmatch(pin.name) else "the name is not a package's name"


def version_problem(pin: Pin) -> str | None:
    if not pin.version:
        return "no exact version is pinned"
    return "the version cannot be compared" if release_key(pin.ecosystem, pin.version) is None else None


def has_plain_version(pin: Pin) -> bool:
    """A service may know a version by its spelling, though we cannot order it."""
    return bool(pin.version and _VERSION.fullmatch(pin.version))


def one_line(text: str, limit: int = 200) -> str:
    """A service's text, made short and safe to print. It may still hold Markdown."""
    line = printable(" ".join(text[: limit * 4].split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"
