"""Running the checks on signatures."""

from collections.abc import Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.signatures.calls import CallCheck
from wideread.checks.wholeness.signatures.changed import altered_by
from wideread.checks.wholeness.signatures.implementations import unmet_duties
from wideread.checks.wholeness.signatures.side import Side
from wideread.checks.wholeness.signatures.structural import unsatisfied_interfaces
from wideread.domain.results import Problem


def misfitting_calls(change: ProjectChange) -> Iterator[Problem]:
    """Yield the calls that no longer fit their parameters, and the methods that an implementation lacks."""
    before, after = Side(change.before), Side(change.after)
    altered = list(altered_by(change, before, after))
    yield from CallCheck(change, before, after, altered).problems()
    yield from unmet_duties(change, before, after, altered)
    yield from unsatisfied_interfaces(change, before, after, altered)
