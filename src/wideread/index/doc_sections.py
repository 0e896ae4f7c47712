"""The section of a project's documentation that best explains a question."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from wideread.domain.markdown import FENCED_BLOCK
from wideread.domain.source import SourceFile
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.index.search import Excerpt
from wideread.index.topic import Topic

_PAGES_READ = 12
_CHARACTERS = 1_400
_SHORTEST_SECTION = 120
# A section must have this share of the question's terms, and some of them in its heading or its page's name.
_LEAST_SHARE = 0.6
# A long page of reference ranks well for any question, so a page's rank counts for little.
_PAGE_EXPONENT = 0.3
_PROSE = re.compile(r"\.(?:md|mdx|rst|adoc|txt)$|(?:^|/)readme$", re.I)
_HISTORY = re.compile(r"(?:^|/)(?:change|history|news|release|authors|licen[sc]e)", re.I)
# As Markdown and AsciiDoc write it, or underlined, as reStructuredText does.
_HEADING = re.compile(r"^(?:#{1,6}|={1,6}) +(\S.*)$|^(?:[=\-~^*#]{3,}\n)?(\S.*)\n[=\-~^*#]{3,}$", re.M)


def best_section(index: Index, question: str) -> Excerpt | None:
    """Return the section, with its heading as the symbol, or None if the docs do not cover the question."""
    ranking = index.rank(question)
    topic = Topic(question, ranking.weights)
    pages = list(islice(filter(is_a_page, ranking.scores), _PAGES_READ))
    scored = []
    for path in pages:
        for position, section in enumerate(_sections(index.snapshot.load(path))):
            if position == 0:
                title = f"{path.rpartition('/')[2]} {section.symbol}"
            headings = topic.share_in(f"{title} {section.symbol}")
            whole = topic.share_in(f"{title} {section.text}")
            if headings and whole >= _LEAST_SHARE and len(section.text) >= _SHORTEST_SECTION:
                fit = headings + whole + sum(map(topic.share_in, (title, section.symbol or "", section.text)))
                scored.append((fit * ranking.scores[path] ** _PAGE_EXPONENT, section))
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def is_a_page(path: str) -> bool:
    """Return True for prose that explains the project, which a changelog does not."""
    return bool(_PROSE.search(path)) and not _HISTORY.search(path) and hinted_role(path) is Role.DOCS


def _sections(page: SourceFile) -> Iterator[Excerpt]:
    """Yield each section's opening paragraphs."""
    text = page.text
    # A comment in a block of code looks like a heading.
    fenced = [block.span() for block in FENCED_BLOCK.finditer(text) if block[1].startswith("`")]
    headings = {
        found.start(): (found[1] or found[2]).replace("`", "")
        for found in _HEADING.finditer(text)
        if not any(start <= found.start() < end for start, end in fenced)
    }
    line, counted_to = 1, 0
    for start, end in pairwise([*(headings or [0]), len(text)]):
        line, counted_to = line + text.count("\n", counted_to, start), start
        shown = _opening(text[start:end].rstrip())
        yield Excerpt(page.place(line, line + shown.count("\n")), headings.get(start), shown)


def _opening(section: str) -> str:
    if len(section) <= _CHARACTERS:
        return section
    ends = (section.rfind(gap, _CHARACTERS // 3, _CHARACTERS) for gap in ("\n\n", "\n"))
    return section[: next((end for end in ends if end > 0), _CHARACTERS)].rstrip()
