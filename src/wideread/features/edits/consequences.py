"""What a set of edits would do to the rest of the project."""

from dataclasses import dataclass
from functools import cached_property

from wideread.checks.wholeness.breaks import broken_by
from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.results import Problem
from wideread.domain.text import counted, some_of
from wideread.languages import is_code, language_name


@dataclass(frozen=True)
class Consequences:
    """The problems that a change brings in, and what could not be checked."""

    change: ProjectChange

    @cached_property
    def problems(self) -> list[Problem]:
        return broken_by(self.change)

    @property
    def certain(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.certainty == "certain"]

    @property
    def shortfalls(self) -> list[str]:
        return (
            [f"it would break the project at {counted(len(self.certain), 'place')}"] if self.certain else []
        )

    @property
    def notes(self) -> list[str]:
        change = self.change
        sides = ((change.after, change.written), (change.before, change.replaced))
        unchecked = {
            f"{path} ({language_name(path)})": None
            for index, paths in sides
            for path in paths
            if is_code(path) and not index.names.resolved_file(path)
        }
        opening = "What the change breaks was not checked in these files, whose names cannot be resolved"
        return [f"{opening}: {some_of(list(unchecked))}."] if unchecked else []
