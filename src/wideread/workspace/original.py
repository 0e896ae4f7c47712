"""A file exactly as it is on disk, lined up with the text that a model saw of it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from wideread.domain.decode import Decoded
from wideread.domain.secrets import MASK, Secret, mask
from wideread.domain.source import Replacement, changed
from wideread.domain.text import digest_of_bytes, split_lines, valid_unicode

_UNDECODED = re.compile("[\udc00-\udcff]+")


class Original:
    """A file on disk. `text` is not redacted, and nothing in `unseen` may be copied out. Lines count from 0."""

    def __init__(self, path: str, data: bytes | None, decoded: Decoded, secrets: Sequence[Secret]) -> None:
        self.path, self.decoded, self.text = path, decoded, decoded.exact
        self.digest = None if data is None else digest_of_bytes(data)

        plain = decoded.with_line_feeds
        self.lines = split_lines(mask(plain, secrets))
        """The lines as the model saw them."""
        self.endings = [*re.findall(r"\r?\n" if "\n" in self.text else r"\r", self.text), ""]
        lengths = [len(line) for line in split_lines(plain)]
        self._starts = [0, *accumulate(n + len(end) for n, end in zip(lengths, self.endings, strict=False))]

        self.secrets: list[tuple[int, int]] = []
        """Spans of `text`, one for each mask."""
        self._masks: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        plain_starts = [0, *accumulate(length + 1 for length in lengths)]
        for start, end, _ in secrets:
            first = bisect_right(plain_starts, start) - 1
            column = start - plain_starts[first]
            for line, piece in enumerate(plain[start:end].split("\n"), first):
                self._add_mask(line, column if line == first else 0, len(piece))
        self.unseen = sorted([*self.secrets, *(found.span() for found in _UNDECODED.finditer(self.text))])
        """Spans of `text` that the model saw only as stand-ins: secrets, and bytes that were not decoded."""

    @classmethod
    def of_new_file(cls, path: str) -> "Original":
        return cls(path, None, Decoded("", "", "utf-8"), ())

    def offset(self, line: int, column: int = 0) -> int:
        """Where a column of a redacted line is in `text`."""
        masks = self._masks.get(line, ())
        return self._starts[line] + column + sum(size - len(MASK) for at, size in masks if at < column)

    def line_at(self, offset: int) -> int:
        return max(0, min(bisect_right(self._starts, offset), len(self.lines)) - 1)

    def has_secret(self, line: int) -> bool:
        return line in self._masks

    def shown(self, start: int, end: int, changes: Sequence[Replacement] = ()) -> str:
        """Return `text[start:end]` after `changes`, with stand-ins for whatever must stay unseen."""
        inside = self.secrets[bisect_left(self.secrets, (start,)) : bisect_left(self.secrets, (end,))]
        masks = [
            Replacement(first, last, MASK)
            for first, last in inside
            if not any(change.start <= first and last <= change.end for change in changes)
        ]
        text = changed(
            self.text, sorted([*masks, *changes], key=lambda change: (change.start, change.end)), start, end
        )
        # A password that is recognised where it is set may not be where it is compared.
        for value in filter(None, (self.text[first:last] for first, last in inside)):
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", MASK, text)
        return valid_unicode(text)

    def _add_mask(self, line: int, column: int, size: int) -> None:
        start = self._starts[line] + column
        self.secrets.append((start, start + size))
        masks = self._masks[line]
        masks.append((column - sum(earlier - len(MASK) for _, earlier in masks), size))
