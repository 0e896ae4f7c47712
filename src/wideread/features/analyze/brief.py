"""The brief from which a model reviews a codebase: its job, our facts, and the files to read first."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from wideread.checks.findings import ReplyForm
from wideread.domain.text import to_json
from wideread.features.analyze import ReviewFocus
from wideread.features.analyze.codebase import Codebase
from wideread.features.analyze.findings.kinds import ReviewFinding
from wideread.features.analyze.wire import SEVERITIES, CodebaseAnalysis, Metrics
from wideread.toolkit.interpreting import Brief

_ASKED: dict[ReviewFocus, str] = {
    "quality": "bugs, unhandled cases and code that misleads",
    "patterns": "design that works against itself, and departures from the project's own conventions",
    "dependencies": "libraries that are misused, or rebuilt by hand",
    "security": "outside input that reaches something dangerous, and missing checks of permission",
    "performance": "work that grows badly with real data",
}
_LEVELS = "low | medium | high"
_MOST_PATHS = 40


def brief_for(
    codebase: Codebase,
    foci: Sequence[ReviewFocus],
    result: CodebaseAnalysis,
    metrics: Metrics,
    findings: list[ReviewFinding],
) -> Brief:
    job = (
        "Review this codebase as a senior engineer. In the summary, say what it is for and how sound it is. "
    )
    job += "Look for these types of finding:\n" + "\n".join(f"- {focus}: {_ASKED[focus]}" for focus in foci)
    facts = [
        result.summary,
        f"profile: {to_json(result.profile.model_dump())}",
        *(
            f"{finding.severity} {finding.kind.rule} at {finding.place}: {finding.message}"
            for finding in findings
        ),
        *(f"{name}: {to_json(value)}" for name, value in metrics.model_dump().items()),
    ]
    form = ReplyForm(foci, SEVERITIES, extras={"effort": _LEVELS, "impact": _LEVELS})
    rankings = (
        [finding.place.path for finding in findings],
        [entry.location for entry in result.profile.entry_points],
        [spot.location for spot in metrics.hot_spots or ()],
        [path for path, _ in codebase.fan_in.most_common(_MOST_PATHS)],
    )
    paths = dict.fromkeys(path for path in chain(*zip_longest(*rankings)) if path in codebase.snapshot.files)
    return Brief(job, "\n".join(facts), form, list(paths)[:_MOST_PATHS])
