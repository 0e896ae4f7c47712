"""The order of findings, and the score that they add up to."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from wideread.features.security.finding import Finding, rank
from wideread.features.security.model import Severity
from wideread.index.roles import Roles

_IN_A_SAMPLE: dict[Severity, Severity] = {"critical": "medium", "high": "medium", "medium": "low"}
_POINTS = {"critical": 40, "high": 15, "medium": 5, "low": 1, "info": 0}
_POINTS_TO_HALVE = 40


def weighed(finding: Finding, roles: Roles) -> Finding:
    """An advisory keeps its severity, as the same package may be in other lockfiles too."""
    if finding.package or not roles.is_sample(finding.path, finding.line):
        return finding
    return replace(finding, severity=_IN_A_SAMPLE.get(finding.severity, finding.severity), in_sample=True)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings,
        key=lambda each: (
            -rank(each.severity),
            each.in_sample,
            not each.trace,
            each.path,
            each.line,
            each.rule,
        ),
    )


def score(findings: Iterable[Finding]) -> int:
    """From 100 down. One mistake made many times is less than many different ones."""
    counts = Counter((each.rule, each.severity) for each in findings if each.source != "model")
    points = sum(_POINTS[severity] * math.sqrt(count) for (_, severity), count in counts.items())
    return math.floor(100 * math.pow(0.5, points / _POINTS_TO_HALVE))
