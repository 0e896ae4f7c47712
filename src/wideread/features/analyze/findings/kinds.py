"""A finding, the kinds of them, and the syntax rules that find some."""

from typing import Literal, NamedTuple

from wideread.domain.source import Place

Focus = Literal["quality", "patterns", "dependencies", "security", "performance"]
Severity = Literal["info", "warning", "error", "critical"]
Level = Literal["low", "medium", "high"]
Where = Literal["anywhere", "loop", "serial loop", "same in each turn", "async"]
EVERY, JS, JVM = "*", "javascript", "jvm"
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


class SyntaxRule(NamedTuple):
    """A rule about one call or statement. Its patterns see only what the parser says is code of that sort."""

    kind: Kind
    languages: str
    """The names of languages or of their families, or `EVERY`."""
    message: str
    callee: str = ""
    """A pattern for the end of what is called, with `.` for `->`, `::` and `?.`. Empty for a `detail` node."""
    text: str = ""
    """A pattern for the start of the arguments, or of the node."""
    where: Where = "anywhere"
    severity: Severity = "warning"


def at(path: str, line: int = 1) -> Place:
    return Place(path, line, line)
