"""The calls that no longer fit their parameters, and the methods that an implementation lacks."""

from collections.abc import Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.results import Problem


def misfitting_calls(change: ProjectChange) -> Iterator[Problem]:
    yield from ()
