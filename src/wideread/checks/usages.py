"""Testing claims about a symbol's usages against the index of names."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from wideread.checks.listed import Listed
from wideread.checks.prose import Prose
from wideread.checks.references import Flaw, Reference, problem
from wideread.checks.spans import SPELLED_AS_CODE, is_a_path
from wideread.checks.usage_claims import UsageClaim
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.markdown import code_span
from wideread.domain.source import Place
from wideread.domain.text import counted, some_of
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.index.names.symbols import Defined
from wideread.index.names.usages import Usage
from wideread.index.usage_report import Report, report_on

_MOST_CONTRADICTING = 5
_MOST_MISSING = 40


def false_claims(
    claims: Iterable[UsageClaim], prose: Prose, references: list[Reference], index: Index
) -> Iterator[Flaw]:
    """Yield one flaw for each symbol and kind of claim, however often it is made."""
    reports, seen = cache(partial(_report, index=index)), set()
    listed = Listed.by(prose, references, index)
    for claim in claims:
        if not (report := reports(claim.symbol)) or (claim.form, *report.symbols) in seen:
            continue
        own = [found for found in references if prose.sentence_at(found.start) is claim.sentence]
        flaw = (
            _incomplete(claim, report, listed, index)
            if claim.form == "all"
            else _contradicted(claim, report, own, listed, index)
        )
        if flaw:
            seen.add((claim.form, *report.symbols))
            yield flaw


def _report(symbol: str, index: Index) -> Report | None:
    """Return None unless the project defines the symbol. Its usages are those of the whole root."""
    try:
        report = report_on(symbol, index.of_the_root())
    except WidereadError as error:
        if error.cause is not Cause.INVALID_ARGUMENT:
            raise
        return None
    return report if report.symbols else None


def _contradicted(
    claim: UsageClaim, report: Report, own: list[Reference], listed: Listed, index: Index
) -> Flaw | None:
    cited = [match.place for reference in own for match in reference.matches]
    named = [span.text for span in claim.sentence.spans if is_a_path(span.text)]
    paths = {place.path for place in cited} | {path for text in named for path in index.snapshot.find(text)}
    symbols = (
        [
            symbol
            for symbol in report.symbols
            if any(_holds(symbol, place.path, place.line) for place in cited)
        ]
        or [symbol for symbol in report.symbols if symbol.path in paths and claim.form == "never"]
        or report.symbols
    )
    # "Only in the parser" names no place that we could know, and "only in these:" leaves them to a list.
    elsewhere = [
        place for place in cited if not any(_holds(found, place.path, place.line) for found in symbols)
    ]
    has_a_list = claim.text.endswith(":")
    if claim.form == "only" and not (claim.where or elsewhere or has_a_list):
        return None
    against = [
        [
            usage
            for usage in _usages(symbol, claim, report)
            if claim.form == "never"
            or not (
                _is_within(usage, claim.where)
                or (listed if has_a_list else listed.only(elsewhere)).has(usage)
            )
        ]
        for symbol in symbols
    ]
    # Of several namesakes, the text may mean the one of which it is right.
    if not all(against):
        return None
    return _flaw("contradicted", claim, "It is used at", [usage for some in against for usage in some], index)


def _incomplete(claim: UsageClaim, report: Report, listed: Listed, index: Index) -> Flaw | None:
    wanted = [
        [
            usage
            for usage in _usages(symbol, claim, report)
            if usage.path in index.snapshot.files and (not claim.where or _is_within(usage, claim.where))
        ]
        for symbol in report.symbols
    ]
    everything = [usage for usages in wanted for usage in usages]
    missing = set(listed.missing(everything, by_function=claim.is_of_callers))
    # Of several namesakes, the list is of those of which it has any usage.
    meant = [usage for usages in wanted if set(usages) - missing for usage in usages] or everything
    if left_out := [usage for usage in meant if usage in missing]:
        return _flaw(
            "incomplete_list",
            claim,
            f"{len(left_out)} of {counted(len(meant), 'usage')} not listed:",
            left_out,
            index,
        )
    return None


def _usages(symbol: Defined, claim: UsageClaim, report: Report) -> list[Usage]:
    """Return the usages that a claim is about. One in doubt counts if nothing else in the project has that name."""
    is_unmistakable = (
        len(report.symbols) == 1 and not report.ruled_out and SPELLED_AS_CODE.fullmatch(report.name)
    )
    is_unresolved = len(report.symbols) == 1 and not symbol.declarations
    return [
        usage
        for usage, *_ in report.lines
        if (usage.of == symbol or (usage.certainty == "possible" and (is_unmistakable or is_unresolved)))
        and usage.kind in claim.kinds
        and (claim.form == "all" or not _holds(symbol, usage.path, usage.line))
        and not (claim.skips_tests and _is_in_a_test(usage))
    ]


def _flaw(kind: str, claim: UsageClaim, opening: str, usages: list[Usage], index: Index) -> Flaw:
    """What lies outside the target is counted, and not shown: the caller chose not to have it read."""
    inside = [usage for usage in usages if usage.path in index.snapshot.files]
    most = _MOST_MISSING if claim.form == "all" else _MOST_CONTRADICTING
    told = [some_of(list(map(_told, inside)), most)] if inside else []
    told += [f"{counted(len(usages) - len(inside), 'line')} outside the target"] * (len(usages) > len(inside))
    first = Place(inside[0].path, inside[0].line, inside[0].line) if inside else None
    found = problem(kind, claim.text, f"{opening} {', and '.join(told)}.", first)
    return Flaw(found, claim.at, tuple(usage.path for usage in inside[:most]))


def _told(usage: Usage) -> str:
    within = f" in {code_span(usage.within)}" if usage.within else ""
    return code_span(f"{usage.path}:{usage.line}") + within + " (possibly)" * (usage.certainty == "possible")


def _holds(symbol: Defined, path: str, line: int) -> bool:
    return symbol.path == path and symbol.line <= line <= symbol.end_line


def _is_in_a_test(usage: Usage) -> bool:
    scopes = usage.scope.outwards() if usage.scope else ()
    return hinted_role(usage.path) is Role.TEST or any(around.scope.for_tests for around in scopes)


def _is_within(usage: Usage, places: Iterable[str]) -> bool:
    """Return True if a usage is in one of some files, folders, modules or definitions."""
    steps = [re.split(r"[/.]|::", place.strip("./")) for place in places]
    module, _, suffix = usage.path.rpartition(".")
    ways = (f"/{module}/{suffix}/", f"/{module}/{usage.within}/")
    return any(f"/{'/'.join(place)}/" in way.replace(".", "/") for place in steps for way in ways)
