"""A finding, and the kinds of them."""

from typing import Literal, NamedTuple

from wideread.domain.source import Place

Focus = Literal["quality", "patterns", "dependencies", "security", "performance"]
Severity = Literal["info", "warning", "error", "critical"]
Level = Literal["low", "medium", "high"]
SEVERITY_IN_A_REVIEW: dict[str, Severity] = {
    "critical": "critical",
    "high": "error",
    "unknown": "error",
    "medium": "warning",
    "low": "info",
    "info": "info",
}
"""For each severity of `scan`, `deps` and `map`, the name that it has here."""


class Kind(NamedTuple):
    rule: str
    focus: Focus
    suggestion: str
    title: str = ""
    """Of its recommendation. A kind with none is only something to know."""
    effort: Level = "low"
    impact: Level = "medium"
    other_names: tuple[str, ...] = ()
    """What other linters call it, by which a comment may silence it too."""


class Finding(NamedTuple):
    """Those of one kind are given worst first."""

    kind: Kind
    severity: Severity
    place: Place
    message: str
    symbol: str = ""


def at(path: str, line: int = 1) -> Place:
    return Place(path, line, line)
