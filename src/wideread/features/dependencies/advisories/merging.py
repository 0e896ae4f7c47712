"""Making one advisory of the records that describe one flaw."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from wideread.features.dependencies.advisories.records import ID_PATTERN, Record, Specific
from wideread.features.dependencies.advisories.severity import SEVERITIES, Severity, rate
from wideread.features.dependencies.lookups.pins import Pin, one_line
from wideread.features.dependencies.versions import highest


@dataclass(frozen=True)
class Advisory:
    id: str
    aliases: tuple[str, ...]
    summary: str
    """A stranger's text, on one printable line. Escape it for Markdown."""
    severity: Severity
    score: float | None
    fix_version: str | None
    link: str


class Match(NamedTuple):
    record: Record
    fix: str | None


def merge(matches: list[Match], pin: Pin) -> tuple[Advisory, ...]:
    """The worst comes first."""
    groups: list[tuple[set[str], list[Match]]] = []
    for match in matches:
        names, members = _names(match.record), [match]
        for group in [group for group in groups if group[0] & names]:
            groups.remove(group)
            names, members = names | group[0], group[1] + members
        groups.append((names, members))
    advisories = [_advisory(names, members, pin) for names, members in groups]
    return tuple(sorted(advisories, key=lambda it: (SEVERITIES.index(it.severity), -(it.score or 0), it.id)))


def _names(record: Record) -> set[str]:
    return {record.id, *(alias for alias in record.aliases or () if re.fullmatch(ID_PATTERN, alias))}


def _advisory(names: set[str], members: list[Match], pin: Pin) -> Advisory:
    # GitHub's records are reviewed, and have the best summaries.
    records = sorted(
        (member.record for member in members),
        key=lambda record: (not record.affected, not record.id.startswith("GHSA-"), record.id),
    )
    first = records[0].id
    severity, score = _severity(records, pin)
    fix = highest(pin.ecosystem, (member.fix for member in members if member.fix))
    return Advisory(
        id=first,
        aliases=tuple(sorted(names - {first})),
        summary=one_line(next((record.summary for record in records if record.summary), "")),
        severity=severity,
        score=score,
        fix_version=fix and fix.strip(),
        link=f"https://osv.dev/vulnerability/{first}",
    )


def _severity(records: list[Record], pin: Pin) -> tuple[Severity, float | None]:
    """A notice is `info`, unless another database rates the same flaw as a vulnerability."""
    flaws = [record for record in records if not any(it.informational for it in _specifics(record, pin))]
    scores = [record.severity for record in flaws]
    scores += [entry.severity for record in flaws for entry in record.about(pin)]
    severity, score = rate(
        (each.score for listed in scores for each in listed or ()),
        (specific.severity for record in flaws for specific in _specifics(record, pin)),
    )
    return ("info" if severity == "unknown" and len(flaws) < len(records) else severity), score


def _specifics(record: Record, pin: Pin) -> list[Specific]:
    inner = [it for entry in record.about(pin) for it in (entry.database_specific, entry.ecosystem_specific)]
    return [specific for specific in (record.database_specific, *inner) if specific]
