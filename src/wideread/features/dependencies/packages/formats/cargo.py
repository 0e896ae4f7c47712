"""The parsers of Cargo.toml and Cargo.lock."""

import re
from contextlib import suppress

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
    string,
    strings,
    table,
)
from wideread.features.dependencies.packages.model import Provenance
from wideread.features.dependencies.packages.routes import UNKNOWN

_SECTIONS = (
    "dependencies",
    "build-dependencies",
    "dev-dependencies",
    "build_dependencies",
    "dev_dependencies",
)
_ORIGINS = {"path": Provenance.PATH, "git": Provenance.GIT}

_CRATES_IO = re.compile(r"://(?:github\.com/rust-lang/crates\.io-index(?:\.git)?|index\.crates\.io)/?$")


def parse_manifest(source: FileText) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package", "workspace", "dependencies")
    parsed = Parsed(project=string(document, "package", "name"))
    shared, patches = _of_workspace(source, document), table(document, "patch", "crates-io")
    for holder in (document, *table(document, "target").values()):
        for section in _SECTIONS:
            for alias, value in table(holder, section).items():
                inherits = isinstance(value, dict) and value.get("workspace")
                entry = _entry(alias, shared.get(alias) if inherits else value)
                if patch := patches.get(entry.name):
                    entry.origin = _entry(alias, patch).origin
                entry.line = source.line_of(section, f"\n{alias}")
                entry.dev = section.startswith("dev")
                parsed.add(entry)
    return parsed


def _entry(alias: str, value: object) -> FileEntry:
    requested = string(value) or string(value, "version")
    # A bare version is a range: only `=` pins.
    pin = re.fullmatch(r"=\s*(\d+\.\d+\.\d+[\w.+-]*)", requested)
    origin = next((origin for key, origin in _ORIGINS.items() if string(value, key)), Provenance.REGISTRY)
    entry = FileEntry(
        string(value, "package") or alias, pin[1] if pin else None, 1, origin, alias=alias, direct=True
    )
    entry.requested, entry.own = requested or None, origin is Provenance.PATH
    if string(value, "registry") not in ("", "crates-io") or string(value, "registry-index"):
        entry.registry = string(value, "registry-index") or UNKNOWN
    return entry


def _of_workspace(source: FileText, document: Fields) -> Fields:
    if "workspace" in document or "workspace" not in source.text:
        return table(document, "workspace", "dependencies")
    for levels in range(1, source.path.count("/") + 1):
        # If it is damaged, it is reported under its own name.
        with suppress(BadManifest):
            above = from_toml(source.load(source.path_to("../" * levels + "Cargo.toml")).text)
            if "workspace" in above:
                return table(above, "workspace", "dependencies")
    return {}


def parse_lock(source: FileText) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package")
    parsed, lines = Parsed(), KeyLines(source.text, TOML_NAMES)
    keys: dict[str, str] = {}
    for record in items(document, "package"):
        name, version, place = required(record, "name"), required(record, "version"), string(record, "source")
        origin = Provenance.GIT if place.startswith("git+") else Provenance.REGISTRY
        entry = FileEntry(name, version, lines.take(name), origin, registry_at(place), own=not place)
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
    """Return a source's address, or "" for crates.io, which is written the same when the settings replace it."""
    return "" if _CRATES_IO.search(source) else source
