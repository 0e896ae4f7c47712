"""Finding the one place in a file that an edit's OLD means. There is no matching by similarity."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from wideread.checks.quotes import splits_word
from wideread.domain.secrets import MASK
from wideread.domain.text import some_of
from wideread.features.edits.model import EditBlock, Reason, Rejected, Repair


class Fit(IntEnum):
    """How closely OLD matches the file's lines, from best to worst."""

    EXACT = 0
    TRAILING_WHITESPACE = 1
    INDENTATION = 2
    INSIDE_LINES = 3


@dataclass(frozen=True)
class LineMatch:
    """Whole lines of the file, from `top` (counted from 0), and the edit restated for them."""

    top: int
    old: tuple[str, ...]
    new: tuple[str, ...] | None
    """None if NEW cannot safely take the indentation shift that OLD needs."""
    fit: Fit
    repairs: frozenset[Repair] = frozenset()

    @property
    def bottom(self) -> int:
        return self.top + len(self.old)


class Matcher:
    """Finds the place of each edit in one file."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._text = "\n".join(lines)
        self._positions = defaultdict(list)
        for position, line in enumerate(lines):
            self._positions[line.strip()].append(position)

    def find(self, block: EditBlock) -> LineMatch:
        old, new = _without_blank_edges(block.old, block.new)
        matches = list(self._whole_lines(block.old, block.new)) if old != block.old else []
        if not matches:
            repair = {Repair.TRAILING_WHITESPACE} if old != block.old else set()
            matches = [replace(match, repairs=match.repairs | repair) for match in self._matches(old, new)]
        if not matches:
            raise Rejected(Reason.NOT_FOUND, "OLD is not in the file, as whole lines.")
        return self._choose(matches, block)

    def _matches(self, old: tuple[str, ...], new: tuple[str, ...]) -> list[LineMatch]:
        whole = {match.top: match for match in self._whole_lines(old, new)}
        return [*whole.values(), *(match for match in self._inside_lines(old, new) if match.top not in whole)]

    def _choose(self, matches: list[LineMatch], block: EditBlock) -> LineMatch:
        best_fit = min(match.fit for match in matches)
        best = [match for match in matches if match.fit == best_fit]
        hinted = _at_hint(best, block.hint)
        rivals = [] if hinted else [match for match in matches if match.top + 1 == block.hint]
        if len(rivals) == 1 and "\n".join(block.old) in "\n".join(
            self._lines[rivals[0].top : rivals[0].bottom]
        ):
            return rivals[0]
        # When the hint points to a looser match than the text does, neither is trusted.
        if len(candidates := hinted or best + rivals) == 1:
            return candidates[0]
        lines = sorted(match.top + 1 for match in best + rivals)
        detail = f"OLD occurs {len(lines)} times, at lines {some_of(list(map(str, lines)), 8)}."
        raise Rejected(Reason.AMBIGUOUS, detail, lines)

    def _whole_lines(self, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[LineMatch]:
        stripped = [line.strip() for line in old]
        anchor = min(range(len(old)), key=lambda at: len(self._positions.get(stripped[at], ())))
        for position in self._positions.get(stripped[anchor], ()):
            top = position - anchor
            real = self._lines[top : top + len(old)] if top >= 0 else []
            if [line.strip() for line in real] == stripped and (match := _aligned(top, real, old, new)):
                yield match

    def _inside_lines(self, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[LineMatch]:
        """Yield exact matches of OLD that start or end in the middle of a line, though not of a word."""
        text, wanted = self._text, "\n".join(old)
        start, top, counted_to = text.find(wanted), 0, 0
        while start >= 0:
            end = start + len(wanted)
            if not any(splits_word(text, at) or _splits_a_mask(text, at) for at in (start, end)):
                top, counted_to = top + text.count("\n", counted_to, start), start
                real = tuple(self._lines[top : top + len(old)])
                column = start - text.rfind("\n", 0, start) - 1
                whole = "\n".join(real)
                before, after = whole[:column], whole[column + len(wanted) :]
                if not _was_meant_as_whole_lines(before, after, adds_lines=len(new) > len(old)):
                    restated = before + "\n".join(new) + after
                    yield LineMatch(top, real, tuple(restated.split("\n")), Fit.INSIDE_LINES)
            start = text.find(wanted, start + 1)


def _splits_a_mask(text: str, at: int) -> bool:
    return MASK in text[max(0, at - len(MASK) + 1) : at + len(MASK) - 1]


def _was_meant_as_whole_lines(before: str, after: str, adds_lines: bool) -> bool:
    """Return True if the model misremembered a line, so that splicing NEW into it would mangle it."""
    is_commented_out = before.strip() in ("#", "//", "--", ";", "/*", "<!--")
    is_part_of_a_name = not before.strip() and re.match(r"\.\w", after) is not None
    return is_commented_out or is_part_of_a_name or (adds_lines and bool(after.strip()))


def _at_hint(matches: list[LineMatch], hint: int | None) -> list[LineMatch]:
    """Return the matches on the hinted line. Near is not enough, as a model can only guess line numbers."""
    starting = [match for match in matches if match.top + 1 == hint]
    return starting or [match for match in matches if hint and match.top < hint <= match.bottom]


def _aligned(top: int, real: list[str], old: tuple[str, ...], new: tuple[str, ...]) -> LineMatch | None:
    """Match lines that differ at most in the whitespace at their ends, if that can be repaired."""
    if tuple(real) == old:
        return LineMatch(top, old, new, Fit.EXACT)
    pairs = [(theirs, ours) for theirs, ours in zip(real, old, strict=True) if ours.strip()]
    shifts = {_shift(_indentation(theirs), _indentation(ours)) for theirs, ours in pairs}
    shift = shifts.pop()
    if shifts or shift is None:
        return None
    if shift == ("", ""):
        return LineMatch(top, old, new, Fit.TRAILING_WHITESPACE, frozenset({Repair.TRAILING_WHITESPACE}))
    if len(old) == 1 and _may_be_indented_already(old[0], new, shift[1]):
        return LineMatch(top, tuple(real), None, Fit.INDENTATION)
    repairs = {Repair.INDENTATION}
    if any(theirs.lstrip() != ours.lstrip() for theirs, ours in pairs):
        repairs.add(Repair.TRAILING_WHITESPACE)
    return LineMatch(
        top, _shifted(old, *shift) or old, _shifted(new, *shift), Fit.INDENTATION, frozenset(repairs)
    )


def _may_be_indented_already(old: str, new: tuple[str, ...], missing: str) -> bool:
    """One line of OLD cannot show whether NEW is short of the same indentation, or only its first line is."""
    lines = [line for line in new if line.strip()]
    if not missing or not lines or _indentation(old):
        return False
    if _indentation(lines[0]):
        return True
    opens_a_block = lines[0].rstrip().endswith((":", "(", "[", "{", ",", "\\", "=", ">"))
    return len(lines) > 1 and not opens_a_block and all(line.startswith(missing) for line in lines[1:])


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _shift(real: str, written: str) -> tuple[str, str] | None:
    """What to take off the front of a written line, and what to put there."""
    if real.endswith(written):
        return "", real[: len(real) - len(written)]
    return (written[: len(written) - len(real)], "") if written.endswith(real) else None


def _shifted(lines: Sequence[str], off: str, on: str) -> tuple[str, ...] | None:
    if any(line.strip() and not line.startswith(off) for line in lines):
        return None
    return tuple(on + line.removeprefix(off) if line.strip() else line.removeprefix(off) for line in lines)


def _without_blank_edges(
    old: tuple[str, ...], new: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Blank lines around OLD may only be layout. NEW loses as many of its own."""
    for edge, rest in ((0, slice(1, None)), (-1, slice(None, -1))):
        while not old[edge].strip():
            old = old[rest]
            new = new[rest] if new and not new[edge].strip() else new
    return old, new
