"""A proposal as its caller gets it, in JSON and in Markdown, whether a model or the index wrote it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from pydantic import Field

from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.markdown import code_block, code_span
from wideread.domain.results import Problem, Result, Wire, absent_when_none
from wideread.domain.text import counted, some_of, split_lines, to_json
from wideread.features.edits.checks.guarded import COMMAND_PLACES
from wideread.features.edits.checks.review import EditFormat, EditVerdict
from wideread.features.edits.consequences import tests_to_run
from wideread.features.edits.model import Edit, EditKind, Reason, Repair
from wideread.features.edits.recipe import recipe_for
from wideread.formats.diff import rows_of
from wideread.settings.files import PROJECT_FILE
from wideread.toolkit.call import Call
from wideread.toolkit.modes import CODEMENTOR_FOLDER

GUARDED = (PROJECT_FILE, ".wideread", CODEMENTOR_FOLDER, *COMMAND_PLACES)
_MOST_PROBLEMS = 50
_MOST_TESTS = 15


class ProposedEdit(Wire):
    """An edit that passed every check."""

    path: str
    kind: EditKind
    to: str | None = absent_when_none("For a move: the new path.")
    line: int = Field(description="Where oldText starts, before any edit.")
    old_text: str
    new_text: str
    repairs: list[Repair]
    masked: bool | None = absent_when_none(
        "True if only apply_edits can apply it: the texts hide some bytes."
    )


class RejectedEdit(Wire):
    """An edit that failed a check, and why."""

    path: str
    reason: Reason
    detail: str


class Proposal(Result):
    """A change that has been checked, and that `apply_edits` can write."""

    summary: str
    complete: bool = Field(
        description="False if an edit was rejected or is missing, or there is a certain problem."
    )
    rejected: list[RejectedEdit] = []
    problems: list[Problem] = Field([], description="What it would break. Places are those after the edits.")
    tests: list[str] = Field([], description="Files of tests that reach the changed code, the nearest first.")
    diff: str | None = absent_when_none("For the format diff.")
    tool_calls: list[dict[str, Any]] | None = absent_when_none("For the format tool_calls.")
    edits: list[ProposedEdit] = []


def proposal_of(
    summary: str,
    verdict: EditVerdict,
    problems: Sequence[Problem],
    change: ProjectChange | None,
    form: EditFormat,
    call: Call,
) -> Proposal:
    """Return a proposal, for its caller to say whether it is complete, and have the call save how to apply it."""
    call.ledger.attachment = recipe_for(verdict.edits)
    tests = tests_to_run(change, call.notes)
    call.ledger.drawing.add_sent(tests)
    for items, most, what in ((problems, _MOST_PROBLEMS, "problem"), (tests, _MOST_TESTS, "test file")):
        if len(items) > most:
            call.notes.append(f"Only the first {most} of {counted(len(items), what)} are listed.")
    return Proposal(
        summary=summary + _advice_on_applying(verdict.edits, form),
        complete=False,
        rejected=[
            RejectedEdit(path=found.path, reason=found.reason, detail=found.detail)
            for found in verdict.rejections
        ],
        problems=list(problems[:_MOST_PROBLEMS]),
        tests=tests[:_MOST_TESTS],
        diff=verdict.diff if form == "diff" or call.caller.is_a_person else None,
        tool_calls=list(map(_tool_call, _callable(verdict.edits))) if form == "tool_calls" else None,
        edits=list(map(_proposed, verdict.edits)),
    )


def _advice_on_applying(edits: list[Edit], form: EditFormat) -> str:
    advice = ""
    if masked := [str(number) for number, edit in enumerate(edits, 1) if edit.is_masked]:
        advice += (
            "\n\nWrite this change with apply_edits (`wideread apply`), not by hand: the text shown for edit "
            f"{some_of(masked)} hides a secret or bytes that are not UTF-8."
        )
    last = {edit.path: number for number, edit in enumerate(edits, 1) if edit.kind == "move"}
    if any(last.get(edit.to, 0) > number for number, edit in enumerate(edits, 1)):
        advice += "\n\nSome files trade places, so the moves cannot be made one by one. Use apply_edits."
    if form == "tool_calls" and (left := range(len(_callable(edits)) + 1, len(edits) + 1)):
        advice += (
            f"\n\nA tool call cannot move or delete a file, so toolCalls lacks edit {some_of(list(map(str, left)))}. "
            "Make the calls and then the rest of `edits` yourself, or write the whole change with apply_edits."
        )
    return advice


def _callable(edits: list[Edit]) -> list[Edit]:
    """Return the edits before the first move or deletion. Any later one may need the path that this frees."""
    return list(takewhile(lambda edit: edit.kind in ("replace", "create"), edits))


def _proposed(edit: Edit) -> ProposedEdit:
    return ProposedEdit(
        path=edit.path,
        kind=edit.kind,
        to=edit.to or None,
        line=edit.line,
        old_text=edit.old_text,
        new_text=edit.new_text,
        repairs=sorted(edit.repairs),
        masked=edit.is_masked or None,
    )


def _tool_call(edit: Edit) -> dict[str, Any]:
    if edit.old_text:
        arguments = {
            "command": "str_replace",
            "path": edit.path,
            "old_str": edit.old_text,
            "new_str": edit.new_text,
        }
    else:
        arguments = {"command": "create", "path": edit.path, "file_text": edit.new_text}
    return {"name": "str_replace_based_edit_tool", "input": arguments}


def render(result: Proposal) -> str:
    rejected = [
        f"- Rejected in {code_span(rejection.path or '?')} ({rejection.reason}): {code_span(rejection.detail)}"
        for rejection in result.rejected
    ]
    listed = [
        f"{number}. {edit.kind} {_place(edit)}"
        + (f" (repaired: {', '.join(edit.repairs)})" if edit.repairs else "")
        for number, edit in enumerate(result.edits, 1)
    ]
    tests = f"Tests that reach it: {', '.join(map(code_span, result.tests))}." if result.tests else ""
    if result.tool_calls:
        shown = code_block(to_json(result.tool_calls, indent=2), "json")
    else:
        diff = (result.diff or "".join(map(_sketch, result.edits))).replace("\r\n", "\n").removesuffix("\n")
        shown = diff and code_block(diff, "diff")
    return "\n\n".join(
        filter(
            None,
            [result.summary, "\n".join([*rejected, *problem_lines(result)]), shown, "\n".join(listed), tests],
        )
    )


def problem_lines(result: Proposal) -> list[str]:
    """Return a line for each piece of evidence, with all the places that share it."""
    places = defaultdict(list)
    for problem in result.problems:
        place = f"{problem.path}:{problem.line}" if problem.line else problem.path or "?"
        places[problem.certainty or "", problem.kind, problem.detail].append(code_span(place))
    return [
        f"- {certainty.capitalize()} {kind} at {', '.join(shared)}: {detail}"
        for (certainty, kind, detail), shared in places.items()
    ]


def _place(edit: ProposedEdit) -> str:
    if edit.to:
        return f"{code_span(edit.path)} to {code_span(edit.to)}"
    return code_span(edit.path if edit.kind == "delete" else f"{edit.path}:{edit.line}")


def _sketch(edit: ProposedEdit) -> str:
    """Show an edit like a diff, for reading only, when there is no true diff."""
    if edit.kind in ("move", "delete"):
        return ""
    old, new = split_lines(edit.old_text), split_lines(edit.new_text)
    lines = [row.sign + row.text for row in rows_of(old, new)]
    return "\n".join([f"--- a/{edit.path}", f"+++ b/{edit.path}", f"@@ line {edit.line} @@", *lines, ""])
