"""Gemfile. It is Ruby, and is never run: only gems that are named in plain text are seen."""

import re
from collections.abc import Iterator

from wideread.domain.text import some_of, split_lines
from wideread.features.dependencies.packages.formats.parsed import Entry, Parsed, Source
from wideread.features.dependencies.packages.formats.values import sounds_like_dev
from wideread.features.dependencies.packages.model import Origin
from wideread.features.dependencies.packages.routes import PUBLIC, UNKNOWN, Role, Route

_GEM = re.compile(r"""gem[ (]\s*["']([\w.-]+)["']((?:\s*,\s*\[?["'][^"']*["']\]?)*)(.*)""")
_OPENS = re.compile(r"(?:^|= *)(?:if|unless|case|begin|def|while|class|module)\b|\bdo(?:\s*\|[^|]*\|)?$")
_GROUPS = re.compile(r"^group\b(.*)\bdo\b|\bgroups?(?::|\s*=>)\s*(%[iw][(\[][^\])]*|\[[^\]]*|\S+)")
_SOURCE = re.compile(
    r"^(git|github|path|source)\b|\b(git|github|gitlab|gist|bitbucket|path|source)(?::|\s*=>)"
)
_ORIGINS = {"source": Origin.REGISTRY, "path": Origin.PATH}


def parse(source: Source) -> Parsed:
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
            parsed.routes.append(Route(Role.MAIN, _address_in(text)))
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


def _entry(found: re.Match[str], line: int, blocks: list[str]) -> Entry:
    requested = ", ".join(re.findall(r"""["']([^"']*)["']""", found[2]))
    pin = re.fullmatch(r"=?\s*(\d[\w.]*)", requested)
    entry = Entry(found[1], pin[1] if pin else None, line, requested=requested or None, direct=True)
    groups = []
    for text in (*blocks, found[3]):
        if group := _GROUPS.search(text):
            groups += re.findall(r"\w\w+", re.sub(r"optional\b.*", "", group[1] or group[2] or ""))
        if place := _SOURCE.search(text):
            entry.origin = _ORIGINS.get(place[1] or place[2], Origin.GIT)
            entry.registry = _address_in(text[place.start() :])
    entry.dev = bool(groups) and all(map(sounds_like_dev, groups))
    return entry


def _address_in(text: str) -> str:
    """The credentials in it are often computed, with quotes and spaces of their own."""
    found = re.search(r"""\b\w+://[^"']*""", re.sub(r"#\{[^{}]*\}", "$", text))
    return found[0] if found else PUBLIC if ":rubygems" in text else UNKNOWN
