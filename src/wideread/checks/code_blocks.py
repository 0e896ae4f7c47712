"""Finding the fenced blocks that are offered as the project's code, and are not in it."""

import re
from collections.abc import Iterator

from wideread.checks.english import introduces_an_example
from wideread.checks.places import looks_like_a_file
from wideread.checks.prose import Code, Prose, Sentence
from wideread.checks.references import Flaw, Reference, problem
from wideread.checks.spans import chain_in, is_a_path
from wideread.checks.vocabulary import Vocabulary
from wideread.domain.markdown import code_span
from wideread.domain.text import counted
from wideread.workspace.snapshot import Snapshot

_NOT_SOURCE = re.compile(
    r"(?:ba|z|power)?sh(?:ell)?\b|console|cmd|te?xt|plain|diff|patch|mermaid|dot|log|output|pycon|http|markdown|md"
)
_OFFERING = re.compile(
    r"\b(?:implement(?:ation|ed)|defin(?:ition|ed)|declar(?:ation|ed)|source|code|body|reads|signature|does this)\b",
    re.I,
)
_DEFINED = re.compile(r"\b(?:def|class|fn|func|function|struct|type|const) (?:\([^()\n]{1,80}\) )?(\w+)")
# Comments, and the numbers of lines.
_ADDED_BY_A_WRITER = re.compile(r"^\s*(?:#|//|/\*|\*|--|L?\d+[:|]).*|\s(?:#|//)\s.*")
_NUMBERED = re.compile(r"^[ \t]*L?\d+(?:[:|]|\s{2})", re.M)
_ELISION = re.compile(r"\.{3,}|…")
# A formatter may choose the spaces, the quotes and the commas at line ends.
_LAYOUT = re.compile(r"""[\s,;'"\\]+""")
_LEAST_TELLING = 4


def unverified_blocks(
    prose: Prose, references: list[Reference], vocabulary: Vocabulary, snapshot: Snapshot
) -> Iterator[Flaw]:
    cited = {prose.sentence_at(reference.start) for reference in references}
    for block in prose.blocks:
        lead = prose.sentence_at(block.start)
        is_introduced = lead.start <= block.start
        if _NOT_SOURCE.match(block.language) or (is_introduced and introduces_an_example(lead)):
            continue
        is_offered = _is_headed_by_a_file(block) or (
            is_introduced and (lead in cited or _offers(lead, block))
        )
        if is_offered and (flaw := _flaw_in(block, lead.last_word, vocabulary, snapshot)):
            yield flaw


def _is_headed_by_a_file(block: Code) -> bool:
    """A file may be named on the fence, as in `12:20:a.py`, or in a comment on the first line."""
    comment = block.text.partition("\n")[0].strip("#/ ").partition(":")[0]
    return is_a_path(comment) or any(map(looks_like_a_file, re.split(r"""[\s:="']""", block.language)))


def _offers(lead: Sentence, block: Code) -> bool:
    """Code that only uses what its lead names shows how to use it, and need not be in the project."""
    if any(is_a_path(span.text) for span in lead.spans):
        return True
    named = {word for span in lead.spans for word in chain_in(span.text)}
    return bool(
        block.language and (named & set(_DEFINED.findall(block.text)) or _OFFERING.search(lead.words))
    )


def _flaw_in(block: Code, at: int, vocabulary: Vocabulary, snapshot: Snapshot) -> Flaw | None:
    """A block passes if one file has each of its lines. Comments and what is left out do not count."""
    written = (_ADDED_BY_A_WRITER.sub("", line) for line in _NUMBERED.sub("", block.text).splitlines())
    pieces = [piece.strip() for line in written if "\x01" not in line for piece in _ELISION.split(line)]
    lines = [piece for piece in pieces if len(re.findall(r"\w", piece)) >= _LEAST_TELLING]
    probes = {max(re.findall(r"\w+", line), key=len) for line in lines}
    missing, nearest = _missing_from(vocabulary.past, lines), None
    for file in vocabulary.files(snapshot) if missing else ():
        if sum(probe in file.text for probe in probes) * 2 > len(probes):
            if not (absent := _missing_from(file.text, lines)):
                return None
            if len(absent) < len(missing):
                missing, nearest = absent, file.path
    if not missing:
        return None
    detail = "No file that was read has this code."
    if nearest:
        lacks = f"{len(missing)} of its {counted(len(lines), 'line')}"
        detail += f" The nearest is {code_span(nearest)}, which lacks {lacks}, starting with this one."
    return Flaw(problem("unverified_quote", missing[0], detail), at, (nearest,) if nearest else ())


def _missing_from(text: str, lines: list[str]) -> list[str]:
    squeezed = _LAYOUT.sub("", text)
    return [line for line in lines if _LAYOUT.sub("", line) not in squeezed]
