"""Checking the places that a model names against the real files: its `<cite>` tags, and a bare `path:line`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from wideread.checks.quotes import Quote
from wideread.checks.tags import PATH_ATTRIBUTE, written_path
from wideread.domain.markdown import FENCED_BLOCK, code_span
from wideread.domain.results import Citation, CitationStatus
from wideread.domain.source import Place, SourceFile
from wideread.index.hints import Role, hinted_role
from wideread.workspace.snapshot import Snapshot

# A tag that is never closed gives a citation with no quote, which is then reported as unverified.
_CITE = re.compile(
    rf"(?P<tick>`?)<cite{PATH_ATTRIBUTE}[^<>]{{0,80}}?"
    r"(?:/>|>(?:(?P<quote>(?:(?!<cite\s+path).)*?)</cite\s*>)?)(?P=tick)",
    re.S,
)
_LINE_SUFFIX = re.compile(r"(?::|#L)\d+(?:-L?\d+)?$")
_MAX_OTHER_PLACES = 4

Matches = list[tuple[Place, str]]

_LINES = r":L?(?P<line>\d{1,9})(?:[-\u2013]L?(?P<end>\d{1,9}))?(?::\d+)?(?!\w|\.\d)"
_PATH_CHARACTER = r"[\w.\-/\\@+$~()\[\]]"
_PLACE = re.compile(
    rf"(?:`(?P<spanned>[^`\s:][^`\n:]{{0,250}})|(?<!{_PATH_CHARACTER})(?P<plain>{_PATH_CHARACTER}{{1,250}}))"
    rf"{_LINES}(?P<tick>(?(spanned)`|`?))"
)
_CONFIG_SUFFIXES = (".json", ".toml", ".yaml", ".yml", ".xml", ".html", ".css", ".ini", ".cfg", ".env")
_LONGEST_QUOTE = 200

_UNVERIFIED_MARK = "[unverified]"


@dataclass(frozen=True)
class CheckedText:
    """A model's text with its citations checked and written as places, and the list of those citations."""

    text: str
    citations: list[Citation]


def check_citations(reply: str, snapshot: Snapshot, sent: Sequence[str] = ()) -> CheckedText:
    tags = list(_CITE.finditer(reply))
    claims = [(written_path(tag), (tag["quote"] or "").strip()) for tag in tags]
    checked = _check(list(dict.fromkeys(claims)), snapshot, set(sent))
    fenced = [block.span() for block in FENCED_BLOCK.finditer(_without_tags(reply))]
    pieces, citations, done = [], [], 0
    for tag, claim in zip([*tags, None], [*claims, None], strict=True):
        prose, bare = _check_bare_places(reply, done, tag.start() if tag else len(reply), fenced, snapshot)
        pieces.append(prose)
        citations += bare
        if tag and claim:
            pieces.append(_shown(checked[claim]))
            citations.append(checked[claim])
            done = tag.end()
    distinct = {citation.model_dump_json(): citation for citation in citations}
    return CheckedText("".join(pieces).strip(), list(distinct.values()))


def _without_tags(reply: str) -> str:
    """A fence inside a quote must not be taken for one of the answer's own."""
    return _CITE.sub(lambda tag: "x" * len(tag[0]), reply)


def _check(
    claims: list[tuple[str, str]], snapshot: Snapshot, sent: set[str]
) -> dict[tuple[str, str], Citation]:
    checked, missed = {}, {}
    for claim in claims:
        quote = Quote(claim[1])
        named = _named_file(claim[0], snapshot)
        candidates = [named] if named else snapshot.find(claim[0])
        if matches := [match for path in candidates for match in quote.find(snapshot.load(path))]:
            checked[claim] = _citation(matches, "verified" if named else "moved")
        else:
            missed[claim] = quote
    elsewhere = _search_everywhere(missed, snapshot, sent)
    for claim in missed:
        checked[claim] = _citation(elsewhere[claim], "moved") if elsewhere[claim] else _unverified(*claim)
    return checked


def _named_file(written: str, snapshot: Snapshot) -> str | None:
    """A shortened path names no file: it is found by its quote, and reported as moved."""
    for spelling in (written, _LINE_SUFFIX.sub("", written)):
        if path := snapshot.exactly(spelling):
            return path
    return None


def _search_everywhere(
    quotes: dict[tuple[str, str], Quote], snapshot: Snapshot, sent: set[str]
) -> defaultdict[tuple[str, str], Matches]:
    """Look for all the quotes in one pass over the files, starting with the files that the model saw."""
    found: defaultdict[tuple[str, str], Matches] = defaultdict(list)
    for path in sorted(snapshot.files, key=lambda path: path not in sent) if quotes else ():
        file = snapshot.load(path)
        for claim, quote in quotes.items():
            if len(found[claim]) <= _MAX_OTHER_PLACES:
                found[claim] += quote.find(file)
    return found


def _citation(matches: Matches, status: CitationStatus) -> Citation:
    (place, text), *others = matches
    also_at = [str(other) for other, _ in others[:_MAX_OTHER_PLACES]]
    return citation_at(place, text, "ambiguous" if others else status, also_at or None)


def _check_bare_places(
    reply: str, start: int, end: int, fenced: list[tuple[int, int]], snapshot: Snapshot
) -> tuple[str, list[Citation]]:
    """Return `reply[start:end]` with each wrong `path:line` corrected or marked. Code blocks are left alone."""
    citations = []

    def check(found: re.Match[str]) -> str:
        at = start + found.start()
        written = _path_in(found["spanned"] or found["plain"], snapshot)
        is_url = written.startswith("//")
        if is_url or any(first <= at < last for first, last in fenced):
            return found[0]
        citation = _check_place(written, int(found["line"]), int(found["end"] or found["line"]), snapshot)
        if citation is None:
            return found[0]
        citations.append(citation)
        if citation.status in ("unverified", "ambiguous"):
            return f"{found[0]} {_UNVERIFIED_MARK if citation.status == 'unverified' else '[ambiguous]'}"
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


def _check_place(written: str, line: int, end_line: int, snapshot: Snapshot) -> Citation | None:
    """Check that a place exists, which is all that can be proved. Return None for the likes of `localhost:8080`."""
    paths = snapshot.find(written)
    if not paths:
        return _unverified(written, "") if _looks_like_file(written) else None
    if len(paths) > 1 and "." not in written and "/" not in written:
        return None
    found = [hit for path in paths[:20] if (hit := _lines_of(snapshot.load(path), line, end_line))]
    if not found:
        return _unverified(paths[0] if len(paths) == 1 else written, "")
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


def citation_at(
    place: Place, quote: str, status: CitationStatus, also_at: list[str] | None = None
) -> Citation:
    return Citation(
        path=place.path,
        line=place.line,
        end_line=place.end_line,
        cell=place.cell,
        quote=quote,
        status=status,
        also_at=also_at,
    )


def _unverified(path: str, quote: str) -> Citation:
    return Citation(path=path, line=None, end_line=None, quote=quote, status="unverified")


def _shown(citation: Citation) -> str:
    if citation.line is None or citation.end_line is None:
        return f"{code_span(citation.path or '?')} {_UNVERIFIED_MARK}"
    text = code_span(str(Place(citation.path, citation.line, citation.end_line)))
    if citation.cell:
        text += f" (cell {citation.cell})"
    if citation.also_at:
        text += f" [ambiguous: also {code_span(citation.also_at[0])}]"
    return text
