"""As much of a diff as a budget has room for."""

from collections.abc import Sequence
from dataclasses import replace

from wideread.context.blocks import Block
from wideread.domain.text import counted, some_of
from wideread.index.hints import Role, hinted_role

_CUT = "[the rest of this diff did not fit]\n"
_FEWEST_TOKENS = 100


def fit_diffs(diffs: Sequence[Block], tokens: int) -> tuple[list[Block], list[str]]:
    """The blocks, and notes on what is missing. Source goes first, and short diffs before long ones."""
    kept, left = [], []
    for diff in sorted(
        diffs, key=lambda each: (each.tag == "diff", hinted_role(each.path) is not Role.SOURCE, each.tokens)
    ):
        if diff.tokens <= tokens:
            kept.append(diff)
            tokens -= diff.tokens
        else:
            left.append(diff)
    notes = []
    if left and tokens >= _FEWEST_TOKENS and (start := _start_of(left[0], tokens)):
        kept.append(start)
        notes.append(
            f"Only the start of the diff of {left.pop(0).path or 'the commit list'} fitted the budget."
        )
    if paths := [each.path for each in left if each.path]:
        notes.append(
            f"The budget had no room for the diffs of {counted(len(paths), 'file')}: {some_of(paths, 20)}."
        )
    return sorted(kept, key=lambda each: each.path), notes


def _start_of(diff: Block, tokens: int) -> Block | None:
    lines = diff.text.splitlines(keepends=True)
    count = len(lines) * tokens // diff.tokens
    while count > 3:
        start = replace(diff, text="".join(lines[:count]) + _CUT)
        if start.tokens <= tokens:
            return start
        count = count * 9 // 10
    return None
