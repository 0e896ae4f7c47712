"""Turning a match into changes to the file's own text, which keep its line endings and its secrets.

A model sees a mask for a secret, and U+FFFD for a byte that could not be decoded. An edit may keep such a
stand-in, and then the file's own bytes stay where they are, or it may remove one. It cannot add or move one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wideread.domain.secrets import MASK, WITHHELD
from wideread.features.edits.checks.match import LineMatch
from wideread.features.edits.checks.stretches import Stretch, stretches
from wideread.features.edits.model import Change, EditBlock, Reason, Rejected, Repair
from wideread.workspace.original import Original

_MASK = re.compile(re.escape(MASK))
# In a file that is not UTF-8, even what could be decoded is suspect, and a character's last byte may be ASCII.
_MASK_OR_FOREIGN = re.compile(rf"{_MASK.pattern}|(?:[^\x00-\x7f](?:(?!{_MASK.pattern})[@-~])?)+")


def changes_for(match: LineMatch, block: EditBlock, original: Original) -> list[Change]:
    if match.new is None:
        raise Rejected(
            Reason.NOT_FOUND,
            "OLD is not indented as in the file, and it is unclear how NEW should be.",
            [match.top + 1],
        )
    refuse_new_stand_ins(match.old, match.new)
    top, last = match.top, match.bottom - 1
    ending = original.endings[top] or original.endings[top - 1] or "\n"

    lines = []
    for is_equal, old, new in stretches(match.old, match.new):
        if is_equal:
            # What the model left alone stays as the file has it, trailing whitespace and all.
            lines += [(original.lines[top + n], original.endings[top + n] or ending) for n in old]
        else:
            lines += [(match.new[n], ending) for n in new]

    spans_lines = len(match.old) > 1 or len(match.new) != 1
    repairs = match.repairs | (
        {Repair.LINE_ENDINGS} if spans_lines and ending != block.line_ending else set()
    )
    start, end = original.offset(top), original.offset(last, len(original.lines[last]))
    if not lines:
        return [Change(*_with_a_line_ending(start, end, top, last, original), "", repairs, (block,))]
    while not original.endings[last] and len(lines) > 1 and not lines[-1][0]:
        lines.pop()  # The file has no last newline, and a blank line here would give it one.
    text = "".join(line + ends for line, ends in lines).removesuffix(lines[-1][1])
    edges, pieces = [start, end], [text]
    if any(map(original.has_secret, range(top, last + 1))) or not original.decoded.is_clean:
        stand_ins = StandIns(original, top, match.old)
        edges[1:1] = [edge for span in stand_ins.kept(match.new) for edge in span]
        pieces = stand_ins.split(text)
    return [
        Change(start, end, piece, repairs, (block,))
        for start, end, piece in zip(edges[::2], edges[1::2], pieces, strict=True)
        if original.text[start:end] != piece
    ]


def _with_a_line_ending(start: int, end: int, top: int, last: int, original: Original) -> tuple[int, int]:
    """Deleted lines take an ending along: the one above, if the file has none at its end."""
    if original.endings[last] or top == 0:
        return start, end + len(original.endings[last])
    return start - len(original.endings[top - 1]), end


class _StandIn(NamedTuple):
    """A mask or an undecoded character, with the text of the file that it stands for."""

    line: int
    look: str
    """How it reads. A mask's includes the characters beside it, as other quotes would change its value."""
    span: tuple[int, int]
    value: str


def refuse_new_stand_ins(old: Sequence[str], new: Sequence[str]) -> None:
    before, after = "\n".join(old), "\n".join(new)
    if after.count(WITHHELD) > before.count(WITHHELD):
        detail = (
            "NEW needs a real secret, which no edit writes. Put the value in by hand, or ask for another."
        )
        raise Rejected(Reason.SECRET, detail, is_final=True)
    if after.count(MASK) > before.count(MASK):
        detail = f"NEW adds {MASK}. A secret cannot be copied or moved: read it from the environment, or use a dummy."
        raise Rejected(Reason.SECRET, detail)
    if after.count("\ufffd") > before.count("\ufffd"):
        raise Rejected(
            Reason.ENCODING,
            "NEW adds U+FFFD, which stands for a character that was lost. Use only ASCII there.",
        )


class StandIns:
    """The stand-ins in the lines of `original` that start at `top`, which the model quoted as `old`."""

    def __init__(self, original: Original, top: int, old: Sequence[str]) -> None:
        self._original, self._top = original, top
        self._old = [line.strip() for line in old]
        self._pattern = _MASK if original.decoded.is_clean else _MASK_OR_FOREIGN
        self._by_line = [list(self._in_line(line)) for line in range(len(old))]

    def split(self, new_text: str) -> list[str]:
        """Return the pieces of NEW between its stand-ins."""
        return self._pattern.split(new_text)

    def kept(self, new: Sequence[str]) -> list[tuple[int, int]]:
        """Return, for each stand-in in NEW, the span of the file that it stands for."""
        kept: list[_StandIn] = []
        for stretch in stretches(self._old, [line.strip() for line in new]):
            available = [stand_in for line in stretch.old for stand_in in self._by_line[line]]
            looks = [_look(found) for line in stretch.new for found in self._pattern.finditer(new[line])]
            if stretch.is_equal:
                kept += available
            elif stretch.old or stretch.new:
                self._refuse_among_twins(stretch)
                kept += _chosen(looks, available)
        return [stand_in.span for stand_in in kept]

    def _in_line(self, line: int) -> Iterator[_StandIn]:
        original, number = self._original, self._top + line
        for found in self._pattern.finditer(original.lines[number]):
            start, end = (original.offset(number, column) for column in found.span())
            yield _StandIn(line, _look(found), (start, end), original.text[start:end])

    def _refuse_among_twins(self, stretch: Stretch) -> None:
        """Of lines that read alike but differ on disk, there is no telling which one stays or moves."""
        twins = defaultdict(list)
        for line, stand_ins in enumerate(self._by_line):
            if stand_ins:
                twins[self._old[line]].append(line)
        for lines in twins.values():
            sides = {(line >= stretch.old.start) + (line >= stretch.old.stop) for line in lines}
            values = {tuple(stand_in.value for stand_in in self._by_line[line]) for line in lines}
            if len(sides) > 1 and len(values) > 1:
                raise _unclear(self._by_line[lines[0]][0].look)


def _chosen(looks: list[str], available: list[_StandIn]) -> Iterator[_StandIn]:
    """Pair each look with a stand-in, in order. It must not matter which of several is taken."""
    following = iter(available)
    for look in looks:
        if len({stand_in.value for stand_in in available if stand_in.look == look}) > 1:
            raise _unclear(look)
        found = next((stand_in for stand_in in following if stand_in.look == look), None)
        if found is None and MASK in look:
            raise Rejected(Reason.SECRET, f"The edit moves {MASK}, or changes the quotes around it.")
        if found is None:
            detail = "The file is not UTF-8, so an edit can add only ASCII, and cannot move other characters."
            raise Rejected(Reason.ENCODING, detail)
        yield found


def _look(found: re.Match[str]) -> str:
    if found[0] != MASK:
        return found[0]
    line, (start, end) = found.string, found.span()
    return line[:start].lstrip()[-1:] + MASK + line[end:].rstrip()[:1]


def _unclear(look: str) -> Rejected:
    reason, what = (Reason.SECRET, MASK) if MASK in look else (Reason.ENCODING, "text that is not UTF-8")
    return Rejected(
        reason,
        f"OLD has {what} twice, and it is unclear which goes where. Write smaller edits, each with one.",
    )
