"""What the security scan finds, in the terms of a review."""

from collections.abc import Iterator
from typing import Any, get_args

from wideread.domain.progress import Progress
from wideread.facts.findings.kinds import Finding, Kind, Severity, at
from wideread.facts.metrics.codebase import Codebase
from wideread.facts.metrics.lines import language_name
from wideread.facts.security import finding as scan
from wideread.facts.security.code import scan_code
from wideread.facts.security.flow.scan import FLOW
from wideread.facts.security.model import ScanType
from wideread.facts.security.patterns.scan import PATTERNS
from wideread.facts.security.secrets import find_secrets
from wideread.facts.security.settling import settle
from wideread.facts.security.weaknesses import family_of
from wideread.index.extract import Extractor

SECRET = Kind(
    "secret",
    "security",
    "Revoke it, as it stays in the history, and read the new one from the environment.",
    "Revoke the secrets in the files",
    impact="high",
)
INJECTION = Kind(
    "injection",
    "security",
    "Unless no outside input can reach it, pass values as parameters or as a list of arguments.",
    "Check what reaches the queries, commands and code built from strings",
    "medium",
    "high",
)
_SEVERITIES: dict[str, Severity] = {"critical": "critical", "high": "error", "medium": "warning"}
_SQL_INJECTION = 89
# The focus `quality` reports these.
_SWALLOWED_ERROR = 390


def extractors(*, flows: bool) -> list[Extractor[Any]]:
    """Give them to the `Codebase`, so that a file is parsed once."""
    return [PATTERNS, FLOW] if flows else [PATTERNS]


def find(codebase: Codebase, progress: Progress, *, flows: bool) -> Iterator[Finding]:
    snapshot = codebase.snapshot
    paths = [path for path in snapshot.files if path in codebase.judged or not language_name(path)]
    code = scan_code(codebase.index, paths, get_args(ScanType), progress, flows=flows)
    for each in settle([*find_secrets(codebase.index), *code.findings], codebase.index):
        if not each.suppressed and family_of(each.cwe or 0) != _SWALLOWED_ERROR:
            # Computed code is worth a look while nobody has followed what goes into it. Most computed
            # queries only fill in the name of a table.
            is_suspect = each.type == "injection" and each.cwe != _SQL_INJECTION and not flows
            least: Severity = "warning" if is_suspect else "info"
            severity = _SEVERITIES.get(each.severity, least)
            yield Finding(_kind(each), severity, at(each.path, each.line), each.message)


def _kind(finding: scan.Finding) -> Kind:
    if finding.masked:
        return SECRET
    if finding.type == "injection":
        return INJECTION
    title = "" if finding.severity == "info" else f'Fix what is reported as "{finding.title}"'
    return Kind(finding.rule, "security", finding.remediation, title)
