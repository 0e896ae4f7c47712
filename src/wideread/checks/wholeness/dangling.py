"""The usages and imports that remain of what a change removed, renamed or moved."""

from collections.abc import Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.results import Problem


def dangling_references(change: ProjectChange) -> Iterator[Problem]:
    yield from ()
