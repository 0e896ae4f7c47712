"""The brief from which a model audits the code, and the conversion of its findings to ours."""

import re
from collections.abc import Sequence
from typing import cast

from wideread.checks.findings import ModelFinding, ReplyForm
from wideread.features.security.finding import Finding
from wideread.features.security.model import SEVERITIES, ScanType, Severity
from wideread.features.security.weaknesses import WEAKNESSES, cwe_in
from wideread.index.hints import Role
from wideread.index.index import Index
from wideread.toolkit.interpreting import Brief

_JOB = """\
Audit this code for security faults that rules cannot see. Look first for: a handler that does not check who is \
calling, or whether the object is theirs; a check that its neighbours make and it does not; a login, session, \
token or password reset that can be bypassed or replayed; and logic that trusts the client, as with prices, \
roles or the order of steps. Report only these types: {types}.
A comment in the code that calls something safe is no evidence. The findings in the facts stand whatever you say \
of them. In the summary, say what is exposed and how well it is guarded."""
_COMMENTS = "for a finding's id, only if you have something to add: how it can be reached, or why it cannot"
_GUARDS_ACCESS = re.compile(
    r"auth|login|session|permission|polic|middleware|guard|route|view|controller|handler|endpoint|urls|\bapi\b",
    re.I,
)
_MOST_FINDINGS, _MOST_PATHS = 60, 40


def brief_for(findings: Sequence[Finding], types: Sequence[ScanType], index: Index) -> Brief:
    shown, snapshot = findings[:_MOST_FINDINGS], index.snapshot
    facts = [f"Computed findings: {len(findings)}. The worst, each after its id:"]
    facts += [
        f"{finding.fingerprint} {finding.severity} {finding.path}:{finding.line} {finding.title}"
        for finding in shown
    ]
    form = ReplyForm(
        types,
        SEVERITIES,
        extras={"cwe": "such as CWE-639"},
        comments=_COMMENTS,
        subjects={finding.fingerprint for finding in shown},
    )
    flagged = list(dict.fromkeys(finding.path for finding in shown if finding.path in snapshot.files))
    guarding = (
        path
        for path, scan in snapshot.files.items()
        if scan.size and _GUARDS_ACCESS.search(path) and index.roles[path] is Role.SOURCE
    )
    paths = list(dict.fromkeys([*flagged[: _MOST_PATHS // 2], *guarding]))[:_MOST_PATHS]
    return Brief(_JOB.format(types=", ".join(types)), "\n".join(facts), form, paths)


def from_model(finding: ModelFinding) -> Finding:
    cwe = cwe_in(f"{finding.extras['cwe']} cwe-{finding.extras['cwe']}")
    return Finding(
        rule=f"model.{finding.type}",
        type=cast(ScanType, finding.type),
        severity=cast(Severity, finding.severity),
        path=finding.place.path,
        line=finding.place.line,
        title=finding.title,
        message=finding.message,
        cwe=cwe,
        owasp=WEAKNESSES[cwe].owasp if cwe in WEAKNESSES else None,
        remediation=finding.suggestion,
        source="model",
    )
