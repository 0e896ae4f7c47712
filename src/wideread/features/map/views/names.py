"""The short paths and the sentences that the diagrams of classes, calls and deployment share."""

from collections import Counter
from collections.abc import Iterable

from wideread.code.structure.program import code_paths
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.languages import has_scopes, language_of

_SAYS_NOTHING = frozenset({"__init__", "__main__", "index", "mod", "lib", "main", "base"})


def short_paths(paths: Iterable[str]) -> dict[str, str]:
    """Map each path to its shortest ending that none of the others has."""
    parts = {path: path.split("/") for path in paths}
    endings = Counter("/".join(names[at:]) for names in parts.values() for at in range(len(names)))

    def shortest(path: str) -> str:
        names = parts[path]
        longest_start = len(names) - 1 - (names[-1].partition(".")[0] in _SAYS_NOTHING)
        candidates = ("/".join(names[at:]) for at in range(longest_start, -1, -1))
        return next((ending for ending in candidates if endings[ending] == 1), path)

    return {path: shortest(path) for path in parts}


def left_out(index: Index) -> str:
    """A sentence on the code that was not read, if there is any."""
    read = set(code_paths(index))
    others = [path for path in index.snapshot.files if path not in read]
    aside = sum(map(has_scopes, others))
    unread = sum(language_of(path) is not None for path in others) - aside
    unknown = sum(language_of(path) is None and hinted_role(path) is Role.SOURCE for path in others)
    counts = {
        "tests, examples or build output": aside,
        "in a language whose classes and calls are not read": unread,
        "in a language with no parser": unknown,
    }
    reasons = "; ".join(f"{count:,} {why}" for why, count in counts.items() if count)
    return f"Files not read: {reasons}." if reasons else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
