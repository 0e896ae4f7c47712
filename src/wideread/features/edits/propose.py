"""`propose_edits`: a change as edits that have been checked, so they can be applied unread."""

from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pydantic import Field

from wideread.checks.citations import with_places
from wideread.consult.consultation import dry_run, incomplete, receipt_of
from wideread.consult.inquiry import Inquiry
from wideread.consult.receipts import nothing_to_read, receipt_for
from wideread.context.prompt import Task
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.markdown import code_block, code_span
from wideread.domain.results import Result, Wire, absent_when_none
from wideread.domain.secrets import WITHHELD
from wideread.domain.text import counted, some_of, split_lines, to_json
from wideread.features.edits.checks.guarded import COMMAND_PLACES, EditGuard
from wideread.features.edits.checks.review import EditFormat, Review
from wideread.features.edits.editing import Editing
from wideread.features.edits.model import Edit, EditKind, Reason, Repair
from wideread.features.edits.recipe import recipe_for
from wideread.formats.diff import rows_of
from wideread.index.index import Index
from wideread.models.chain import how_to_add_a_model, model_chain
from wideread.models.interface import Model
from wideread.settings.files import PROJECT_FILE
from wideread.toolkit.briefing import Briefed, briefed, method_for
from wideread.toolkit.call import Call
from wideread.toolkit.inquiring import inquiry_for
from wideread.toolkit.modes import CODEMENTOR_FOLDER
from wideread.toolkit.record import Annotations, Tool
from wideread.toolkit.requests import FreeText, ShortText
from wideread.workers import Worker

_GUARDED = (PROJECT_FILE, ".wideread", CODEMENTOR_FOLDER, *COMMAND_PLACES)
_RULES = """\
Make the whole change that is requested, and no other. Start with a summary of one to three sentences, then \
write each edit like this:

**FILE: path/from/the/root.py**
````
OLD:
whole lines, copied exactly from the file
NEW:
the lines that replace them
````

OLD must occur only once in the file: keep it short, but add neighbouring lines until it does. Every OLD is \
looked up in the file as you were shown it, so edits must not overlap or build on each other. To insert, \
repeat a neighbouring line in both. To remove lines, leave NEW empty. To create a file, leave OLD empty. Write NEW \
out in full: a comment such as "rest unchanged" is rejected. The fence must be longer than any in the \
code. [REDACTED] hides a secret: copy it into OLD as it is. NEW may keep it in its place, replace it or leave it \
out, but cannot move or add it. Likewise for \ufffd, which marks a file to which you can add only ASCII.

To move, rename or delete a file, never copy or empty it. Write one of these on a line of its own, for each file:

<move from="old/path.py" to="new/path.py"/>
<delete path="old/path.py"/>

A moved file keeps its text. To change that too, write edits under its old path. Update whatever refers to it.
"""


class EditRequest(Briefed):
    """The arguments of `propose_edits`."""

    request: FreeText = Field(description="The change to make. @path pins files.")
    format: EditFormat = Field(
        "edits", description="Also give a unified diff, or str_replace_based_edit_tool calls."
    )
    allow_guarded: list[ShortText] = Field(
        [], description="Guarded paths (hooks, client settings) that may change."
    )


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
    """The result of `propose_edits`."""

    summary: str
    complete: bool = Field(
        description="False if an edit was rejected, the reply was cut off, or it had none."
    )
    rejected: list[RejectedEdit] = []
    diff: str | None = absent_when_none("For the format diff.")
    tool_calls: list[dict[str, Any]] | None = absent_when_none("For the format tool_calls.")
    edits: list[ProposedEdit] = []


def propose_edits(request: EditRequest, call: Call) -> Proposal:
    chain, method = model_chain(call.settings, request.model, call.notes), method_for(request, call)
    if not chain and not request.dry_run:
        message = "Edits are written by a model, and there is none."
        raise WidereadError(
            Cause.MODULE_NOT_CONFIGURED, message, suggestion=how_to_add_a_model(call.settings)
        )
    with call.read(request) as index, closing(Worker()) as worker:
        snapshot = index.snapshot
        if not snapshot.files:
            reason = nothing_to_read(snapshot)
            return Proposal(summary=reason, complete=False, receipt=receipt_for(snapshot, notes=[reason]))
        inquiry = _inquiry(request, call, index, chain, method)
        if request.dry_run:
            return Proposal(summary="Dry run: no model was asked.", complete=False, receipt=dry_run(inquiry))
        guard = EditGuard(snapshot, _GUARDED, request.allow_guarded)
        editing = Editing(inquiry, Review(snapshot, worker, guard, request.format))
        consultation = editing.run()
        verdict = editing.verdict
        call.ledger.attachment = recipe_for(verdict.edits)
        return Proposal(
            summary=_summary(editing, consultation.shortfalls, request.format),
            complete=not consultation.shortfalls,
            rejected=[
                RejectedEdit(path=rejection.path, reason=rejection.reason, detail=rejection.detail)
                for rejection in editing.rejections
            ],
            diff=verdict.diff if request.format == "diff" or call.caller.is_a_person else None,
            tool_calls=list(map(_tool_call, _callable(verdict.edits)))
            if request.format == "tool_calls"
            else None,
            edits=list(map(_proposed, verdict.edits)),
            receipt=receipt_of(inquiry, consultation),
        )


def _inquiry(request: EditRequest, call: Call, index: Index, chain: list[Model], method: str) -> Inquiry:
    """A dummy password in the request or the reply is part of the change, so only real secrets are masked."""
    has_suspects = bool(call.redactor.find(request.request))
    secrets = call.secrets_of(index.snapshot.of_the_whole_root() if has_suspects else index.snapshot)
    asked = call.masked(request.request, secrets.find_with_tokens(request.request), WITHHELD)
    task = briefed(Task(_RULES, "Request", asked, needs_merging=False, method=method), request, call, index)
    inquiry = inquiry_for(request, call, index, task, chain)
    requester = replace(inquiry.requester, secrets_in=secrets.find_unguessable, marker=WITHHELD)
    return replace(inquiry, requester=requester)


def _summary(editing: Editing, shortfalls: tuple[str, ...], form: EditFormat) -> str:
    inquiry, edits = editing.inquiry, editing.verdict.edits
    warning = incomplete(shortfalls)
    if warning and edits:
        warning += " The edits here are only part of the change."
    prose = with_places("\n\n".join(editing.prose), inquiry.index.snapshot)
    summary = f"{warning}\n\n{prose}".strip() or f"{counted(len(edits), 'edit')}."
    if masked := [str(number) for number, edit in enumerate(edits, 1) if edit.is_masked]:
        summary += (
            "\n\nWrite this change with apply_edits (`wideread apply`), not by hand: the text shown for edit "
            f"{some_of(masked)} hides a secret or bytes that are not UTF-8."
        )
    last = {edit.path: number for number, edit in enumerate(edits, 1) if edit.kind == "move"}
    if any(last.get(edit.to, 0) > number for number, edit in enumerate(edits, 1)):
        summary += "\n\nSome files trade places, so the moves cannot be made one by one. Use apply_edits."
    if form == "tool_calls" and (left := range(len(_callable(edits)) + 1, len(edits) + 1)):
        summary += (
            f"\n\nA tool call cannot move or delete a file, so toolCalls lacks edit {some_of(list(map(str, left)))}. "
            "Make the calls and then the rest of `edits` yourself, or write the whole change with apply_edits."
        )
    return summary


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
    if result.tool_calls:
        shown = code_block(to_json(result.tool_calls, indent=2), "json")
    else:
        diff = (result.diff or "".join(map(_sketch, result.edits))).replace("\r\n", "\n").removesuffix("\n")
        shown = diff and code_block(diff, "diff")
    return "\n\n".join(filter(None, [result.summary, "\n".join(rejected), shown, "\n".join(listed)]))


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


TOOL = Tool(
    name="propose_edits",
    command="edit",
    summary=(
        "Have a large-context model write a change. Each edit is checked to apply exactly once, in order, so "
        "you need not open the files. Writes nothing: check `complete`, then call apply_edits with the id."
    ),
    request=EditRequest,
    result=Proposal,
    run=propose_edits,
    render=render,
    main_argument="request",
    draws_on_all=False,
    keywords=(
        "edit",
        "fix",
        "implement*",
        "rename",
        "refactor*",
        "migrate",
        "add",
        "remove",
        "replace",
        "change",
        "rewrite",
    ),
    annotations=Annotations(idempotent=False, open_world=True),
)
