"""The table of formats. A parser is imported only when a file needs it."""

import re
from functools import cache
from typing import NamedTuple

from wideread.features.dependencies.packages.model import Ecosystem


class Format(NamedTuple):
    name: str
    ecosystem: Ecosystem
    module: str
    """In this package. It has `parse(source) -> Parsed`."""
    manifest: str = ""
    """For a lockfile, the name of the format that it locks."""
    pattern: str = ""
    """For the end of the path, where that is not just the name."""


_REQUIREMENTS = r"(?:[^/]*[-_.])?requirements(?:[-_.][^/]*)?\.(?:txt|in|lock)|requirements/[^/]+\.(?:txt|in)"
REQUIREMENTS = Format("requirements.txt", Ecosystem.PYPI, "requirements", pattern=_REQUIREMENTS)
FORMATS = (
    Format("package.json", Ecosystem.NPM, "package_json"),
    Format("package-lock.json", Ecosystem.NPM, "package_lock", "package.json"),
    Format("npm-shrinkwrap.json", Ecosystem.NPM, "package_lock", "package.json"),
    Format("yarn.lock", Ecosystem.NPM, "yarn_lock", "package.json"),
    Format("pnpm-lock.yaml", Ecosystem.NPM, "pnpm_lock", "package.json"),
    Format("bun.lock", Ecosystem.NPM, "bun_lock", "package.json"),
    REQUIREMENTS,
    Format("pyproject.toml", Ecosystem.PYPI, "pyproject"),
    Format("setup.py", Ecosystem.PYPI, "setup_py"),
    Format("setup.cfg", Ecosystem.PYPI, "setup_cfg"),
    Format("poetry.lock", Ecosystem.PYPI, "poetry_lock", "pyproject.toml"),
    Format("pdm.lock", Ecosystem.PYPI, "pdm_lock", "pyproject.toml"),
    Format("uv.lock", Ecosystem.PYPI, "uv_lock", "pyproject.toml"),
    Format("pylock.toml", Ecosystem.PYPI, "pylock", "pyproject.toml", r"pylock\.(?:[^./]+\.)?toml"),
    Format("Pipfile", Ecosystem.PYPI, "pipfile"),
    Format("Pipfile.lock", Ecosystem.PYPI, "pipfile_lock", "Pipfile"),
    Format("go.mod", Ecosystem.GO, "go_mod"),
    Format("Cargo.toml", Ecosystem.CRATES, "cargo_toml"),
    Format("Cargo.lock", Ecosystem.CRATES, "cargo_lock", "Cargo.toml"),
    Format("Gemfile", Ecosystem.RUBYGEMS, "gemfile", pattern=r"Gemfile|gems\.rb"),
    Format("Gemfile.lock", Ecosystem.RUBYGEMS, "gemfile_lock", "Gemfile", r"Gemfile\.lock|gems\.locked"),
    Format("composer.json", Ecosystem.PACKAGIST, "composer_json"),
    Format("composer.lock", Ecosystem.PACKAGIST, "composer_lock", "composer.json"),
    Format("pom.xml", Ecosystem.MAVEN, "pom"),
    Format(
        "gradle.lockfile",
        Ecosystem.MAVEN,
        "gradle_lockfile",
        "build.gradle",
        r"(?:[a-z]+-)?gradle\.lockfile|dependency-locks/[^/]+\.lockfile",
    ),
)


def format_of(path: str) -> Format | None:
    found = _any_format().search(path)
    return FORMATS[found.lastindex - 1] if found and found.lastindex else None


def is_manifest(path: str) -> bool:
    """Whether this is the path of a manifest or lockfile that can be read."""
    return format_of(path) is not None


@cache
def _any_format() -> re.Pattern[str]:
    choices = "|".join(f"({each.pattern or re.escape(each.name)})" for each in FORMATS)
    return re.compile(rf"(?:^|/)(?:{choices})\Z", re.I)
