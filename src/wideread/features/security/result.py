"""The findings, as the result gives them."""

from collections import Counter
from collections.abc import Iterable

from wideread.features.security import wire
from wideread.features.security.checks import Checks
from wideread.features.security.finding import Finding, rank
from wideread.features.security.model import Step
from wideread.features.security.ranking import score
from wideread.features.security.sarif.places import folder_in_repository
from wideread.toolkit.analysis import Interpretation

_OWASP = {
    "A01": "Broken Access Control",
    "A02": "Cryptographic Failures",
    "A03": "Injection",
    "A04": "Insecure Design",
    "A05": "Security Misconfiguration",
    "A06": "Vulnerable and Outdated Components",
    "A07": "Identification and Authentication Failures",
    "A08": "Software and Data Integrity Failures",
    "A09": "Security Logging and Monitoring Failures",
    "A10": "Server-Side Request Forgery",
}
_NEEDS_A_MODEL = "Missing checks of permission and faults of logic were not looked for: that takes a model."


class Selection:
    """Each finding is listed, or else counted under the first reason why it is not."""

    def __init__(self, findings: list[Finding], least: str, known: set[str] | None) -> None:
        self.suppressed = [each for each in findings if each.suppressed]
        self.standing = [each for each in findings if not each.suppressed]
        severe = [each for each in self.standing if rank(each.severity) >= rank(least)]
        self.listed = [each for each in severe if each.fingerprint not in (known or ())]
        self.below_severity = len(self.standing) - len(severe)
        self.in_baseline = None if known is None else len(severe) - len(self.listed)


def result_of(selection: Selection, checks: Checks, interpretation: Interpretation) -> wire.SecurityScan:
    listed, request, comments = selection.listed, checks.request, interpretation.opinion.comments
    lacks_a_model = not interpretation.answered and {"access_control", "authentication"} & set(request.types)
    result = wire.SecurityScan(
        summary=_summary(selection, checks),
        unchecked=checks.failures + interpretation.unchecked,
        not_checked=checks.gaps + [_NEEDS_A_MODEL] * bool(lacks_a_model),
        languages=[
            wire.Language(
                name=each.name,
                files=each.files,
                data_flow=each.has_flow,
                types_not_checked=list(each.unchecked),
            )
            for each in checks.code.languages
        ],
        vulnerabilities=[
            _vulnerability(each, comments.get(each.fingerprint), request.include_remediation)
            for each in listed
        ],
        secrets_found=[
            wire.SecretFound(
                type=each.rule.removeprefix("secret."), file=each.path, line=each.line, masked=each.masked
            )
            for each in listed
            if each.masked
        ],
        dependency_vulnerabilities=[
            wire.DependencyVulnerability(
                package=each.package[0],
                version=each.package[1],
                vulnerability=each.rule,
                severity=each.severity,
                fix_version=each.package[2],
            )
            for each in listed
            if each.package
        ],
        suppressed=[
            wire.Suppressed(rule=each.rule, severity=each.severity, location=each.path, line=each.line)
            for each in selection.suppressed
        ],
        bounds=_steps(checks.code.bounds),
        root_in_repository=folder_in_repository(checks.index.snapshot.target.root) or None,
    )
    return result.model_copy(update=interpretation.shared_fields)


def _summary(selection: Selection, checks: Checks) -> wire.Summary:
    counts = Counter(each.severity for each in selection.listed)
    reach, has_a_score = checks.injection_reach, checks.checked_anything and not checks.covers_too_little
    return wire.Summary(
        total_issues=len(selection.listed),
        critical=counts["critical"],
        high=counts["high"],
        medium=counts["medium"],
        low=counts["low"],
        info=counts["info"],
        security_score=score(selection.standing) if has_a_score else None,
        percent_checked_for_injection=reach.percent if reach else None,
        not_checked_for_injection=reach.rest if reach and reach.rest else None,
        by_model=sum(each.source == "model" for each in selection.listed),
        suppressed=len(selection.suppressed),
        below_severity=selection.below_severity,
        in_baseline=selection.in_baseline,
        packages_not_checked=checks.packages_left_out or None,
    )


def _vulnerability(finding: Finding, comment: str | None, with_remediation: bool) -> wire.Vulnerability:
    cwe, owasp = finding.cwe, finding.owasp
    definition = [f"https://cwe.mitre.org/data/definitions/{cwe}.html"] if cwe else []
    return wire.Vulnerability(
        id=finding.fingerprint,
        type=finding.type,
        severity=finding.severity,
        location=finding.path,
        line=finding.line,
        title=finding.title,
        description=finding.message,
        cwe=f"CWE-{cwe}" if cwe else None,
        owasp=f"{owasp}:2021 {_OWASP[owasp]}" if owasp in _OWASP else owasp,
        remediation=(with_remediation and finding.remediation) or None,
        references=list(finding.links) or definition,
        source=finding.source,
        rule=finding.rule,
        rule_severity=None if finding.usual_severity == finding.severity else finding.usual_severity,
        trace=_steps(finding.trace) or None,
        also_found_by=list(finding.also_by) or None,
        in_test_or_example=finding.in_sample or None,
        model_comment=comment or None,
    )


def _steps(steps: Iterable[Step]) -> list[wire.Step]:
    return [wire.Step(location=step.path, line=step.line, what=step.what) for step in steps]
