"""The parser of yarn.lock: Yarn 1's own syntax, and the later YAML, which is regular enough to read by line."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from wideread.domain.text import split_lines
from wideread.features.dependencies.packages.addresses import origin_of
from wideread.features.dependencies.packages.formats import npm
from wideread.features.dependencies.packages.formats.parsed import (
    BadManifest,
    FileEntry,
    FileText,
    Parsed,
    Root,
)
from wideread.features.dependencies.packages.formats.values import required
from wideread.features.dependencies.packages.model import Provenance

_FIELD = re.compile(r'("[^"]*"|[^\s":]+)(?::?[ ]+("[^"]*"|[^\s"].*)|:)')


@dataclass
class _YarnBlock:
    """The lines of the lockfile that describe one version of one package."""

    specs: list[str]
    line: int
    fields: dict[str, str] = field(default_factory=dict)
    needs: list[tuple[str, str]] = field(default_factory=list)
    optional: set[str] = field(default_factory=set)


def parse(source: FileText) -> Parsed:
    blocks = _blocks(source.text)
    is_modern = any(block.specs == ["__metadata"] for block in blocks)
    blocks = [block for block in blocks if block.specs != ["__metadata"]]
    if not blocks and "yarn lockfile v1" not in source.text:
        raise BadManifest("it lists no package, and may be cut off")
    parsed = Parsed()
    for block in blocks:
        key = block.specs[0]
        parsed.entries[key] = _modern(block) if is_modern else _classic(block)
        for spec in block.specs:
            parsed.specs[spec] = parsed.specs[spec.replace("@npm:", "@", 1)] = key
    _link(parsed, blocks)
    if is_modern and "." not in parsed.members:
        parsed.faults.append("it may be cut off, as it does not list the project itself")
    return parsed


def _blocks(text: str) -> list[_YarnBlock]:
    blocks: list[_YarnBlock] = []
    section = ""
    # YAML writes a very long key as `? key`, with the colon on the next line.
    for number, line in enumerate(split_lines(re.sub(r"(?m)^\? (.*)\n:", r"\1:\n ", text)), 1):
        content = line.strip()
        if not content or content[0] == "#":
            continue
        if line[0] != " " and content.endswith(":"):
            blocks.append(_YarnBlock([spec.strip(' "') for spec in content[:-1].split(", ")], number))
        elif not blocks or line[0] != " " or not (found := _FIELD.fullmatch(content)):
            raise BadManifest(f"line {number} is cut off or could not be understood")
        elif not line.startswith("    "):
            section = found[1]
            blocks[-1].fields[section] = (found[2] or "").strip('"')
        elif section in ("dependencies", "optionalDependencies"):
            blocks[-1].needs.append((found[1].strip('"'), (found[2] or "").strip('"')))
            if section == "optionalDependencies":
                blocks[-1].optional.add(found[1].strip('"'))
    return blocks


def _classic(block: _YarnBlock) -> FileEntry:
    name, requested = npm.unaliased(*npm.split_spec(block.specs[0]))
    origin, registry = npm.source_of(block.fields.get("resolved", ""))
    if npm.origin_of_range(requested) in (Provenance.GIT, Provenance.PATH):
        origin = npm.origin_of_range(requested)
    return FileEntry(name, required(block.fields, "version"), block.line, origin, registry)


def _modern(block: _YarnBlock) -> FileEntry:
    name, reference = npm.split_spec(required(block.fields, "resolution"))
    required(block.fields, "linkType")
    if reference.startswith("patch:"):
        reference = npm.split_spec(unquote(reference.removeprefix("patch:").partition("#")[0]))[1]
    origin = Provenance.REGISTRY if reference.startswith("npm:") else origin_of(reference) or Provenance.URL
    version = required(block.fields, "version")
    # The address is written only where it is not the usual one for the configured registry.
    registry = unquote(reference.partition("__archiveUrl=")[2])
    return FileEntry(name, version, block.line, origin, registry, own=reference.startswith("workspace:"))


def _link(parsed: Parsed, blocks: list[_YarnBlock]) -> None:
    # `resolutions` in package.json make a name resolve under another range than the one asked for.
    by_name: dict[str, list[str]] = {}
    for block in blocks:
        for name in {npm.split_spec(spec)[0] for spec in block.specs}:
            by_name.setdefault(name, []).append(block.specs[0])
    for block in blocks:
        entry = parsed.entries[block.specs[0]]
        member = entry.member = block.fields["resolution"].partition("@workspace:")[2] if entry.own else ""
        parsed.members |= {member} - {""}
        for name, requested in block.needs:
            key = parsed.specs.get(f"{name}@{requested}")
            keys = [key] if key else by_name.get(name, [])
            if not keys and name not in block.optional:
                parsed.unlisted.add(name)
            if member:
                parsed.roots += [Root(member, key, None, requested.removeprefix("npm:")) for key in keys]
            else:
                entry.needs += keys
