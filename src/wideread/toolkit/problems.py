"""Putting a result's problems and citations into words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from wideread.domain.markdown import code_span
from wideread.domain.results import Citation, Problem
from wideread.domain.text import counted


def summary_of(problems: Sequence[Problem]) -> str:
    """Return a clause such as "3 problems (2 unknown name, 1 contradicted)"."""
    return f"{counted(len(problems), 'problem')} ({_tally(problem.kind for problem in problems)})"


def listed(problems: Iterable[Problem]) -> str:
    return "\n".join(
        f"- {problem.kind}: {code_span(problem.text.replace('`', ''))}. {problem.detail}"
        for problem in problems
    )


def tally_of(citations: Iterable[Citation]) -> str:
    """Return a line that counts the citations that were checked, or nothing if there are none."""
    checked = [citation for citation in citations if citation.status != "excerpt"]
    found = [citation.support for citation in checked if citation.status != "unverified"]
    statuses = f"Citations: {_tally(citation.status for citation in checked)}." if checked else ""
    return f"{statuses} Second reading: {_tally(found)}." if set(found) - {"not_checked"} else statuses


def _tally(kinds: Iterable[str]) -> str:
    return ", ".join(f"{count} {kind.replace('_', ' ')}" for kind, count in Counter(kinds).most_common())
