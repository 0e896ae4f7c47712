"""What a model is asked, and where its reply goes."""

import re
from typing import cast

from wideread.checks.findings import Form, ModelFinding, Opinion
from wideread.features.coverage.wire import PRIORITIES, CoverageAssessment, Flaw, Priority, Suggestion
from wideread.toolkit.interpreting import Brief
from wideread.workspace.snapshot import Snapshot

_JOB = """\
Judge how well this code is tested. In the summary, say which untested behaviour matters most, and why.
Look for these types of finding:
- missing-case: an input or a failure that no test tries, even if its lines run. Quote the source.
- weak-test: a test that would still pass if the code were wrong. Quote the test."""
_EXAMPLE = (
    "For each suggestion id in the facts: one short test that does what it says, in the framework named and "
    "the style of the project's tests. Code only."
)
_MOST_EXAMPLES, _MOST_PATHS = 8, 40
_FENCED = re.compile(r"```[\w+#-]*\n(.*?)\n?```", re.S)


def brief_for(result: CoverageAssessment, snapshot: Snapshot) -> Brief:
    wanted = _by_id(result)
    facts = [
        result.overview,
        *(
            f"suggestion {name}, at {suggestion.file}:{suggestion.line}: {suggestion.description}"
            for name, suggestion in wanted.items()
        ),
        *(f"gap in {gap.file}: {gap.reason}" for gap in result.gaps),
        *(f"critical path {critical.path}: {critical.description}" for critical in result.critical_paths),
        *(f"{flaw.type} at {flaw.location}:{flaw.line}: {flaw.test}" for flaw in result.quality),
    ]
    paths = dict.fromkeys(
        [
            *(path for suggestion in wanted.values() for path in (suggestion.file, suggestion.test_file)),
            *(critical.path for critical in result.critical_paths),
            *(gap.file for gap in result.gaps),
            *(flaw.location for flaw in result.quality),
        ]
    )
    form = Form(
        ("missing-case", "weak-test"), PRIORITIES[:3], comments=_EXAMPLE * bool(wanted), subjects=wanted
    )
    return Brief(
        _JOB, "\n".join(facts), form, [path for path in paths if path in snapshot.files][:_MOST_PATHS]
    )


def with_opinion(result: CoverageAssessment, opinion: Opinion) -> CoverageAssessment:
    suggestions = [
        suggestion.model_copy(update={"example": _code(opinion.comments.get(name, ""))})
        for name, suggestion in _by_id(result).items()
    ]
    added = [_flaw(finding) for finding in opinion.findings]
    counts = {"quality": result.counts.get("quality", 0) + len(added)} if added else {}
    return result.model_copy(
        update={
            "suggestions": suggestions + result.suggestions[_MOST_EXAMPLES:],
            "quality": sorted(result.quality + added, key=lambda flaw: -PRIORITIES.index(flaw.severity)),
            "counts": result.counts | counts,
            "finding_counts": {
                name: count + sum(flaw.severity == name for flaw in added)
                for name, count in result.finding_counts.items()
            },
        }
    )


def _by_id(result: CoverageAssessment) -> dict[str, Suggestion]:
    return {
        f"S{number}": suggestion for number, suggestion in enumerate(result.suggestions[:_MOST_EXAMPLES], 1)
    }


def _code(comment: str) -> str | None:
    fenced = _FENCED.fullmatch(comment)
    return (fenced[1] if fenced else comment) or None


def _flaw(finding: ModelFinding) -> Flaw:
    return Flaw(
        type=finding.type,
        severity=cast(Priority, finding.severity),
        location=finding.place.path,
        line=finding.place.line,
        test=None,
        message=f"{finding.message} {finding.suggestion}".strip(),
        source="model",
        quote=finding.quote,
    )
