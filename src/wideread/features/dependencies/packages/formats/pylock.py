"""pylock.toml, as PEP 751 has it."""

import re

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import Entry, Lines, Parsed, Source
from wideread.features.dependencies.packages.formats.values import (
    TOML_NAMES,
    expect,
    from_toml,
    items,
    required,
    sounds_like_dev,
    string,
    table,
)
from wideread.features.dependencies.packages.model import Origin

_GROUP = re.compile(r"""["']([\w.-]+)["'] in (?:extras|dependency_groups)""")


def parse(source: Source) -> Parsed:
    document = from_toml(source.text)
    expect(document, "packages")
    parsed, lines = Parsed(), Lines(source.text, TOML_NAMES)
    for record in items(document, "packages"):
        name = required(record, "name")
        entry = Entry(name, string(record, "version") or None, lines.take(name), python.origin_in(record))
        files = [*items(record, "wheels"), table(record, "sdist")]
        if entry.origin is Origin.REGISTRY and not any(files):
            parsed.faults.append(f"it may be cut off, as {name} has no source")
        entry.registry = string(record, "index") or string(files[0], "url")
        if not entry.registry and string(files[0], "path"):
            entry.origin = Origin.PATH
        entry.own = string(record, "directory", "path") in (".", "./")
        entry.size = python.download_size(record)
        entry.needs = [string(need, "name") for need in items(record, "dependencies")]
        if groups := _GROUP.findall(string(record, "marker")):
            entry.dev = all(map(sounds_like_dev, groups))
        parsed.add(entry)
    python.link_by_name(parsed)
    return parsed
