"""The texts of the files once the name has been changed at each site."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from posixpath import basename, dirname, join, splitext
from typing import NamedTuple

from wideread.features.edits.model import EditBlock
from wideread.features.edits.renaming.family import Family
from wideread.features.edits.renaming.sites import Site
from wideread.workspace.snapshot import Snapshot

# In Rust's pattern `Point { ref x }`, the key goes before these.
_BINDING_MODE = re.compile(rb"(?:\b(?:ref|mut) +)*\Z")
_BINDING_MODE_BYTES = 40


class _Swap(NamedTuple):
    """The bytes that take the place of `start:end`."""

    start: int
    end: int
    new: bytes
    name_at: int
    """Where in `new` the new name is."""


class Rewriting:
    """A rename as changes to the redacted texts. It adds and removes no line."""

    def __init__(self, family: Family, new_name: str, sites: Iterable[Site], snapshot: Snapshot) -> None:
        self.family, self.new_name, self._snapshot = family, new_name, snapshot
        parts: dict[tuple[str, int], Site] = {}
        for site in sites:
            other = parts.get((site.path, site.at), site)
            parts[site.path, site.at] = site if other.part == site.part else site._replace(part="whole")
        self.sites = sorted(parts.values())
        self._before = {
            path: snapshot.load(path).text.encode() for path in {site.path for site in self.sites}
        }
        self._swaps: dict[str, list[_Swap]] = defaultdict(list)
        for site in self.sites:
            self._swaps[site.path].append(self._swap(site))

    @cached_property
    def texts(self) -> dict[str, str]:
        """The new text of each file that changes, by its present path."""
        return {path: _swapped(self._before[path], swaps).decode() for path, swaps in self._swaps.items()}

    @cached_property
    def moves(self) -> dict[str, str]:
        """The new path of a file that must bear the name of its type."""
        first = self.family.first
        stem, ending = splitext(basename(first.path))
        is_its_file = first.is_type and first.parent and first.parent.kind == "file" and stem == first.name
        must_move = self.family.naming.file_bears_its_name and is_its_file and first.path in self.texts
        return {first.path: join(dirname(first.path), self.new_name + ending)} if must_move else {}

    def blocks(self) -> Iterator[EditBlock]:
        """Yield an edit for each changed line and each move, in the form in which a model's edits are reviewed."""
        for path, text in self.texts.items():
            lines = zip(self._snapshot.load(path).lines, text.split("\n"), strict=False)
            for number, (old, new) in enumerate(lines, 1):
                if old != new:
                    yield EditBlock(path, number, (old,), (new,))
        yield from (EditBlock.move(path, to) for path, to in self.moves.items())

    def place_after(self, path: str, at: int) -> tuple[str, int]:
        """Return where a word will be. For one that is changed, it is the place of the new name."""
        swaps = self._swaps.get(path, [])
        done = bisect_left(swaps, at + 1, key=lambda swap: swap.end)
        is_swapped = done < len(swaps) and swaps[done].start <= at
        start = swaps[done].start + swaps[done].name_at if is_swapped else at
        return self.moves.get(path, path), start + self._growths.get(path, [0])[done]

    @cached_property
    def _growths(self) -> dict[str, list[int]]:
        return {
            path: [0, *accumulate(len(swap.new) - (swap.end - swap.start) for swap in swaps)]
            for path, swaps in self._swaps.items()
        }

    def _swap(self, site: Site) -> _Swap:
        old, new = site.word.encode(), self._word_for(site.word).encode()
        end = site.at + len(old)
        if site.part == "whole":
            return _Swap(site.at, end, new, 0)
        mode = _BINDING_MODE.search(self._before[site.path], max(0, site.at - _BINDING_MODE_BYTES), site.at)
        assert mode is not None
        key, variable = (new, old) if site.part == "key" else (old, new)
        written = key + b": " + mode[0] + variable
        return _Swap(mode.start(), end, written, 0 if site.part == "key" else len(written) - len(new))

    def _word_for(self, word: str) -> str:
        """Return the new name, or what is derived from it as `word` is from the old: `getTotal` from `total`."""
        old, new = self.family.name, self.new_name
        if word == old:
            return new
        if word.endswith(_capitalised(old)):
            return word[: -len(old)] + _capitalised(new)
        derive = self.family.first.scoping.other_names
        derived = dict(zip(derive(old), derive(new), strict=False)) if derive else {}
        return derived.get(word, new)


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _swapped(data: bytes, swaps: list[_Swap]) -> bytes:
    pieces, done = [], 0
    for swap in swaps:
        pieces += [data[done : swap.start], swap.new]
        done = swap.end
    return b"".join([*pieces, data[done:]])
