"""The problems of a rename: each place that may keep the old name, although it means the symbol."""

from collections.abc import Container, Iterator
from typing import Literal

from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.markdown import code_span
from wideread.domain.omission import Omission
from wideread.domain.results import Problem
from wideread.features.edits.renaming.deciding import Decision
from wideread.features.edits.renaming.family import Family, is_a_parameter
from wideread.index.index import Index
from wideread.index.usage_report import unread_holders
from wideread.languages import family_of


def dangling(
    name: str,
    detail: str,
    path: str,
    line: int | None,
    certainty: Literal["certain", "possible"] = "possible",
) -> Problem:
    return Problem(
        kind="dangling_reference", text=name, detail=detail, path=path, line=line, certainty=certainty
    )


def leftovers(decision: Decision, whole: Index, target: Container[str]) -> Iterator[Problem]:
    for site in decision.changing:
        if site.path not in target:
            detail = "It is outside the target, so it was not changed."
            yield dangling(site.word, detail, site.path, site.line, "certain")
    for site, reason, _ in decision.unsettled:
        line = whole.snapshot.load(site.path).place(site.line, site.line).line
        yield dangling(site.word, f"{reason} The line is {code_span(site.text)}.", site.path, line)
    for site in decision.survey.lending:
        yield dangling(site.word, "A member of a nameless type is named for it here.", site.path, site.line)
    yield from _in_unseen_files(decision.family, whole)


def with_what_it_breaks(
    own: list[Problem], broken: list[Problem], decision: Decision, change: ProjectChange
) -> tuple[list[Problem], list[Problem]]:
    """Add what the checks on any proposal find. Return the problems that block, and the rest, one for each line."""

    def line_after(path: str | None, line: int | None) -> tuple[str | None, int | None]:
        return change.moves.get(path or "", path), line

    by_line = {line_after(problem.path, problem.line): problem for problem in reversed(own)}
    blocking = [problem.model_copy(update={"path": path}) for (path, _), problem in by_line.items()]
    renamed, settled = (
        {line_after(site.path, site.line) for site in sites}
        for sites in (decision.changing, decision.answers)
    )
    others = []
    # A problem with no line is a file that was not searched, which `leftovers` has accounted for.
    for problem in (problem for problem in broken if problem.line):
        line = problem.path, problem.line
        # A call fits no worse for its callee's new name, so one that does not fit was wrong before.
        is_old = problem.kind == "signature" and line in renamed and not decision.family.first.bindings
        if is_old or line in by_line:
            continue
        if problem.certainty == "certain":
            blocking.append(problem)
        elif line not in settled:
            others.append(problem)
    return sorted(
        blocking, key=lambda one: (one.certainty != "certain", one.path or "", one.line or 0)
    ), others


def _in_unseen_files(family: Family, whole: Index) -> Iterator[Problem]:
    own, name = family.first.path, family.name
    is_seen_elsewhere = not family.is_local or (
        is_a_parameter(family.first) and family.naming.has_keyword_arguments
    )
    for path, why in unread_holders(name, whole.snapshot).items() if is_seen_elsewhere else ():
        if why is Omission.SUBMODULE or family_of(path) == family_of(own):
            yield dangling(name, f"The file was not read ({why}), and may hold the name.", path, None)
    for path in sorted(whole.search.unparsed):
        if path == own or (is_seen_elsewhere and family_of(path) == family_of(own)):
            yield dangling(name, "The file could not be parsed, and may hold the name.", path, None)
