"""Cargo.lock."""

import re

from wideread.features.dependencies.packages.formats.parsed import Entry, Lines, Parsed, Root, Source
from wideread.features.dependencies.packages.formats.values import (
    TOML_NAMES,
    expect,
    from_toml,
    items,
    required,
    string,
    strings,
)
from wideread.features.dependencies.packages.model import Origin

_CRATES_IO = re.compile(r"://(?:github\.com/rust-lang/crates\.io-index(?:\.git)?|index\.crates\.io)/?$")


def parse(source: Source) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package")
    parsed, lines = Parsed(), Lines(source.text, TOML_NAMES)
    keys: dict[str, str] = {}
    for record in items(document, "package"):
        name, version, place = required(record, "name"), required(record, "version"), string(record, "source")
        origin = Origin.GIT if place.startswith("git+") else Origin.REGISTRY
        entry = Entry(name, version, lines.take(name), origin, registry_at(place), own=not place)
        entry.needs = strings(record, "dependencies")
        key = f"{name} {version} ({place.partition('#')[0]})"
        keys |= dict.fromkeys((name, f"{name} {version}", key), key)
        parsed.entries[key] = entry
    parsed.lacks(
        need.partition(" ")[0] for e in parsed.entries.values() for need in e.needs if need not in keys
    )
    for entry in parsed.entries.values():
        entry.needs = [keys[need] for need in entry.needs if need in keys]
        if entry.own:
            entry.member = entry.name
            parsed.members.add(entry.name)
            parsed.roots += [Root(entry.name, key) for key in entry.needs]
            entry.needs = []
    if not parsed.members:
        parsed.faults.append("it may be cut off, as it does not list the project itself")
    return parsed


def registry_at(source: str) -> str:
    """Empty for crates.io, which is written the same when the settings put another registry in its place."""
    return "" if _CRATES_IO.search(source) else source
