"""Every check that needs no model, run on one text about the project."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from wideread.checks.citations import references_in
from wideread.checks.clues import settled
from wideread.checks.code_blocks import unverified_blocks
from wideread.checks.names import unknown_names
from wideread.checks.prose import Prose
from wideread.checks.references import Flaw, Reference, marked, problem
from wideread.checks.usage_claims import usage_claims
from wideread.checks.usages import false_claims
from wideread.checks.vocabulary import Vocabulary
from wideread.domain.results import Citation, Problem
from wideread.index.index import Index
from wideread.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Checked:
    """A text, with what the checks found in it."""

    prose: Prose
    references: list[Reference]
    flaws: list[Flaw]

    @property
    def text(self) -> str:
        return marked(self.prose, self.references, self.flaws)

    @property
    def citations(self) -> list[Citation]:
        return list(
            {found.model_dump_json(): found for found in (r.citation for r in self.references)}.values()
        )

    @property
    def problems(self) -> list[Problem]:
        """Each problem once, in the order of the text."""
        found = [(reference.end, reference.problem) for reference in self.references if reference.problem]
        found += [(flaw.at, flaw.problem) for flaw in self.flaws]
        return list(dict.fromkeys(problem for _, problem in sorted(found, key=lambda pair: pair[0])))

    @property
    def has_a_sound_claim(self) -> bool:
        """Whether some sentence has a quote that was found, and no problem."""
        marks = [
            *(flaw.at for flaw in self.flaws),
            *(found.start for found in self.references if found.problem),
        ]
        quoting = {self.prose.sentence_at(found.start) for found in self.references if found.quote}
        return bool(quoting - set(map(self.prose.sentence_at, marks)))

    @property
    def paths(self) -> list[str]:
        """The files that the citations and the evidence draw on."""
        cited = (match.place.path for reference in self.references for match in reference.matches)
        placed = (found.path for found in self.problems if found.path)
        return list(dict.fromkeys([*cited, *placed, *(path for flaw in self.flaws for path in flaw.shows)]))


def check_text(
    text: str, index: Index, question: str = "", sent: Collection[str] = (), past: str = ""
) -> Checked:
    """`sent` are the files that the text's writer saw, and `past` is what it saw of diffs and old commits."""
    prose, snapshot = Prose(text), index.snapshot
    vocabulary = Vocabulary(index, text, sent, past)
    references = settled(references_in(prose, snapshot, sent), prose, index)
    references = [_excused_if_unread(reference, vocabulary) for reference in references]
    flaws = [
        *unknown_names(prose, references, vocabulary, index),
        *unverified_blocks(prose, references, vocabulary, snapshot),
        *false_claims(usage_claims(prose, question), prose, references, vocabulary, index),
    ]
    return Checked(prose, references, flaws)


def _excused_if_unread(reference: Reference, vocabulary: Vocabulary) -> Reference:
    """A place in a file that exists but was not read, such as one outside the target, is only unchecked."""
    is_unknown = reference.problem and reference.problem.kind == "unknown_path"
    return (
        replace(reference, problem=None) if is_unknown and vocabulary.has_path(reference.path) else reference
    )


def with_changed_files(checked: Checked, snapshot: Snapshot) -> Checked:
    """Add a flaw for each cited file that has changed since the call began."""
    first = {found.matches[0].place.path: found for found in reversed(checked.references) if found.matches}
    detail = "The file changed during the call, so its lines may have moved."
    flaws = [
        Flaw(problem("wrong_place", str(found.matches[0].place), detail, found.matches[0].place), found.end)
        for path, found in first.items()
        if snapshot.has_changed(path)
    ]
    return Checked(checked.prose, checked.references, [*checked.flaws, *flaws])
