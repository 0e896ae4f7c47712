"""Judging a set of edits: each by itself, then each file's together."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from wideread.domain.decode import with_line_feeds
from wideread.domain.secrets import mask
from wideread.domain.source import changed
from wideread.domain.text import valid_unicode
from wideread.features.edits.checks.diff import USE_EDITS, unified_diff
from wideread.features.edits.checks.guarded import EditGuard
from wideread.features.edits.checks.handover import hand_over
from wideread.features.edits.checks.match import LineMatch, Matcher
from wideread.features.edits.checks.parse import UNCLEAR_END, is_inside_a_block
from wideread.features.edits.checks.paths import file_for
from wideread.features.edits.checks.placeholders import refuse_placeholders
from wideread.features.edits.checks.rewrite import changes_for, refuse_new_stand_ins
from wideread.features.edits.checks.syntax import Revision, is_checked, is_makefile, new_error_line
from wideread.features.edits.model import (
    Change,
    Edit,
    EditBlock,
    Faulted,
    Reason,
    Rejected,
    Rejection,
    Repair,
)
from wideread.workers import Worker, WorkerFailed
from wideread.workspace.original import Original
from wideread.workspace.snapshot import Snapshot

EditFormat = Literal["edits", "diff", "tool_calls"]


@dataclass(frozen=True)
class Placed:
    """An edit whose place in its file has been found."""

    block: EditBlock
    path: str
    top: int
    bottom: int
    changes: tuple[Change, ...]

    @property
    def effect(self) -> object:
        """Return a value that is equal for two blocks that make the same edit."""
        return self.path, self.top, tuple((change.start, change.end, change.text) for change in self.changes)


@dataclass
class EditVerdict:
    """The edits that stand after all checks, and those that were rejected."""

    edits: list[Edit] = field(default_factory=list)
    accepted: list[Placed] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    diff: str | None = ""
    """None if some edit cannot be shown in one."""
    notes: list[str] = field(default_factory=list)


class Review:
    """The checks on the edits of one proposal. It keeps the files that it has opened."""

    def __init__(self, snapshot: Snapshot, worker: Worker, guard: EditGuard, form: EditFormat) -> None:
        self._guard = guard
        self._snapshot, self._worker, self._format = snapshot, worker, form
        self._files: dict[str, tuple[Original, Matcher]] = {}

    def place(self, block: EditBlock) -> Placed | Rejection:
        path = block.path
        try:
            path, is_path_repaired = file_for(block, self._snapshot)
            original, matcher = self._open(path)
            match = self._match(block, path, matcher)
            refuse_placeholders(block)
            if match:
                top, bottom, changes = match.top, match.bottom, changes_for(match, block, original)
            else:
                top, bottom, changes = 0, 1, [_creation(block)]
            if block.is_unclear or (block.sequels and is_inside_a_block(original.lines[:top])):
                self._require_one_reading(block, original, top, bottom, match.new if match else block.new)
            adds_a_nul = "".join(block.new).count("\0") > "".join(block.old).count("\0")
            if adds_a_nul or any(valid_unicode(change.text) != change.text for change in changes):
                raise Rejected(Reason.ENCODING, "NEW has a character that text cannot hold.")
        except Rejected as rejected:
            return rejected.of(path, block)
        if is_path_repaired:
            changes = [replace(change, repairs=change.repairs | {Repair.PATH}) for change in changes]
        return Placed(block, path, top, bottom, tuple(changes))

    def judge(self, placed: list[Placed]) -> EditVerdict:
        verdict = EditVerdict()
        by_path = defaultdict(list)
        for edit in {edit.effect: edit for edit in placed if edit.changes}.values():
            by_path[edit.path].append(edit)
        folders = {path[:at] for path in by_path for at, letter in enumerate(path) if letter == "/"}
        shortened = {
            edit.block.path.partition("/")[0] for edit in placed if edit.path.endswith(f"/{edit.block.path}")
        }
        for path, of_file in by_path.items():
            clash = None
            if path in folders:
                clash = Rejected(Reason.OVERLAP, "Another edit needs this path to be a folder.")
            elif path not in self._snapshot.files and path.partition("/")[0] in shortened:
                clash = Rejected(
                    Reason.AMBIGUOUS, "Other paths like this were shortened: give it from the root."
                )
            if clash:
                verdict.rejections.append(clash.of(path, *(edit.block for edit in of_file)))
            else:
                self._judge_file(self._files[path][0], _without_overlaps(of_file, verdict), verdict)
        return verdict

    def _match(self, block: EditBlock, path: str, matcher: Matcher) -> LineMatch | None:
        """Return None for a new file. A guarded one is refused first, so that no repair is paid for."""
        self._guard.require_leave(path, block.old, block.new)
        if not block.old:
            return None
        match = matcher.find(block)
        self._guard.require_leave(path, match.old, match.new or match.old)
        return match

    def _require_one_reading(
        self, block: EditBlock, original: Original, top: int, bottom: int, new: tuple[str, ...] | None
    ) -> None:
        """What follows the fence is taken for prose only if the file's syntax rules out that it is code."""
        lines = original.lines
        for sequel in block.sequels:
            after = "\n".join([*lines[:top], *(new or ()), *sequel, *lines[bottom:], ""])
            with suppress(WorkerFailed):
                revision = Revision(original.path, "\n".join([*lines, ""]), after)
                if is_checked(original.path) and self._worker.run(new_error_line, revision):
                    continue
            longest = "\n".join(block.sequels[-1])
            raise Rejected(Reason.UNREADABLE, f"{UNCLEAR_END} NEW may go on with:\n{longest[:2000]}")

    def _judge_file(self, original: Original, placed: list[Placed], verdict: EditVerdict) -> None:
        """Taking an edit out can break the rest, so they are judged again."""
        while placed:
            changes = _changes(placed)
            try:
                self._require_sound_syntax(original, placed, verdict)
                self._require_secrets_still_masked(original, placed)
                diff = self._diff(changes, original)
                edits = self._edits(changes, original)
            except Faulted as failure:
                verdict.rejections += [
                    failure.rejected.of(original.path, block) for block in dict.fromkeys(failure.blocks)
                ]
                placed = [edit for edit in placed if edit.block not in failure.blocks]
            else:
                verdict.edits += edits
                verdict.accepted += placed
                verdict.diff = None if diff is None or verdict.diff is None else verdict.diff + diff
                return

    def _edits(self, changes: list[Change], original: Original) -> list[Edit]:
        edits = hand_over(changes, original)
        if self._format == "tool_calls" and any(edit.is_masked for edit in edits):
            reason = Reason.SECRET if original.decoded.is_clean else Reason.ENCODING
            detail = f"A tool call would have to hold a secret, or bytes that are not UTF-8. {USE_EDITS}"
            alone = [change for change in changes if hand_over([change], original)[0].is_masked] or changes
            blocks = tuple(block for change in alone for block in change.blocks)
            raise Faulted(Rejected(reason, detail, is_final=True), blocks)
        return edits

    def _diff(self, changes: list[Change], original: Original) -> str | None:
        try:
            return unified_diff(changes, original)
        except Faulted:
            if self._format == "diff":
                raise
            return None

    def _require_sound_syntax(self, original: Original, placed: list[Placed], verdict: EditVerdict) -> None:
        def error_after(some: list[Placed]) -> int | None:
            revision = Revision(original.path, original.decoded.with_line_feeds, _text_after(some, original))
            return self._worker.run(new_error_line, revision)

        def culprits(suspects: list[Placed]) -> list[Placed]:
            halves = [suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]] if suspects[1:] else []
            return [edit for half in halves if error_after(half) for edit in culprits(half)] or suspects

        try:
            line = error_after(placed) if is_checked(original.path) else None
            if line is None:
                return
            guilty = culprits(placed)
        except WorkerFailed:
            verdict.notes.append(f"The syntax of {original.path} was not checked: the parser failed.")
            return
        detail = f"It leaves the file with a syntax error, at about line {line} of the result."
        detail += " A recipe's lines start with a tab, not with spaces." * is_makefile(original.path)
        raise Faulted(Rejected(Reason.SYNTAX_ERROR, detail), tuple(edit.block for edit in guilty))

    def _require_secrets_still_masked(self, original: Original, placed: list[Placed]) -> None:
        """Reject an edit that renames what marks a secret, as later calls would then send the secret."""
        if not original.secrets:
            return
        after = _text_after(placed, original)
        masked = mask(after, self._snapshot.reader.finder.find(after, original.path))
        shown, written = "\n".join(original.lines), "\n".join(change.text for change in _changes(placed))
        for start, end in original.secrets:
            value = original.decoded.text[start:end]
            is_kept = not any(change.start <= start < change.end for change in _changes(placed))
            if is_kept and masked.count(value) > shown.count(value) + written.count(value):
                nearest = min(placed, key=lambda edit: abs(edit.changes[0].start - start))
                detail = (
                    "After this edit a secret in the file would no longer be recognised. Make it by hand."
                )
                raise Faulted(Rejected(Reason.SECRET, detail), (nearest.block,))

    def _open(self, path: str) -> tuple[Original, Matcher]:
        if path not in self._files:
            is_new = path not in self._snapshot.files
            original = Original.of_new_file(path) if is_new else self._snapshot.original(path)
            if original is None:
                raise Rejected(Reason.FILE_CHANGED, "The file changed while the model was reading it.")
            if not original.decoded.can_be_written_back:
                raise Rejected(Reason.ENCODING, "The file is damaged UTF-16.", is_final=True)
            self._files[path] = original, Matcher(original.lines)
        return self._files[path]


def _creation(block: EditBlock) -> Change:
    refuse_new_stand_ins((), block.new)
    return Change(0, 0, "".join(line + "\n" for line in block.new), blocks=(block,))


def _text_after(placed: list[Placed], original: Original) -> str:
    return with_line_feeds(changed(original.decoded.text, _changes(placed)))


def _changes(placed: list[Placed]) -> list[Change]:
    return [change for edit in placed for change in edit.changes]


def _without_overlaps(placed: list[Placed], verdict: EditVerdict) -> list[Placed]:
    """Edits that overlap are all rejected, as one, so that a repair can merge them."""
    groups: list[list[Placed]] = []
    bottom = end = 0
    for edit in sorted(placed, key=lambda edit: (edit.top, edit.bottom)):
        if groups and (edit.top < bottom or edit.changes[0].start < end):
            groups[-1].append(edit)
        else:
            groups.append([edit])
        bottom, end = max(bottom, edit.bottom), max(end, edit.changes[-1].end)
    for group in (group for group in groups if len(group) > 1):
        line = group[-1].top + 1
        overlap = Rejected(
            Reason.OVERLAP, f"{len(group)} edits overlap at line {line}; they must be one.", [line]
        )
        verdict.rejections.append(overlap.of(group[0].path, *(edit.block for edit in group)))
    return [group[0] for group in groups if len(group) == 1]
