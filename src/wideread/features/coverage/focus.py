"""Which files the focus areas mean."""

from collections.abc import Sequence
from posixpath import normpath

from wideread.workspace.patterns import select
from wideread.workspace.snapshot import Snapshot


def in_focus(areas: Sequence[str], paths: list[str], snapshot: Snapshot) -> tuple[set[str], list[str]]:
    """Return the files that are in any focus area, and the areas that match no file."""
    if not areas:
        return set(paths), []
    matches = {area: _matching(area, paths, snapshot) for area in areas}
    return set().union(*matches.values()), [area for area, found in matches.items() if not found]


def _matching(area: str, paths: list[str], snapshot: Snapshot) -> set[str]:
    written = normpath(snapshot.relative(area))
    if written in (".", snapshot.target.root.as_posix()):
        return set(paths)
    # As a path first: `app/[id]` is a folder's name, and would be a glob too.
    named = {path for path in paths if f"{path}/".startswith(f"{written}/")}
    return (
        named
        or select([written], paths, snapshot.target)[0]
        or {path for path in paths if f"/{written}/" in f"/{path}/" or f"/{written}." in f"/{path}"}
    )
