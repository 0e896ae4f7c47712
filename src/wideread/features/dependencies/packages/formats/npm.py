"""The helpers that the parsers of npm, Yarn, pnpm and Bun share."""

import re
from collections.abc import Container, Iterator

from wideread.features.dependencies.packages.addresses import origin_of
from wideread.features.dependencies.packages.formats.values import table
from wideread.features.dependencies.packages.model import Provenance

_SECTIONS = ("dependencies", "optionalDependencies", "devDependencies", "peerDependencies")
_REPOSITORY = re.compile(r"[\w.-]+/[\w.-]+(?:#.*)?")
_EXACT = re.compile(r"[=v ]*(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)")


def wanted(project: object) -> Iterator[tuple[str, object, bool]]:
    """Yield each dependency's name, its range, and whether it is for development. Its first section decides."""
    seen = set()
    for section in _SECTIONS:
        for name, value in table(project, section).items():
            if name not in seen:
                seen.add(name)
                yield name, value, section == "devDependencies"


def split_spec(spec: str) -> tuple[str, str]:
    name, _, rest = spec[1:].partition("@")
    return spec[:1] + name, rest


def unaliased(name: str, requested: str) -> tuple[str, str]:
    """The real name and range behind `npm:name@range`."""
    if not requested.startswith("npm:"):
        return name, requested
    real, rest = split_spec(requested[4:])
    return (real, rest) if rest or re.match("[@a-z]", real) else (name, real)


def exact(requested: str) -> str | None:
    found = _EXACT.fullmatch(requested)
    return found[1] if found else None


def origin_of_range(requested: str) -> Provenance:
    if requested.startswith("jsr:"):
        return Provenance.URL
    return origin_of(requested) or (
        Provenance.GIT if _REPOSITORY.fullmatch(requested) else Provenance.REGISTRY
    )


def source_of(resolved: str) -> tuple[Provenance, str]:
    """The origin of a download, and its address if that is a registry's. A registry's address is told by its shape."""
    if resolved.startswith("http"):
        if "/-/" in resolved and "/-/archive/" not in resolved:
            return Provenance.REGISTRY, resolved
        if re.search(r"/download/(?:@[^/]+/)?[^/]+-\d[^/]*\.tgz", resolved) and "/releases/" not in resolved:
            return Provenance.REGISTRY, resolved
        if "/download/@" in resolved:
            return Provenance.REGISTRY, resolved
        if "//codeload." in resolved:
            return Provenance.GIT, ""
    return origin_of(resolved) or Provenance.REGISTRY, ""


def nearest(keys: Container[str], start: str, name: str) -> str | None:
    """Where Node finds `name` from the folder `start`."""
    while (key := f"{start}/node_modules/{name}".lstrip("/")) not in keys:
        if not start:
            return None
        start = start.rpartition("/")[0]
    return key
