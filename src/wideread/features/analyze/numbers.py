"""The measurements, as the result gives them."""

from collections import Counter
from collections.abc import Iterable

from wideread.code.entry_points import entry_points
from wideread.code.metrics.lines import Lines
from wideread.domain.omission import Omission
from wideread.features.analyze import wire
from wideread.features.analyze.codebase import Codebase
from wideread.features.analyze.findings.dependencies import packages_in_use
from wideread.features.analyze.findings.quality import COMPLEX_OVER
from wideread.features.analyze.profile import TEST_FRAMEWORKS, frameworks
from wideread.index.hints import Role
from wideread.languages import language_name
from wideread.languages.imports import Reach

_FEW = 5
_PACKAGES = 15


def profile_of(codebase: Codebase, metrics: wire.Metrics) -> wire.Profile:
    entries, used = entry_points(codebase.index), frameworks(codebase)
    return wire.Profile(
        languages=list(metrics.languages),
        frameworks=[name for name in used if name not in TEST_FRAMEWORKS],
        test_frameworks=[name for name in used if name in TEST_FRAMEWORKS],
        entry_points=[
            wire.Entry(location=each.path, line=each.line, kind=each.kind, name=each.name or each.symbol)
            for each in entries[:_FEW]
        ],
        entry_point_count=len(entries),
    )


def metrics_of(codebase: Codebase) -> wire.Metrics:
    by_language: dict[str, list[str]] = {}
    for path in codebase.judged:
        by_language.setdefault(language_name(path) or "", []).append(path)
    languages = {name: _size(codebase, paths) for name, paths in by_language.items()}
    parts = {
        part: _size(codebase, paths)
        for part, paths in codebase.parts.items()
        if paths and (part != "generated" or part == codebase.judged_part)
    }
    if inline := [file.inline_tests for file in codebase.files.values() if file.inline_tests.code]:
        parts["tests"] = _size(codebase, codebase.parts["tests"], inline)
    return wire.Metrics(
        parts=parts,
        not_measured=_not_measured(codebase),
        syntax_errors=len(codebase.with_errors),
        languages=dict(sorted(languages.items(), key=lambda each: -each[1].code)),
        functions=_functions(codebase) if codebase.has_parsed_code else None,
        duplication=_duplication(codebase) if codebase.has_parsed_code else None,
        coupling=_coupling(codebase) if codebase.has_imports else None,
        hot_spots=_hot_spots(codebase) if codebase.has_parsed_code and not codebase.churn.unknown else None,
    )


def _size(codebase: Codebase, paths: list[str], more: Iterable[Lines] = ()) -> wire.Size:
    lines = [codebase.files[path].lines for path in paths if path in codebase.files]
    code, comment, blank = map(sum, zip((0, 0, 0), *lines, *more, strict=True))
    return wire.Size(files=len(paths), code=code, comment=comment, blank=blank)


def _not_measured(codebase: Codebase) -> dict[str, int]:
    omitted = codebase.snapshot.omission_counts
    aside = [] if codebase.judged_part == "generated" else codebase.parts["generated"]
    copied = sum(codebase.borrowed.get(path) is Role.VENDORED for path in aside)
    counts = Counter(
        generated=omitted[Omission.GENERATED] + len(aside) - copied,
        vendored=omitted[Omission.VENDORED] + copied,
        other=len(codebase.snapshot.files) - sum(map(len, codebase.parts.values())),
        unparsed=len(codebase.extracted.unparsed),
    )
    return dict(+counts)


def _functions(codebase: Codebase) -> wire.Functions:
    functions = [function for _, function in codebase.functions]
    return wire.Functions(
        count=len(functions),
        complexity=_spread(each.complexity for each in functions),
        length=_spread(each.length for each in functions),
        complex=sum(each.complexity > COMPLEX_OVER for each in functions),
        most_complex=[
            wire.FunctionSize(
                name=each.qualified_name,
                location=path,
                line=each.line,
                length=each.length,
                complexity=each.complexity,
            )
            for path, each in codebase.functions[:_FEW]
        ],
    )


def _spread(numbers: Iterable[int]) -> wire.Spread:
    ordered = sorted(numbers) or [0]
    count = len(ordered)
    return wire.Spread(
        mean=round(sum(ordered) / count, 1),
        median=ordered[count // 2],
        p90=ordered[count * 9 // 10],
        max=ordered[-1],
    )


def _duplication(codebase: Codebase) -> wire.Duplication:
    spare, code = (
        sum(each.spare_lines for each in codebase.duplicates),
        _size(codebase, list(codebase.judged)).code,
    )
    return wire.Duplication(
        blocks=len(codebase.duplicates), lines=spare, percent=round(100 * spare / (code or 1), 1)
    )


def _coupling(codebase: Codebase) -> wire.Coupling:
    def first(counts: Counter[str]) -> list[wire.Coupled]:
        return [
            wire.Coupled(location=path, fan_in=codebase.fan_in[path], fan_out=codebase.fan_out[path])
            for path, _ in counts.most_common(_FEW)
        ]

    packages = packages_in_use(codebase)
    return wire.Coupling(
        links=codebase.fan_in.total(),
        unresolved=sum(each.reach is Reach.UNRESOLVED for each in codebase.imports),
        most_imported=first(codebase.fan_in),
        most_importing=first(codebase.fan_out),
        package_count=len(packages),
        packages={name: len(uses) for name, uses in list(packages.items())[:_PACKAGES]},
    )


def _hot_spots(codebase: Codebase) -> list[wire.HotSpot]:
    return [
        wire.HotSpot(location=spot.path, commits=spot.commits, complexity=spot.complexity, score=spot.score)
        for spot in codebase.hot_spots[:_FEW]
    ]
