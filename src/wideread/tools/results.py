"""`results`: wait for or cancel a job; get, page, list and clear what earlier calls gave."""

import posixpath
import time
from datetime import UTC, datetime
from typing import Any, Literal, Self, get_args

from pydantic import ConfigDict, Field, model_validator

from wideread.domain.errors import did_you_mean
from wideread.domain.markdown import code_span
from wideread.domain.paging import page_of
from wideread.domain.results import Result, Wire, absent_when_none
from wideread.domain.text import counted, some_of
from wideread.store.results import MADE_ELSEWHERE, UNFINISHED, Filters, Heading, Saved, Status
from wideread.tools.call import Call
from wideread.tools.record import Annotations, Tool
from wideread.tools.requests import Milliseconds, Name, Request

_CANCEL_SECONDS = 15
_SUBJECT_CHARACTERS = 120

_Action = Literal["get", "cancel", "list", "clear"]


class ResultsRequest(Request):
    id: Name | None = Field(None, description="A result's or job's id.")
    page: int | None = Field(None, ge=1, description="Page number, from 1.")
    action: _Action | None = Field(None, description="Default: get with an id, else list.")
    tool: Name | None = Field(None, description="Filter by tool.")
    target: Name | None = Field(None, description="Filter by target.")
    max_age: Milliseconds | None = Field(None, description="Filter: at most this many ms old.")
    older_than: Milliseconds | None = Field(None, description="Filter: at least this many ms old.")

    @model_validator(mode="after")
    def _has_the_id_it_needs(self) -> Self:
        if self.action in ("get", "cancel") and not self.id:
            raise ValueError(f"{self.action} needs an id")
        if self.id in get_args(_Action):
            raise ValueError(f"{self.id} is an action, not an id; give it as action (--action {self.id})")
        return self


class Entry(Wire):
    id: str
    tool: str
    status: str
    target: str
    subject: str = Field(description="The start of what was asked.")
    created_at: str


class Results(Result):
    """A completed result also has all of its own fields."""

    model_config = ConfigDict(extra="allow")

    status: str | None = absent_when_none("queued, in_progress, completed, failed or cancelled.")
    tool: str | None = absent_when_none("The tool that was called.")
    progress: int | None = absent_when_none("For an unfinished job: a percentage.")
    progress_message: str | None = absent_when_none("For an unfinished job: what it is doing.")
    error: dict[str, Any] | None = absent_when_none("For a failed or cancelled job: why.")
    results: list[Entry] | None = absent_when_none("For list: newest first.")
    cleared: int | None = absent_when_none("For clear: how many were removed.")


def results(request: ResultsRequest, call: Call) -> Results:
    if request.action == "clear":
        return _clear(_filters(request, call), call)
    if request.id and request.action != "list":
        if request.action == "cancel":
            call.results.ask_to_stop(request.id)
        patience = _CANCEL_SECONDS if request.action == "cancel" else call.settings.job_wait
        heading, _, body, _ = _wait_for(request.id, patience, call)
        if heading.status == "completed":
            body = _page(body, request, call, {"id": request.id})
        return job_state(heading.id, heading.tool, heading.status, body)
    listing = Results(results=list(map(_entry, call.results.headings(_filters(request, call)))))
    arguments = request.model_dump(exclude_none=True)
    return Results.model_validate(_page(listing.model_dump(), request, call, arguments))


def job_state(job_id: str, tool: str, status: Status, body: dict[str, Any]) -> Results:
    following = {"next": {"name": "results", "arguments": {"id": job_id}}} if status in UNFINISHED else {}
    return Results.model_validate(body | {"id": job_id, "tool": tool, "status": status} | following)


def _clear(filters: Filters, call: Call) -> Results:
    cleared = call.results.clear(filters)
    if left := [each.id for each in call.results.headings(filters) if each.status in UNFINISHED]:
        call.notes.append(
            f"Kept {counted(len(left), 'unfinished job')}: {some_of(left)}. "
            "A job can be cleared once it has ended or been cancelled."
        )
    elif filters.id and not cleared:
        call.notes.append(f"This project has no saved result {filters.id[:80]} to clear. {MADE_ELSEWHERE}")
    return Results(cleared=cleared)


def _wait_for(job_id: str, seconds: float, call: Call) -> Saved:
    deadline = time.monotonic() + seconds
    while (saved := call.results.get(job_id)).heading.status in UNFINISHED and time.monotonic() < deadline:
        call.progress.report(saved.body["progressMessage"], saved.body["progress"])
        call.progress.pause(0.1)
    return saved


def _page(
    body: dict[str, Any], request: ResultsRequest, call: Call, arguments: dict[str, Any]
) -> dict[str, Any]:
    return page_of(body, request.page or 1, arguments) if call.caller.paged or request.page else body


def _filters(request: ResultsRequest, call: Call) -> Filters:
    target = request.target
    for root in call.roots.folders if target else ():
        # The target may since have been deleted, so only its spelling is settled.
        target = posixpath.normpath(f"{target}/".replace("\\", "/").removeprefix(f"{root.as_posix()}/"))
    names = {tool.command: tool.name for tool in call.toolbox.known.values() if tool.command}
    if request.tool and request.tool not in (known := [*call.toolbox.known, *names]):
        # Not an error: a plugin's results outlast the plugin.
        name = request.tool[:80]
        call.notes.append(f"There is no tool {name} to filter by. {did_you_mean(name, known) or ''}".strip())
    return Filters(
        id=request.id,
        tool=names.get(request.tool or "", request.tool),
        target=target,
        max_age=None if request.max_age is None else request.max_age / 1000,
        older_than=None if request.older_than is None else request.older_than / 1000,
    )


def _entry(heading: Heading) -> Entry:
    created = datetime.fromtimestamp(heading.created, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return Entry(
        id=heading.id,
        tool=heading.tool,
        target=heading.target,
        status=heading.status,
        subject=" ".join(heading.subject.split())[:_SUBJECT_CHARACTERS],
        created_at=created,
    )


def render(result: Results) -> str:
    if result.cleared is not None:
        return f"Cleared {counted(result.cleared, 'result')}."
    if result.error:
        return f"The job's status is {result.status}. {result.error['message']} {result.error['suggestion'] or ''}"
    if result.status:
        return f"The job's status is {result.status} ({result.progress}%): {result.progress_message}"
    lines = [
        f"- {entry.id}  {entry.created_at}  {entry.tool}  {entry.status}  {code_span(entry.subject)}"
        + ("" if entry.target == "." else f" in {code_span(entry.target)}")
        for entry in result.results or []
    ]
    return "\n".join(lines) or "No saved results. For those made in another folder, name it with --root."


TOOL = Tool(
    name="results",
    command="results",
    summary="Wait for or cancel a job, get a result or its next page, or list or clear results. None expires.",
    request=ResultsRequest,
    result=Results,
    run=results,
    render=render,
    main_argument="id",
    annotations=Annotations(read_only=False, destructive=True),
    writes=lambda request: request.action == "clear",
    saved=False,
)
