"""Whether the moves and deletions of a proposal fit together, and in which order they can be made.

Each names a file as it is now and says where that ends up, so the order in which they were written has no meaning.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace

from wideread.features.edits.model import EditBlock, Placed, Reason, Rejected, Rejection


def without_stopovers(blocks: Iterable[EditBlock], files: Container[str]) -> list[EditBlock]:
    """Join the moves that pass through a path with no file, as a swap by way of a spare name does."""
    joined: list[EditBlock] = []
    for block in blocks:
        is_onward = block.to and block.path not in files
        earlier = next((move for move in joined if is_onward and move.to == block.path), None)
        if earlier:
            joined.remove(earlier)
        joined.append(replace(earlier, to=block.to) if earlier else block)
    return joined


def without_clashes(placed: list[Placed], files: Container[str]) -> tuple[list[Placed], list[Rejection]]:
    """Keep the edits that leave each file with one fate, and each path with one file."""
    rejections = []
    while clash := next(_clashes(placed, files), None):
        rejected, guilty = clash
        rejections.append(rejected.of(guilty[0].path, *(edit.block for edit in guilty)))
        # A move that is taken out no longer frees its path, so the rest are looked at again.
        placed = [edit for edit in placed if edit not in guilty]
    return placed, rejections


def in_order(departures: Sequence[Placed]) -> list[Placed]:
    """Put each move after the edit that frees its destination. Moves that form a ring have no such order."""
    waiting = {edit.path: edit for edit in departures}
    ordered: list[Placed] = []
    while waiting:
        chain = [waiting.pop(next(iter(waiting)))]
        while chain[-1].to in waiting:
            chain.append(waiting.pop(chain[-1].to))
        ordered += reversed(chain)
    return ordered


def _clashes(placed: list[Placed], files: Container[str]) -> Iterator[tuple[Rejected, list[Placed]]]:
    leaving = by_path(edit for edit in placed if edit.block.departs)
    arriving = by_path((edit for edit in placed if edit.is_new or edit.to), lambda edit: edit.to or edit.path)
    folders = {path[:at] for path in arriving for at, letter in enumerate(path) if letter == "/"}
    for edits in leaving.values():
        if len(edits) > 1:
            yield Rejected(Reason.OVERLAP, "A file can be moved or deleted only once."), edits
    for path, edits in arriving.items():
        if path in files and path not in leaving:
            detail = f"{path} exists. To put another file there, delete it or move it away."
            yield Rejected(Reason.FILE_EXISTS, detail), edits
        elif path in folders:
            yield Rejected(Reason.OVERLAP, f"Another edit needs {path} to be a folder."), edits
        elif len(edits) > 1 and any(edit.to for edit in edits):
            detail = f"{len(edits)} files would be at {path}. A moved file keeps its text: edit that instead."
            yield Rejected(Reason.OVERLAP, detail), edits


def by_path(
    placed: Iterable[Placed], path_of: Callable[[Placed], str] = lambda edit: edit.path
) -> dict[str, list[Placed]]:
    groups = defaultdict(list)
    for edit in placed:
        groups[path_of(edit)].append(edit)
    return groups
