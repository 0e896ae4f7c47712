"""Judging a set of edits: each by itself, then each file's together."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from wideread.checks.edits.diff import unified_diff
from wideread.checks.edits.guarded import Guard
from wideread.checks.edits.handover import CannotHandOver, hand_over
from wideread.checks.edits.match import Matcher
from wideread.checks.edits.paths import file_for
from wideread.checks.edits.placeholders import refuse_placeholders
from wideread.checks.edits.rewrite import changes_for, refuse_new_masks
from wideread.checks.edits.syntax import Revision, is_checked, new_error_line
from wideread.domain.edits import Block, Change, Edit, Reason, Rejected, Rejection, Repair, changed
from wideread.domain.secrets import MASK, mask
from wideread.workers import Worker, WorkerFailed
from wideread.workspace.decode import with_line_feeds
from wideread.workspace.original import Original
from wideread.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Placed:
    block: Block
    path: str
    top: int
    bottom: int
    changes: tuple[Change, ...]

    @property
    def effect(self) -> object:
        """Equal for two blocks that are the same edit."""
        return self.path, self.top, tuple((each.start, each.end, each.text) for each in self.changes)


@dataclass
class Verdict:
    edits: list[Edit] = field(default_factory=list)
    accepted: list[Placed] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    diff: str | None = ""
    """None if some edit cannot be shown in one."""
    notes: list[str] = field(default_factory=list)


class Review:
    def __init__(self, snapshot: Snapshot, worker: Worker, guard: Guard, *, needs_diff: bool) -> None:
        self._guard = guard
        self._snapshot, self._worker, self._needs_diff = snapshot, worker, needs_diff
        self._files: dict[str, tuple[Original, Matcher]] = {}

    def place(self, block: Block) -> Placed | Rejection:
        path = block.path
        try:
            path, is_path_repaired = file_for(block, self._snapshot)
            self._guard.require_leave(path)
            original, matcher = self._open(path)
            refuse_placeholders(block)
            if block.old:
                match = matcher.find(block)
                top, bottom, changes = match.top, match.bottom, changes_for(match, block, original)
            else:
                top, bottom, changes = 0, 1, [_creation(block)]
            if not all(original.can_hold(each.text) and "\0" not in each.text for each in changes):
                raise Rejected(
                    Reason.ENCODING, f"NEW has a character that {original.encoding} text cannot hold."
                )
        except Rejected as rejected:
            return rejected.of(path, block)
        if is_path_repaired:
            changes = [replace(each, repairs=each.repairs | {Repair.PATH}) for each in changes]
        return Placed(block, path, top, bottom, tuple(changes))

    def judge(self, placed: list[Placed]) -> Verdict:
        verdict = Verdict()
        by_path = defaultdict(list)
        for each in {each.effect: each for each in placed if each.changes}.values():
            by_path[each.path].append(each)
        folders = {path[:at] for path in by_path for at, letter in enumerate(path) if letter == "/"}
        shortened = {
            each.block.path.partition("/")[0] for each in placed if each.path.endswith(f"/{each.block.path}")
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
                verdict.rejections.append(clash.of(path, *(each.block for each in of_file)))
            else:
                self._judge_file(self._files[path][0], _without_overlaps(of_file, verdict), verdict)
        return verdict

    def _judge_file(self, original: Original, placed: list[Placed], verdict: Verdict) -> None:
        """Taking an edit out can break the rest, so they are judged again."""
        while placed:
            changes = _changes(placed)
            try:
                self._require_sound_syntax(original, placed, verdict)
                self._require_secrets_still_masked(original, placed)
                edits = hand_over(changes, original)
                diff = self._diff(changes, original)
            except CannotHandOver as failure:
                verdict.rejections += [
                    failure.rejected.of(original.path, each) for each in dict.fromkeys(failure.blocks)
                ]
                placed = [each for each in placed if each.block not in failure.blocks]
            else:
                verdict.edits += edits
                verdict.accepted += placed
                verdict.diff = None if diff is None or verdict.diff is None else verdict.diff + diff
                return

    def _diff(self, changes: list[Change], original: Original) -> str | None:
        try:
            return unified_diff(changes, original)
        except CannotHandOver:
            if self._needs_diff:
                raise
            return None

    def _require_sound_syntax(self, original: Original, placed: list[Placed], verdict: Verdict) -> None:
        def error_after(some: list[Placed]) -> int | None:
            texts = map(with_line_feeds, (original.text, changed(original.text, _changes(some))))
            return self._worker.run(new_error_line, Revision(original.path, *texts))

        def culprits(suspects: list[Placed]) -> list[Placed]:
            halves = [suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]] if suspects[1:] else []
            return [each for half in halves if error_after(half) for each in culprits(half)] or suspects

        try:
            line = error_after(placed) if is_checked(original.path) else None
            if line is None:
                return
            guilty = culprits(placed)
        except WorkerFailed:
            verdict.notes.append(f"The syntax of {original.path} was not checked: the parser failed.")
            return
        detail = f"It leaves the file with a syntax error, at about line {line} of the result."
        raise CannotHandOver(Rejected(Reason.SYNTAX_ERROR, detail), tuple(each.block for each in guilty))

    def _require_secrets_still_masked(self, original: Original, placed: list[Placed]) -> None:
        """Some are known only by the name beside them. Under another name, later calls would send them."""
        if not original.secrets:
            return
        after = with_line_feeds(changed(original.text, _changes(placed)))
        masked = mask(after, self._snapshot.reader.finder.find(after, original.path))
        shown = "\n".join(original.lines)
        for start, end in original.secrets:
            value = original.text[start:end]
            if masked.count(value) > shown.count(value) and masked.count(MASK) < shown.count(MASK):
                nearest = min(placed, key=lambda each: abs(each.changes[0].start - start))
                detail = (
                    "After this edit a secret in the file would no longer be recognised. Make it by hand."
                )
                raise CannotHandOver(Rejected(Reason.SECRET, detail), (nearest.block,))

    def _open(self, path: str) -> tuple[Original, Matcher]:
        if path not in self._files:
            is_new = path not in self._snapshot.files
            original = Original.of_new_file(path) if is_new else self._snapshot.original(path)
            if original is None:
                raise Rejected(Reason.FILE_CHANGED, "The file changed while the model was reading it.")
            if not original.is_lossless:
                raise Rejected(Reason.ENCODING, f"The file has bytes that are not {original.encoding}.")
            self._files[path] = original, Matcher(original.lines)
        return self._files[path]


def _creation(block: Block) -> Change:
    refuse_new_masks((), block.new)
    return Change(0, 0, "".join(line + "\n" for line in block.new), blocks=(block,))


def _changes(placed: list[Placed]) -> list[Change]:
    return [change for each in placed for change in each.changes]


def _without_overlaps(placed: list[Placed], verdict: Verdict) -> list[Placed]:
    """Edits that overlap are all rejected, as one, so that a repair can merge them."""
    groups: list[list[Placed]] = []
    bottom = end = 0
    for each in sorted(placed, key=lambda each: (each.top, each.bottom)):
        if groups and (each.top < bottom or each.changes[0].start < end):
            groups[-1].append(each)
        else:
            groups.append([each])
        bottom, end = max(bottom, each.bottom), max(end, each.changes[-1].end)
    for group in (group for group in groups if len(group) > 1):
        line = group[-1].top + 1
        overlap = Rejected(
            Reason.OVERLAP, f"{len(group)} edits overlap at line {line}; they must be one.", [line]
        )
        verdict.rejections.append(overlap.of(group[0].path, *(each.block for each in group)))
    return [group[0] for group in groups if len(group) == 1]
