"""`<search>`: the lines of all files that hold a text."""

import re
from html import unescape
from itertools import chain, zip_longest

from wideread.checks.lookups import Lookup
from wideread.consult.inquiry import Inquiry
from wideread.consult.lookups.found import Found, Refusal, file_meant, files_under, line_entry, listed
from wideread.domain.omission import Omission
from wideread.domain.text import counted
from wideread.index.hints import Role, hinted_role
from wideread.workspace.snapshot import Snapshot

# More than any list has room for.
_MOST_KEPT_OF_A_FILE = 500
_UNSEARCHED = (Omission.GENERATED, Omission.VENDORED, Omission.LOCK, Omission.OVERSIZED)

_Places = list[tuple[str, int, int]]
"""The path, the line and the column of each match in one file."""


def search(lookup: Lookup, inquiry: Inquiry, tokens: int) -> Found:
    """It searches the masked text, so not even a count can tell what a secret is."""
    text, snapshot = (lookup.text or lookup.symbol).strip("\n"), inquiry.index.snapshot
    if not text.strip() or "\n" in text:
        raise Refusal("Give the text to search for, on one line.")
    # Models escape a text as if it were XML or a regular expression.
    spellings = dict.fromkeys((text, unescape(text), re.sub(r"\\(\W)", r"\1", text)))
    pattern = re.compile("|".join(map(re.escape, spellings)), re.IGNORECASE if text.islower() else re.NOFLAG)
    of_source: list[_Places] = []
    of_the_rest: list[_Places] = []
    total = 0
    for path in files_under(lookup.path, snapshot) or [file_meant(lookup.path, snapshot)]:
        inquiry.progress.check()
        file = snapshot.load(path)
        if pattern.search(file.text):
            matches = enumerate(map(pattern.search, file.lines), 1)
            places = [(path, number, match.start()) for number, match in matches if match]
            total += len(places)
            is_source = hinted_role(path) is Role.SOURCE
            (of_source if is_source else of_the_rest).append(places[:_MOST_KEPT_OF_A_FILE])
    if not total:
        return Found(f"No line holds that text. It is not read as a pattern.{_unsearched(snapshot)}")
    # The files take turns, so that a list which is cut short still names as many as it can.
    turns = chain(*zip_longest(*of_source), *zip_longest(*of_the_rest))
    entries = (
        line_entry(snapshot.hold(path), number, column=column) for path, number, column in filter(None, turns)
    )
    summary = f"{counted(total, 'line')} in {counted(len(of_source) + len(of_the_rest), 'file')}."
    return listed("matches", summary + _unsearched(snapshot), entries, total, tokens, by_place=True)


def _unsearched(snapshot: Snapshot) -> str:
    """Without this a model would say that a text is nowhere. It tells nothing of files that are hidden."""
    kinds = [kind.value for kind in _UNSEARCHED if kind in snapshot.omitted.values()]
    return f" Not searched: {', '.join(kinds)} files." if kinds else ""
