"""Comparing versions, whatever the ecosystem."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from packaging.version import InvalidVersion, Version

from wideread.features.dependencies.versions import composer, maven, rubygems, semver

Key = Any
"""Comparable with the keys of the same ecosystem."""

_MAX_LENGTH = 200


def _pep440(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None


_KEYS: dict[str, Callable[[str], Key | None]] = {
    "npm": semver.key,
    "PyPI": _pep440,
    "Go": semver.key,
    "crates.io": semver.key,
    "RubyGems": rubygems.key,
    "Packagist": composer.key,
    "Maven": maven.key,
}
ECOSYSTEMS = tuple(_KEYS)
"""By OSV's names."""


def _key(ecosystem: str, version: str) -> Key | None:
    return _KEYS[ecosystem](version.strip()) if ecosystem in _KEYS and len(version) <= _MAX_LENGTH else None


def compare(ecosystem: str, left: str, right: str) -> int | None:
    """-1, 0 or 1, for two versions as they are written."""
    first, second = _key(ecosystem, left), _key(ecosystem, right)
    return None if first is None or second is None else int(first > second) - int(first < second)


@lru_cache(maxsize=16_384)
def release_key(ecosystem: str, version: str) -> Key | None:
    """A version's place among a package's releases. A branch has none."""
    if ecosystem == "Packagist" and len(version) <= _MAX_LENGTH:
        version = composer.normalised(version)
    return _key(ecosystem, version)


def is_newer(ecosystem: str, current: str, latest: str) -> bool | None:
    old, new = release_key(ecosystem, current), release_key(ecosystem, latest)
    return None if old is None or new is None else bool(new > old)


def highest(ecosystem: str, versions: Iterable[str]) -> str | None:
    keys = {version: key for version in versions if (key := release_key(ecosystem, version)) is not None}
    return max(keys, key=keys.__getitem__, default=None)


def is_prerelease(ecosystem: str, version: str) -> bool:
    """Whether it comes before the release that its leading numbers name."""
    release = re.match(r"[vV]?(?:[0-9]+!)?[0-9]+(?:\.[0-9]+)*", version.strip())
    return bool(release and is_newer(ecosystem, version, release[0]))
