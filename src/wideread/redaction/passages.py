"""A text made ready for the rules, and the parts of it that quote a file of another kind."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from wideread.redaction.syntax import Syntax, syntax_of

_FENCED = re.compile(r"```[ ]?(\w{2,12}+)[^\n`]{0,80}+\n((?:[^`]++|`(?!``))*+)")
_FILE_FOR_LANGUAGE = {
    **{
        name: f"a.{name}"
        for name in "yaml yml json toml xml hcl tf ini conf properties env sh bash zsh".split()
    },
    "shell": "a.sh",
    "dotenv": "a.env",
    "terraform": "a.tf",
    "dockerfile": "dockerfile",
}
_PATCHED_FILE = re.compile(r"\n\+\+\+ (\S++)[^\n]*+((?:\n(?!--- |\+\+\+ )[-+ @\\][^\n]*+)++)")
# From a manifest's first key to its last line, as it stands in a here-document or a question.
_MANIFEST = re.compile(
    r"^([ ]*+)(?:apiVersion|kind):[^\n]*+(?:\n\1(?:\w++:|[ #{]|- )[^\n]*+)*+", re.MULTILINE
)
_FIRST_COLUMN = re.compile(r"\n(?:@@[^\n]*+|[-+])")


class Passage(NamedTuple):
    """A text with the copies that the rules search. A character has the same offset in each."""

    text: str
    narrow: bytes
    """In ASCII, with "?" for every other character."""
    lowered: str
    path: str
    """In lower case. It is empty for a text that is no file."""
    syntax: Syntax

    @classmethod
    def of(cls, text: str, path: str) -> Self:
        # One byte for each character keeps offsets true; str.lower() would not ("İ" becomes two).
        narrow = text.encode("ascii", "replace")
        return cls(text, narrow, narrow.lower().decode("ascii"), path.lower(), syntax_of(path))


def quoted_passages(whole: Passage) -> Iterator[tuple[int, Passage]]:
    """Kubernetes Secrets inside other text, fenced settings and the hunks of a patch, each with its offset."""
    if whole.syntax is not Syntax.CODE and "kind: Secret" in whole.text:
        for manifest in _MANIFEST.finditer(whole.text):
            if "kind: Secret" in manifest[0]:
                yield manifest.start(), Passage.of(manifest[0], "a.yaml")
    if whole.syntax is not Syntax.UNKNOWN:
        return
    for fenced in _FENCED.finditer(whole.text):
        if path := _FILE_FOR_LANGUAGE.get(fenced[1].lower()):
            yield fenced.start(2), Passage.of(fenced[2], path)
    for patched in _PATCHED_FILE.finditer(whole.text):
        hunks = _FIRST_COLUMN.sub(lambda column: "\n".ljust(len(column[0])), patched[2])
        yield patched.start(2), Passage.of(hunks, patched[1])
