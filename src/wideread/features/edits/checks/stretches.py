"""Lining up two lists of lines."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# Aligning lines can take quadratic time. Beyond this, a stretch simply counts as replaced.
_MOST_LINES_TO_ALIGN = 1000


class Stretch(NamedTuple):
    """Positions in the old and the new lines that correspond."""

    is_equal: bool
    old: range
    new: range


def stretches(old: Sequence[str], new: Sequence[str]) -> Iterator[Stretch]:
    """Two lists of lines, cut into stretches that are equal or not."""
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    old_end, new_end = len(old) - tail, len(new) - tail
    yield Stretch(True, range(head), range(head))
    if max(old_end, new_end) - head > _MOST_LINES_TO_ALIGN:
        yield Stretch(False, range(head, old_end), range(head, new_end))
    else:
        for tag, a, b, c, d in SequenceMatcher(None, old[head:old_end], new[head:new_end]).get_opcodes():
            yield Stretch(tag == "equal", range(head + a, head + b), range(head + c, head + d))
    yield Stretch(True, range(old_end, len(old)), range(new_end, len(new)))
