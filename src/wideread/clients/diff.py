"""An edit as a diff that shows no value of the user's own, since any of them may be a secret."""

import re

from wideread.clients.document import EditableDocument, Piece
from wideread.clients.files import Configuration
from wideread.formats.diff import hunks_of, written_hunk

_PUNCTUATION = " \t\r{}[],"
_KEY = re.compile(r'"[A-Za-z_-]{1,24}": ?|[A-Za-z_]{1,24} = |mcp_servers\.wideread(?:\.env)?(?=\])')


def diff_of(edited: Configuration[EditableDocument], hides_added: bool = False) -> str:
    pieces = [Piece("removed", edited.decoded.exact)] if edited.is_deleted else edited.document.pieces
    shown = {"kept": False, "added": not hides_added, "removed": edited.cuts_only_ours}
    pieces = [Piece(fate, text if shown[fate] else _masked(text)) for fate, text in pieces]
    old, new = (
        "".join(text for fate, text in pieces if fate != absent).replace("\r\n", "\n").splitlines()
        for absent in ("added", "removed")
    )
    lines = [
        f"--- {'/dev/null' if edited.data is None else edited.name}",
        f"+++ {'/dev/null' if edited.is_deleted else edited.name}",
    ]
    # Masked lines look alike, so only the stretch that was edited is compared.
    head = pieces[0].text.count("\n") if pieces[0].fate == "kept" else 0
    tail = max(pieces[-1].text.count("\n") - 1, 0) if pieces[-1].fate == "kept" else 0
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    for hunk in hunks_of(old, new, context=0):
        rows = [(row.sign, f"{row.text}\n") for row in hunk]
        lines.append(written_hunk(head + hunk[0].old, head + hunk[0].new, rows).removesuffix("\n"))
    return "\n".join(lines)


def _masked(text: str) -> str:
    return "\n".join(map(_masked_line, text.split("\n")))


def _masked_line(line: str) -> str:
    start = len(line) - len(line.lstrip(_PUNCTUATION))
    if key := _KEY.match(line, start):
        start = key.end()
    end = len(line.rstrip(_PUNCTUATION))
    return f"{line[:start]}…{line[end:]}" if start < end else line
