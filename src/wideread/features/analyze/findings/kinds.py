"""A finding, the kinds of them, and the syntax rules that find some."""

from typing import Literal, NamedTuple

from wideread.domain.source import Place
from wideread.features.analyze import ReviewFocus, ReviewSeverity

Degree = Literal["low", "medium", "high"]
Where = Literal["anywhere", "loop", "serial loop", "same in each turn", "async"]
EVERY, JS, JVM = "*", "javascript", "jvm"
SEVERITY_IN_A_REVIEW: dict[str, ReviewSeverity] = {
    "critical": "critical",
    "high": "error",
    "unknown": "error",
    "medium": "warning",
    "low": "info",
    "info": "info",
}
"""For each severity of `scan`, `deps` and `map`, the name that it has here."""


class FindingKind(NamedTuple):
    """A kind of finding, with the advice that all findings of that kind share."""

    rule: str
    focus: ReviewFocus
    suggestion: str
    title: str = ""
    """The title of its recommendation. A kind with no title is reported, but calls for no work."""
    effort: Degree = "low"
    impact: Degree = "medium"
    other_names: tuple[str, ...] = ()
    """What other linters call it, by which a comment may silence it too."""


class ReviewFinding(NamedTuple):
    """One thing that the review computed about one place. Findings of one kind are listed worst first."""

    kind: FindingKind
    severity: ReviewSeverity
    place: Place
    message: str
    symbol: str = ""


class SyntaxRule(NamedTuple):
    """A rule about one call or statement. Its patterns see only what the parser says is code of that sort."""

    kind: FindingKind
    languages: str
    """The names of languages or of their families, or `EVERY`."""
    message: str
    callee: str = ""
    """A pattern for the end of what is called, with `.` for `->`, `::` and `?.`. Empty for a `detail` node."""
    text: str = ""
    """A pattern for the start of the arguments, or of the node."""
    where: Where = "anywhere"
    severity: ReviewSeverity = "warning"


def at(path: str, line: int = 1) -> Place:
    return Place(path, line, line)
