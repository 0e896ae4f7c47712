"""`<usages>`: where a symbol is defined and used, by the index of names."""

import re
from collections import Counter
from itertools import chain

from wideread.checks.lookups import Lookup
from wideread.consult.inquiry import Inquiry
from wideread.consult.lookups.found import Found, Refusal, file_meant, files_under, line_entry, listed
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import counted
from wideread.index.names.symbols import Defined
from wideread.index.names.usages import Usage
from wideread.index.usage_report import report_on

_MOST_DEFINITIONS = 10
_MOST_IN_TEXT = 10
_WITH_A_PATH = re.compile(r"[\s`]*(?P<path>[^:]*/[^:]*|[^:]*\.\w+|[^:]+(?=:\d))(?P<rest>:.*)", re.S)


def usages(lookup: Lookup, inquiry: Inquiry, tokens: int) -> Found:
    snapshot = inquiry.index.snapshot
    symbol = lookup.symbol or lookup.text
    # The index would look in a file that lies outside the target.
    if placed := _WITH_A_PATH.fullmatch(symbol):
        symbol = file_meant(placed["path"], snapshot) + placed["rest"]
    elif lookup.path and not files_under(lookup.path, snapshot):
        symbol = f"{file_meant(lookup.path, snapshot)}::{symbol}"
    try:
        report = report_on(symbol, inquiry.index)
    except WidereadError as error:
        if error.cause is not Cause.INVALID_ARGUMENT:
            raise
        # The error's own words may tell a hidden file from a missing one.
        raise Refusal("No such symbol. Give name or Class.name, or search for the text.") from None
    # Names are resolved in the whole root, of which the model may see only the target.
    defined = [found for found in report.symbols if found.path in snapshot.files]
    counts = Counter(line.usage.certainty for line in report.lines)
    lines = [line.usage for line in report.lines if line.usage.certainty != "text"]
    # A common word is in many comments, which would take the room of later look-ups.
    in_text = [line.usage for line in report.lines if line.usage.certainty == "text"]
    lines += in_text[:_MOST_IN_TEXT]
    entries = chain(
        (
            line_entry(snapshot.hold(found.path), found.line, f" (defines {found.symbol})")
            for found in defined[:_MOST_DEFINITIONS]
        ),
        (line_entry(snapshot.hold(usage.path), usage.line, _about(usage, defined)) for usage in lines),
    )
    summary = (
        f"{counted(len(defined), 'definition')}. Lines that use it: {counts['certain']:,} certain, "
        f"{counts['possible']:,} possible, {counts['text']:,} in comments or other text."
    )
    if len(in_text) > _MOST_IN_TEXT:
        summary += f" Of the last, {_MOST_IN_TEXT} are listed, and a search gives all."
    if report.gaps:
        summary += " There may be usages that the index cannot see."
    return listed("uses", summary, entries, len(defined[:_MOST_DEFINITIONS]) + len(lines), tokens)


def _about(usage: Usage, defined: list[Defined]) -> str:
    kind = "text" if usage.certainty == "text" else f"{usage.certainty} {usage.kind}"
    of = f" of {usage.of.symbol}" if usage.of and usage.of in defined and len(defined) > 1 else ""
    return f" ({kind}{of}, in {usage.within})" if usage.within else f" ({kind}{of})"
