"""Running the checks on signatures."""

import re
from collections.abc import Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.signatures.calls import CallCheck
from wideread.checks.wholeness.signatures.changed import altered_by
from wideread.checks.wholeness.signatures.implementations import unmet_duties
from wideread.checks.wholeness.signatures.side import Side
from wideread.checks.wholeness.signatures.structural import unsatisfied_interfaces
from wideread.domain.results import Problem

# What lies here is the input of a test, and may be wrong on purpose.
_SPECIMENS = re.compile(r"(?:^|/)(?:testdata|test_data|_*fixtures_*|compile[-_]fail|tests/ui)/")


def misfitting_calls(change: ProjectChange) -> Iterator[Problem]:
    """Yield the calls that no longer fit their parameters, and the methods that an implementation lacks."""
    before, after = Side(change.before), Side(change.after)
    altered = list(altered_by(change, before, after))
    for problem in (
        *CallCheck(change, before, after, altered).problems(),
        *unmet_duties(change, before, after, altered),
        *unsatisfied_interfaces(change, before, after, altered),
    ):
        is_a_specimen = _SPECIMENS.search(problem.path or "")
        yield problem.model_copy(update={"certainty": "possible"}) if is_a_specimen else problem
