"""Running every check on a change."""

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.dangling.check import dangling_references
from wideread.checks.wholeness.file_names import misnamed_files
from wideread.checks.wholeness.signatures.check import misfitting_calls
from wideread.checks.wholeness.unknown.check import unknown_names
from wideread.domain.results import Problem

_CHECKS = (dangling_references, unknown_names, misfitting_calls, misnamed_files)


def broken_by(change: ProjectChange) -> list[Problem]:
    """Return what a change breaks, the certain problems first. Places are those of the project as it would be."""
    found: dict[tuple[str | None, int | None, str], Problem] = {}
    for problem in (problem for check in _CHECKS for problem in check(change)):
        key = (problem.path, problem.line, problem.text)
        if key not in found or (found[key].certainty, problem.certainty) == ("possible", "certain"):
            found[key] = problem
    return sorted(found.values(), key=lambda one: (one.certainty != "certain", one.path or "", one.line or 0))
