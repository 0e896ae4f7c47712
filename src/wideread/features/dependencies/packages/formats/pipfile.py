"""Pipfile."""

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import Entry, Parsed, Source
from wideread.features.dependencies.packages.formats.values import (
    expect,
    from_toml,
    items,
    sounds_like_dev,
    string,
    table,
)
from wideread.features.dependencies.packages.routes import PUBLIC, UNKNOWN, Role, Route

_NOT_PACKAGES = ("source", "requires", "scripts", "pipenv", "pipfile")


def parse(source: Source) -> Parsed:
    document = from_toml(source.text)
    expect(document, "packages", "dev-packages")
    indexes = items(document, "source")
    searches_all = table(document, "pipenv").get("install_search_all_sources")
    parsed = Parsed(routes=searched(indexes if searches_all else indexes[:1]))
    for section in (name for name in document if name not in _NOT_PACKAGES):
        for name, value in table(document, section).items():
            line = source.line_of(f"[{section}]", f"\n{name}")
            entry = python.declared(name, value, line, dev=sounds_like_dev(section))
            parsed.add(served(entry, value, indexes))
    return parsed


def searched(indexes: list[object]) -> list[Route]:
    return [Route(Role.EXTRA if at else Role.MAIN, string(index, "url")) for at, index in enumerate(indexes)]


def served(entry: Entry, record: object, indexes: list[object]) -> Entry:
    """A package that names an index comes from that one alone."""
    if name := string(record, "index"):
        addresses = {"pypi": PUBLIC} | {string(index, "name"): string(index, "url") for index in indexes}
        entry.registry = addresses.get(name) or (name if "://" in name else UNKNOWN)
    return entry
