"""The answer to "What is this project?" when there is no model to write one."""

import re

from wideread.domain.markdown import code_span, place_span, section
from wideread.domain.source import SourceFile
from wideread.index.index import Index
from wideread.index.search import Excerpt

_README_CHARACTERS = 1200
_MANIFEST_CHARACTERS = 900
_MANIFESTS_SHOWN = 2
# A README often opens with a logo and badges. Its first line of prose says what the project is.
_PROSE = re.compile(r"(?![<!|:#]|\[!|\.\. |\[[^]]*\]:|\s)(?:\S+ +){4}")
_MAIN_TABLE = re.compile(r"\[(?:project|package|tool\.poetry)\]|setup\(")


def overview_of(index: Index) -> tuple[list[str], list[Excerpt]]:
    """Return the sections of the answer, and the excerpts that they show."""
    from wideread.code.overview import Overview  # Other questions need none of its parsers.

    overview, load = Overview.of(index), index.snapshot.load
    readmes = [_opening(load(path), _PROSE, _README_CHARACTERS) for path in overview.readmes]
    shown = overview.manifests[:_MANIFESTS_SHOWN]
    manifests = [_opening(load(path), _MAIN_TABLE, _MANIFEST_CHARACTERS) for path in shown]
    readmes, manifests = ([found for found in excerpts if found.text] for excerpts in (readmes, manifests))
    others = [*overview.designs, *overview.manifests[_MANIFESTS_SHOWN:], *overview.build_files]
    see_also = [f"See also {', '.join(map(code_span, others))}."] if others else []
    starts = [
        f"{place_span(point.path, point.line)}: {point.kind} {code_span(point.name) if point.name else ''}"
        for point in overview.entry_points
    ]
    components = [component.described(code_span) for component in overview.components]
    sections = [
        *section("What it is", *(excerpt.markdown for excerpt in readmes)),
        *section("How it is built", *(excerpt.markdown for excerpt in manifests), *see_also),
        *section("Where it starts", *_listed(starts)),
        *section("Its components, from the top layer down", *_listed(components)),
    ]
    return sections, [*readmes, *manifests]


def _listed(lines: list[str]) -> list[str]:
    return ["\n".join(f"- {line.rstrip()}" for line in lines)] if lines else []


def _opening(file: SourceFile, start: re.Pattern[str], characters: int) -> Excerpt:
    """Return whole lines from the first that matches `start`, ending with a section or a paragraph if it can."""
    lines = file.lines
    first = last = next((at for at, line in enumerate(lines) if start.match(line)), 0)
    room = characters
    while last < len(lines) and (room := room - len(lines[last]) - 1) >= 0:
        last += 1
    if last < len(lines):
        ends = range(last, (first + last) // 2, -1)
        headings = [at for at in ends if lines[at].startswith("## ")]
        last = next(iter(headings or [at for at in ends if not lines[at].strip()]), last)
    text = file.excerpt(first + 1, max(last, first + 1))[:characters].rstrip()
    return Excerpt(file.place(first + 1, first + 1 + text.count("\n")), None, text)
