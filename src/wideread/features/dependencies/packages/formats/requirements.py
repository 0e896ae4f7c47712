"""The parser of pip's requirements files, whether written by hand or compiled."""

import posixpath
import re
from collections.abc import Iterator

from wideread.domain.text import some_of, split_lines
from wideread.features.dependencies.packages.addresses import origin_of
from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import BadManifest, FileEntry, FileText, Parsed
from wideread.features.dependencies.packages.formats.values import sounds_like_dev
from wideread.features.dependencies.packages.model import Provenance
from wideread.features.dependencies.packages.routes import RegistryRoute, RouteRole

_OPTION = re.compile(r"(--[a-z-]+|-[a-zA-Z])[\s=]*(.*)")
_COMMENT = re.compile(r"(?:^|\s)#")
_ARCHIVE = re.compile(r"\.(?:whl|zip|tar\.gz|tgz)$|^[\w.-]+/")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_INDEX_ROLES = {f"--{name}": role for name, role in python.INDEX_OPTIONS.items()}
_INDEX_ROLES |= {
    "-i": RouteRole.MAIN,
    "--default-index": RouteRole.MAIN,
    "-f": RouteRole.EXTRA,
    "--index": RouteRole.EXTRA,
}
_INDEX = re.compile(rf"""(?<!\S)({"|".join(_INDEX_ROLES)})(?!-)[\s=]*["']?([^\s"']+)""")
_COMPILED_BY = re.compile(r"^# +(?:pip-compile|uv pip compile|uv export) .*", re.M)
_VIA = re.compile(r"# via\b(.*)", re.S)


def parse(source: FileText) -> Parsed:
    parsed = Parsed(routes=_indexes(source.text))
    pins: dict[str, str] = {}
    wanted = []
    for line, text, comment in _statements(source.text):
        option, value = found.groups() if (found := _OPTION.fullmatch(text)) else ("", text)
        if option in ("-r", "--requirement"):
            parsed.includes.append(_included(source, value))
        elif option in ("-c", "--constraint"):
            pins |= _constraints(source, _included(source, value), parsed)
        elif option in ("", "-e", "--editable"):
            wanted.append((line, value, comment))
    _add_all(parsed, wanted)
    if source.text.rstrip().endswith("\\"):
        parsed.faults.append("it is cut off, as its last line is continued")
    _finish(parsed, source, pins)
    return parsed


def _indexes(text: str) -> list[RegistryRoute]:
    """Several options may share a line. A compiler repeats its command, with the options, in a comment."""
    lines = [statement for _, statement, _ in _statements(text)] + _COMPILED_BY.findall(text)
    return [
        RegistryRoute(_INDEX_ROLES[option], address)
        for line in lines
        for option, address in _INDEX.findall(line)
    ]


def _add_all(parsed: Parsed, statements: list[tuple[int, str, str]]) -> None:
    files, bad = [], []
    for line, text, comment in statements:
        entry = _requirement(text, line)
        if entry and entry.origin in (Provenance.REGISTRY, Provenance.GIT):
            parsed.add(_traced(entry, comment))
        elif entry or origin_of(text) or _ARCHIVE.search(text):
            files += [] if text == "." else [f"line {line}" + (f" ({entry.name})" if entry else "")]
        else:
            bad.append(line)
    parsed.cannot_read(bad)
    if files:
        parsed.notes.append(f"files and addresses have no version, and are not listed: {some_of(files)}")


def _statements(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each statement's first line, its text, and the comments beside it or indented below it."""
    start, parts, comments, continued = 0, [""], [""], False
    for number, line in enumerate(split_lines(text), 1):
        mark = _COMMENT.search(line)
        code = (line[: mark.start()] if mark else line).strip()
        if code and not continued:
            if start:
                yield start, " ".join(parts).strip(), "\n".join(comments)
            start, parts, comments = number, [], []
        parts.append(code.removesuffix("\\"))
        comments += [line[mark.start() :]] if mark and mark.start() else []
        continued = code.endswith("\\")
    if start:
        yield start, " ".join(parts).strip(), "\n".join(comments)


def _requirement(text: str, line: int) -> FileEntry | None:
    text = re.split(r"\s--[a-z]", text, maxsplit=1)[0].strip()
    if origin_of(text) is Provenance.GIT and (egg := _EGG.search(text)):
        return FileEntry(egg[1], None, line, Provenance.GIT, requested=text)
    return None if _ARCHIVE.search(text) and "@" not in text else python.requirement(text, line)


def _traced(entry: FileEntry, comment: str) -> FileEntry:
    """Read a compiler's `# via` comment. Until `_finish` reverses them, `needs` holds the entry's parents."""
    if via := _VIA.search(comment):
        askers = [asker.strip() for asker in re.split("[#,]", via[1])]
        entry.needs = [asker for asker in askers if re.fullmatch(r"[\w.-]+", asker)]
        entry.direct = any(asker.startswith("-r") or asker.endswith(")") for asker in askers)
    return entry


def _finish(parsed: Parsed, source: FileText, pins: dict[str, str]) -> None:
    entries = parsed.entries
    listed = {python.canonical(entry.name) for entry in entries.values()}
    parsed.complete = any(entry.direct is not None for entry in entries.values())
    # A file of nothing but pins may come from `pip freeze`, which lists indirect packages too.
    by_hand = not parsed.complete and not all(
        e.version or e.origin is Provenance.GIT for e in entries.values()
    )
    for entry in entries.values():
        # `uv export` names the project itself as a parent.
        is_top = parsed.complete and not entry.needs
        if by_hand or is_top or any(python.canonical(parent) not in listed for parent in entry.needs):
            entry.direct = True
        entry.dev = sounds_like_dev(posixpath.basename(source.path))
        if entry.origin is Provenance.REGISTRY:
            entry.version = entry.version or pins.get(python.canonical(entry.name))
    python.link_by_name(parsed)
    edges = [(parent, key) for key, entry in entries.items() for parent in entry.needs]
    for entry in entries.values():
        entry.needs = []
    for parent, key in edges:
        entries[parent].needs.append(key)


def _included(source: FileText, written: str) -> str:
    return written if "://" in written else source.path_to(written.strip("\"'"))


def _constraints(source: FileText, path: str, parsed: Parsed) -> dict[str, str]:
    try:
        text = source.load(path).text
    except BadManifest as error:
        parsed.faults.append(f"its constraints in {path} were not applied: {error}")
        return {}
    parsed.routes += _indexes(text)
    entries = (_requirement(statement, line) for line, statement, _ in _statements(text))
    return {python.canonical(entry.name): entry.version for entry in entries if entry and entry.version}
