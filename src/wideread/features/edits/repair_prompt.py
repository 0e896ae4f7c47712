"""The prompt that sends rejected edits back, with the real lines nearest to each."""

from collections import defaultdict
from difflib import get_close_matches

from wideread.context.blocks import Block, render
from wideread.context.prompt import DATA_RULE, Task
from wideread.domain.source import SourceFile
from wideread.domain.text import tokens_in
from wideread.features.edits.checks.parse import as_format_a
from wideread.features.edits.model import Rejection
from wideread.models.interface import Prompt
from wideread.workspace.snapshot import Snapshot

_RULES = """\
Some edits that were written for the request at the end could not be applied. Each is in a `rejected` block, \
after the reason, and `part` blocks show the real lines nearest to it. Write each again, corrected. The other \
edits were accepted: do not repeat them. No edit has been applied yet. When OLD occurs more than once, add \
lines to it, or give the line on which it starts: **FILE: path:LINE**.
"""
_MARGIN = 8
_MOST_PLACES = 4
_LONGEST_PART = 6000


def repair_prompt(
    task: Task, rejections: list[Rejection], snapshot: Snapshot, attempt: int, budget: int
) -> tuple[Prompt, list[Rejection]]:
    """The prompt, and the rejections for which the budget had room."""
    system, closing = _RULES + DATA_RULE + task.rules, f"\nAttempt {attempt}.{task.closing}"
    room = budget - tokens_in(system) - tokens_in(closing)
    blocks, included = [], []
    for rejection in rejections:
        written = rejection.written or "\n".join(map(as_format_a, rejection.blocks))
        shown = [Block("rejected", f"{rejection.detail}\n{written}"), *_real_lines(rejection, snapshot)]
        if (cost := sum(block.tokens for block in shown)) <= room:
            blocks += shown
            included.append(rejection)
            room -= cost
    return Prompt(system, render(blocks) + closing), included


def _real_lines(rejection: Rejection, snapshot: Snapshot) -> list[Block]:
    if rejection.path not in snapshot.files:
        return []
    file = snapshot.load(rejection.path)
    first = rejection.blocks[0] if rejection.blocks else None
    old = first.old if first else tuple(rejection.written.split("\n"))
    lines = rejection.lines[:_MOST_PLACES] or [_nearest_line(old, file) or (first and first.hint) or 1]
    spans: list[tuple[int, int]] = []
    for line in (min(line, len(file.lines)) for line in lines):
        top, bottom = max(1, line - _MARGIN), min(len(file.lines), line + len(old) + _MARGIN)
        spans.append((spans.pop()[0] if spans and top <= spans[-1][1] else top, bottom))
    return [
        Block(
            "part",
            file.excerpt(top, bottom)[:_LONGEST_PART],
            file.path,
            f"{top}-{bottom} of {len(file.lines)}",
        )
        for top, bottom in spans
    ]


def _nearest_line(old: tuple[str, ...], file: SourceFile) -> int | None:
    """Where OLD would start, by a vote of its lines. Similarity only chooses what the model is shown."""
    positions = defaultdict(list)
    for number, line in enumerate(file.lines, 1):
        positions[line.strip()[:200]].append(number)
    wanted = [(at, line.strip()[:200]) for at, line in enumerate(old) if line.strip()]
    known = [(at, line) for at, line in wanted if line in positions]
    if not any(len(positions[line]) == 1 for _, line in known):
        known += [
            (at, near) for at, line in wanted[:3] for near in get_close_matches(line, positions, 1, 0.5)
        ]
    votes: defaultdict[int, float] = defaultdict(float)
    for at, line in known:
        for number in positions[line]:
            votes[max(1, number - at)] += 1 / len(positions[line])
    return max(votes, key=votes.__getitem__, default=None)
