"""Tests that check less than they seem to."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import NamedTuple, get_args

from wideread.features.coverage.testing.cases import CASES, Cases, Fault, with_callers
from wideread.index.index import Index
from wideread.languages import language_of


class Flaw(NamedTuple):
    """A test with a fault, and where it is."""

    fault: Fault
    path: str
    line: int
    test: str


@dataclass(frozen=True)
class Quality:
    """How many tests were judged, and what is wrong with them."""

    tests: int
    flaws: list[Flaw]
    """The worst kind first."""
    unparsed: list[str]
    unsupported: list[str]
    """Test files in a language whose tests we cannot recognise."""


def judge_tests(index: Index, paths: Iterable[str], judged: Set[str]) -> Quality:
    """Find the faulty tests in the files in `judged`. The rest of `paths` are read for their helpers."""
    known = {path: (found := language_of(path)) and found.test_cases for path in paths}
    extracted = index.extract([CASES], [path for path in known if known[path]])
    files = {path: Cases.from_json(data) for path, data in extracted[CASES].items()}
    asserting = _asserting_helpers(files.values())
    flaws = [
        Flaw(suspect.fault, path, suspect.line, suspect.name)
        for path, file in files.items()
        for suspect in file.suspects
        if path in judged and asserting.isdisjoint(suspect.calls)
    ]
    return Quality(
        sum(file.tests for path, file in files.items() if path in judged),
        sorted(flaws, key=lambda flaw: get_args(Fault).index(flaw.fault)),
        [path for path in extracted.unparsed if path in judged],
        [path for path in known if not known[path] and path in judged],
    )


def _asserting_helpers(files: Iterable[Cases]) -> set[str]:
    """Name the helpers that assert. They may be inherited or injected, so most namesakes decide."""
    votes: dict[str, int] = {}
    calls: dict[str, set[str]] = {}
    for file in files:
        for name in file.asserting:
            votes[name] = votes.get(name, 0) + 1
        for name, called in file.delegating.items():
            votes[name] = votes.get(name, 0) - 1
            calls.setdefault(name, set()).update(called)
    direct = {name for name, lead in votes.items() if lead >= 0}
    return with_callers(direct, {name: called for name, called in calls.items() if votes[name] == -1})
