"""The parsers of Gemfile and Gemfile.lock. A Gemfile is never run: only gems named in plain text are seen."""

import re
from collections.abc import Iterator

from wideread.domain.text import some_of, split_lines
from wideread.features.dependencies.packages.formats.parsed import (
    BadManifest,
    FileEntry,
    FileText,
    Parsed,
    Root,
)
from wideread.features.dependencies.packages.formats.values import sounds_like_dev
from wideread.features.dependencies.packages.model import Provenance
from wideread.features.dependencies.packages.routes import PUBLIC, UNKNOWN, RegistryRoute, RouteRole

_GEM = re.compile(r"""gem[ (]\s*["']([\w.-]+)["']((?:\s*,\s*\[?["'][^"']*["']\]?)*)(.*)""")
_OPENS = re.compile(r"(?:^|= *)(?:if|unless|case|begin|def|while|class|module)\b|\bdo(?:\s*\|[^|]*\|)?$")
_GROUPS = re.compile(r"^group\b(.*)\bdo\b|\bgroups?(?::|\s*=>)\s*(%[iw][(\[][^\])]*|\[[^\]]*|\S+)")
_SOURCE = re.compile(
    r"^(git|github|path|source)\b|\b(git|github|gitlab|gist|bitbucket|path|source)(?::|\s*=>)"
)
_ORIGINS = {"source": Provenance.REGISTRY, "path": Provenance.PATH}

_LOCK_SOURCES = {
    "GEM": Provenance.REGISTRY,
    "GIT": Provenance.GIT,
    "PATH": Provenance.PATH,
    "PLUGIN SOURCE": Provenance.URL,
}
_LOCKED_GEM = re.compile(r"( +)([\w.-]+)(?: \(([^()]+)\))?!?")


def parse_manifest(source: FileText) -> Parsed:
    parsed = Parsed()
    blocks: list[str] = []
    computed = []
    for number, text in _statements(source.text):
        if found := _GEM.match(text):
            parsed.add(_entry(found, number, blocks))
        elif re.match(r"gem[ (]|eval_gemfile|gemspec", text):
            computed.append(str(number))
        if _OPENS.search(text) and not re.search(r"\bend$", text):
            blocks.append(text)
        elif re.match(r"end\b", text):
            blocks = blocks[:-1]
        elif re.match(r"source[ (]", text):
            parsed.routes.append(RegistryRoute(RouteRole.MAIN, _address_in(text)))
    if blocks or source.text.rstrip().endswith(",") or re.search(r"""gem[ (]["'][\w.-]*\s*\Z""", source.text):
        parsed.faults.append("it may be cut off, as a block or its last line is not finished")
    if computed:
        parsed.unseen.append(f"it is not run, so only a lockfile shows the gems of line {some_of(computed)}")
    return parsed


def _statements(text: str) -> Iterator[tuple[int, str]]:
    parts: list[str] = []
    for number, line in enumerate([*split_lines(text), ""], 1):
        parts.append(re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip())
        if not parts[-1].endswith(","):
            yield number - len(parts) + 1, " ".join(parts).strip()
            parts = []


def _entry(found: re.Match[str], line: int, blocks: list[str]) -> FileEntry:
    requested = ", ".join(re.findall(r"""["']([^"']*)["']""", found[2]))
    pin = re.fullmatch(r"=?\s*(\d[\w.]*)", requested)
    entry = FileEntry(found[1], pin[1] if pin else None, line, requested=requested or None, direct=True)
    groups = []
    for text in (*blocks, found[3]):
        if group := _GROUPS.search(text):
            groups += re.findall(r"\w\w+", re.sub(r"optional\b.*", "", group[1] or group[2] or ""))
        if place := _SOURCE.search(text):
            entry.origin = _ORIGINS.get(place[1] or place[2], Provenance.GIT)
            entry.registry = _address_in(text[place.start() :])
    entry.dev = bool(groups) and all(map(sounds_like_dev, groups))
    return entry


def _address_in(text: str) -> str:
    """The credentials in it are often computed, with quotes and spaces of their own."""
    found = re.search(r"""\b\w+://[^"']*""", re.sub(r"#\{[^{}]*\}", "$", text))
    return found[0] if found else PUBLIC if ":rubygems" in text else UNKNOWN


def parse_lock(source: FileText) -> Parsed:
    parsed, sections = Parsed(), _sections(source.text)
    for heading, lines in sections:
        if heading in _LOCK_SOURCES:
            _read_source(parsed, _LOCK_SOURCES[heading], lines)
    if not any(heading == "DEPENDENCIES" for heading, _ in sections):
        if not parsed.entries:
            raise BadManifest("it has no `DEPENDENCIES`, so it is cut off or of another format")
        parsed.faults.append("it may be cut off, as it has no `DEPENDENCIES`")
    for number, line in (
        numbered for heading, lines in sections if heading == "DEPENDENCIES" for numbered in lines
    ):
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


def _read_source(parsed: Parsed, origin: Provenance, lines: list[tuple[int, str]]) -> None:
    remotes = [line.partition(":")[2].strip() for _, line in lines if line.startswith("  remote:")]
    registry = remotes[0] if len(remotes) == 1 else ""
    if len(remotes) > 1:
        # Older versions of Bundler do not say which of them serves each gem.
        parsed.routes += [RegistryRoute(RouteRole.MAIN, remote) for remote in remotes]
    entry = None
    for number, line in (numbered for numbered in lines if numbered[1].startswith("    ")):
        indent, name, version = _gem(number, line)
        if indent > 4 and entry:
            entry.needs.append(name)
        elif version:
            # What follows a dash is the platform.
            entry = FileEntry(name, version.partition("-")[0], number, origin, registry, own=remotes == ["."])
            if parsed.entries.setdefault(name, entry).version != entry.version:
                parsed.add(entry)
        else:
            raise BadManifest(f"line {number} is cut off, or has no version")


def _gem(number: int, line: str) -> tuple[int, str, str | None]:
    if found := _LOCKED_GEM.fullmatch(line):
        return len(found[1]), found[2], found[3]
    raise BadManifest(f"line {number} is cut off or could not be understood")
