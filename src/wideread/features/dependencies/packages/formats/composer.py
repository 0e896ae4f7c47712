"""The parsers of composer.json and composer.lock."""

import re

from wideread.features.dependencies.packages.formats.parsed import FileEntry, FileText, KeyLines, Parsed
from wideread.features.dependencies.packages.formats.values import (
    expect,
    from_json,
    items,
    licence,
    required,
    string,
    table,
)
from wideread.features.dependencies.packages.model import Provenance


def parse_manifest(source: FileText) -> Parsed:
    document = from_json(source.text)
    parsed = Parsed(project=string(document, "name"))
    for section in ("require", "require-dev"):
        for name, value in table(document, section).items():
            # A name with no vendor is PHP itself, or an extension.
            if "/" in name:
                requested = string(value)
                pin = re.fullmatch(r"=*\s*(v?\d+(?:\.\d+){1,3}(?:-(?!dev)[\w.]+)?)", requested)
                line, dev = source.line_of(f'"{section}"', f'"{name}"'), section == "require-dev"
                parsed.add(
                    FileEntry(name, pin[1] if pin else None, line, requested=requested, direct=True, dev=dev)
                )
    return parsed


def parse_lock(source: FileText) -> Parsed:
    document = from_json(source.text)
    expect(document, "packages")
    parsed, lines = Parsed(), KeyLines(source.text, r'"name"\s*:\s*"([^"\n]*)"')
    records = [
        (record, key != "packages") for key in ("packages", "packages-dev") for record in items(document, key)
    ]
    # A registry asks to be told of downloads, though some mirrors do not.
    is_marked = any(string(record, "notification-url") for record, _ in records)
    for record, dev in records:
        name = required(record, "name")
        entry = FileEntry(name, required(record, "version"), lines.take(name), dev=dev)
        entry.registry = string(record, "notification-url")
        if string(record, "dist", "type") == "path":
            entry.origin = Provenance.PATH
        elif is_marked and not entry.registry:
            entry.origin = Provenance.GIT if string(record, "source", "url") else Provenance.URL
        entry.license = licence(record.get("license"))
        entry.needs = [need.lower() for need in table(record, "require")]
        parsed.entries[name.lower()] = entry
    return parsed
