import os
from functools import partial

import pytest

from tests.fake_depsdev import FakeDepsDev
from tests.fake_osv import FakeOsv
from tests.project import Project
from wideread.features.dependencies.packages.registries.configuration import ManagerSettings

_PACKAGE_MANAGERS = ("PIP_", "UV_", "PDM_", "NPM_", "PNPM_", "YARN_", "BUN_", "GO", "CARGO_", "COMPOSER_")
_FOLDERS = ("APPDATA", "LOCALAPPDATA", "GRADLE_USER_HOME", "MAVEN_HOME", "M2_HOME", "VIRTUAL_ENV")


@pytest.fixture(autouse=True)
def home(isolated, tmp_path, monkeypatch):
    """An empty home folder, and none of the registries of whoever runs the tests."""
    for name in list(os.environ):
        if name in _FOLDERS or (name.upper().startswith(_PACKAGE_MANAGERS) and "GOOGLE" not in name):
            monkeypatch.delenv(name)
    folder = Project(tmp_path.resolve() / "home")
    monkeypatch.setenv("HOME", str(folder.root))
    monkeypatch.setenv("USERPROFILE", str(folder.root))
    monkeypatch.setattr(ManagerSettings, "of_machine", lambda *_: [])
    return folder


def _serve(server, variable, monkeypatch):
    monkeypatch.delenv("WIDEREAD_OFFLINE", raising=False)
    monkeypatch.setenv(variable, server.url)
    yield server
    server.close()


@pytest.fixture
def osv(isolated, monkeypatch):
    yield from _serve(FakeOsv(), "WIDEREAD_OSV_URL", monkeypatch)


@pytest.fixture
def depsdev(isolated, monkeypatch):
    yield from _serve(FakeDepsDev(), "WIDEREAD_DEPSDEV_URL", monkeypatch)


@pytest.fixture
def deps(project):
    call = partial(project.call, "dependency_analyze")
    return lambda *checks, **arguments: call(analysisTypes=list(checks), **arguments)
