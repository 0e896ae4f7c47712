from dataclasses import replace

import pytest

from tests.fake_depsdev import FakeDepsDev
from tests.fake_osv import FakeOsv
from wideread.features.dependencies.lookups import service


@pytest.fixture
def limits(monkeypatch):
    def change(**values):
        monkeypatch.setattr(service, "LIMITS", replace(service.LIMITS, **values))

    change(first_wait=0.001)
    return change


def _online(server, variable, monkeypatch):
    # The other service stays at the discard port.
    monkeypatch.setenv(variable, server.url)
    monkeypatch.delenv("WIDEREAD_OFFLINE", raising=False)
    yield server
    server.close()


@pytest.fixture
def osv(isolated, limits, monkeypatch):
    yield from _online(FakeOsv(), "WIDEREAD_OSV_URL", monkeypatch)


@pytest.fixture
def depsdev(isolated, limits, monkeypatch):
    yield from _online(FakeDepsDev(), "WIDEREAD_DEPSDEV_URL", monkeypatch)


@pytest.fixture
def folder(isolated, tmp_path, monkeypatch):
    (tmp_path / "osv").mkdir()
    monkeypatch.setenv("WIDEREAD_OSV_DIR", str(tmp_path / "osv"))
    return tmp_path / "osv"
