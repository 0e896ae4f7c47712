"""A file's lines of code, of comment and of nothing, and the part of the project that they count for."""

import re
from typing import Literal, NamedTuple

from wideread.domain.text import split_lines
from wideread.index.hints import Role, hinted_role
from wideread.languages import language_name, language_of, plain_language_of
from wideread.languages.record import SLASHES

Part = Literal["source", "tests", "examples", "generated"]
_PARTS: dict[Role, Part] = {Role.SOURCE: "source", Role.TEST: "tests", Role.DOCS: "examples"}


class Lines(NamedTuple):
    code: int = 0
    comment: int = 0
    """With nothing else on them. Docstrings count."""
    blank: int = 0


_TRIPLE_QUOTED = re.compile(r'""".*?"""' + r"|'''.*?'''", re.S)
_FILLED_LINE = re.compile(r"\S.*")


def lines_by_marks(path: str, text: str) -> Lines:
    """For a file with no tree. It sees only the comments that begin a line."""
    language = language_of(path) or plain_language_of(path)
    marks = language.comments if language else SLASHES
    if marks.docstrings:
        text = _TRIPLE_QUOTED.sub(_marked, text)
    lines = [line.strip() for line in split_lines(text)]
    code, closer = 0, ""
    for line in filter(None, lines):
        rest = line
        if marks.blocks and not closer:
            opener, closer = next((pair for pair in marks.blocks if line.startswith(pair[0])), ("", ""))
            rest = line[len(opener) :]
        if closer:
            _, closed, rest = rest.partition(closer)
            closer = "" if closed else closer
        code += bool(rest) and not rest.lstrip().startswith(marks.line)
    return Lines(code, len(lines) - lines.count("") - code, lines.count(""))


def _marked(string: re.Match[str]) -> str:
    """A string that begins its line is taken for a docstring, unless it goes on an open bracket or a comma."""
    before = string.string[max(0, string.start() - 200) : string.start()]
    is_docstring = not before.rpartition("\n")[2].strip("\t ru") and not before.rstrip().endswith(
        ("(", ",", "[")
    )
    return _FILLED_LINE.sub("#" if is_docstring else "x", string[0])


def part_of(path: str, role: Role) -> Part | None:
    """None for prose and data."""
    if language_name(path) is None:
        return None
    if role is Role.OTHER:
        # A template or a style sheet has no role of its own, so ask what a program in its place would be.
        role = hinted_role(f"{path}.js")
    return _PARTS.get(role, "generated")
