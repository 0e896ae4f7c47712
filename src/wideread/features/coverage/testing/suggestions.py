"""The tests to write next: of which function, for which branch, and in which file."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wideread.features.coverage.testing.functions import FunctionCoverage
from wideread.features.coverage.testing.gaps import FileGap, rank
from wideread.features.coverage.testing.suite import Suite
from wideread.features.coverage.wire import Suggestion

_MOST_PER_FILE = 3
_LONGEST_QUOTE = 100
_ALTERNATIVE = re.compile(
    r"\s*\}?\s*(?:elif|elsif|elseif|else|case|default|when|except|catch|rescue)\b(?!\s*=)"
)
_BRANCH = re.compile(rf"{_ALTERNATIVE.pattern}|\s*(?:if|unless|for|foreach|while)\b")


class _Want(NamedTuple):
    """The line that a new test should reach, and a sentence that says so."""

    line: int
    what: str
    branch: str | None = None


def candidates(gaps: Sequence[FileGap]) -> list[tuple[FileGap, FunctionCoverage | None]]:
    """Return the files and functions that need a test, the most worthwhile first."""
    found = [(gap, unit) for gap in gaps for unit in _chosen(gap)]
    return sorted(found, key=lambda pair: (-rank(pair[0].priority), -_worth(*pair)))


def suggest(
    gap: FileGap, unit: FunctionCoverage | None, suite: Suite, lines: list[str], *, is_entry: bool
) -> Suggestion:
    want = _want(gap, unit, lines)
    test_file, framework = suite.test_file_for(gap.path), suite.frameworks.of(gap.path)
    name = framework.name if framework and framework.name else None
    where = f"Add a test{f' ({name})' * bool(name)} to {test_file}"
    if test_file not in suite.index.snapshot.files:
        where += ", a new file"
    return Suggestion(
        file=gap.path,
        function=unit.name if unit else None,
        line=want.line,
        branch=want.branch,
        test_file=test_file,
        test_type="integration" if is_entry else "unit",
        framework=name,
        description=f"{want.what} {where}.",
        example=None,
        priority=gap.priority,
    )


def _chosen(gap: FileGap) -> Sequence[FunctionCoverage | None]:
    """With no report, nothing tells one function's need from another's, so each file gets one."""
    return gap.units[: 1 if gap.percent is None else _MOST_PER_FILE] or [None]


def _worth(gap: FileGap, unit: FunctionCoverage | None) -> float:
    return unit.untested_complexity * gap.weight if unit and gap.percent is not None else gap.risk


def _want(gap: FileGap, unit: FunctionCoverage | None, lines: list[str]) -> _Want:
    if gap.percent is None:
        start = f" Start with {unit.name}, of complexity {unit.complexity}." if unit else ""
        return _Want(unit.line if unit else 1, f"{gap.state}.{start}")
    if unit is None:
        return _Want(gap.missed[0] if gap.missed else 1, f"Outside any function, {gap.state}.")
    if unit.never_ran:
        return _Want(unit.line, f"No test calls {unit.name}, of complexity {unit.complexity}.")
    if not unit.missed:
        line = unit.one_way[0]
        code = _quoted(lines, line)
        return _Want(
            line, f"In {unit.name}, line {line}{_aside(code)} has a branch that no test takes.", code
        )
    run = max(_runs(unit), key=len)
    span = f"lines {run[0]}-{run[-1]}" if len(run) > 1 else f"line {run[0]}"
    if guard := _guard(lines, run[0], unit.line):
        code = _quoted(lines, guard)
        what = f"In {unit.name}, no test takes the branch at line {guard}{_aside(code)} to reach {span}."
        return _Want(guard, what, code)
    return _Want(run[0], f"In {unit.name}, no test reaches {span}{_aside(_quoted(lines, run[0]))}.")


def _runs(unit: FunctionCoverage) -> Iterator[list[int]]:
    missed = set(unit.missed)
    return (list(run) for is_missed, run in groupby(unit.measured, missed.__contains__) if is_missed)


def _guard(lines: list[str], line: int, start: int) -> int | None:
    """Return the line of the branch that `line` is the first of, going by indentation."""
    if line > len(lines):
        return None
    if _ALTERNATIVE.match(lines[line - 1]):
        return line
    depth = _indent(lines[line - 1])
    for above in range(line - 1, start, -1):
        text = lines[above - 1]
        if not text.strip() or text.lstrip().startswith(("#", "//", "/*", "*", ")", "{")):
            continue
        if _indent(text) < depth:
            return above if _BRANCH.match(text) else None
        if _indent(text) == depth and not re.search(r"^\s*(?:and|or|not|&&|\|\|)|(?:[:{]|&&|\|\|)$", text):
            return None
    return None


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _quoted(lines: list[str], line: int) -> str | None:
    text = lines[line - 1].strip() if 0 < line <= len(lines) else ""
    return (text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...") or None


def _aside(code: str | None) -> str:
    return f" (`{code}`)" if code else ""
