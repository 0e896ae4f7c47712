"""Reading the edits in a reply, in either format. What looks like an edit but cannot be read is reported."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from wideread.features.edits.checks.tags import TAG_FORMAT, TAG_START, as_tag, tags_alone_on, tags_in
from wideread.features.edits.model import EditBlock, Reason, Rejection

_HEADER = re.compile(r"[\s#>-]{0,12}(?:\d+\.\s*)?(?:\*\*FILE(?:\*\*)?:|(?-i:FILE:))(.{0,1000})", re.I)
_HINT = re.compile(r"(?::\s*L?|\s*\(lines? )(\d{1,9}|\?)(?:\s*[-\u2013:]\s*L?\d+)?\)?$")
_B_START = re.compile(r"\s*(/old/|\\new\\)\s*\*\s(.{1,1000}?)(?:\s'start:'\s*(\d{1,9})?)?\s*")
_B_END = re.compile(r"\s*//\s*'end:'\s*\d*\s*")
_DEBRIS = re.compile(r"\s*(?:\**(?:OLD|NEW):\**\s*$|/old/\s|\\new\\|<{7} SEARCH|@@ -\d+(?:,\d+)? \+\d)")
_WRAPPED_IN_MARKDOWN = re.compile(r"(`{3,})(?:markdown|md)\n(.*)\n\1", re.S)
_OTHER_HEADER = re.compile(r"#+ (?:new )?file:|\+\+\+ (?:b/|/dev/null)", re.I)
_EMPTY_FENCE = re.compile(r"^(`{3,})\w*\n+\1$", re.M)
_LONGEST_LEAD = 12
_MOST_SEQUELS = 8
FENCE = re.compile(r"([ \t]*)(`{3,}|~{3,})[ \t]*([^`]*)")
UNCLEAR_END = "The closing fence is missing, or cannot be told from the code's own: use a longer one."


@dataclass
class ParsedReply:
    """A model's reply, split into edits, unreadable edits and prose."""

    blocks: list[EditBlock] = field(default_factory=list)
    unreadable: list[Rejection] = field(default_factory=list)
    prose: str = ""

    @property
    def is_cut_off(self) -> bool:
        return any(rejection.reason is Reason.CUT_OFF for rejection in self.unreadable)


def parse_reply(reply: str) -> ParsedReply:
    return _Parser(reply).parse()


def as_format_a(block: EditBlock) -> str:
    if block.departs:
        return as_tag(block)
    longest = max((len(run) for line in block.old + block.new for run in re.findall("`+", line)), default=0)
    fence = "`" * max(4, longest + 1)
    header = f"**FILE: {block.path}{f':{block.hint}' if block.hint else ''}**"
    return "\n".join([header, fence, "OLD:", *block.old, "NEW:", *block.new, fence])


class _Parser:
    """The parser of one reply. Each `_read` method takes a block's first line and returns the one after it."""

    def __init__(self, reply: str) -> None:
        self._line_ending = "\r\n" if "\r\n" in reply else "\n"
        text = reply.replace("\r\n", "\n")
        wrapped = _WRAPPED_IN_MARKDOWN.fullmatch(text.strip())
        self._lines = (wrapped[2] if wrapped else text).split("\n")
        self._parsed = ParsedReply()

    def parse(self) -> ParsedReply:
        lines, at = self._lines, 0
        prose: list[str] = []
        while at < len(lines):
            if _HEADER.fullmatch(lines[at]):
                at = self._read_a(at)
            elif (start := _B_START.fullmatch(lines[at])) and start[1] == "/old/":
                at = self._read_b(at)
            elif TAG_START.match(lines[at]):
                at = self._read_tags(at)
            elif _DEBRIS.match(lines[at]) or _OTHER_HEADER.match(lines[at]):
                at = self._give_up("", at, "This is not an edit in the format that was asked for.")
            else:
                prose.append(lines[at])
                at += 1
        if sum(FENCE.fullmatch(line.rstrip()) is not None for line in prose) % 2:
            # The last one opened an unreadable block, which has been reported.
            del prose[max(at for at, line in enumerate(prose) if FENCE.fullmatch(line.rstrip()))]
        self._parsed.prose = re.sub(r"\n{3,}", "\n\n", _EMPTY_FENCE.sub("", "\n".join(prose))).strip()
        self._report_tags_in_prose()
        return self._parsed

    def _read_tags(self, at: int) -> int:
        line = self._lines[at]
        if not (blocks := tags_alone_on(line)):
            return self._reject("", at, at + 1, TAG_FORMAT, is_open=">" not in line.partition("<")[2])
        self._parsed.blocks += blocks
        return at + 1

    def _report_tags_in_prose(self) -> None:
        """A tag inside a sentence may be an order or a mere mention, unless it is also given properly."""
        given = {as_tag(block) for block in self._parsed.blocks if block.departs}
        self._parsed.unreadable += [
            Rejection(block.path, Reason.UNREADABLE, TAG_FORMAT, written=as_tag(block))
            for block in tags_in(self._parsed.prose)
            if as_tag(block) not in given
        ]

    def _read_a(self, at: int) -> int:
        path, hint = _path_and_hint(self._lines[at])
        fence_at = self._fence_below(at)
        if fence_at is None:
            return self._give_up(path, at, "The header must be followed by a fence, and that by OLD:.")
        while True:
            end = self._read_fenced(path, hint, at, fence_at)
            # Further blocks may share the header.
            following = self._opening_fence(end)
            if following is None:
                return end
            at, fence_at, hint = end, following, None

    def _read_fenced(self, path: str, hint: int | None, at: int, fence_at: int) -> int:
        opening = FENCE.fullmatch(self._lines[fence_at].rstrip())
        assert opening is not None
        old_at = self._next_text(fence_at + 1)
        stop = self._next_edit(old_at + 1, opening[2])
        body = [line.removeprefix(opening[1]) for line in self._lines[old_at:stop]]
        markers = [n for n, line in enumerate(body) if line.rstrip() == "NEW:"]
        markers = markers or [n for n, line in enumerate(body) if line.lstrip().startswith("NEW:")][:1]
        if not markers:
            is_open = not any(line.rstrip() == opening[2] for line in body)
            return self._reject(path, at, stop, "The block has no NEW: line.", is_open)
        old = _section(body[: markers[0]], "OLD:")
        lengths = closing_fences(opening[2], old, body[markers[0] + 1 :])
        if not lengths:
            return self._reject(path, at, stop, UNCLEAR_END, is_open=True)
        close = markers[0] + 1 + lengths[0]
        if len(markers) > 1 and markers[1] < close:
            return self._reject(path, at, old_at + close + 1, "A block must have exactly one NEW: line.")
        ends = later_fences(opening[2], body[close + 1 :])[:_MOST_SEQUELS]
        block = self._block(path, hint, old, _section(body[markers[0] : close], "NEW:"))
        sequels = tuple(tuple(body[close : close + 1 + end]) for end in ends)
        self._parsed.blocks.append(replace(block, sequels=sequels, is_unclear=len(lengths) > 1))
        return old_at + close + 1

    def _read_b(self, at: int) -> int:
        lines = self._lines
        stop = self._next_edit(at + 1)
        old = _B_START.fullmatch(lines[at])
        assert old is not None
        path = old[2].strip()
        ends = [n for n in range(at, stop) if _B_END.fullmatch(lines[n])]
        new_at = self._next_text(ends[0] + 1) if len(ends) > 1 else at
        new = _B_START.fullmatch(lines[new_at])
        if not new or new[1] == "/old/":
            problem = "An /old/ part must be followed by a \\new\\ part, and each by its 'end:' line."
            return self._reject(path, at, stop, problem, is_open=len(ends) < 2)
        if len(ends) > 2:
            return self._reject(
                path, at, stop, "The edit has more than two 'end:' lines, so its end is unclear."
            )
        if new[2].strip() != path:
            return self._reject(path, at, ends[1] + 1, "The old and the new part name different files.")
        block = self._block(
            path, int(old[3] or 0) or None, lines[at + 1 : ends[0]], lines[new_at + 1 : ends[1]]
        )
        self._parsed.blocks.append(block)
        return ends[1] + 1

    def _block(self, path: str, hint: int | None, old: list[str], new: list[str]) -> EditBlock:
        old, new = (old if "".join(old).strip() else []), (new if new != [""] else [])
        return EditBlock(path, hint, tuple(old), tuple(new), self._line_ending)

    def _give_up(self, path: str, at: int, problem: str) -> int:
        is_open = len("".join(self._lines[at + 1 : at + 4]).strip("`~ ")) < len("OLD:")
        return self._reject(path, at, self._next_edit(at + 1), problem, is_open)

    def _reject(self, path: str, at: int, stop: int, problem: str, is_open: bool = False) -> int:
        written = "\n".join(self._lines[at:stop]).strip()
        if is_open and stop == len(self._lines):
            rejection = Rejection(path, Reason.CUT_OFF, "The reply ends inside this edit.", written=written)
        else:
            rejection = Rejection(path, Reason.UNREADABLE, problem, written=written)
        self._parsed.unreadable.append(rejection)
        return stop

    def _next_edit(self, at: int, inside: str = "") -> int:
        """Where the next edit starts. Inside a long fence, one with a shorter fence is only code."""
        is_shielded = len(inside) > 3 and any(
            line.strip() == inside for line in islice(self._lines, at, None)
        )
        for position in range(at, len(self._lines)):
            line = self._lines[position]
            is_header = _HEADER.fullmatch(line) is not None
            fence_at = self._fence_below(position) if is_header else self._headless_fence(position)
            if is_shielded:
                if fence_at is not None and self._lines[fence_at].lstrip().startswith(inside):
                    return position
                is_shielded = line.strip() != inside
            elif fence_at is not None or self._is_bold_header(line) or line.lstrip().startswith("/old/ *"):
                return position
        return len(self._lines)

    @staticmethod
    def _is_bold_header(line: str) -> bool:
        return "**FILE:" in line and _HEADER.fullmatch(line) is not None

    def _fence_below(self, header_at: int) -> int | None:
        """A sentence may come between a header and its fence."""
        between = self._next_text(header_at + 1)
        line = self._lines[between]
        is_sentence = not (FENCE.fullmatch(line.rstrip()) or _HEADER.fullmatch(line) or _DEBRIS.match(line))
        return self._opening_fence(between + 1 if is_sentence else header_at + 1)

    def _headless_fence(self, at: int) -> int | None:
        return self._opening_fence(at) if self._lines[at].strip() else None

    def _opening_fence(self, at: int) -> int | None:
        """The position of the next text, if that is a fence with `OLD:` below it."""
        fence_at = self._next_text(at)
        if not FENCE.fullmatch(self._lines[fence_at].rstrip()) or fence_at < at:
            return None
        return fence_at if self._lines[self._next_text(fence_at + 1)].lstrip().startswith("OLD:") else None

    def _next_text(self, at: int) -> int:
        """The position of the next line that is not blank, or of the last one looked at."""
        last = min(at + _LONGEST_LEAD, len(self._lines) - 1)
        return next((position for position in range(at, last) if self._lines[position].strip()), last)


def _path_and_hint(header: str) -> tuple[str, int | None]:
    found = _HEADER.fullmatch(header)
    assert found is not None
    path = found[1].strip().removeprefix("**").partition("**")[0].replace("`", "").strip()
    path = path.removesuffix("(new file)").strip()
    hint = _HINT.search(path)
    if not hint:
        return path.strip('"'), None
    return path[: hint.start()].strip().strip('"'), int(hint[1]) if hint[1].isdigit() else None


def _section(lines: list[str], marker: str) -> list[str]:
    on_the_same_line = lines[0].strip().removeprefix(marker).strip() if lines else ""
    return [on_the_same_line, *lines[1:]] if on_the_same_line else lines[1:]


def closing_fences(opening: str, old: Sequence[str], after_new: Sequence[str]) -> list[int]:
    """Return where an edit's closing fence may be in `after_new`, from below `NEW:` to the next edit.

    A fence can close the edit if those in NEW then pair up as OLD's do, and so do those in the prose after it.
    """
    fences = [(at, found) for at, line in enumerate(after_new) if (found := _rival(opening, line))]
    is_bare = [not found[3] for _, found in fences]
    in_old = [not found[3] for line in old if (found := _rival(opening, line))]
    # OLD may start inside a fenced block, and then its first fence closes that.
    closers = [first for first in ((1, 0) if in_old else (1,)) if all(in_old[first::2])] or [1, 0]
    possible = [
        count
        for count in range(len(fences))
        if is_bare[count]
        and (count % 2 == len(in_old) % 2 or len(fences) == 1)
        and any(all(is_bare[first:count:2]) for first in closers)
        and (len(fences) - count) % 2 == 1
        and all(is_bare[count + 2 :: 2])
    ]
    return [
        fences[count][0]
        for count in possible
        if count == possible[-1] or not _is_code(after_new[fences[count][0] + 1 : fences[count + 1][0]], old)
    ]


def later_fences(opening: str, after_the_end: Sequence[str]) -> list[int]:
    """Return the positions of the fences that could end the edit if it did not end where it seems to."""
    return [at for at, line in enumerate(after_the_end) if (found := _rival(opening, line)) and not found[3]]


def is_inside_a_block(lines_above: Sequence[str]) -> bool:
    return sum(FENCE.fullmatch(line.rstrip()) is not None for line in lines_above) % 2 == 1


def _is_code(until_next_fence: Sequence[str], old: Sequence[str]) -> bool:
    """Prose after an edit does not repeat OLD. It starts with a blank line, or leads up to a block with a colon."""
    if any(line.strip() and line in old for line in until_next_fence):
        return True
    starts_at_once = bool(until_next_fence and until_next_fence[0].strip())
    return starts_at_once and not "".join(until_next_fence).rstrip().endswith(":")


def _rival(opening: str, line: str) -> re.Match[str] | None:
    """A fence that could be taken for the end: as long as the opening one, and not indented further."""
    found = FENCE.fullmatch(line.rstrip())
    return found if found and not found[1] and found[2].startswith(opening) else None
