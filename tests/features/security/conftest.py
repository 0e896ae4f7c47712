from functools import partial

import pytest

from tests.features.dependencies.conftest import home, osv

__all__ = ["home", "osv"]


@pytest.fixture
def scan(project):
    return partial(project.call, "security_scan")
