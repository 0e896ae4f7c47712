"""Our findings and a model's, as the result gives them, and the recommendations that follow from them."""

from collections import Counter
from typing import cast

from wideread.checks.findings import ModelFinding
from wideread.domain.source import Place
from wideread.domain.text import some_of
from wideread.features.analyze import wire
from wideread.features.analyze.findings.kinds import Finding
from wideread.features.analyze.findings.review import by_worth, rank

_PRIORITIES: dict[str, wire.Priority] = {
    "info": "low",
    "warning": "medium",
    "error": "high",
    "critical": "critical",
}
_MOST_RECOMMENDATIONS, _MOST_BY_A_MODEL = 6, 3


def merged(ours: list[Finding], theirs: list[ModelFinding]) -> list[wire.Finding]:
    findings = [
        _finding(
            each.place,
            each.kind.focus,
            each.severity,
            each.message,
            each.kind.suggestion,
            rule=each.kind.rule,
        )
        for each in ours
    ]
    findings += [
        _finding(each.place, each.type, each.severity, each.message, each.suggestion, quote=each.quote)
        for each in theirs
    ]
    return sorted(findings, key=lambda each: -rank(each.severity))


def _finding(
    place: Place,
    focus: str,
    severity: str,
    message: str,
    suggestion: str,
    rule: str | None = None,
    quote: str | None = None,
) -> wire.Finding:
    return wire.Finding(
        type=focus,
        rule=rule,
        severity=cast(wire.Severity, severity),
        location=place.path,
        line=place.line,
        end_line=place.end_line if place.end_line > place.line else None,
        message=message,
        suggestion=suggestion,
        source="rule" if rule else "model",
        quote=quote,
    )


def severity_counts(ours: list[Finding], theirs: list[ModelFinding]) -> dict[str, int]:
    counts = Counter([each.severity for each in theirs] + [each.severity for each in ours])
    return {severity: counts[severity] for severity in reversed(wire.SEVERITIES)}


def recommendations(ours: list[Finding], theirs: list[ModelFinding]) -> list[wire.Recommendation]:
    serious = sorted(
        (each for each in theirs if each.severity != "info"), key=lambda each: -rank(each.severity)
    )
    found = [*map(_ours, by_worth(ours)[:_MOST_RECOMMENDATIONS]), *map(_theirs, serious[:_MOST_BY_A_MODEL])]
    return sorted(found, key=lambda each: -list(_PRIORITIES.values()).index(each.priority))


def _ours(group: list[Finding]) -> wire.Recommendation:
    kind = group[0].kind
    places = [f"{each.place.path}:{each.place.line}" for each in group]
    named = [
        f"{each.symbol} ({place})" if each.symbol else place
        for each, place in zip(group, places, strict=True)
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
