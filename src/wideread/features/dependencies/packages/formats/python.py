"""What Python's formats share."""

import re
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement

from wideread.features.dependencies.packages.addresses import origin_of
from wideread.features.dependencies.packages.formats.parsed import Entry, Parsed
from wideread.features.dependencies.packages.formats.values import items, string, table
from wideread.features.dependencies.packages.model import Ecosystem, Origin, canonical_name
from wideread.features.dependencies.packages.routes import Role

INDEX_OPTIONS = {"index-url": Role.MAIN, "extra-index-url": Role.EXTRA, "find-links": Role.EXTRA}
"""As pip and uv call them, on a command line and in their settings."""
_PIN = re.compile(r"(?:^|,)\s*===?\s*([^\s,*=]+)\s*(?:,|$)")
_SOURCES = {"git": Origin.GIT, "hg": Origin.GIT, "svn": Origin.GIT, "vcs": Origin.GIT, "url": Origin.URL}
_SOURCES |= {"archive": Origin.URL, "file": Origin.URL}
_SOURCES |= dict.fromkeys(("path", "directory", "editable", "virtual", "workspace"), Origin.PATH)


def canonical(name: str) -> str:
    return canonical_name(Ecosystem.PYPI, name)


def pinned(requested: str) -> str | None:
    found = _PIN.search(requested)
    return found[1] if found else None


def requirement(text: str, line: int) -> Entry | None:
    """None if it is not a requirement as PEP 508 has it."""
    try:
        parsed = Requirement(text)
    except (InvalidRequirement, RecursionError, SyntaxError, ValueError):
        return None
    if parsed.url:
        return Entry(parsed.name, None, line, origin_of(parsed.url) or Origin.PATH, requested=parsed.url)
    requested = str(parsed.specifier)
    return Entry(parsed.name, pinned(requested), line, requested=requested or None)


def requirements_in(text: str, first_line: int) -> Iterator[tuple[int, Entry | None]]:
    """As setuptools takes them: one on each line, with comments."""
    for line, written in enumerate(text.split("\n"), first_line):
        if code := re.split(r"(?:^|\s)#", written, maxsplit=1)[0].strip():
            yield line, requirement(code, line)


def origin_in(record: object) -> Origin:
    """By the key that says where a package comes from."""
    keys = record if isinstance(record, dict) else {}
    return next((origin for key, origin in _SOURCES.items() if keys.get(key)), Origin.REGISTRY)


def download_size(record: object) -> int | None:
    """Which wheel is installed depends on the machine, so this is the middle one."""
    for files in (items(record, "wheels"), [table(record, "sdist")]):
        written = (table(file).get("size") for file in files)
        if sizes := sorted(size for size in written if type(size) is int and 0 <= size < 2**63):
            return sizes[len(sizes) // 2]
    return None


def link_by_name(parsed: Parsed) -> None:
    """Turn the names in each entry's `needs` into the keys of all versions of those packages."""
    keys: dict[str, list[str]] = {}
    for key, entry in parsed.entries.items():
        keys.setdefault(canonical(entry.name), []).append(key)
    for entry in parsed.entries.values():
        entry.needs = [key for name in entry.needs for key in keys.get(canonical(name), [])]


def declared(name: str, value: object, line: int, *, dev: bool) -> Entry:
    """A dependency as Poetry and Pipenv write it: a range, or a table."""
    requested = string(value) or string(value, "version")
    version = pinned(requested) or (requested if re.fullmatch(r"\d[\w.!+-]*", requested) else None)
    return Entry(name, version, line, origin_in(value), requested=requested or None, direct=True, dev=dev)


def name_in(text: str) -> str:
    return re.split(r"[^\w.-]", text.strip(), maxsplit=1)[0]


def only_for_development(groups: list[str]) -> bool | None:
    return not {"main", "default"} & set(groups) if groups else None
