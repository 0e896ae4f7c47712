"""Our findings and a model's, as the result gives them, and the recommendations that follow from them."""

from collections import Counter
from typing import cast

from wideread.checks.findings import ModelFinding
from wideread.domain.text import some_of
from wideread.features.analyze import ReviewSeverity, wire
from wideread.features.analyze.findings.kinds import ReviewFinding
from wideread.features.analyze.findings.review import by_worth, rank

_PRIORITIES: dict[str, wire.ReviewPriority] = {
    "info": "low",
    "warning": "medium",
    "error": "high",
    "critical": "critical",
}
_MOST_RECOMMENDATIONS, _MOST_BY_A_MODEL = 6, 3


def merged(ours: list[ReviewFinding], theirs: list[ModelFinding]) -> list[wire.Finding]:
    findings = [
        _finding(found, found.kind.focus, found.kind.suggestion, rule=found.kind.rule) for found in ours
    ]
    findings += [_finding(found, found.type, found.suggestion, quote=found.quote) for found in theirs]
    return sorted(findings, key=lambda finding: -rank(finding.severity))


def _finding(
    finding: ReviewFinding | ModelFinding,
    focus: str,
    suggestion: str,
    rule: str | None = None,
    quote: str | None = None,
) -> wire.Finding:
    place = finding.place
    return wire.Finding(
        type=focus,
        rule=rule,
        severity=cast(ReviewSeverity, finding.severity),
        location=place.path,
        line=place.line,
        end_line=place.end_line if place.end_line > place.line else None,
        message=finding.message,
        suggestion=suggestion,
        source="rule" if rule else "model",
        quote=quote,
    )


def severity_counts(ours: list[ReviewFinding], theirs: list[ModelFinding]) -> dict[str, int]:
    counts = Counter([finding.severity for finding in theirs] + [finding.severity for finding in ours])
    return {severity: counts[severity] for severity in reversed(wire.SEVERITIES)}


def recommendations(ours: list[ReviewFinding], theirs: list[ModelFinding]) -> list[wire.Recommendation]:
    serious = sorted(
        (finding for finding in theirs if finding.severity != "info"),
        key=lambda finding: -rank(finding.severity),
    )
    found = [*map(_ours, by_worth(ours)[:_MOST_RECOMMENDATIONS]), *map(_theirs, serious[:_MOST_BY_A_MODEL])]
    return sorted(found, key=lambda advice: -list(_PRIORITIES.values()).index(advice.priority))


def _ours(group: list[ReviewFinding]) -> wire.Recommendation:
    kind = group[0].kind
    places = [f"{finding.place.path}:{finding.place.line}" for finding in group]
    named = [
        f"{finding.symbol} ({place})" if finding.symbol else place
        for finding, place in zip(group, places, strict=True)
    ]
    return wire.Recommendation(
        priority=_PRIORITIES[group[0].severity],
        category=kind.focus,
        title=kind.title,
        description=f"{kind.suggestion} See {some_of(named, 2)}.",
        effort=kind.effort,
        impact=kind.impact,
        source="rule",
    )


def _theirs(finding: ModelFinding) -> wire.Recommendation:
    effort, impact = (finding.extras[name].lower() for name in ("effort", "impact"))
    return wire.Recommendation(
        priority=_PRIORITIES[finding.severity],
        category=finding.type,
        title=finding.title,
        description=f"{finding.suggestion or finding.message} See {finding.place}.",
        effort=effort if effort in ("low", "medium", "high") else "unknown",
        impact=impact if impact in ("low", "medium", "high") else "unknown",
        source="model",
    )
