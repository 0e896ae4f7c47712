"""A finding, whoever made it."""

from dataclasses import dataclass
from typing import Literal, get_args

from wideread.features.security.model import Hit, ScanType, Severity, Step

Source = Literal["rule", "sarif", "model"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""From the least."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    rule: str
    type: ScanType | Literal["other"]
    severity: Severity
    path: str
    line: int
    """In the file on disk."""
    title: str
    message: str
    cwe: int | None = None
    owasp: str | None = None
    remediation: str = ""
    links: tuple[str, ...] = ()
    trace: tuple[Step, ...] = ()
    source: Source = "rule"
    tool: str = ""
    """The other scanner that reported it."""
    alike_cwe: int | None = None
    """What it is compared as, where its scanner's own CWE is loose."""
    masked: str = ""
    """For a secret, what may be shown of it."""
    package: tuple[str, str, str | None] | None = None
    """For an advisory: the package's name, its version, and the version that fixes it."""
    aliases: tuple[str, ...] = ()
    """The advisory's other ids."""
    usual_severity: Severity | None = None
    """That of its rule, before its surroundings, or another scanner, raised or lowered it."""
    end_line: int = 0
    """This and what follows are filled in by `settle`."""
    fingerprint: str = ""
    also_by: tuple[str, ...] = ()
    in_sample: bool = False
    suppressed: bool = False


def rank(severity: str) -> int:
    return SEVERITIES.index(severity)


def from_hit(hit: Hit) -> Finding:
    rule = hit.rule
    return Finding(
        rule=rule.id,
        type=rule.type,
        severity=rule.severity,
        usual_severity=hit.usual_severity,
        path=hit.path,
        line=hit.line,
        title=rule.title,
        message=hit.message,
        cwe=rule.cwe,
        owasp=rule.owasp,
        remediation=rule.remediation,
        trace=hit.trace,
    )
