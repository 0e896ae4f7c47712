"""Finding the fence that closes an edit whose code may hold fences of its own."""

import re
from collections.abc import Sequence

FENCE = re.compile(r"([ \t]*)(`{3,}|~{3,})[ \t]*([^`]*)")
UNCLEAR_END = "The closing fence is missing, or cannot be told from the code's own: use a longer one."


def closing_fences(opening: str, old: Sequence[str], after_new: Sequence[str]) -> list[int]:
    """Return where an edit's closing fence may be in `after_new`, from below `NEW:` to the next edit.

    A fence can close the edit if those in NEW then pair up as OLD's do, and so do those in the prose after it.
    """
    fences = [(at, found) for at, line in enumerate(after_new) if (found := _rival(opening, line))]
    is_bare = [not found[3] for _, found in fences]
    in_old = [not found[3] for line in old if (found := _rival(opening, line))]
    # OLD may start inside a fenced block, and then its first fence closes that.
    closers = [first for first in ((1, 0) if in_old else (1,)) if all(in_old[first::2])] or [1, 0]
    possible = [
        count
        for count in range(len(fences))
        if is_bare[count]
        and (count % 2 == len(in_old) % 2 or len(fences) == 1)
        and any(all(is_bare[first:count:2]) for first in closers)
        and (len(fences) - count) % 2 == 1
        and all(is_bare[count + 2 :: 2])
    ]
    return [
        fences[count][0]
        for count in possible
        if count == possible[-1] or not _is_code(after_new[fences[count][0] + 1 : fences[count + 1][0]], old)
    ]


def later_fences(opening: str, after_the_end: Sequence[str]) -> list[int]:
    """Return the positions of the fences that could end the edit if it did not end where it seems to."""
    return [at for at, line in enumerate(after_the_end) if (found := _rival(opening, line)) and not found[3]]


def is_inside_a_block(lines_above: Sequence[str]) -> bool:
    return sum(FENCE.fullmatch(line.rstrip()) is not None for line in lines_above) % 2 == 1


def _is_code(until_next_fence: Sequence[str], old: Sequence[str]) -> bool:
    """Prose after an edit does not repeat OLD. It starts with a blank line, or leads up to a block with a colon."""
    if any(line.strip() and line in old for line in until_next_fence):
        return True
    starts_at_once = bool(until_next_fence and until_next_fence[0].strip())
    return starts_at_once and not "".join(until_next_fence).rstrip().endswith(":")


def _rival(opening: str, line: str) -> re.Match[str] | None:
    """A fence that could be taken for the end: as long as the opening one, and not indented further."""
    found = FENCE.fullmatch(line.rstrip())
    return found if found and not found[1] and found[2].startswith(opening) else None
