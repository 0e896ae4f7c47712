"""Changes as search-and-replace edits that any tool can apply, in order, unless they are masked."""

from bisect import bisect_left
from collections.abc import Iterator

from wideread.domain.source import Splice, changed
from wideread.features.edits.model import Change, Edit
from wideread.workspace.original import Original


def hand_over(changes: list[Change], original: Original) -> list[Edit]:
    """`changes` are in order and do not overlap."""
    settled: list[tuple[Change, tuple[int, int] | None]] = []
    for next_change in changes:
        change = next_change
        while (span := _unique_span(change, [earlier for earlier, _ in settled], original)) is None:
            if (
                not settled
                or _covers_unseen(change, original)
                or settled[-1][0].end < _limits(change, original)[0]
            ):
                break
            # Its context may not reach into an earlier edit, which will have changed it. So they become one.
            change = _merged(settled.pop()[0], change, original.text)
        settled.append((change, span))
    splices = _splices([change for change, _ in settled], original)
    return [
        _edit(change, span, splice, original) for (change, span), splice in zip(settled, splices, strict=True)
    ]


def _edit(change: Change, span: tuple[int, int] | None, splice: Splice, original: Original) -> Edit:
    """With no `span`, the file's own text cannot identify the edit without showing what must stay unseen."""
    start, end = span or _whole_lines(change, original)
    old_text, new_text = original.shown(start, end), original.shown(start, end, [change])
    line = original.line_at(start) + 1
    return Edit(
        original.path, line, old_text, new_text, change.repairs, splice, original.digest, span is None
    )


def _whole_lines(change: Change, original: Original) -> tuple[int, int]:
    last = original.line_at(max(change.start, change.end - 1))
    end = original.offset(last, len(original.lines[last]))
    return original.offset(original.line_at(change.start)), max(end, change.end)


def _covers_unseen(change: Change, original: Original) -> bool:
    return _limits(change, original)[0] > change.start


def _unique_span(change: Change, earlier: list[Change], original: Original) -> tuple[int, int] | None:
    """Widen by whole lines until the text occurs once, both in the file and after the earlier edits."""
    text = original.text
    if not text:
        return 0, 0
    if _covers_unseen(change, original):
        return None
    by_then = changed(text, earlier)
    floor, ceiling = _limits(change, original)
    floor = max(floor, earlier[-1].end if earlier else 0)
    top, last = original.line_at(change.start), original.line_at(change.end)
    start, end, reach = change.start, change.end, 0
    while not (_occurs_once(text[start:end], text) and _occurs_once(text[start:end], by_then)):
        if (start, end) == (floor, ceiling):
            return None
        reach += 1 + reach // 4
        above, below = top - (reach + 1) // 2, last + reach // 2
        start = max(floor, original.offset(max(0, above)))
        if below >= len(original.lines):
            end = ceiling
        elif below > last:
            end = min(ceiling, original.offset(below, len(original.lines[below])))
    return start, end


def _limits(change: Change, original: Original) -> tuple[int, int]:
    """Return how far context can reach before it would show what must stay unseen."""
    unseen = original.unseen
    following = bisect_left(unseen, (change.end,))
    floor = max((end for _, end in unseen[:following]), default=0)
    return floor, unseen[following][0] if following < len(unseen) else len(original.text)


def _occurs_once(wanted: str, text: str) -> bool:
    return bool(wanted.strip()) and text.find(wanted, text.find(wanted) + 1) < 0


def _merged(first: Change, second: Change, text: str) -> Change:
    both = changed(text, [first, second], first.start, second.end)
    return Change(first.start, second.end, both, first.repairs | second.repairs, first.blocks + second.blocks)


def _splices(changes: list[Change], original: Original) -> Iterator[Splice]:
    encode = original.decoded.encode
    offset, counted_to = len(original.decoded.bom), 0
    for change in changes:
        offset += len(encode(original.text[counted_to : change.start]))
        counted_to = change.start
        yield Splice(offset, encode(original.text[change.start : change.end]), encode(change.text))
