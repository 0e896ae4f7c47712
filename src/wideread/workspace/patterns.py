"""`includePatterns` and `excludePatterns`: gitignore syntax, read as a caller would mean it."""

import re
from collections.abc import Iterable, Sequence

from wideread.workspace.gitignore import Rule, parse_rule
from wideread.workspace.roots import Target

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MAX_EXPANSIONS = 256
# In a file that is not UTF-8, these may have been any characters but ASCII.
_FOREIGN = re.compile(r"(?:[^\x00-\x7f][@-~]?)+")


def select(
    patterns: Sequence[str], paths: Iterable[str], target: Target, *, any_case: bool = False
) -> tuple[set[str], list[str]]:
    """The paths that the patterns choose, and the patterns that matched none. The last match wins."""
    paths = list(paths)
    prefix = "" if target.path == target.root else target.name + "/"
    chosen: set[str] = set()
    unmatched = []
    for pattern in patterns:
        is_negated = pattern.strip().startswith("!")
        rules = _readings(pattern.strip().removeprefix("!"), target, any_case and not is_negated)
        matched = {
            path
            for path in paths
            if _covers(rules, path) or (prefix and _covers(rules, path.removeprefix(prefix)))
        }
        chosen = chosen - matched if is_negated else chosen | matched
        if not matched:
            unmatched.append(pattern)
    return chosen, unmatched


def spellings_of(pattern: str) -> set[str]:
    """Brackets may be a class or, as in `[id]`, a name; a backslash an escape or Windows' separator."""
    spellings = {pattern, pattern.replace("\\", "/")}
    spellings = {
        "**" if spelling in (".", "./") else re.sub(r"^\./", "/", spelling) for spelling in spellings
    }
    spellings |= {_FOREIGN.sub("[! -~]*", spelling) for spelling in spellings if "\ufffd" in spelling}
    spellings |= {expanded for spelling in spellings for expanded in _expand_braces(spelling)}
    return spellings | {spelling.replace("[", r"\[") for spelling in spellings}


def _readings(pattern: str, target: Target, any_case: bool) -> list[Rule]:
    root = target.root.as_posix()
    pattern = pattern.removeprefix(root) if pattern.startswith(root + "/") else pattern
    return [parse_rule(spelling, loosely=True, any_case=any_case) for spelling in spellings_of(pattern)]


def _expand_braces(pattern: str) -> list[str]:
    patterns = [pattern]
    while len(patterns) < _MAX_EXPANSIONS and any(map(_BRACES.search, patterns)):
        patterns = [expanded for braced in patterns for expanded in _expand_first(braced)]
    return patterns


def _expand_first(pattern: str) -> list[str]:
    found = _BRACES.search(pattern)
    if not found:
        return [pattern]
    return [pattern[: found.start()] + choice + pattern[found.end() :] for choice in found[1].split(",")]


def _covers(rules: list[Rule], path: str) -> bool:
    """Return True if a rule matches the file, or a folder above it."""
    is_folder = False
    while path:
        if any(rule.matches(path, is_folder) for rule in rules):
            return True
        path, is_folder = path.rpartition("/")[0], True
    return False
