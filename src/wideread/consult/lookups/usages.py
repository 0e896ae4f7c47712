"""`<usages>`: where a symbol is defined and used, by the index of names."""

from collections import Counter
from itertools import chain

from wideread.checks.tags import Lookup
from wideread.consult.inquiry import Inquiry
from wideread.consult.lookups.found import Found, Refusal, file_meant, line_entry, listed
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import counted
from wideread.index.names.usages import Usage
from wideread.index.usage_report import report_on

_MOST_DEFINITIONS = 10


def usages(lookup: Lookup, inquiry: Inquiry, tokens: int) -> Found:
    snapshot = inquiry.index.snapshot
    symbol = f"{file_meant(lookup.path, snapshot)}::{lookup.symbol}" if lookup.path else lookup.symbol
    try:
        report = report_on(symbol, inquiry.index)
    except WidereadError as error:
        if error.cause is not Cause.INVALID_ARGUMENT:
            raise
        # The error's own words may tell a hidden file from a missing one.
        raise Refusal("No such symbol. Give name or Class.name, or search for the text.") from None
    # Names are resolved in the whole root, of which the model may see only the target.
    defined = [found for found in report.symbols if found.path in snapshot.files]
    lines = [line.usage for line in report.lines]
    entries = chain(
        (
            line_entry(snapshot.hold(found.path), found.line, f" (defines {found.symbol})")
            for found in defined[:_MOST_DEFINITIONS]
        ),
        (line_entry(snapshot.hold(usage.path), usage.line, _about(usage, len(defined))) for usage in lines),
    )
    counts = Counter(usage.certainty for usage in lines)
    summary = (
        f"{counted(len(defined), 'definition')}. Lines that use it: {counts['certain']:,} certain, "
        f"{counts['possible']:,} possible, {counts['text']:,} in comments or other text."
    )
    if report.gaps:
        summary += " There may be usages that the index cannot see."
    return listed("uses", summary, entries, len(defined[:_MOST_DEFINITIONS]) + len(lines), tokens)


def _about(usage: Usage, definitions: int) -> str:
    kind = "text" if usage.certainty == "text" else f"{usage.certainty} {usage.kind}"
    of = f" of {usage.of.symbol}" if usage.of and definitions > 1 else ""
    return f" ({kind}{of}, in {usage.within})" if usage.within else f" ({kind}{of})"
