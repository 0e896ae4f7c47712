"""The result as SARIF 2.1.0, in the form that GitHub's code scanning reads rightly."""

import posixpath
from typing import Any
from urllib.parse import quote

from wideread import __version__
from wideread.domain.text import to_json
from wideread.features.security.render import share_checked
from wideread.features.security.sarif.schema import FINGERPRINT
from wideread.features.security.wire import SecurityScan, Step, Vulnerability

Json = dict[str, Any]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"critical": "error", "high": "error", "medium": "warning", "low": "note", "info": "note"}
# Viewers rank by this number, on the scale of CVSS.
_SCORES = {"critical": "9.5", "high": "8.0", "medium": "5.5", "low": "2.0", "info": "0.0"}


def to_sarif(scan: SecurityScan) -> str:
    folder = scan.root_in_repository or ""
    firsts: dict[str, Vulnerability] = {}
    ids = []
    for finding in scan.vulnerabilities:
        ids.append(_rule_id(finding, firsts.get(finding.rule)))
        firsts.setdefault(ids[-1], finding)
    numbers = {rule_id: number for number, rule_id in enumerate(firsts)}
    rules = [{"id": rule_id, **_rule(finding)} for rule_id, finding in firsts.items()]
    run = {
        "tool": {"driver": {"name": "wideread", "version": __version__, "rules": rules}},
        "invocations": [_invocation(scan, folder)],
        "results": [
            {"ruleId": rule_id, "ruleIndex": numbers[rule_id], **_result(finding, folder)}
            for rule_id, finding in zip(ids, scan.vulnerabilities, strict=True)
        ],
        "properties": scan.model_dump(mode="json", include={"summary", "languages", "suppressed"}),
    }
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule_id(finding: Vulnerability, first: Vulnerability | None) -> str:
    """GitHub takes the severity from the rule alone, so a rule has a variant for each unusual severity."""
    is_usual = finding.source == "rule" and not finding.rule_severity
    is_taken = first is not None and first.severity != finding.severity
    return finding.rule if is_usual and not is_taken else f"{finding.rule}/{finding.severity}"


def _rule(finding: Vulnerability) -> Json:
    cwe = [f"external/cwe/{finding.cwe.lower()}"] if finding.cwe else []
    # The findings of a model share a rule, but not a title or advice.
    is_shared = finding.source == "model"
    title = f"A model's finding: {finding.type}" if is_shared else finding.title
    rule: Json = {
        "shortDescription": {"text": title},
        "defaultConfiguration": {"level": _LEVELS[finding.severity]},
        "properties": {
            "tags": ["security", finding.type, *([] if is_shared else cwe)],
            "security-severity": _SCORES[finding.severity],
        },
    }
    if finding.remediation and not is_shared:
        rule["help"] = {"text": finding.remediation}
    if finding.references and not is_shared:
        rule["helpUri"] = finding.references[0]
    return rule


def _result(finding: Vulnerability, folder: str) -> Json:
    is_titled = finding.description.startswith(finding.title)
    kept = {"severity", "source", "cwe", "owasp", "also_found_by", "in_test_or_example", "model_comment"}
    kept |= {"remediation"} if finding.source == "model" else set()
    result: Json = {
        "level": _LEVELS[finding.severity],
        "message": _message(finding.description if is_titled else f"{finding.title}: {finding.description}"),
        "locations": [_location(folder, finding.location, finding.line)],
        "partialFingerprints": {FINGERPRINT: finding.id},
        "properties": finding.model_dump(include=kept) | {"security-severity": _SCORES[finding.severity]},
    }
    if finding.trace:
        locations = [{"location": _step(folder, step)} for step in finding.trace]
        result["codeFlows"] = [{"threadFlows": [{"locations": locations}]}]
    return result


def _invocation(scan: SecurityScan, folder: str) -> Json:
    """A gap is a warning. An error would mean that the run failed, and its findings might be discarded."""
    notices: list[Json] = [{"level": "warning", "message": _message(text)} for text in scan.unchecked]
    notes = scan.not_checked + (share_checked(scan.summary) if scan.summary.not_checked_for_injection else [])
    notices += [{"level": "note", "message": _message(text)} for text in notes]
    notices += [
        {
            "level": "warning",
            "message": _message(bound.what),
            "locations": [_location(folder, bound.location, bound.line)],
        }
        for bound in scan.bounds
    ]
    return {"executionSuccessful": True, "toolExecutionNotifications": notices}


def _step(folder: str, step: Step) -> Json:
    return _location(folder, step.location, step.line) | (
        {"message": _message(step.what)} if step.what else {}
    )


def _location(folder: str, path: str, line: int) -> Json:
    """GitHub reads a path from the top of the repository, whatever its base is said to be."""
    artifact = {"uri": quote(posixpath.join(folder, path)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": max(line, 1)}}}


def _message(text: str) -> Json:
    """Even in plain text, SARIF takes `[text](target)` for a link."""
    return {"text": text.replace("](", "] (")}
