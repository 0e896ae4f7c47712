"""The parser of pnpm-lock.yaml, versions 5 to 9."""

import posixpath
import re

from wideread.features.dependencies.packages.formats import npm
from wideread.features.dependencies.packages.formats.parsed import (
    BadManifest,
    FileEntry,
    FileText,
    KeyLines,
    Parsed,
    Root,
)
from wideread.features.dependencies.packages.formats.values import Fields, expect, from_yaml, string, table
from wideread.features.dependencies.packages.model import Provenance

_KEYS = r"""^  ['"]?([^\s'"][^\n'"]*?)['"]?:(?: \{\})?$"""
_HOST_OF_KEY = re.compile(r"(\w[\w.-]*)(?:\+\d+)?/")
_OLD_KEY = re.compile(r"[^/]*/((?:@[^/]+/)?[^/@]+)/(\d[^_/]*)(?:_.*)?")


def parse(source: FileText) -> Parsed:
    parsed, lines = Parsed(), KeyLines(source.text, _KEYS)
    documents = [document for part in re.split(r"(?m)^---$", source.text) if (document := from_yaml(part))]
    if not documents:
        raise BadManifest("it lists no package, and may be cut off")
    for document in documents:
        expect(document, "lockfileVersion")
        _read(document, parsed, lines)
    if not parsed.roots and not any(
        "importers" in document or "packages" in document for document in documents
    ):
        parsed.faults.append("it lists no package, and may be cut off")
    return parsed


def _read(document: Fields, parsed: Parsed, lines: KeyLines) -> None:
    packages = table(document, "packages")
    is_split = not re.match(r"[1-8](?:\.|$)", string(document, "lockfileVersion"))
    nodes = table(document, "snapshots") if is_split else packages
    described = {key.partition("(")[0] for key in nodes}
    bare = [key for key in packages if is_split and key not in described]
    missing = [npm.split_spec(key)[0] for key in bare]
    keys = {*nodes, *bare}

    def linked(name: str, reference: str) -> list[str]:
        spellings = (f"{name}@{reference}", f"/{name}@{reference}", f"/{name}/{reference}", reference)
        found = [key for key in spellings if key in keys][:1]
        missing.extend([] if found or reference.startswith("link:") else [name])
        return found

    for key in (*nodes, *bare):
        plain = key.partition("(")[0] if is_split else key
        entry = parsed.entries[key] = _entry(key, table(packages, plain), lines.take(plain))
        needs = table(nodes, key, "dependencies") | table(nodes, key, "optionalDependencies")
        entry.needs = [
            found for name, reference in needs.items() for found in linked(name, string(reference))
        ]
    for member, project in (table(document, "importers") or {".": document}).items():
        parsed.members.add(member)
        parsed.entries[f"link:{member}"] = FileEntry(
            member, None, 1, Provenance.PATH, member=member, own=True
        )
        tools = table(project, "packageManagerDependencies") | table(project, "configDependencies")
        for name, value, dev in (*npm.wanted(project), *((name, tools[name], True) for name in tools)):
            requested = string(value, "specifier") or string(project, "specifiers", name)
            reference = string(value) or string(value, "version")
            found = linked(name, reference)
            if reference.startswith("link:"):
                found = ["link:" + posixpath.normpath(f"{member}/{reference.removeprefix('link:')}")]
            parsed.roots += [Root(member, key, dev, requested) for key in found]
    parsed.lacks(missing)


def _entry(key: str, record: Fields, line: int) -> FileEntry:
    old = _OLD_KEY.fullmatch(key)
    name, reference = old.groups() if old else npm.split_spec(key.partition("(")[0].removeprefix("/"))
    resolution = table(record, "resolution")
    origin, registry = npm.source_of(string(resolution, "tarball"))
    # Up to version 6, a key starts with the host of any registry but the default one.
    if not registry and (host := _HOST_OF_KEY.match(key)):
        registry = string(resolution, "registry") or f"https://{host[1]}"
    if "directory" in resolution or "repo" in resolution:
        origin = Provenance.GIT if "repo" in resolution else Provenance.PATH
    version = string(record, "version") or npm.exact(reference)
    dev = {"true": True, "false": False}.get(string(record, "dev"))
    return FileEntry(string(record, "name") or name, version, line, origin, registry, dev=dev)
