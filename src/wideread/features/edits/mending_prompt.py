"""The prompt that tells a model what its edits would break, with the code at each place."""

from collections.abc import Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.context.blocks import Block, render, tokens_of
from wideread.context.prompt import DATA_RULE, Task
from wideread.context.repo_map import outline_of
from wideread.domain.results import Problem
from wideread.domain.text import tokens_in
from wideread.features.edits.checks.parse import as_format_a
from wideread.features.edits.model import Placed
from wideread.index.index import Index
from wideread.languages.imports import Reach
from wideread.models.interface import Prompt

_RULES = """\
The `edit` blocks were written for the request at the end, and accepted. But with them the project would break, \
as each `problem` block says. Write the further edits that mend this, and do not repeat the others. No edit has \
been applied yet: `part` blocks show the files as they still are, and OLD comes from those. To correct an \
accepted edit, write all of it again with the same OLD, or with more lines around it, and it replaces that edit. \
An `outline` block lists what a file defines.
"""
_MARGIN = 12
_STRETCH = 30
_MOST_OUTLINES = 8
_LONGEST_LINE = 400
_SHARE_FOR_PROBLEMS = 0.6


def mending_prompt(
    task: Task,
    problems: list[Problem],
    change: ProjectChange,
    accepted: list[Placed],
    index: Index,
    attempt: int,
    budget: int,
) -> tuple[Prompt | None, list[str]]:
    """Return the prompt, and the files that it shows. There is none if no problem fits the budget."""
    system, closing = _RULES + DATA_RULE + task.rules, f"\nAttempt {attempt}.{task.closing}"
    room = budget - tokens_in(system) - tokens_in(closing)
    told: dict[Block, None] = {}
    for problem in problems:
        more = told | dict.fromkeys(_about(problem, change, index))
        if tokens_of(more) <= room * _SHARE_FOR_PROBLEMS:
            told = more
    if not told:
        return None, []
    room -= tokens_of(told)
    faulty = {change.origin_of(problem.path or "") or problem.path for problem in problems}
    edits = [
        Block("edit", as_format_a(edit.block))
        for edit in sorted(accepted, key=lambda edit: edit.path not in faulty)
    ]
    background = []
    for block in [*edits, *_outlines(problems, change, index)]:
        if block.tokens <= room:
            background.append(block)
            room -= block.tokens
    blocks = [*background, *told]
    return Prompt(system, render(blocks) + closing), [block.path for block in blocks if block.path]


def _about(problem: Problem, change: ProjectChange, index: Index) -> Iterator[Block]:
    """Yield a problem, the lines around it as they still are, and the imports of its file."""
    path, line = problem.path or "", problem.line or 1
    code = change.after.snapshot.load(path).excerpt(line, line).strip()[:_LONGEST_LINE]
    writer = (
        "An edit wrote this line" if change.line_before(path, line) is None else "No edit touches this line"
    )
    yield Block("problem", f"In {path}: {_evidence(problem, change, index)}\n{writer}: {code}")
    if (origin := change.origin_of(path)) is None or origin not in index.snapshot.files:
        return
    file = index.snapshot.load(origin)
    kept = (change.line_before(path, earlier) for earlier in range(line, 0, -1))
    # Whole stretches of a file are shown, so that neighbouring problems share them.
    middle = next((found[1] for found in kept if found), 1)
    stretches = {0, *((at - 1) // _STRETCH for at in (max(1, middle - _MARGIN), middle + _MARGIN))}
    for top in sorted(stretch * _STRETCH + 1 for stretch in stretches):
        if top <= (bottom := min(top + _STRETCH - 1, len(file.lines))):
            yield Block("part", file.excerpt(top, bottom), origin, f"{top}-{bottom} of {len(file.lines)}")


def _evidence(problem: Problem, change: ProjectChange, index: Index) -> str:
    """Evidence that names a file which the request leaves out may quote it too, and so is not sent."""
    left_out = change.before.snapshot.files.keys() - index.snapshot.files.keys()
    if any(path in problem.detail for path in left_out):
        return f"{problem.kind}: `{problem.text}`. The evidence is in a file that you may not see."
    return problem.detail


def _outlines(problems: list[Problem], change: ProjectChange, index: Index) -> Iterator[Block]:
    """A name that does not exist is mended with one that does: in the file itself, or in one that it imports."""
    imports = change.after.imports.imports
    paths = [problem.path or "" for problem in problems if problem.kind != "dangling_reference"]
    imported = [
        link.target for path in paths for link in imports.get(path, ()) if link.reach is Reach.INTERNAL
    ]
    sendable = [path for path in dict.fromkeys([*paths, *imported]) if path in index.snapshot.files]
    for path in sendable[:_MOST_OUTLINES]:
        yield Block("outline", outline_of(index.symbols(path)), path)
