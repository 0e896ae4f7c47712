"""Checked edits in gemini-mcp-tool's changeMode layout, split into chunks that can be fetched by key."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.markdown import code_block, code_span
from wideread.domain.paging import PAGE_BYTES, text_pieces
from wideread.domain.text import counted, some_of
from wideread.dropin.replies import Chunk, TextReply, drawn, notice
from wideread.features.edits.proposal import Proposal, ProposedEdit
from wideread.store.results import Filters, Saved
from wideread.toolkit.call import Call
from wideread.toolkit.withholding import require_within_limits, sources_of

_KEY_DIGITS = 8
_ROOM = PAGE_BYTES - 1_500  # The rest is for notices, the marker and what to do next.
_EDITS_WITHOUT_A_SUMMARY = 5
_MOST_LISTED = 20
_DETAIL_CHARACTERS = 300
# It keeps a chunk's list of files so short that the runner never needs a second page for it.
_LEAST_COST_OF_A_FILE, _COST_OF_A_PATH = 100, 6


class _Section(NamedTuple):
    """A piece of prose, or one edit with its path. It is never split between chunks."""

    text: str
    path: str = ""

    @property
    def cost(self) -> int:
        return max(len(self.text.encode()) + 2, _LEAST_COST_OF_A_FILE + _COST_OF_A_PATH * len(self.path))


def chunked(proposal: Proposal, index: int, call: Call) -> TextReply:
    """Keep every chunk with the call's result, and give one."""
    shortfall, prose = _shortfall_and_prose(proposal)
    warning = [notice(shortfall)] if shortfall else []
    first_warnings = [*warning, *_rejections(proposal)]
    if not proposal.edits:
        parts = ["\n".join(first_warnings), "No edits found that can be applied.", prose]
        return TextReply(reply="\n\n".join(filter(None, parts)), complete=False, receipt=proposal.receipt)
    groups = _packed(_sections(proposal, prose), used=len("\n".join(first_warnings)))
    chunks = []
    for number, sections in enumerate(groups, 1):
        parts = [
            "\n".join(first_warnings if number == 1 else warning),
            _summary(proposal) if number == 1 else "",
            _marker(number, len(groups), proposal),
            *(section.text for section in sections),
            _next_step(number, len(groups), proposal, call.id),
        ]
        paths = [section.path for section in sections if section.path]
        chunks.append({"text": "\n\n".join(filter(None, parts)), "paths": paths})
    call.ledger.attachment = {"recipe": call.ledger.attachment, "chunks": chunks}
    return _with_chunk(
        TextReply(complete=proposal.complete, receipt=proposal.receipt), chunks, index, call.id
    )


def saved_chunk(key: str, index: int, call: Call) -> TextReply:
    saved = _saved(key.strip().lower(), call)
    require_within_limits(saved, call)
    call.ledger.drawing.add_earlier(sources_of(saved, call))
    return _with_chunk(
        TextReply.model_validate(saved.body), saved.attachment["chunks"], index, saved.heading.id
    )


def _saved(key: str, call: Call) -> Saved:
    headings = call.results.headings(Filters(tool="ask-gemini"))
    named = [
        call.results.get(heading.id) for heading in headings if key in (heading.id, heading.id[:_KEY_DIGITS])
    ]
    found = [saved for saved in named if saved.attachment and saved.heading.status == "completed"]
    if len(found) != 1:
        raise WidereadError(
            Cause.RESULT_NOT_FOUND,
            f"This project has no edits under the key {key[:80]}: it is mistyped, cleared or another project's.",
            suggestion="Use the key or the id from the reply, or call ask-gemini with changeMode again.",
        )
    return found[0]


def _with_chunk(reply: TextReply, chunks: list[dict[str, Any]], index: int, result_id: str) -> TextReply:
    if index > len(chunks):
        message = f"There is no chunk {index}: the edits are in {counted(len(chunks), 'chunk')}."
        raise WidereadError(Cause.INVALID_ARGUMENT, message)
    kept = chunks[index - 1]
    chunk = Chunk(key=result_id[:_KEY_DIGITS], index=index, of=len(chunks), text=kept["text"])
    return reply.model_copy(update={"chunk": chunk, "files": drawn(kept["paths"])})


def _shortfall_and_prose(proposal: Proposal) -> tuple[str, str]:
    """An incomplete proposal says why in its first paragraph."""
    if proposal.complete:
        return "", proposal.summary
    shortfall, _, prose = proposal.summary.partition("\n\n")
    return shortfall, prose


def _rejections(proposal: Proposal) -> list[str]:
    listed, rest = proposal.rejected[:_MOST_LISTED], proposal.rejected[_MOST_LISTED:]
    lines = [
        f"Rejected an edit to {code_span(rejection.path or '?')} ({rejection.reason}): {_start_of(rejection.detail)}"
        for rejection in listed
    ]
    if rest:
        paths = some_of(
            [code_span(path) for path in dict.fromkeys(rejection.path or "?" for rejection in rest)]
        )
        lines.append(f"Rejected {len(rest):,} more, to {paths}.")
    certain = [problem for problem in proposal.problems if problem.certainty == "certain"]
    lines += [
        f"It would break {code_span(f'{problem.path}:{problem.line}')}: {_start_of(problem.detail)}"
        for problem in certain[:_MOST_LISTED]
    ]
    return list(map(notice, lines))


def _start_of(detail: str) -> str:
    return code_span(detail[:_DETAIL_CHARACTERS] + "…" * (len(detail) > _DETAIL_CHARACTERS))


def _sections(proposal: Proposal, prose: str) -> Iterator[list[_Section]]:
    """Yield the sections in runs that belong together: a piece of prose, or the edits of one file."""
    yield from ([_Section(piece)] for piece in text_pieces(prose, _ROOM))
    edits = (_Section(_edit(number, edit), edit.path) for number, edit in enumerate(proposal.edits, 1))
    yield from (list(of_file) for _, of_file in groupby(edits, lambda section: section.path))


def _packed(runs: Iterator[list[_Section]], used: int) -> list[list[_Section]]:
    """Pack the runs into chunks. A run is split only if no chunk could hold it."""
    groups: list[list[_Section]] = [[]]
    for run in runs:
        for piece in [run] if _cost(run) <= _ROOM else [[section] for section in run]:
            has_edits = any(section.path for section in groups[-1])
            if used + _cost(piece) > _ROOM and (has_edits or _cost(groups[-1]) > _ROOM // 10):
                groups.append([])
                used = 0
            groups[-1] += piece
            used += _cost(piece)
    return groups


def _cost(sections: list[_Section]) -> int:
    return sum(section.cost for section in sections)


def _edit(number: int, edit: ProposedEdit) -> str:
    heading = f"### Edit {number}: {edit.path}\n\n"
    if edit.kind in ("move", "delete"):
        return heading + (f"Move this file to {code_span(edit.to)}." if edit.to else "Delete this file.")
    return (
        f"{heading}Replace this exact text:\n{code_block(edit.old_text)}\n\n"
        f"With this text:\n{code_block(edit.new_text)}"
    ) + ("\n\nThis is a new file: create it with that text." if edit.kind == "create" else "")


def _summary(proposal: Proposal) -> str:
    if len(proposal.edits) <= _EDITS_WITHOUT_A_SUMMARY:
        return ""
    counts = Counter(edit.path for edit in proposal.edits)
    lines = [f"- {code_span(path)}: {counted(count, 'edit')}" for path, count in counts.items()]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED:] = [f"- and {counted(len(lines) - _MOST_LISTED, 'more file')}"]
    total = f"{counted(len(proposal.edits), 'edit')} in {counted(len(counts), 'file')}."
    return "\n".join(["ChangeMode Summary:", total, *lines])


def _marker(number: int, total: int, proposal: Proposal) -> str:
    part = f"Chunk {number} of {total}" if total > 1 else counted(len(proposal.edits), "checked edit")
    return f"[CHANGEMODE OUTPUT - {part}]"


def _next_step(number: int, total: int, proposal: Proposal, result_id: str) -> str:
    checked = "Each edit was checked to match its file exactly once, when they are applied in order."
    is_masked = any(edit.masked for edit in proposal.edits)
    if number < total:
        return (
            f'{checked} More follow: fetch-chunk cacheKey="{result_id[:_KEY_DIGITS]}" chunkIndex={number + 1}'
        )
    if not proposal.complete:
        return f"{checked} They are only part of the change: see the warnings before you apply any."
    if is_masked:
        return f"Some edits hide bytes of their files, so apply them all with `wideread apply {result_id}`."
    return f"{checked} Apply them yourself, or all at once with `wideread apply {result_id}`."
