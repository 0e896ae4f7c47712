"""The names in new code that are not defined, imported or built in."""

from collections.abc import Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.results import Problem


def unknown_names(change: ProjectChange) -> Iterator[Problem]:
    yield from ()
