"""Changes as a unified diff that `git apply` accepts, and that shows no secret."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from wideread.domain.source import changed
from wideread.domain.text import valid_unicode
from wideread.features.edits.checks.stretches import stretches
from wideread.features.edits.model import Change, EditBlock, Faulted, Reason, Rejected
from wideread.formats.diff import CONTEXT, lines_of, written_hunk
from wideread.workspace.git import is_repository
from wideread.workspace.original import Original

# A long diff of one file is cut into patches that follow one another, so that a page can end between them.
_PATCH_CHARACTERS = 8000
USE_EDITS = "Use the format `edits`, and then apply_edits."


@dataclass(frozen=True)
class _Replacement:
    """A range of the file's lines, and the lines that take their place."""

    top: int
    bottom: int
    lines: list[str]
    blocks: tuple[EditBlock, ...]


def unified_diff(changes: list[Change], original: Original, path: str) -> str:
    """`path` is where the file is by then, as its move comes first in the diff."""
    return _Diff(original).of(changes, path)


def departure_diff(original: Original, to: str, root: Path) -> str:
    """Return the patch that moves a file, or that deletes it if there is no `to`."""
    if not to and (original.text or original.decoded.bom):
        return _Diff(original).of_deletion()
    # Only git's own header can say the rest, and its paths start at the top of the repository.
    top = next((folder for folder in (root, *root.parents) if is_repository(f"{folder}/")), root)
    old, new = ((root / path).relative_to(top).as_posix() for path in (original.path, to or original.path))
    if to:
        fate = f"similarity index 100%\nrename from {_escaped(old)}\nrename to {_escaped(new)}"
    else:
        fate = "deleted file mode 100644"
    # The blank line keeps git from taking the next patch for a part of this one.
    return f"diff --git {_escaped(f'a/{old}')} {_escaped(f'b/{new}')}\n{fate}\n\n"


class _Diff:
    """The writer of one file's diff."""

    def __init__(self, original: Original) -> None:
        self._original = original
        self._lines = lines_of(original.text)
        self._starts = [0, *accumulate(map(len, self._lines))]
        self._secret_lines = {self._line_at(start) for start, _ in original.secrets}

    def of_deletion(self) -> str:
        numbers = range(len(self._lines) or 1)  # A file with only a byte order mark has one line.
        if obstacle := next(filter(None, map(self._obstacle, numbers)), None):
            raise Faulted(obstacle, ())
        removed = [("-", self._line(number)) for number in numbers]
        return f"--- {_quoted(f'a/{self._original.path}')}\n+++ /dev/null\n{written_hunk(0, 0, removed)}"

    def of(self, changes: list[Change], path: str) -> str:
        original = self._original
        # Without a `diff --git` line, git takes the paths as relative to wherever it is run.
        source = "/dev/null" if original.digest is None else _quoted(f"a/{path}")
        header = f"--- {source}\n+++ {_quoted(f'b/{path}')}\n"
        if not original.text and not changes[0].text:
            return header + written_hunk(0, 0, [("+", "")])
        patches, grown, grown_before_patch = [""], 0, 0
        for hunk in self._hunks(list(self._replacements(changes))):
            if len(patches[-1]) > _PATCH_CHARACTERS:
                patches.append("")
                grown_before_patch = grown
            patches[-1] += self._render(hunk, grown_before_patch, grown)
            grown += sum(
                len(replacement.lines) - (replacement.bottom - replacement.top) for replacement in hunk
            )
        return "".join(header + patch for patch in patches if patch)

    def _replacements(self, changes: list[Change]) -> Iterator[_Replacement]:
        groups: list[list[Change]] = []
        for change in changes:
            if groups and self._line_at(change.start) <= self._line_at(groups[-1][-1].end) + 1:
                groups[-1].append(change)
            else:
                groups.append([change])
        for group in groups:
            top = self._line_at(group[0].start)
            bottom = min(self._line_at(group[-1].end) + 1, len(self._lines))
            new = lines_of(changed(self._original.text, group, self._starts[top], self._starts[bottom]))
            old = self._lines[top:bottom]
            if top == 0 and self._original.decoded.bom:
                old, new = ([f"\ufeff{''.join(lines[:1])}", *lines[1:]] for lines in (old, new))
            blocks = tuple(block for change in group for block in change.blocks)
            for is_equal, before, after in stretches(old, new):
                if not is_equal:
                    yield _Replacement(top + before.start, top + before.stop, [new[n] for n in after], blocks)

    def _hunks(self, replacements: list[_Replacement]) -> list[list[_Replacement]]:
        hunks: list[list[_Replacement]] = []
        for replacement in replacements:
            between = range(hunks[-1][-1].bottom if hunks else 0, replacement.top)
            if hunks and len(between) <= 2 * CONTEXT and not any(map(self._obstacle, between)):
                hunks[-1].append(replacement)
            else:
                hunks.append([replacement])
        return hunks

    def _render(self, hunk: list[_Replacement], grown_before_patch: int, grown: int) -> str:
        self._require_showable(hunk)
        top = hunk[0].top - self._reach(range(hunk[0].top - 1, -1, -1))
        bottom = hunk[-1].bottom + self._reach(range(hunk[-1].bottom, len(self._lines)))
        body, at = [], top
        for replacement in hunk:
            body += [(" ", self._line(n)) for n in range(at, replacement.top)]
            body += [("-", self._line(n)) for n in range(replacement.top, replacement.bottom)]
            body += [("+", line) for line in replacement.lines]
            at = replacement.bottom
        body += [(" ", self._line(n)) for n in range(at, bottom)]
        return written_hunk(top + grown_before_patch, top + grown, body)

    def _require_showable(self, hunk: list[_Replacement]) -> None:
        """The line below a change counts too: git takes a hunk without one for the end of the file."""
        for replacement in hunk:
            shown = range(replacement.top, min(replacement.bottom + 1, len(self._lines)))
            obstacles = [*map(self._obstacle, shown), *map(self._encoding_obstacle, replacement.lines)]
            if obstacle := next(filter(None, obstacles), None):
                raise Faulted(obstacle, replacement.blocks)

    def _reach(self, lines: range) -> int:
        near = lines[:CONTEXT]
        return next((count for count, line in enumerate(near) if self._obstacle(line)), len(near))

    def _obstacle(self, line: int) -> Rejected | None:
        if line in self._secret_lines:
            detail = f"A diff of it would show a line with a secret. {USE_EDITS}"
            return Rejected(Reason.SECRET, detail, is_final=True)
        return self._encoding_obstacle(self._line(line))

    def _encoding_obstacle(self, line: str) -> Rejected | None:
        if self._original.decoded.encoding == "utf-8" and valid_unicode(line) == line:
            return None
        detail = f"A diff is UTF-8, and a line that it would show is not. {USE_EDITS}"
        return Rejected(Reason.ENCODING, detail, is_final=True)

    def _line(self, number: int) -> str:
        text = self._lines[number] if number < len(self._lines) else ""
        return f"\ufeff{text}" if number == 0 and self._original.decoded.bom else text

    def _line_at(self, offset: int) -> int:
        return max(0, min(bisect_right(self._starts, offset), len(self._lines)) - 1)


def _quoted(path: str) -> str:
    """In a `---` or `+++` line, a tab ends a name that has spaces."""
    escaped = _escaped(path)
    return escaped + "\t" * (escaped == path and " " in path)


def _escaped(path: str) -> str:
    if not re.search(r'["\\\x00-\x1f\x7f]|^\s|\s$', path):
        return path
    return '"' + re.sub(r'["\\\x00-\x1f\x7f]', lambda found: f"\\{ord(found[0]):03o}", path) + '"'
