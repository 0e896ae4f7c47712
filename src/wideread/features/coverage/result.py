"""Turning the computed facts into the lists and sentences of the result."""

from collections import Counter
from collections.abc import Iterator, Sized

from wideread.features.coverage import wire, words
from wideread.features.coverage.reports.model import Report
from wideread.features.coverage.study import Study
from wideread.features.coverage.testing.cases import Fault
from wideread.features.coverage.testing.gaps import Gap, percent
from wideread.features.coverage.testing.quality import Flaw
from wideread.features.coverage.testing.suggestions import candidates, suggest

_FAULTS: dict[Fault, tuple[wire.Priority, str]] = {
    "focused-test": ("high", "It is focused, so other tests do not run."),
    "empty-test": ("medium", "It is empty, and passes whatever the code does."),
    "no-assertion": ("medium", "It asserts nothing, so it fails only if the code raises an error."),
    "skipped-test": ("low", "It is always skipped."),
}
# The listed gaps share this room, so focusing on a few files shows more of each.
_ROOM_FOR_LINES, _FEWEST_LINES, _LINES_PER_FUNCTION = 3000, 100, 8
_MOST_COMMANDS = 5


def result_of(study: Study) -> wire.CoverageAssessment:
    coverage, limit = study.coverage, study.request.limit
    gaps = study.gaps if study.wants("gaps") else []
    room = max(_FEWEST_LINES, _ROOM_FOR_LINES // max(1, len(gaps[:limit])))
    not_measured = study.not_measured if coverage.reports else []
    unmapped = [*coverage.unmapped, *coverage.ambiguous]
    lists: dict[str, Sized] = {"reports": coverage.reports, "notMeasured": not_measured, "unmapped": unmapped}
    summary = _summary(study)
    return wire.CoverageAssessment(
        summary=summary,
        overview=words.overview(study, summary),
        unchecked=list(words.unchecked(study)),
        warnings=list(words.warnings(study)),
        report_commands=_commands(study),
        gaps=[_gap(gap, room, gap.path in study.suite.loaded_by_tests) for gap in gaps[:limit]],
        critical_paths=[
            wire.CriticalPath(
                path=critical.gap.path,
                description=critical.why,
                coverage=critical.gap.percent,
                risk=critical.risk,
                via=critical.via,
            )
            for critical in study.critical_paths[:limit]
        ],
        quality=[_flaw(flaw) for flaw in study.quality.flaws[:limit]],
        suggestions=list(_suggestions(study)) if study.wants("suggestions") else [],
        reports=[_report(report) for report in coverage.reports[:limit]],
        not_measured=not_measured[:limit],
        unmapped=unmapped[:limit],
        counts=dict(_counts(study)) | {name: len(items) for name, items in lists.items()},
        finding_counts=_finding_counts(study, gaps),
    )


def _summary(study: Study) -> wire.Summary:
    coverage, target = study.coverage, study.request.target_coverage
    current = percent(coverage.lines_covered, coverage.lines_total)
    return wire.Summary(
        current_coverage=current,
        target_coverage=target,
        gap=None if current is None else round(max(0, target - current), 2),
        files_analyzed=len(study.sources),
        untested_files=len(study.untested),
        lines_total=None if current is None else coverage.lines_total,
        lines_covered=None if current is None else coverage.lines_covered,
        analyzed_coverage=percent(*study.lines),
        not_measured_files=len(study.not_measured),
    )


def _commands(study: Study) -> list[wire.ReportCommand]:
    """Say how to make a report for the files that no report covers, or that changed since theirs."""
    frameworks = study.suite.frameworks
    covered = frameworks.of_all(study.measured)
    lacking = [framework for framework in frameworks.of_all(study.not_measured) if framework not in covered]
    return [
        wire.ReportCommand(
            framework=framework.name or None, command=framework.command, folder=framework.folder or "."
        )
        for framework in lacking + frameworks.of_all(study.coverage.stale)
    ][:_MOST_COMMANDS]


def _gap(gap: Gap, room: int, is_loaded: bool) -> wire.Gap:
    is_measured = gap.percent is not None
    functions = [unit.name for unit in gap.units if (unit.never_ran if is_measured else not is_loaded)]
    return wire.Gap(
        file=gap.path,
        coverage=gap.percent,
        untested_lines=gap.missed[:room],
        untested_line_count=len(gap.missed) if is_measured else None,
        untested_functions=functions[: room // _LINES_PER_FUNCTION],
        untested_function_count=len(functions),
        priority=gap.priority,
        risk=round(gap.risk, 1),
        reason=gap.reason,
    )


def _flaw(flaw: Flaw) -> wire.Flaw:
    severity, message = _FAULTS[flaw.fault]
    return wire.Flaw(
        type=flaw.fault,
        severity=severity,
        location=flaw.path,
        line=flaw.line,
        test=flaw.test,
        message=message,
        source="rule",
        quote=None,
    )


def _suggestions(study: Study) -> Iterator[wire.Suggestion]:
    chosen, stale = candidates(study.gaps)[: study.request.limit], set(study.coverage.stale)
    entries = {(entry.path, entry.symbol) for entry in study.entries} if chosen else set()
    for gap, unit in chosen:
        made = suggest(gap, unit, study.suite, study.snapshot.load(gap.path).text, is_stale=gap.path in stale)
        yield wire.Suggestion(
            file=gap.path,
            function=made.function,
            line=made.line,
            branch=made.branch,
            test_file=made.test_file,
            test_type="integration" if (gap.path, made.function or "") in entries else "unit",
            framework=made.framework,
            description=made.description,
            example=None,
            priority=gap.priority,
        )


def _report(report: Report) -> wire.ReportRead:
    own = report.headline
    return wire.ReportRead(
        path=report.path,
        format=report.format,
        lines_total=report.lines_total,
        lines_covered=report.lines_covered,
        own_figure=f"{own.percent:.1f}% of {own.metric}" if own else None,
    )


def _counts(study: Study) -> Iterator[tuple[str, int]]:
    if study.wants("gaps"):
        yield "gaps", len(study.gaps)
    if study.wants("critical_paths"):
        yield "criticalPaths", len(study.critical_paths)
    if study.wants("quality"):
        yield from (("quality", len(study.quality.flaws)), ("tests", study.quality.tests))
    if study.wants("suggestions"):
        yield "suggestions", len(candidates(study.gaps))


def _finding_counts(study: Study, gaps: list[Gap]) -> dict[str, int]:
    by_path = {gap.path: gap.priority for gap in gaps} | {
        critical.gap.path: critical.risk for critical in study.critical_paths
    }
    counts = Counter([*by_path.values(), *(_FAULTS[flaw.fault][0] for flaw in study.quality.flaws)])
    counts["high"] += study.needs_a_report and study.misses_target
    return {name: counts[name] for name in reversed(wire.PRIORITIES)}
