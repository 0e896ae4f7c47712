"""The parser of bun.lock, which is JSON with trailing commas."""

import re

from wideread.features.dependencies.packages.addresses import origin_of
from wideread.features.dependencies.packages.formats import npm
from wideread.features.dependencies.packages.formats.parsed import (
    BadManifest,
    FileEntry,
    FileText,
    KeyLines,
    Parsed,
    Root,
)
from wideread.features.dependencies.packages.formats.values import (
    Fields,
    expect,
    from_json,
    items,
    string,
    table,
)
from wideread.features.dependencies.packages.model import Provenance
from wideread.formats.json import plain_json

_NAME = re.compile(r"(?:@[^/]+/)?[^/]+")


def parse(source: FileText) -> Parsed:
    document = from_json(plain_json(source.text))
    expect(document, "lockfileVersion")
    parsed, lines = Parsed(), KeyLines(source.text, r'"([^"\n]*)":\s*\[')
    records = {key: items(document, "packages", key) for key in table(document, "packages")}
    for key, record in records.items():
        entry = parsed.entries[key] = _entry(record, lines.take(key))
        details = next((part for part in record if isinstance(part, dict)), {})
        entry.needs = [found for name, _, _ in npm.wanted(details) if (found := _nearest(records, key, name))]
    for folder, project in table(document, "workspaces").items():
        parsed.members.add(folder or ".")
        key = string(project, "name") if folder else ""
        for name, requested, dev in npm.wanted(project):
            if found := _nearest(records, key, name):
                parsed.roots.append(Root(folder or ".", found, dev, string(requested)))
                if key in records and not dev:
                    parsed.entries[key].needs.append(found)
    return parsed


def _entry(record: list[object], line: int) -> FileEntry:
    spec, address, *_ = (*map(string, record), "", "")
    if not spec:
        raise BadManifest(f"the package at line {line} has no name")
    name, reference = npm.split_spec(spec)
    if version := npm.exact(reference):
        return FileEntry(name, version, line, registry=address)
    own = reference.startswith(("workspace:", "root:"))
    return FileEntry(name, None, line, origin_of(reference) or Provenance.PATH, own=own)


def _nearest(records: Fields, start: str, name: str) -> str | None:
    """Find the key that `name` resolves to from `start`. A key is a package's name after those of its parents."""
    parents = _NAME.findall(start)
    keys = ("/".join([*parents[:length], name]) for length in range(len(parents), -1, -1))
    return next((key for key in keys if key in records), None)
