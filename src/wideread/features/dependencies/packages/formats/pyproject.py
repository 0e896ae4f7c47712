"""The parser of pyproject.toml: the standard tables, and those of Poetry, PDM and uv."""

from collections.abc import Iterator
from dataclasses import replace

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import FileEntry, FileText, Parsed
from wideread.features.dependencies.packages.formats.values import (
    Fields,
    from_toml,
    sounds_like_dev,
    string,
    strings,
    table,
)
from wideread.features.dependencies.packages.model import Provenance


def parse(source: FileText) -> Parsed:
    document = from_toml(source.text)
    poetry = table(document, "tool", "poetry")
    parsed = Parsed(project=string(document, "project", "name") or string(poetry, "name"))
    bad = []
    for heading, texts, dev in _lists(document):
        for text in texts:
            line = source.line_of(heading, text.partition('"')[0])
            if entry := python.requirement(text.removeprefix("-e "), line):
                parsed.add(_sourced(replace(entry, direct=True, dev=dev), document))
            elif not text.startswith("-e "):
                bad.append(line)
    parsed.cannot_read(bad)
    for entry in _of_poetry(poetry, source):
        parsed.add(entry)
    for entry in parsed.entries.values():
        # An extra may ask for the project's other extras.
        entry.own |= python.canonical(entry.name) == python.canonical(parsed.project)
    if "dependencies" in strings(document, "project", "dynamic") and not poetry:
        parsed.unseen.append("its dependencies are dynamic, so they are kept in another file")
    return parsed


def _lists(document: Fields) -> Iterator[tuple[str, list[str], bool]]:
    yield "\ndependencies", strings(document, "project", "dependencies"), False
    yield "dev-dependencies", strings(document, "tool", "uv", "dev-dependencies"), True
    extras = table(document, "project", "optional-dependencies")
    for name in extras:
        yield "optional-dependencies", strings(extras, name), sounds_like_dev(name)
    for keys in (["dependency-groups"], ["tool", "pdm", "dev-dependencies"]):
        for name in table(document, *keys):
            yield keys[-1], strings(document, *keys, name), True


def _sourced(entry: FileEntry, document: Fields) -> FileEntry:
    for name, places in table(document, "tool", "uv", "sources").items():
        if python.canonical(name) == python.canonical(entry.name):
            for place in places if isinstance(places, list) else [places]:
                if (origin := python.origin_in(place)) is not Provenance.REGISTRY:
                    entry.origin, entry.own = origin, bool(place.get("workspace"))
    return entry


def _of_poetry(poetry: Fields, source: FileText) -> Iterator[FileEntry]:
    sections = [(["dependencies"], False), (["dev-dependencies"], True)]
    sections += [(["group", name, "dependencies"], name != "main") for name in table(poetry, "group")]
    for keys, dev in sections:
        for name, value in table(poetry, *keys).items():
            line = source.line_of("poetry." + ".".join(keys), f"\n{name}")
            for choice in value if isinstance(value, list) else [value]:
                if name != "python":
                    yield python.declared(name, choice, line, dev=dev)
