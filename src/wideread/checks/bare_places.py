"""Checking a `path:line` that a model wrote in prose. All that can be proved is that the place exists."""

import re

from wideread.checks.places import UNVERIFIED_MARK, citation_at, unverified
from wideread.domain.results import Citation
from wideread.domain.source import Place, SourceFile
from wideread.index.hints import Role, hinted_role
from wideread.workspace.snapshot import Snapshot

_LINES = r":L?(?P<line>\d{1,9})(?:[-\u2013]L?(?P<end>\d{1,9}))?(?::\d+)?(?!\w|\.\d)"
_PATH_CHARACTER = r"[\w.\-/\\@+$~()\[\]]"
_PLACE = re.compile(
    rf"(?:`(?P<spanned>[^`\s:][^`\n:]{{0,250}})|(?<!{_PATH_CHARACTER})(?P<plain>{_PATH_CHARACTER}{{1,250}}))"
    rf"{_LINES}(?P<tick>(?(spanned)`|`?))"
)
_CONFIG_SUFFIXES = (".json", ".toml", ".yaml", ".yml", ".xml", ".html", ".css", ".ini", ".cfg", ".env")
_LONGEST_QUOTE = 200


def check_bare_places(
    reply: str, start: int, end: int, fenced: list[tuple[int, int]], snapshot: Snapshot
) -> tuple[str, list[Citation]]:
    """`reply[start:end]` with each wrong place corrected or marked. Code blocks are left alone."""
    citations = []

    def check(found: re.Match[str]) -> str:
        at = start + found.start()
        written = _path_in(found["spanned"] or found["plain"], snapshot)
        is_url = written.startswith("//")
        if is_url or any(first <= at < last for first, last in fenced):
            return found[0]
        citation = _check(written, int(found["line"]), int(found["end"] or found["line"]), snapshot)
        if citation is None:
            return found[0]
        citations.append(citation)
        if citation.status in ("unverified", "ambiguous"):
            return f"{found[0]} {UNVERIFIED_MARK if citation.status == 'unverified' else '[ambiguous]'}"
        return found[0].replace(written, citation.path, 1)

    return _PLACE.sub(check, reply[start:end]), citations


def _path_in(text: str, snapshot: Snapshot) -> str:
    """Brackets and spaces may belong to the path, as in `app/(shop)/[id]`, or to the sentence around it."""
    tails = [text, *(text[found.end() :] for found in re.finditer(r"[(\[ ]", text))]
    known = next((tail for tail in tails if snapshot.find(tail)), None)
    balanced = (
        t for t in tails if " " not in t and t.count("(") + t.count("[") <= t.count(")") + t.count("]")
    )
    return known or next(balanced, text)


def _check(written: str, line: int, end_line: int, snapshot: Snapshot) -> Citation | None:
    """None when this is no place at all, like `localhost:8080`."""
    paths = snapshot.find(written)
    if not paths:
        return unverified(written, "") if _looks_like_file(written) else None
    if len(paths) > 1 and "." not in written and "/" not in written:
        return None
    found = [hit for path in paths[:20] if (hit := _lines_of(snapshot.load(path), line, end_line))]
    if not found:
        return unverified(paths[0] if len(paths) == 1 else written, "")
    (place, quote), *others = found
    if others:
        return citation_at(place, quote, "ambiguous", [str(other) for other, _ in others[:4]])
    return citation_at(place, quote, "verified" if snapshot.exactly(written) else "moved")


def _lines_of(file: SourceFile, line: int, end_line: int) -> tuple[Place, str] | None:
    if file.origins:
        # A notebook's places are lines of its JSON, of which only the cells' source is known.
        inside = [at for at, origin in enumerate(file.origins, 1) if line <= origin.line <= end_line]
        line, end_line = (inside[0], inside[-1]) if inside else (0, 0)
    if not 1 <= line <= end_line <= len(file.lines):
        return None
    return file.place(line, end_line), file.lines[line - 1].strip()[:_LONGEST_QUOTE]


def _looks_like_file(written: str) -> bool:
    name = written.rpartition("/")[2]
    if not re.search(r"\.[A-Za-z]\w*$", name):
        return False
    return "/" in written or name.endswith(_CONFIG_SUFFIXES) or hinted_role(name) is not Role.OTHER
