"""uv.lock."""

import posixpath
from collections.abc import Iterator

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import (
    Entry,
    Lines,
    Malformed,
    Parsed,
    Root,
    Source,
)
from wideread.features.dependencies.packages.formats.values import (
    TOML_NAMES,
    Table,
    expect,
    from_toml,
    items,
    required,
    sounds_like_dev,
    string,
    strings,
    table,
)
from wideread.features.dependencies.packages.model import Origin


def parse(source: Source) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package")
    parsed, lines = Parsed(), Lines(source.text, TOML_NAMES)
    records = items(document, "package")
    members = strings(document, "manifest", "members")
    keys: dict[str, list[str]] = {}
    for record in records:
        keys.setdefault(required(record, "name"), []).append(str(len(parsed.entries)))
        parsed.add(_entry(record, lines, members))
    missing = []
    for record, entry in zip(records, parsed.entries.values(), strict=True):
        member = posixpath.normpath(_folder(record))
        parsed.members |= {member} if entry.own else set()
        for need, dev in _needs(record, own=entry.own):
            name, version = required(need, "name"), string(need, "version")
            found = [key for key in keys.get(name, []) if version in ("", parsed.entries[key].version)]
            missing += [] if found else [name]
            entry.needs += [] if dev else found
            parsed.roots += [Root(member, key, dev) for key in found if entry.own]
    parsed.lacks(missing)
    return parsed


def _entry(record: Table, lines: Lines, members: list[str]) -> Entry:
    name, place = required(record, "name"), table(record, "source")
    if not place:
        raise Malformed("a package has no source, so the file may be cut off")
    entry = Entry(name, string(record, "version") or None, lines.take(name), python.origin_in(place))
    entry.registry, entry.size = string(place, "registry"), python.download_size(record)
    if "registry" in place and not entry.registry.startswith("http"):
        entry.origin = Origin.PATH
    entry.own = name in members or _folder(record) == "."
    return entry


def _folder(record: Table) -> str:
    return string(record, "source", "editable") or string(record, "source", "virtual")


def _needs(record: Table, *, own: bool) -> Iterator[tuple[object, bool]]:
    yield from ((need, False) for need in items(record, "dependencies"))
    for extra in table(record, "optional-dependencies"):
        dev = own and sounds_like_dev(extra)
        yield from ((need, dev) for need in items(record, "optional-dependencies", extra))
    for group in table(record, "dev-dependencies"):
        yield from ((need, True) for need in items(record, "dev-dependencies", group))
