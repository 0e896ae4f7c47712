"""A design's Markdown as passages, each knowing whether its place in the document sets it aside."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from wideread.features.recommend.catalog import wording

_STRUCK_OUT = re.compile(
    r"(?<!~)~~(?=[^\s~])(?:[^~\n]|\n(?!\n)){1,1000}~~|<(del|s|strike)>[^<]{0,2000}</\1>"
    r"|<!--(?:[^<]|<(?!!--)){0,5000}?-->"
)
_FENCE = re.compile(r"[ \t>]*(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*$")
_ITEM = re.compile(r"([ \t>]*)(?:[-*+•]|\d{1,3}[.)])[ \t]")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]+$")
_CELL = re.compile(r"[^|]+")
_BOLD_LINE = re.compile(r"\s*(\*\*|__)[^*]{1,100}\1:?\s*(?:\([^()]*\)\s*)?$")
_LABEL = re.compile(r"[\s>*_+•\d.)-]{0,12}([^:.]{1,50}):")
_BELOW_HEADINGS = 7
# The kind of a line, and the kind of block that it continues.
_GOES_ON = (("paragraph", "paragraph"), ("paragraph", "item"), ("table", "table"))


class DesignPassage(NamedTuple):
    """A stretch of a design, and whether its place sets it aside, as under "Alternatives"."""

    start: int
    end: int
    kind: str
    """`prose`, `title` (where capitals mean nothing) or `code`."""
    is_aside: bool


@dataclass
class _Enclosure:
    """A section, a labelled list or a list item, which its children take after."""

    depth: int
    is_aside: bool
    is_option: bool = False

    def settle(self, verdict: bool | None) -> None:
        if verdict is not None:
            self.is_aside = not verdict


class _MarkdownBlock(NamedTuple):
    """A line of Markdown, or several that belong together."""

    start: int
    text: str
    kind: str
    depth: int = 0


def without_struck_out(text: str) -> str:
    """Blank out comments and struck-out text, keeping every offset."""
    return _STRUCK_OUT.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)


def passages_of(text: str) -> list[DesignPassage]:
    # An option's verdict may come after its description, so scopes are read only at the end.
    placed = list(_placed(text))
    return [DesignPassage(start, end, kind, scope.is_aside) for start, end, kind, scope in placed]


def _placed(text: str) -> Iterator[tuple[int, int, str, _Enclosure]]:
    scopes, previous, has_title = [_Enclosure(0, is_aside=False)], "", False
    options: dict[str, _Enclosure] = {}
    for block in _blocks(text):
        ends_a_list = block.kind == "paragraph" and previous in ("item", "table") and block.text[0] != " "
        depth = block.depth or (_BELOW_HEADINGS if ends_a_list else _BELOW_HEADINGS + 1)
        while block.kind != "code" and scopes[-1].depth >= depth:
            scopes.pop()
        if block.kind == "table":
            yield from _cells(block, scopes[-1])
        else:
            is_title = block.depth == 1 and not has_title
            scope = scopes[-1] if block.kind == "code" or is_title else _opened(block, scopes, options)
            kind = {"code": "code", "heading": "title", "label": "title"}.get(block.kind, "prose")
            yield block.start, block.start + len(block.text), kind, scope
        previous, has_title = block.kind, has_title or block.kind == "heading"


def _opened(block: _MarkdownBlock, scopes: list[_Enclosure], options: dict[str, _Enclosure]) -> _Enclosure:
    """`options` holds the latest scope of each numbered option, for a later "we chose option 2"."""
    text, parent = block.text.strip(), scopes[-1]
    if (taken := wording.OPTION_TAKEN.search(text)) and taken[1].lower() in options:
        options[taken[1].lower()].settle(True)
    if option := next((scope for scope in reversed(scopes) if scope.is_option), None):
        option.settle(wording.stated_verdict(text))
    labelled = _LABEL.match(text)
    is_name = block.kind in ("heading", "label") or (block.kind == "item" and len(text.split()) <= 4)
    name = text if is_name else labelled[1] if labelled else ""
    numbered = wording.OPTION.search(name)
    is_option = bool(numbered)
    scope = _Enclosure(
        block.depth or _BELOW_HEADINGS, parent.is_aside, is_option or (is_name and parent.is_aside)
    )
    introduces = block.kind == "paragraph" and text.rstrip("*_").endswith(":")
    if is_option or wording.sets_aside(name) or (introduces and wording.INTRODUCES_ASIDE.search(text[-200:])):
        scope.is_aside = True
    scope.settle(True if wording.NAMES_THE_CHOICE.search(name) else wording.marked_verdict(text))
    if numbered:
        options[numbered[1].lower()] = scope
    if block.depth or introduces:
        scopes.append(scope)
    return parent if scope.is_aside == parent.is_aside and not (block.depth or introduces) else scope


def _cells(table: _MarkdownBlock, parent: _Enclosure) -> Iterator[tuple[int, int, str, _Enclosure]]:
    headings: list[str] = []
    start = table.start
    for row in table.text.split("\n"):
        cells = list(_CELL.finditer(row, len(row) - len(row.lstrip())))
        texts = [cell[0].strip(" *_`") for cell in cells]
        asides = _row_asides(texts, headings, parent) if headings else _heading_asides(texts, parent)
        for cell, is_aside in zip(cells, asides, strict=True):
            yield start + cell.start(), start + cell.end(), "prose", _Enclosure(0, is_aside)
        headings = headings or texts
        start += len(row) + 1


def _heading_asides(headings: list[str], parent: _Enclosure) -> list[bool]:
    compares = parent.is_aside or any(map(wording.COMPARES.match, headings[:1]))
    return [compares and not wording.marked_verdict(heading) for heading in headings]


def _row_asides(cells: list[str], headings: list[str], parent: _Enclosure) -> list[bool]:
    columns = [*headings, *[""] * len(cells)][: len(cells)]
    verdicts = map(wording.cell_verdict, cells, columns)
    verdict = next((given for given in verdicts if given is not None), None)
    if verdict is False:
        return [True] * len(cells)
    weighs = bool(wording.OPTIONS_COLUMN.match(headings[0])) and any(map(wording.WEIGHS.search, headings))
    is_aside = not verdict and (parent.is_aside or weighs)
    has_after = any(map(wording.AFTER_COLUMN.match, headings))

    def aside(column: str) -> bool:
        if wording.NAMES_THE_CHOICE.search(column):
            return False
        if has_after and wording.BEFORE_COLUMN.match(column):
            return True
        return is_aside or (not verdict and wording.sets_aside(column))

    return list(map(aside, columns))


def _blocks(text: str) -> Iterator[_MarkdownBlock]:
    """Wrapped lines are joined, so that a sentence is read whole. Each line of code stands alone."""
    begun: _MarkdownBlock | None = None
    for line in _lines(text):
        goes_on = begun and (line.kind, begun.kind) in _GOES_ON
        if goes_on and not (line.kind == "paragraph" and line.text.startswith("**")):
            continue
        if begun:
            yield begun._replace(text=text[begun.start : line.start - 1])
        begun = None if line.kind == "blank" else line
    if begun:
        yield begun._replace(text=text[begun.start :])


def _lines(text: str) -> Iterator[_MarkdownBlock]:
    lines, start, fence, kind = text.split("\n"), 0, "", "blank"
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        mark, depth = _FENCE.match(line), 0
        if mark and mark[1].startswith(fence) and not (fence and line[mark.end() :].strip()):
            fence, kind = "" if fence else mark[1], "code"
        elif fence:
            kind = "code"
        else:
            kind, depth = _kind_of(line, following, kind)
        yield _MarkdownBlock(start, line, kind, depth)
        start += len(line) + 1


def _kind_of(line: str, following: str, previous: str) -> tuple[str, int]:
    if not line.strip() or _UNDERLINE.match(line):
        return "blank", 0
    if heading := _HEADING.match(line):
        return "heading", len(heading[1])
    if "|" in line and (previous == "table" or _TABLE_RULE.match(following)):
        return "table", 0
    if item := _ITEM.match(line):
        return "item", _BELOW_HEADINGS + 1 + len(item[1])
    if previous == "blank" and _UNDERLINE.match(following):
        return "heading", 1 if following[0] == "=" else 2
    return ("label", _BELOW_HEADINGS) if _BOLD_LINE.match(line) else ("paragraph", 0)
