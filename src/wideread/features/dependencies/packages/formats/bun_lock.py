"""bun.lock: JSON with trailing commas."""

import re

from wideread.features.dependencies.packages.addresses import origin_of
from wideread.features.dependencies.packages.formats import npm
from wideread.features.dependencies.packages.formats.parsed import (
    Entry,
    Lines,
    Malformed,
    Parsed,
    Root,
    Source,
)
from wideread.features.dependencies.packages.formats.values import (
    Table,
    expect,
    from_json,
    items,
    string,
    table,
)
from wideread.features.dependencies.packages.model import Origin
from wideread.formats.json import plain_json

_NAME = re.compile(r"(?:@[^/]+/)?[^/]+")


def parse(source: Source) -> Parsed:
    document = from_json(plain_json(source.text))
    expect(document, "lockfileVersion")
    parsed, lines = Parsed(), Lines(source.text, r'"([^"\n]*)":\s*\[')
    records = {key: items(document, "packages", key) for key in table(document, "packages")}
    for key, record in records.items():
        entry = parsed.entries[key] = _entry(record, lines.take(key))
        details = next((each for each in record if isinstance(each, dict)), {})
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


def _entry(record: list[object], line: int) -> Entry:
    spec, address, *_ = (*map(string, record), "", "")
    if not spec:
        raise Malformed(f"the package at line {line} has no name")
    name, reference = npm.split_spec(spec)
    if version := npm.exact(reference):
        return Entry(name, version, line, registry=address)
    own = reference.startswith(("workspace:", "root:"))
    return Entry(name, None, line, origin_of(reference) or Origin.PATH, own=own)


def _nearest(records: Table, start: str, name: str) -> str | None:
    """A key is the names of the packages that it is nested in, then its own."""
    parents = _NAME.findall(start)
    keys = ("/".join([*parents[:length], name]) for length in range(len(parents), -1, -1))
    return next((key for key in keys if key in records), None)
