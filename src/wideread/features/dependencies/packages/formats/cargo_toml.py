"""Cargo.toml."""

import re
from contextlib import suppress

from wideread.features.dependencies.packages.formats.parsed import Entry, Malformed, Parsed, Source
from wideread.features.dependencies.packages.formats.values import Table, expect, from_toml, string, table
from wideread.features.dependencies.packages.model import Origin
from wideread.features.dependencies.packages.routes import UNKNOWN

_SECTIONS = (
    "dependencies",
    "build-dependencies",
    "dev-dependencies",
    "build_dependencies",
    "dev_dependencies",
)
_ORIGINS = {"path": Origin.PATH, "git": Origin.GIT}


def parse(source: Source) -> Parsed:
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


def _entry(alias: str, value: object) -> Entry:
    requested = string(value) or string(value, "version")
    # A bare version is a range: only `=` pins.
    pin = re.fullmatch(r"=\s*(\d+\.\d+\.\d+[\w.+-]*)", requested)
    origin = next((origin for key, origin in _ORIGINS.items() if string(value, key)), Origin.REGISTRY)
    entry = Entry(
        string(value, "package") or alias, pin[1] if pin else None, 1, origin, alias=alias, direct=True
    )
    entry.requested, entry.own = requested or None, origin is Origin.PATH
    if string(value, "registry") not in ("", "crates-io") or string(value, "registry-index"):
        entry.registry = string(value, "registry-index") or UNKNOWN
    return entry


def _of_workspace(source: Source, document: Table) -> Table:
    if "workspace" in document or "workspace" not in source.text:
        return table(document, "workspace", "dependencies")
    for levels in range(1, source.path.count("/") + 1):
        # If it is damaged, it is reported under its own name.
        with suppress(Malformed):
            above = from_toml(source.load(source.path_to("../" * levels + "Cargo.toml")).text)
            if "workspace" in above:
                return table(above, "workspace", "dependencies")
    return {}
