"""What a component is for, in its authors' words, and what it holds."""

import re
from collections import Counter
from collections.abc import Mapping
from posixpath import basename, splitext

from wideread.features.map.architecture.grouping import Part, main_folder
from wideread.workspace.snapshot import Snapshot

_FRONT_FILES = ("__init__.py", "doc.go", "mod.rs", "lib.rs")
_OPENINGS = {
    ".py": re.compile(r"""\A(?:\s|#[^\n]*)*+r?(\"\"\"|''')\s*(?P<text>.*?)(?:\1|\Z)""", re.S),
    ".rs": re.compile(r"^(?P<text>(?://! [^#\[!<].*\n)+)", re.M),
    ".go": re.compile(r"^(?P<text>// Package .*\n(?:// .+\n)*)", re.M),
}
_RULED_LINE = re.compile(r"^[ \t]*+([~=*#^-])\1{2,}[ \t]*+$", re.M)
_OPENING_CHARACTERS = 3_000
_LONGEST = 200


def stated_purpose(part: Part, snapshot: Snapshot) -> str:
    """The first sentence of a module's or package's own documentation."""
    fronts = [part.path] if part.kind == "file" else [f"{part.path}/{name}" for name in _FRONT_FILES]
    for path in fronts if part.kind != "group" else []:
        opening = _OPENINGS.get(splitext(path)[1])
        if opening and path in snapshot.files:
            found = opening.search(snapshot.load(path).text[:_OPENING_CHARACTERS])
            text = _first_paragraph(found["text"]) if found else ""
            sentence = re.split(r"(?<=\.) (?=[A-Z])", text)[0]
            if (
                sentence
                and len(sentence) <= _LONGEST
                and not re.search("copyright|licen[cs]e", sentence, re.I)
            ):
                return f"{sentence.rstrip('.:')}."
    return ""


def _first_paragraph(text: str) -> str:
    """Return the first paragraph, passing over a title that only repeats the module's name."""
    blocks = re.split(r"\n\s*\n", _RULED_LINE.sub("\n", re.sub(r"(?m)^//!?", "", text)))
    paragraphs = [" ".join(block.split()) for block in blocks if block.strip()]
    if paragraphs and re.fullmatch(r"[\w./-]+", paragraphs[0]) and _RULED_LINE.search(text):
        paragraphs = paragraphs[1:]
    return paragraphs[0] if paragraphs and not paragraphs[0].startswith((":", "..", "@")) else ""


def main_contents(part: Part, links: Mapping[str, int]) -> list[str]:
    """Name what is directly in a component, past any wrapper folders, the most connected first."""
    scores: Counter[str] = Counter()
    folder = main_folder(part.files, share=1)
    for path in part.files if part.kind != "file" else []:
        inner = path.removeprefix(f"{folder}/")
        scores[inner.partition("/")[0] if "/" in inner else splitext(basename(inner))[0]] += 1 + links.get(
            path, 0
        )
    return [name for name, _ in scores.most_common() if name not in ("__init__", "index", "mod")]
