"""The parsers of poetry.lock, pdm.lock, pylock.toml (PEP 751) and uv.lock."""

import posixpath
import re
from collections.abc import Iterator

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import (
    BadManifest,
    FileEntry,
    FileText,
    KeyLines,
    Parsed,
    Root,
)
from wideread.features.dependencies.packages.formats.values import (
    TOML_NAMES,
    Fields,
    expect,
    from_toml,
    items,
    required,
    sounds_like_dev,
    string,
    strings,
    table,
)
from wideread.features.dependencies.packages.model import Provenance
from wideread.features.dependencies.packages.routes import PUBLIC

_POETRY_ORIGINS = {
    "git": Provenance.GIT,
    "directory": Provenance.PATH,
    "file": Provenance.PATH,
    "url": Provenance.URL,
}

_GROUP = re.compile(r"""["']([\w.-]+)["'] in (?:extras|dependency_groups)""")


def parse_poetry(source: FileText) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package", "metadata")
    parsed, lines = Parsed(), KeyLines(source.text, TOML_NAMES)
    for record in items(document, "package"):
        name = required(record, "name")
        entry = FileEntry(name, required(record, "version"), lines.take(name))
        entry.origin = _POETRY_ORIGINS.get(string(record, "source", "type"), Provenance.REGISTRY)
        entry.registry = string(record, "source", "url") or PUBLIC
        groups = strings(record, "groups") or string(record, "category").split()
        entry.dev = not {"main", "default"} & set(groups) if groups else None
        entry.needs = list(table(record, "dependencies"))
        parsed.add(entry)
    python.link_by_name(parsed)
    if not table(document, "metadata"):
        parsed.faults.append("it may be cut off, as it does not end with `[metadata]`")
    return parsed


def parse_pdm(source: FileText) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package", "metadata")
    parsed, lines = Parsed(), KeyLines(source.text, TOML_NAMES)
    always_needed = set()
    for record in items(document, "package"):
        name, needs = required(record, "name"), strings(record, "dependencies")
        entry = FileEntry(name, required(record, "version"), lines.take(name), python.origin_in(record))
        entry.registry = next((string(file, "url") for file in items(record, "files")), "")
        groups = strings(record, "groups")
        # Extras are groups too, so only the manifest can tell what a group of another name is for.
        entry.dev = (
            False if "default" in groups else (bool(groups) and all(map(sounds_like_dev, groups))) or None
        )
        entry.needs = [python.name_in(need) for need in needs]
        always_needed |= {python.canonical(python.name_in(need)) for need in needs if ";" not in need}
        parsed.add(entry)
    python.link_by_name(parsed)
    parsed.lacks(always_needed - {python.canonical(entry.name) for entry in parsed.entries.values()})
    if "package" not in document:
        parsed.faults.append("it lists no package, and may be cut off")
    return parsed


def parse_pylock(source: FileText) -> Parsed:
    document = from_toml(source.text)
    expect(document, "packages")
    parsed, lines = Parsed(), KeyLines(source.text, TOML_NAMES)
    for record in items(document, "packages"):
        name = required(record, "name")
        entry = FileEntry(name, string(record, "version") or None, lines.take(name), python.origin_in(record))
        files = [*items(record, "wheels"), table(record, "sdist")]
        if entry.origin is Provenance.REGISTRY and not any(files):
            parsed.faults.append(f"it may be cut off, as {name} has no source")
        entry.registry = string(record, "index") or string(files[0], "url")
        if not entry.registry and string(files[0], "path"):
            entry.origin = Provenance.PATH
        entry.own = string(record, "directory", "path") in (".", "./")
        entry.size = python.download_size(record)
        entry.needs = [string(need, "name") for need in items(record, "dependencies")]
        if groups := _GROUP.findall(string(record, "marker")):
            entry.dev = all(map(sounds_like_dev, groups))
        parsed.add(entry)
    python.link_by_name(parsed)
    return parsed


def parse_uv(source: FileText) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package")
    parsed, lines = Parsed(), KeyLines(source.text, TOML_NAMES)
    records = items(document, "package")
    members = strings(document, "manifest", "members")
    keys: dict[str, list[str]] = {}
    for record in records:
        keys.setdefault(required(record, "name"), []).append(str(len(parsed.entries)))
        parsed.add(_uv_entry(record, lines, members))
    missing = []
    for record, entry in zip(records, parsed.entries.values(), strict=True):
        member = posixpath.normpath(_uv_folder(record))
        parsed.members |= {member} if entry.own else set()
        for need, dev in _uv_needs(record, own=entry.own):
            name, version = required(need, "name"), string(need, "version")
            found = [key for key in keys.get(name, []) if version in ("", parsed.entries[key].version)]
            missing += [] if found else [name]
            entry.needs += [] if dev else found
            parsed.roots += [Root(member, key, dev) for key in found if entry.own]
    parsed.lacks(missing)
    return parsed


def _uv_entry(record: Fields, lines: KeyLines, members: list[str]) -> FileEntry:
    name, place = required(record, "name"), table(record, "source")
    if not place:
        raise BadManifest("a package has no source, so the file may be cut off")
    entry = FileEntry(name, string(record, "version") or None, lines.take(name), python.origin_in(place))
    entry.registry, entry.size = string(place, "registry"), python.download_size(record)
    if "registry" in place and not entry.registry.startswith("http"):
        entry.origin = Provenance.PATH
    entry.own = name in members or _uv_folder(record) == "."
    return entry


def _uv_folder(record: Fields) -> str:
    return string(record, "source", "editable") or string(record, "source", "virtual")


def _uv_needs(record: Fields, *, own: bool) -> Iterator[tuple[object, bool]]:
    yield from ((need, False) for need in items(record, "dependencies"))
    for extra in table(record, "optional-dependencies"):
        dev = own and sounds_like_dev(extra)
        yield from ((need, dev) for need in items(record, "optional-dependencies", extra))
    for group in table(record, "dev-dependencies"):
        yield from ((need, True) for need in items(record, "dev-dependencies", group))
