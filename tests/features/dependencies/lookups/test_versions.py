import itertools
import random

import pytest

from tests.project import SAMPLES
from wideread.features.dependencies.versions import (
    ECOSYSTEMS,
    compare,
    highest,
    is_breaking,
    is_newer,
    is_prerelease,
)

TABLES = SAMPLES / "versions"
KNOWN_MISSES = {"packagist-versions-generated": 3}
SIGNS = {"<": -1, "=": 0, ">": 1}


@pytest.mark.skipif(not TABLES.is_dir(), reason="needs the public samples")
@pytest.mark.parametrize(
    ("table", "ecosystem"),
    [
        ("maven-versions", "Maven"),
        ("packagist-versions", "Packagist"),
        ("packagist-versions-generated", "Packagist"),
        ("pypi-versions", "PyPI"),
        ("pypi-versions-generated", "PyPI"),
        ("rubygems-versions", "RubyGems"),
        ("rubygems-versions-generated", "RubyGems"),
        ("semver-versions", "npm"),
        ("semver-versions", "Go"),
        ("semver-versions", "crates.io"),
    ],
)
def test_the_order_agrees_with_the_published_tables(table, ecosystem):
    lines = (TABLES / f"{table}.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if line.strip() and not line.startswith(("#", "//"))]
    answers = [(row, compare(ecosystem, row[0], row[2])) for row in rows]
    wrong = [row for row, answer in answers if answer not in (None, SIGNS[row[1]])]
    unknown = [row for row, answer in answers if answer is None]
    print(table, len(rows), "rows;", "wrong:", wrong, "unknown:", len(unknown))
    if ecosystem == "PyPI":  # Strings from before PEP 440 are unknown.
        assert not wrong
        assert len(unknown) <= 80
    else:
        assert len(wrong + unknown) <= KNOWN_MISSES.get(table, 0), wrong + unknown


@pytest.mark.parametrize(
    ("ecosystem", "ascending"),
    [
        ("Go", "v0.0.0-20190101000000-abcdef v0.0.0-20200101000000-012345 0.1.0 v2.0.0+incompatible"),
        ("Maven", "4.1.9.Final 4.1.10.Beta1 4.1.10.CR1 4.1.10.Final 4.1.10.SP1 4.1.10-jre 4.1.10.1"),
        ("Maven", "5.0.0.M1 5.0.0.RC1 5.0.0-SNAPSHOT 5.0.0.RELEASE 5.0.1"),
        ("Packagist", "2.4-beta1 v2.4.0-RC1 2.4 2.4.0-p1 2.4.0.1 2.4.1"),
        ("RubyGems", "1.0.0.beta 1.0.0-1 1.0.0.rc1 1.0 1.0.0.1"),
        ("PyPI", "1.0.dev1 1.0a1 1.0 1.0+cpu 1.0.post1 1!0.1"),
    ],
)
def test_versions_ascend(ecosystem, ascending):
    for earlier, later in itertools.combinations(ascending.split(), 2):
        assert is_newer(ecosystem, earlier, later) is True, (earlier, later)
        assert is_newer(ecosystem, later, earlier) is False
    assert highest(ecosystem, ["?", *ascending.split()]) == ascending.split()[-1]


@pytest.mark.parametrize("ecosystem", ECOSYSTEMS)
@pytest.mark.parametrize(
    "text",
    ["", "*", "latest", "^1.2.3", ">=1", "[1.0,2.0)", "${v}", "1.+", "file:../a", "1" * 5000, "\u0661.2"],
)
def test_what_is_not_a_version_is_unknown(ecosystem, text):
    assert is_newer(ecosystem, text, "9.0.0") is None
    assert is_breaking(ecosystem, text, "9.0.0") is None


@pytest.mark.parametrize("branch", ["dev-main", "2.x-dev", "1.0.x-dev", "9999999-dev"])
def test_a_composer_branch_has_no_place_among_releases(branch):
    assert is_newer("Packagist", branch, "9.0.0") is None


@pytest.mark.parametrize(
    ("ecosystem", "current", "latest", "expected"),
    [
        ("npm", "1.2.3", "1.9.0", False),
        ("npm", "1.2.3", "2.0.0", True),
        ("npm", "0.2.3", "0.2.9", False),
        ("npm", "0.2.3", "0.3.0", True),
        ("npm", "0.0.3", "0.0.4", True),
        ("npm", "3.0.0", "2.0.0", False),
        ("crates.io", "0.9.1+wasi", "1.0.0", True),
        ("Packagist", "v5.4", "v5.4.9", False),
        ("Go", "v1.2.0", "1.30.0", False),
        ("Go", "0.4.0", "0.5.0", True),
        ("PyPI", "2.0", "1!2.0", True),
        ("PyPI", "0.0.3", "0.0.4", False),
        ("RubyGems", "6.1.7.2", "7.0.0", True),
        ("Maven", "31.1-jre", "31.2-jre", False),
        ("Maven", "r09", "31.2-jre", None),
    ],
)
def test_breaking_updates(ecosystem, current, latest, expected):
    assert is_breaking(ecosystem, current, latest) is expected


def test_prereleases():
    assert is_prerelease("npm", "2.0.0-rc.1")
    assert is_prerelease("Maven", "6.0.0.M2")
    assert not is_prerelease("Maven", "33.0-jre")
    assert not is_prerelease("PyPI", "1.0.post1")


@pytest.mark.parametrize("ecosystem", ECOSYSTEMS)
def test_any_two_texts_compare_the_same_both_ways(ecosystem):
    chance = random.Random(7)
    pieces = [*"0012..--+_#!v ²", "rc", "a", "final", "dev", "x"]
    for _ in range(2000):
        left, right = ("1" + "".join(chance.choices(pieces, k=chance.randrange(6))) for _ in range(2))
        forward = compare(ecosystem, left, right)
        assert compare(ecosystem, right, left) == (None if forward is None else -forward)
        assert is_breaking(ecosystem, left, right) in (True, False, None)
