"""The gaps that lie where a fault would hurt most."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from wideread.code.entry_points import EntryPoint
from wideread.domain.text import counted, some_of
from wideread.features.coverage.testing.frameworks import grouped
from wideread.features.coverage.testing.gaps import FileGap, rank
from wideread.features.coverage.testing.suite import Suite
from wideread.features.coverage.wire import CriticalPath, GapPriority

_SENSITIVE = re.compile(
    r"\b(?:auth|authn|authz|authenticat\w+|authori[sz]\w+|oauth|login|passwords?|permissions?|credentials?|csrf"
    r"|jwt|crypto|(?:en|de)crypt\w*|security|saniti[sz]\w+|payments?|billing|checkout|refunds?|invoices?)\b"
)
_MANY_IMPORTERS = 5
_RAISED: dict[GapPriority, GapPriority] = {"low": "medium", "medium": "high"}


def critical_paths(
    gaps: Sequence[FileGap], entries: Sequence[EntryPoint], suite: Suite
) -> list[CriticalPath]:
    """Return the gaps in entry points, in sensitive code or in code that much relies on, the worst first."""
    by_path = grouped((entry.path, entry) for entry in entries if entry.kind != "script")
    parents, found = _parents(list(by_path), suite), []
    for gap in gaps:
        via = list(_back_from(gap.path, parents))[::-1]
        reasons = [*_entries_in(gap, by_path.get(gap.path, [])), *_sensitive(gap)]
        risk = _RAISED.get(gap.priority, gap.priority) if reasons else gap.priority
        if gap.priority != "low" and len(via) > 1:
            reasons.append(f"is reached from the {_named(by_path[via[0]][0])}")
        if gap.priority != "low" and gap.fan_in >= _MANY_IMPORTERS:
            reasons.append(f"is imported by {counted(gap.fan_in, 'file')}")
        if reasons:
            why = f"It {', and '.join(reasons)}. {gap.state}."
            found.append(
                CriticalPath(path=gap.path, description=why, coverage=gap.percent, risk=risk, via=via)
            )
    risks = {gap.path: gap.risk for gap in gaps}
    return sorted(found, key=lambda critical: (-rank(critical.risk), -risks[critical.path]))


def _entries_in(gap: FileGap, entries: list[EntryPoint]) -> Iterator[str]:
    untested = {name for unit in gap.units for name in (unit.name, unit.name.rpartition(".")[2])}
    if names := [_named(entry) for entry in entries if not entry.symbol or entry.symbol in untested]:
        yield f"holds the {some_of(list(dict.fromkeys(names)), 3)}"


def _sensitive(gap: FileGap) -> Iterator[str]:
    for name in (gap.path, *(unit.name for unit in gap.units)):
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
        if gap.units and (found := _SENSITIVE.search(words)):
            yield f"is sensitive, going by the name {found[0] if name == gap.path else name}"
            return


def _named(entry: EntryPoint) -> str:
    return f"{entry.kind} {entry.name or entry.symbol or entry.path}"


def _parents(starts: list[str], suite: Suite) -> dict[str, str]:
    """For each file that is reached, the one before it on a shortest way."""
    parents, pending = dict.fromkeys(starts, ""), deque(starts)
    while pending:
        path = pending.popleft()
        for target in sorted(imported for imported in suite.links.get(path, ()) if imported not in parents):
            parents[target] = path
            pending.append(target)
    return parents


def _back_from(path: str, parents: dict[str, str]) -> Iterator[str]:
    while path in parents:
        yield path
        path = parents[path]
