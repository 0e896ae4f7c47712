"""Gemfile.lock."""

import re

from wideread.domain.text import split_lines
from wideread.features.dependencies.packages.formats.parsed import Entry, Malformed, Parsed, Root, Source
from wideread.features.dependencies.packages.model import Origin
from wideread.features.dependencies.packages.routes import Role, Route

_SOURCES = {"GEM": Origin.REGISTRY, "GIT": Origin.GIT, "PATH": Origin.PATH, "PLUGIN SOURCE": Origin.URL}
_GEM = re.compile(r"( +)([\w.-]+)(?: \(([^()]+)\))?!?")


def parse(source: Source) -> Parsed:
    parsed, sections = Parsed(), _sections(source.text)
    for heading, lines in sections:
        if heading in _SOURCES:
            _read_source(parsed, _SOURCES[heading], lines)
    if not any(heading == "DEPENDENCIES" for heading, _ in sections):
        if not parsed.entries:
            raise Malformed("it has no `DEPENDENCIES`, so it is cut off or of another format")
        parsed.faults.append("it may be cut off, as it has no `DEPENDENCIES`")
    for number, line in (each for heading, lines in sections if heading == "DEPENDENCIES" for each in lines):
        _, name, requested = _gem(number, line)
        parsed.roots.append(Root(".", name, requested=requested))
    own = [entry for entry in parsed.entries.values() if entry.own]
    parsed.roots += [Root(".", name, dev=False) for entry in own for name in entry.needs]
    return parsed


def _sections(text: str) -> list[tuple[str, list[tuple[int, str]]]]:
    sections: list[tuple[str, list[tuple[int, str]]]] = [("", [])]
    for number, line in enumerate(map(str.rstrip, split_lines(text)), 1):
        if line.startswith(" "):
            sections[-1][1].append((number, line))
        elif line:
            sections.append((line, []))
    return sections


def _read_source(parsed: Parsed, origin: Origin, lines: list[tuple[int, str]]) -> None:
    remotes = [line.partition(":")[2].strip() for _, line in lines if line.startswith("  remote:")]
    registry = remotes[0] if len(remotes) == 1 else ""
    if len(remotes) > 1:
        # Older versions of Bundler do not say which of them serves each gem.
        parsed.routes += [Route(Role.MAIN, remote) for remote in remotes]
    entry = None
    for number, line in (each for each in lines if each[1].startswith("    ")):
        indent, name, version = _gem(number, line)
        if indent > 4 and entry:
            entry.needs.append(name)
        elif version:
            # What follows a dash is the platform.
            entry = Entry(name, version.partition("-")[0], number, origin, registry, own=remotes == ["."])
            if parsed.entries.setdefault(name, entry).version != entry.version:
                parsed.add(entry)
        else:
            raise Malformed(f"line {number} is cut off, or has no version")


def _gem(number: int, line: str) -> tuple[int, str, str | None]:
    if found := _GEM.fullmatch(line):
        return len(found[1]), found[2], found[3]
    raise Malformed(f"line {number} is cut off or could not be understood")
