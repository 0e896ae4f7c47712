"""Dividing files into shards that each fit a request, and that stay the same when a file changes a little."""

import json
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby

from wideread.context.blocks import Block, tags_cost
from wideread.context.choice import cost_of
from wideread.domain.text import digest_of, tokens_in
from wideread.store.replies import ReplyCache
from wideread.workspace.snapshot import Snapshot

# Room for files to grow before a boundary has to move.
_FILL = 0.9
_PIECE_LABEL = "one stretch of a longer file"


@dataclass(frozen=True)
class Shard:
    """The files, or the piece of one file, that one request of a sweep is sent."""

    paths: tuple[str, ...]
    tokens: int
    piece: str | None = None
    """Some of the text of the one file in `paths`."""

    def blocks(self, snapshot: Snapshot) -> list[Block]:
        if self.piece is not None:
            # Line numbers would change every later piece whenever a line is added.
            return [Block("part", self.piece, self.paths[0], _PIECE_LABEL)]
        return [Block("file", snapshot.load(path).text, path) for path in self.paths]


@dataclass(frozen=True)
class Sharding:
    """Splits shards. It keeps their boundaries in the cache, as otherwise one new line could move them all."""

    snapshot: Snapshot
    memory: ReplyCache
    memory_seconds: float

    def everything(self) -> Shard:
        return self._shard(list(self.snapshot.files))

    def split(self, shard: Shard, room: int, subject: str) -> list[Shard]:
        """Split a shard into parts of at most `room` tokens. `subject` tells one sweep's boundaries from another's."""
        if shard.tokens <= room:
            return [shard]
        if len(shard.paths) == 1:
            return list(self._pieces(shard, room))
        is_everything = len(shard.paths) == len(self.snapshot.files)
        scope = ascii([self.snapshot.target, subject, room, is_everything or shard.paths[0]])
        key = digest_of(f"boundaries {scope}")
        boundaries = json.loads(self.memory.get(key) or "[]")
        kept = [list(paths) for _, paths in groupby(shard.paths, lambda path: bisect_right(boundaries, path))]
        groups = [
            group
            for paths in kept
            for group in ([paths] if self._cost(paths) <= room else self._pack(paths, room))
        ]
        self.memory.put(key, json.dumps([group[0] for group in groups[1:]]), self.memory_seconds)
        return [part for group in groups for part in self.split(self._shard(group), room, subject)]

    def _pack(self, paths: list[str], room: int) -> list[list[str]]:
        """Group neighbouring files, and part a folder only if it is too big for one shard."""
        target = int(room * _FILL)
        groups: list[list[str]] = []
        used = target + 1
        for unit in self._units(paths, target):
            if used + self._cost(unit) > target:
                groups.append([])
                used = 0
            groups[-1] += unit
            used += self._cost(unit)
        return groups

    def _units(self, paths: list[str], target: int) -> Iterator[list[str]]:
        pending = [(paths, 0)]
        while pending:
            unit, depth = pending.pop()
            if len(unit) == 1 or self._cost(unit) <= target:
                yield unit
            else:
                pending += [(child, depth + 1) for child in reversed(_by_name_at(depth, unit))]

    def _pieces(self, shard: Shard, room: int) -> Iterator[Shard]:
        (path,) = shard.paths
        text = self.snapshot.load(path).text if shard.piece is None else shard.piece
        tags = tags_cost("part", path, _PIECE_LABEL)
        for piece in _cut(text, path, max(1, room - tags)):
            yield Shard(shard.paths, min(room, tags + tokens_in(piece, path)), piece)

    def _shard(self, paths: list[str]) -> Shard:
        return Shard(tuple(paths), self._cost(paths))

    def _cost(self, paths: list[str]) -> int:
        return sum(cost_of(self.snapshot, path) for path in paths)


def _by_name_at(depth: int, paths: list[str]) -> list[list[str]]:
    return [list(same) for _, same in groupby(paths, lambda path: path.split("/")[depth])]


def _cut(text: str, path: str, room: int) -> Iterator[str]:
    """Cuts are chosen by the text around them, so that a change in one piece seldom moves the others."""
    start = 0
    while start < len(text):
        end = min(len(text), start + 3 * room)
        while end - start > 1 and tokens_in(text[start:end], path) > room:
            end = start + (end - start) * 9 // 10
        if end < len(text):
            middle = (start + end) // 2
            lengths = [len(line) + 1 for line in text[middle:end].split("\n")[:-1]]
            line_starts = list(accumulate(lengths, initial=middle))[1:]
            end = min(line_starts, key=lambda at: _cut_order(text, at), default=end)
        yield text[start:end]
        start = end


def _cut_order(text: str, at: int) -> tuple[bool, int]:
    """Rank a place to cut: above an unindented line is best, and ties are broken in a repeatable way."""
    return text[at].isspace(), zlib.crc32(text[max(0, at - 40) : at + 40].encode())
