"""Making one finding of several reports of one flaw."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from wideread.features.security.finding import Finding, rank
from wideread.features.security.weaknesses import family_of

_MOST_COMPARED = 50
_PRECEDENCE = ("rule", "sarif", "model")


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Ours stands for another scanner's, and either for a model's, so a model can never displace one."""
    kept: list[Finding] = []
    at: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for finding in sorted(findings, key=_precedence):
        near = (number for spot in _spots(finding) for number in at[spot][:_MOST_COMPARED])
        same = next((number for number in near if _may_stand_for(kept[number], finding)), None)
        if same is None:
            for spot in [*_spots(finding), *_spots_on_the_way(finding)]:
                at[spot].append(len(kept))
            kept.append(finding)
        else:
            kept[same] = _joined(kept[same], finding)
    return kept


def _joined(kept: Finding, other: Finding) -> Finding:
    """Merging must not take a finding below the severity at which its scanner would have failed a build."""
    names = dict.fromkeys([_reporter(kept), *kept.also_by, _reporter(other)])
    severity = max(kept.severity, other.severity, key=rank) if other.source == "sarif" else kept.severity
    return replace(kept, severity=severity, also_by=tuple(names)[1:])


def _precedence(finding: Finding) -> tuple[int, bool, int]:
    return _PRECEDENCE.index(finding.source), not finding.trace, -rank(finding.severity)


def _reporter(finding: Finding) -> str:
    return finding.tool or finding.source


def _kind(finding: Finding) -> object:
    cwe = finding.alike_cwe or finding.cwe
    return family_of(cwe) if cwe else (finding.rule, finding.title)


def _spots(finding: Finding) -> list[tuple[object, ...]]:
    """Scanners seldom agree on a package's line, so an advisory is known by its ids."""
    ids = [(finding.path, name) for name in (finding.rule, *finding.aliases)]
    if finding.package or finding.aliases:
        return list(ids)
    return [(finding.path, line, _kind(finding)) for line in range(finding.line, finding.end_line + 1)]


def _spots_on_the_way(finding: Finding) -> list[tuple[object, ...]]:
    """A pattern scanner points at where a query is built, and a flow at where it is run."""
    return [(step.path, step.line, _kind(finding)) for step in finding.trace]


def _may_stand_for(kept: Finding, other: Finding) -> bool:
    if other.source == "rule":
        return bool(kept.trace) and not other.trace and kept.path == other.path and kept.line == other.line
    if _reporter(kept) == _reporter(other):
        return kept.line == other.line and (not other.aliases or kept.message == other.message)
    # What is mere information is not shown by default, and would hide the model's finding with it.
    return other.source != "model" or kept.severity != "info"
