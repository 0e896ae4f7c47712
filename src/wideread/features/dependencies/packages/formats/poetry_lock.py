"""poetry.lock."""

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import Entry, Lines, Parsed, Source
from wideread.features.dependencies.packages.formats.values import (
    TOML_NAMES,
    expect,
    from_toml,
    items,
    required,
    string,
    strings,
    table,
)
from wideread.features.dependencies.packages.model import Origin
from wideread.features.dependencies.packages.routes import PUBLIC

_ORIGINS = {"git": Origin.GIT, "directory": Origin.PATH, "file": Origin.PATH, "url": Origin.URL}


def parse(source: Source) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package", "metadata")
    parsed, lines = Parsed(), Lines(source.text, TOML_NAMES)
    for record in items(document, "package"):
        name = required(record, "name")
        entry = Entry(name, required(record, "version"), lines.take(name))
        entry.origin = _ORIGINS.get(string(record, "source", "type"), Origin.REGISTRY)
        entry.registry = string(record, "source", "url") or PUBLIC
        entry.dev = python.only_for_development(
            strings(record, "groups") or string(record, "category").split()
        )
        entry.needs = list(table(record, "dependencies"))
        parsed.add(entry)
    python.link_by_name(parsed)
    if not table(document, "metadata"):
        parsed.faults.append("it may be cut off, as it does not end with `[metadata]`")
    return parsed
