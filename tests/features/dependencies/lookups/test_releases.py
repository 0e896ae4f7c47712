import os

import pytest

from tests.features.dependencies.lookups.asking import PAD
from wideread.domain.progress import Progress
from wideread.features.dependencies.releases import look_up_releases
from wideread.settings import load_settings


def look_up(*pins, **options):
    return look_up_releases(pins, load_settings(os.environ), Progress(), **options)


@pytest.mark.parametrize(
    ("pin", "listed", "latest"),
    [
        (("npm", "@acme/ui", "1.0.0"), ("npm", "@acme/ui", ["1.0.0", "2.0.0"]), "2.0.0"),
        (("PyPI", "Foo_Bar", "1.0"), ("pypi", "foo-bar", ["1.10", "1.0", "2.0a1", "1.9"]), "1.10"),
        (("Go", "a.io/M/v2", "2.0.0"), ("go", "a.io/M/v2", ["v2.0.0", "v2.1.0"]), "2.1.0"),
        (("crates.io", "wasi", "0.9.0+p1"), ("cargo", "wasi", ["0.9.0+p1", "0.11.0"]), "0.11.0"),
        (("RubyGems", "rack", "3.0.rc1"), ("rubygems", "rack", ["3.0.rc1", "3.0.rc2"]), "3.0.rc2"),
        (("Maven", "a.b:c", "1.0"), ("maven", "a.b:c", ["1.0", "1.1", "2.0-M1"]), "1.1"),
    ],
)
def test_each_ecosystem(depsdev, pin, listed, latest):
    depsdev.add(*listed, licenses=["MIT OR Apache-2.0"])
    releases = look_up(pin)
    assert releases.latest.found == {pin: latest}
    assert releases.licenses.found == {pin: ("MIT OR Apache-2.0",)}


def test_the_default_version_is_the_latest_and_a_package_is_asked_about_once(depsdev):
    depsdev.add("npm", "left-pad", ["1.0.0", "1.3.0", "9.0.0"], default="1.3.0")
    pins = [PAD, ("npm", "left-pad", "1.3.0"), ("npm", "left-pad", None)]
    for _ in range(2):
        latest = look_up(*pins, licenses_of=()).latest
        assert latest.found == dict.fromkeys(pins, "1.3.0")
        assert latest.unchecked == {pins[2]: "no exact version is pinned"}
    assert len(depsdev.requests) == 1


def test_what_is_not_covered_or_not_known_says_so(depsdev):
    composer = ("Packagist", "acme/http", "1.0.0")
    releases = look_up(composer, PAD)
    expected = {composer: "deps.dev does not cover Packagist", PAD: "deps.dev does not know it"}
    assert releases.latest.unchecked == releases.licenses.unchecked == expected
    assert not any("acme" in path for path, _ in depsdev.requests)


def test_offline_asks_nothing(depsdev, monkeypatch):
    monkeypatch.setenv("WIDEREAD_OFFLINE", "1")
    releases = look_up(PAD)
    assert (list(releases.latest.unchecked), list(releases.licenses.unchecked)) == ([PAD], [PAD])
    assert not depsdev.requests


def test_a_failing_service_is_given_up_on_and_its_failures_are_not_kept(depsdev):
    depsdev.add("npm", "left-pad", ["1.0.0"])
    depsdev.fault = lambda _: (503, b"")
    releases = look_up(PAD, *(("npm", f"p{number}", "1.0.0") for number in range(999)))
    assert list(releases.licenses.unchecked.values()) == ["deps.dev answered with HTTP 503"] * 1000
    assert len(depsdev.requests) < 100
    depsdev.fault = lambda _: None
    assert look_up(PAD).latest.found == {PAD: "1.0.0"}


def test_a_request_that_times_out_is_tried_again(depsdev, limits):
    limits(request_seconds=0.5)
    depsdev.add("npm", "left-pad", ["1.0.0", "1.3.0"])
    depsdev.fault = lambda path: depsdev.hang(path) if len(depsdev.requests) == 1 else None
    assert look_up(PAD).latest.found == {PAD: "1.3.0"}


def test_many_unknown_packages_are_not_an_outage(depsdev):
    depsdev.add("npm", "left-pad", ["1.0.0"])
    assert look_up(*(("npm", f"p{number}", None) for number in range(50)), PAD).latest.found == {PAD: "1.0.0"}


def test_the_services_text_is_not_trusted(depsdev):
    depsdev.add("npm", "left-pad", ["1.0.0", "9.0.0\x1b[2J"], "9.0.0\x1b[2J", ["MIT\x1b[2J\nx"])
    releases = look_up(PAD)
    assert releases.latest.found[PAD] == "1.0.0"
    assert releases.licenses.found[PAD][0].isprintable()
