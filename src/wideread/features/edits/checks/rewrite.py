"""Turning a match into changes to the file's own text, which keep its line endings and its secrets.

A model sees a mask for a secret, and U+FFFD for a byte that could not be decoded. An edit may keep such a
stand-in, and then the file's own bytes stay where they are, or it may remove one. It cannot add or move one.
"""

from wideread.features.edits.checks.match import Match
from wideread.features.edits.checks.stand_ins import StandIns, refuse_new_stand_ins
from wideread.features.edits.checks.stretches import stretches
from wideread.features.edits.model import Block, Change, Reason, Rejected, Repair
from wideread.workspace.original import Original


def changes_for(match: Match, block: Block, original: Original) -> list[Change]:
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
