"""composer.lock."""

from wideread.features.dependencies.packages.formats.parsed import Entry, Lines, Parsed, Source
from wideread.features.dependencies.packages.formats.values import (
    expect,
    from_json,
    items,
    licence,
    required,
    string,
    table,
)
from wideread.features.dependencies.packages.model import Origin


def parse(source: Source) -> Parsed:
    document = from_json(source.text)
    expect(document, "packages")
    parsed, lines = Parsed(), Lines(source.text, r'"name"\s*:\s*"([^"\n]*)"')
    records = [
        (record, key != "packages") for key in ("packages", "packages-dev") for record in items(document, key)
    ]
    # A registry asks to be told of downloads, though some mirrors do not.
    is_marked = any(string(record, "notification-url") for record, _ in records)
    for record, dev in records:
        name = required(record, "name")
        entry = Entry(name, required(record, "version"), lines.take(name), dev=dev)
        entry.registry = string(record, "notification-url")
        if string(record, "dist", "type") == "path":
            entry.origin = Origin.PATH
        elif is_marked and not entry.registry:
            entry.origin = Origin.GIT if string(record, "source", "url") else Origin.URL
        entry.license = licence(record.get("license"))
        entry.needs = [need.lower() for need in table(record, "require")]
        parsed.entries[name.lower()] = entry
    return parsed
