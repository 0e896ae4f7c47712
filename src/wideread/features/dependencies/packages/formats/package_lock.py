"""package-lock.json and npm-shrinkwrap.json, versions 1 to 3."""

from wideread.features.dependencies.packages.formats import npm
from wideread.features.dependencies.packages.formats.parsed import FileEntry, FileText, KeyLines, Parsed, Root
from wideread.features.dependencies.packages.formats.values import (
    JSON_KEYS,
    Fields,
    expect,
    from_json,
    licence,
    string,
    table,
)
from wideread.features.dependencies.packages.model import Provenance


def parse(source: FileText) -> Parsed:
    document = from_json(source.text)
    expect(document, "lockfileVersion", "packages", "dependencies")
    lines = KeyLines(source.text, JSON_KEYS)
    packages = table(document, "packages")
    parsed = _flat(packages, lines) if packages else _nested(document, lines)
    for key, entry in parsed.entries.items():
        # A bundled package has no address of its own, and may be as private as the one that holds it.
        holder = parsed.entries.get(key.rpartition("/node_modules/")[0])
        if holder and not entry.registry:
            entry.registry = holder.registry
    return parsed


def _flat(packages: Fields, lines: KeyLines) -> Parsed:
    parsed = Parsed()
    for key in packages:
        record = table(packages, key)
        entry = parsed.entries[key] = _entry(key, record, lines.take(key))
        if record.get("link"):
            entry.needs.append(string(record, "resolved"))
        is_member = "node_modules/" not in key
        if is_member:
            parsed.members.add(key or ".")
        for name, requested, dev in npm.wanted(record):
            if found := npm.nearest(packages, key, name):
                entry.needs += [] if dev else [found]
                parsed.roots += [Root(key or ".", found, dev, string(requested))] if is_member else []
    return parsed


def _entry(key: str, record: Fields, line: int) -> FileEntry:
    name = string(record, "name") or key.rpartition("node_modules/")[2]
    entry = FileEntry(
        name, string(record, "version") or None, line, *npm.source_of(string(record, "resolved"))
    )
    entry.dev, entry.license = bool(record.get("dev")), licence(record.get("license"))
    entry.own = "node_modules/" not in key or bool(record.get("link"))
    return entry


def _nested(document: Fields, lines: KeyLines) -> Parsed:
    parsed, requires = Parsed(), {}
    pending = [("", *item) for item in reversed(table(document, "dependencies").items())]
    while pending:
        parent, alias, record = pending.pop()
        key = f"{parent}/node_modules/{alias}".lstrip("/")
        entry = parsed.entries[key] = _entry(key, table(record), lines.take(alias))
        entry.name, version = npm.unaliased(alias, entry.version or "")
        entry.version = npm.exact(version)
        if (origin := npm.origin_of_range(version)) is not Provenance.REGISTRY:
            entry.origin = origin
        if not parent:
            parsed.specs[alias] = key
        requires[key] = table(record, "requires")
        pending += [(key, *item) for item in reversed(table(record, "dependencies").items())]
    for key, names in requires.items():
        parsed.entries[key].needs = [found for n in names if (found := npm.nearest(parsed.entries, key, n))]
    return parsed
