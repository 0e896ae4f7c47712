"""The entry points that a source file declares itself. Patterns find them, so no file is parsed for this."""

import re
from collections.abc import Iterator

from wideread.index.extract import Extractor
from wideread.languages import LANGUAGES, language_of
from wideread.languages.tables import HTTP_VERBS

Mark = tuple[int, str, str, str]
"""The line, symbol, kind and name of an `EntryPoint`."""


def _marks(path: str, text: str, tree: object) -> list[Mark]:
    language = language_of(path)
    if language is None or language.entry_points is None:
        return []
    patterns = language.entry_points()
    found = [
        (kind, match)
        for word, kind, pattern in patterns.marks
        if word in text
        for match in re.finditer(pattern, text, re.M)
    ]
    if not found:
        return []
    prose = list(_long_spans(patterns.prose, text))
    return sorted(
        _mark(kind, match) for kind, match in found if not any(match.start() in span for span in prose)
    )


def _long_spans(pattern: str, text: str) -> Iterator[range]:
    return (range(each.start() + 1, each.end()) for each in re.finditer(pattern, text) if "\n" in each[0])


def _mark(kind: str, match: re.Match[str]) -> Mark:
    groups = match.groupdict("")
    verb = groups.get("verb", "").upper()
    method = verb if verb.lower() in HTTP_VERBS.split("|") else ""
    written = f"/{groups['relative']}" if "relative" in groups else groups.get("name", "")
    name = f"{method} {written.removeprefix('new ')}".strip()
    return match.string.count("\n", 0, match.start()) + 1, groups.get("symbol", ""), kind, name


ENTRY_MARKS = Extractor("entry-marks", _marks, frozenset(language.name for language in LANGUAGES))
"""Add it to another `Index.extract` call, and `entry_points` will have no source left to read."""
