"""Pipfile.lock."""

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import Entry, Lines, Parsed, Source
from wideread.features.dependencies.packages.formats.pipfile import searched, served
from wideread.features.dependencies.packages.formats.values import (
    JSON_KEYS,
    expect,
    from_json,
    items,
    sounds_like_dev,
    string,
    table,
)


def parse(source: Source) -> Parsed:
    document = from_json(source.text)
    expect(document, "default", "develop")
    parsed, lines = Parsed(), Lines(source.text, JSON_KEYS)
    indexes = items(document, "_meta", "sources")
    parsed.routes = searched(indexes[:1])
    for section in (name for name in document if name != "_meta"):
        for name, record in table(document, section).items():
            version = python.pinned(string(record, "version"))
            entry = Entry(
                name, version, lines.take(name), python.origin_in(record), dev=sounds_like_dev(section)
            )
            entry.own = string(record, "path") == "."
            parsed.add(served(entry, record, indexes))
    return parsed
