"""Telling a report's format from how it begins, and reading it."""

import re
from collections.abc import Callable, Iterable
from itertools import chain
from typing import BinaryIO

from wideread.domain.progress import Progress
from wideread.features.coverage.reports.formats.clover import Clover
from wideread.features.coverage.reports.formats.cobertura import Cobertura
from wideread.features.coverage.reports.formats.coverage_py import parse_coverage_py
from wideread.features.coverage.reports.formats.go import parse_go
from wideread.features.coverage.reports.formats.istanbul import parse_istanbul
from wideread.features.coverage.reports.formats.jacoco import Jacoco
from wideread.features.coverage.reports.formats.lcov import parse_lcov
from wideread.features.coverage.reports.formats.parsed import NotAReport, ParsedReport
from wideread.features.coverage.reports.formats.stream import pieces_of
from wideread.features.coverage.reports.model import ReportFormat
from wideread.workspace.access import BadReport

_XML_ROOT = r"(?>(?:<[?!](?:--.*?(?:-->|\Z)|[^<>]*+>?)[\s\]>]*+)*)"
# In order: Clover's root has the same name as Cobertura's.
_FORMATS: list[tuple[ReportFormat, str, Callable[[Iterable[str]], ParsedReport]]] = [
    (ReportFormat.LCOV, r"(?>(?:#[^\n]*+\s*+)*)(?:TN|SF|KF):", parse_lcov),
    (ReportFormat.GO, r"mode: (?:set|count|atomic)\b", parse_go),
    (
        ReportFormat.CLOVER,
        _XML_ROOT + r"<coverage\b.*?<(?:test)?project[\s>]",
        lambda text: Clover().parse(text),
    ),
    (ReportFormat.COBERTURA, _XML_ROOT + r"<coverage[\s>]", lambda text: Cobertura().parse(text)),
    (ReportFormat.JACOCO, _XML_ROOT + r"<report[\s>]", lambda text: Jacoco().parse(text)),
    (
        ReportFormat.COVERAGE_PY,
        r'\{.*?"(?:executed_lines|branch_coverage|num_statements)"\s*:',
        parse_coverage_py,
    ),
    (
        ReportFormat.ISTANBUL,
        r'\{\s*"[^"]*"\s*:\s*\{.*?"(?:statementMap|branchMap|fnMap)"\s*:',
        parse_istanbul,
    ),
]
_SUMMARY = re.compile(r'\{\s*"total"\s*:\s*\{\s*"(?:lines|statements|branches|functions)"')


def parse_report(stream: BinaryIO, progress: Progress) -> tuple[ReportFormat, ParsedReport]:
    """Return the report's format and content, or raise `BadReport` unless all of it can be read."""
    pieces = pieces_of(stream, progress)
    head = next(pieces).lstrip()
    for format_, beginning, parse in _FORMATS:
        if re.match(beginning, head, re.S):
            try:
                return format_, parse(chain([head], pieces))
            except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
                # JSON can hold any type in any place.
                raise BadReport(
                    f"malformed: a part that {format_} needs is missing or of the wrong kind"
                ) from None
    if not head or re.fullmatch(r"\{\s*\}\s*", head):
        raise NotAReport("no data: it is empty")
    if _SUMMARY.match(head):
        raise BadReport("it is a summary with no lines; add the `json` or `lcov` reporter")
    raise NotAReport(f"it is cut off, or in none of the formats that are read ({', '.join(ReportFormat)})")
