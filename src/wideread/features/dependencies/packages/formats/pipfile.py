"""The parsers of Pipfile and Pipfile.lock."""

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import FileEntry, FileText, KeyLines, Parsed
from wideread.features.dependencies.packages.formats.values import (
    JSON_KEYS,
    expect,
    from_json,
    from_toml,
    items,
    sounds_like_dev,
    string,
    table,
)
from wideread.features.dependencies.packages.routes import PUBLIC, UNKNOWN, RegistryRoute, RouteRole

_NOT_PACKAGES = ("source", "requires", "scripts", "pipenv", "pipfile")


def parse_manifest(source: FileText) -> Parsed:
    document = from_toml(source.text)
    expect(document, "packages", "dev-packages")
    indexes = items(document, "source")
    searches_all = table(document, "pipenv").get("install_search_all_sources")
    parsed = Parsed(routes=_searched(indexes if searches_all else indexes[:1]))
    for section in (name for name in document if name not in _NOT_PACKAGES):
        for name, value in table(document, section).items():
            line = source.line_of(f"[{section}]", f"\n{name}")
            entry = python.declared(name, value, line, dev=sounds_like_dev(section))
            parsed.add(_served(entry, value, indexes))
    return parsed


def _searched(indexes: list[object]) -> list[RegistryRoute]:
    return [
        RegistryRoute(RouteRole.EXTRA if at else RouteRole.MAIN, string(index, "url"))
        for at, index in enumerate(indexes)
    ]


def _served(entry: FileEntry, record: object, indexes: list[object]) -> FileEntry:
    """A package that names an index comes from that one alone."""
    if name := string(record, "index"):
        addresses = {"pypi": PUBLIC} | {string(index, "name"): string(index, "url") for index in indexes}
        entry.registry = addresses.get(name) or (name if "://" in name else UNKNOWN)
    return entry


def parse_lock(source: FileText) -> Parsed:
    document = from_json(source.text)
    expect(document, "default", "develop")
    parsed, lines = Parsed(), KeyLines(source.text, JSON_KEYS)
    indexes = items(document, "_meta", "sources")
    parsed.routes = _searched(indexes[:1])
    for section in (name for name in document if name != "_meta"):
        for name, record in table(document, section).items():
            version = python.pinned(string(record, "version"))
            entry = FileEntry(
                name, version, lines.take(name), python.origin_in(record), dev=sounds_like_dev(section)
            )
            entry.own = string(record, "path") == "."
            parsed.add(_served(entry, record, indexes))
    return parsed
