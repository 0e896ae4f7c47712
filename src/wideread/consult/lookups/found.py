"""What every kind of look-up returns, and the checks on its arguments."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from wideread.context.blocks import Block, tags_cost
from wideread.domain.source import SourceFile
from wideread.domain.text import some_of, tokens_in
from wideread.workspace.snapshot import Snapshot

_LINES = re.compile(r"\s*L?(\d{1,9})(?:\s*[-:,]\s*L?(\d{1,9}))?\s*")
_MOST_LIST_TOKENS = 3_000
_LINE_CHARACTERS = 200


class Refusal(Exception):
    """A look-up that cannot be answered. Its message tells the model why."""


class Found(NamedTuple):
    """The answer to one look-up."""

    summary: str
    """What there is, and what of it was left out."""
    blocks: tuple[Block, ...] = ()
    paths: tuple[str, ...] = ()
    """The files of which it shows something."""


class Entry(NamedTuple):
    """One item of a list that answers a look-up, and the file that it is from."""

    path: str
    text: str
    line: int = 0


def listed(
    tag: str, summary: str, entries: Iterable[Entry], total: int, tokens: int, *, by_place: bool = False
) -> Found:
    """Return as many of the first entries as fit, and say how many of the `total` that is."""
    room = min(tokens, _MOST_LIST_TOKENS) - tags_cost(tag)
    kept = []
    for entry in entries:
        room -= tokens_in(f"{entry.text}\n")
        if room < 0:
            break
        kept.append(entry)
    if len(kept) < total:
        summary += f" Only the first {len(kept):,} of {total:,} fit."
    if by_place:
        files = {path: number for number, path in enumerate(dict.fromkeys(entry.path for entry in kept))}
        kept.sort(key=lambda entry: (files[entry.path], entry.line))
    blocks = (Block(tag, "\n".join(entry.text for entry in kept)),) if kept else ()
    return Found(summary, blocks, tuple(dict.fromkeys(entry.path for entry in kept)))


def line_entry(file: SourceFile, number: int, about: str = "", column: int = 0) -> Entry:
    """Return a line with its place. Of a long line, it gives the stretch around `column`."""
    line = file.excerpt(number, number)
    start = max(0, min(column - _LINE_CHARACTERS // 2, len(line) - _LINE_CHARACTERS))
    stretch = line[start : start + _LINE_CHARACTERS].strip()
    return Entry(file.path, f"{file.path}:{number}{about}: {stretch}", number)


def file_meant(written: str, snapshot: Snapshot) -> str:
    """Only files of the snapshot can be had, and a hidden file is refused in the same words as a missing one."""
    paths = snapshot.find(written) if written else []
    if len(paths) == 1:
        return paths[0]
    if paths:
        raise Refusal(f"It could be {some_of(paths, 5)}.")
    name = PurePosixPath(snapshot.relative(written)).name
    namesakes = snapshot.find(name) if name else []
    hint = f" Did you mean {some_of(namesakes, 3)}?" if namesakes else ""
    raise Refusal(f"No such file is available.{hint}")


def files_under(written: str, snapshot: Snapshot) -> list[str]:
    """Return the files in a folder, or those that a glob matches."""
    folder = snapshot.relative(written).rstrip("/")
    if "*" in folder:
        return [path for path in snapshot.files if fnmatchcase(path, folder.replace("**/", "*"))]
    return [path for path in snapshot.files if folder in ("", ".") or path.startswith(f"{folder}/")]


def lines_meant(written: str, file: SourceFile) -> tuple[int, int]:
    """Return the first and the last line of `A-B`, or of the whole file if nothing is written."""
    count = len(file.lines)
    if not written:
        return 1, count
    if found := _LINES.fullmatch(written):
        first, last = int(found[1]), min(int(found[2] or found[1]), count)
        if 1 <= first <= last:
            return first, last
    raise Refusal(f"Give lines as A-B, from 1 to {count}.")
