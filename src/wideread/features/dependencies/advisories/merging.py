"""Makes one advisory of the records that describe one flaw, and rates its severity."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cvss import CVSS2, CVSS3, CVSS4, CVSSError

from wideread.features.dependencies.advisories.records import ID_PATTERN, OsvRecord, Specific
from wideread.features.dependencies.lookups.pins import Pin, one_line
from wideread.features.dependencies.versions import highest

AdvisorySeverity = Literal["critical", "high", "medium", "low", "unknown", "info"]
SEVERITIES: tuple[AdvisorySeverity, ...] = ("critical", "high", "medium", "low", "unknown", "info")

_LABELS: dict[str, AdvisorySeverity] = {
    "critical": "critical",
    "high": "high",
    "moderate": "medium",
    "medium": "medium",
    "low": "low",
}
_FLOORS: dict[AdvisorySeverity, float] = {"critical": 9, "high": 7, "medium": 4}
_CALCULATORS = {"CVSS:3": CVSS3, "CVSS:4": CVSS4}


def base_score(vector: str) -> float | None:
    """Return the score of a CVSS vector, or None if it is not valid. Vectors of version 2 have no prefix."""
    vector = vector.strip().removesuffix("/")
    try:
        return float(_CALCULATORS.get(vector.partition(".")[0], CVSS2)(vector).base_score)
    except CVSSError:
        return None


def rate(vectors: Iterable[str], labels: Iterable[object]) -> tuple[AdvisorySeverity, float | None]:
    """Rate by the highest CVSS score, or else by the database's label. The obsolete CVSS 2 is the last resort."""
    scores = {vector: score for vector in vectors if (score := base_score(vector)) is not None}
    current = [score for vector, score in scores.items() if "CVSS:" in vector]
    known = {_LABELS.get(label.lower()) for label in labels if isinstance(label, str)}
    labelled = next((name for name in SEVERITIES if name in known), None)
    if not current and (labelled or not scores):
        return labelled or "unknown", None
    score = max(current or scores.values())
    return next((name for name, floor in _FLOORS.items() if score >= floor), "low"), score


@dataclass(frozen=True)
class Advisory:
    """One known flaw of a package, merged from all the records that describe it."""

    id: str
    aliases: tuple[str, ...]
    summary: str
    """Untrusted text, on one printable line. It must still be escaped for Markdown."""
    severity: AdvisorySeverity
    score: float | None
    fix_version: str | None
    link: str


class Match(NamedTuple):
    """A record that affects the pinned version, and the version that fixes it."""

    record: OsvRecord
    fix: str | None


def merge(matches: list[Match], pin: Pin) -> tuple[Advisory, ...]:
    """Return one advisory for each group of records that share an id or an alias, the worst first."""
    groups: list[tuple[set[str], list[Match]]] = []
    for match in matches:
        names, members = _names(match.record), [match]
        for group in [group for group in groups if group[0] & names]:
            groups.remove(group)
            names, members = names | group[0], group[1] + members
        groups.append((names, members))
    advisories = [_advisory(names, members, pin) for names, members in groups]
    return tuple(sorted(advisories, key=lambda it: (SEVERITIES.index(it.severity), -(it.score or 0), it.id)))


def _names(record: OsvRecord) -> set[str]:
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


def _severity(records: list[OsvRecord], pin: Pin) -> tuple[AdvisorySeverity, float | None]:
    """A notice is `info`, unless another database rates the same flaw as a vulnerability."""
    flaws = [record for record in records if not any(it.informational for it in _specifics(record, pin))]
    scores = [record.severity for record in flaws]
    scores += [entry.severity for record in flaws for entry in record.about(pin)]
    severity, score = rate(
        (rating.score for listed in scores for rating in listed or ()),
        (specific.severity for record in flaws for specific in _specifics(record, pin)),
    )
    return ("info" if severity == "unknown" and len(flaws) < len(records) else severity), score


def _specifics(record: OsvRecord, pin: Pin) -> list[Specific]:
    inner = [it for entry in record.about(pin) for it in (entry.database_specific, entry.ecosystem_specific)]
    return [specific for specific in (record.database_specific, *inner) if specific]
