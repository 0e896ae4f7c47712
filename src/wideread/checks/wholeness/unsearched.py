"""Generated files, notebooks and the like that hold a name which a change takes away. Nothing resolves their names."""

from collections.abc import Iterable, Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.results import Problem
from wideread.index.index import Index
from wideread.index.names.search import may_hold
from wideread.index.usage_report import unread_holders
from wideread.languages import family_of

# Each name costs a reading of all such files.
_MOST_NAMES = 20


def unsearched_holders(change: ProjectChange) -> Iterator[Problem]:
    snapshot, remaining = change.after.snapshot, _defined_in(change.written, change.after)
    lost = [name for name in _defined_in(change.replaced, change.before) if name not in remaining]
    notebooks = [path for path in snapshot.files if path.endswith(".ipynb")]
    listed: set[str] = set()
    for name, family in lost[:_MOST_NAMES]:
        reasons = {
            path: str(why)
            for path, why in unread_holders(name, snapshot).items()
            if family_of(path) == family
        }
        if family == "python":
            reasons |= {path: "a notebook" for path in notebooks if may_hold(snapshot, path, name)}
        for path in sorted(reasons.keys() - listed):
            listed.add(path)
            detail = f"`{name}` is gone, and this file may use it, but was not checked ({reasons[path]})."
            yield Problem(
                kind="dangling_reference", text=name, detail=detail, path=path, certainty="possible"
            )


def _defined_in(paths: Iterable[str], index: Index) -> dict[tuple[str, str | None], None]:
    """Return the functions and types that other files could use, in order, each with its family of languages."""
    files = filter(None, map(index.names.resolved_file, paths))
    return {
        (found.name, family_of(file.path)): None
        for file in files
        for found in file.in_file
        if found.name and not found.is_local and (found.is_callable or found.is_type)
    }
