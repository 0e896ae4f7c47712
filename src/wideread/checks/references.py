"""What the checks find in a text: the places that it refers to, and its flaws."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from wideread.checks.prose import Prose
from wideread.domain.markdown import code_span
from wideread.domain.results import Citation, CitationStatus, Problem, Support
from wideread.domain.source import Place, Replacement, changed

MOST_OTHER_PLACES = 4
_LONGEST_TEXT = 200


class Match(NamedTuple):
    """A place in a file, and the file's own text there."""

    place: Place
    text: str


class Flaw(NamedTuple):
    """A problem, and where in the text it is marked."""

    problem: Problem
    at: int
    shows: tuple[str, ...] = ()
    """The files that its evidence draws on."""


@dataclass(frozen=True)
class Reference:
    """A `<cite>` tag or a bare place, with the places in the files that it may mean."""

    start: int
    end: int
    path: str
    """As it was written."""
    quote: str | None
    """None for a bare place."""
    matches: tuple[Match, ...] = ()
    is_exact: bool = False
    """Whether `path` is the whole path of the file that was found."""
    is_confirmed: bool = True
    """If not, no more is known than that the file has such a line."""
    problem: Problem | None = None
    support: Support = "not_checked"

    @property
    def status(self) -> CitationStatus:
        if not self.matches:
            return "unverified" if self.problem else "unchecked"
        if len(self.matches) > 1:
            return "ambiguous"
        return "unchecked" if not self.is_confirmed else "verified" if self.is_exact else "moved"

    @property
    def citation(self) -> Citation:
        if not self.matches:
            return Citation(
                path=self.path, line=None, end_line=None, quote=self.quote or "", status=self.status
            )
        (place, text), *others = self.matches
        also_at = [str(other.place) for other in others[:MOST_OTHER_PLACES]] or None
        return citation_at(place, text, self.status).model_copy(
            update={"also_at": also_at, "support": self.support}
        )

    def label(self, prose: Prose) -> str:
        """Return a bare place as it was written, and with its file if the text gave that earlier."""
        written = prose.text[self.start : self.end].replace("`", "")
        return written if self.path in written else f"{self.path}, {written}"

    def shown(self, written: str) -> str:
        """Return what the reader sees in place of what was `written`."""
        if not (self.matches or self.problem):
            return written
        if not self.matches:
            return f"{written if self.quote is None else code_span(self.path or '?')} [unverified]"
        (place, _), *others = self.matches
        if self.quote is None:
            return f"{written} [ambiguous]" if others else written.replace(self.path, place.path, 1)
        cell = f" (cell {place.cell})" if place.cell else ""
        also = f" [ambiguous: also {code_span(str(others[0].place))}]" if others else ""
        return code_span(str(place)) + cell + also


def problem(kind: str, text: str, detail: str, place: Place | None = None) -> Problem:
    shortened = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
    return Problem(
        kind=kind, text=shortened, detail=detail, path=place and place.path, line=place and place.line
    )


def citation_at(place: Place, quote: str, status: CitationStatus) -> Citation:
    return Citation(
        path=place.path, line=place.line, end_line=place.end_line, cell=place.cell, quote=quote, status=status
    )


def marked(prose: Prose, references: Iterable[Reference], flaws: Iterable[Flaw] = ()) -> str:
    """Return the text with each tag written as a place or taken out, and each flaw marked."""
    text = prose.text
    marks = dict.fromkeys((flaw.at, flaw.problem.kind) for flaw in flaws)
    changes = [
        *(Replacement(at, at, f" [{kind.replace('_', ' ')}]") for at, kind in marks),
        *(
            Replacement(found.start, found.end, found.shown(text[found.start : found.end]))
            for found in references
        ),
        *(Replacement(*tag.span(), "") for tag in prose.claims),
    ]
    return changed(text, sorted(changes, key=lambda change: (change.start, change.end))).strip()
