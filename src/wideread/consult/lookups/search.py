"""`<search>`: the lines of all files that hold a text."""

import re
from itertools import chain, zip_longest

from wideread.checks.tags import Lookup
from wideread.consult.inquiry import Inquiry
from wideread.consult.lookups.found import Found, Refusal, file_meant, line_entry, listed
from wideread.domain.text import counted
from wideread.index.hints import Role, hinted_role
from wideread.workspace.snapshot import Snapshot

# More than any list has room for.
_MOST_KEPT_OF_A_FILE = 500

_Places = list[tuple[str, int, int]]
"""The path, the line and the column of each match in one file."""


def search(lookup: Lookup, inquiry: Inquiry, tokens: int) -> Found:
    """It searches the masked text, so not even a count can tell what a secret is."""
    if not lookup.text.strip():
        raise Refusal("Give the text to search for.")
    snapshot, flags = inquiry.index.snapshot, re.IGNORECASE if lookup.text.islower() else re.NOFLAG
    pattern = re.compile(re.escape(lookup.text), flags)
    of_source: list[_Places] = []
    of_the_rest: list[_Places] = []
    total = 0
    for path in _paths_under(lookup.path, snapshot):
        inquiry.progress.check()
        file = snapshot.load(path)
        if pattern.search(file.text):
            matches = enumerate(map(pattern.search, file.lines), 1)
            places = [(path, number, match.start()) for number, match in matches if match]
            total += len(places)
            is_source = hinted_role(path) is Role.SOURCE
            (of_source if is_source else of_the_rest).append(places[:_MOST_KEPT_OF_A_FILE])
    if not total:
        return Found("No line holds that text. It is not read as a pattern.")
    # The files take turns, so that a list which is cut short still names as many as it can.
    turns = chain(*zip_longest(*of_source), *zip_longest(*of_the_rest))
    entries = (
        line_entry(snapshot.hold(path), number, column=column) for path, number, column in filter(None, turns)
    )
    summary = f"{counted(total, 'line')} in {counted(len(of_source) + len(of_the_rest), 'file')}."
    return listed("matches", summary, entries, total, tokens)


def _paths_under(written: str, snapshot: Snapshot) -> list[str]:
    folder = snapshot.relative(written).rstrip("/")
    paths = [path for path in snapshot.files if folder in ("", ".") or path.startswith(f"{folder}/")]
    return paths or [file_meant(written, snapshot)]
