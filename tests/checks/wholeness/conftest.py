import pytest

from tests.indexing import index_of
from wideread.checks.wholeness.breaks import broken_by
from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.unknown.check import unknown_names


@pytest.fixture
def broken(project):
    """Write `files`, and return what giving some of them the `texts` would break. None deletes a file."""

    def check(files, texts, moves=None):
        with index_of(project.write(files).root) as index:
            change = ProjectChange.of(index, texts, moves or {})
            return [
                (found.kind, f"{found.path}:{found.line}", found.certainty) for found in broken_by(change)
            ]

    return check


@pytest.fixture
def unknown(project):
    """Return the unknown names alone, as whole problems."""

    def check(files, texts):
        with index_of(project.write(files).root) as index:
            return list(unknown_names(ProjectChange.of(index, texts, {})))

    return check
