"""Secrets are recognised by the code around them and by their file's name. A change must leave them masked."""

from collections.abc import Sequence

from wideread.domain.decode import with_line_feeds
from wideread.domain.secrets import SecretFinder, mask
from wideread.domain.source import Replacement, changed
from wideread.workspace.original import Original


def masked_after(changes: Sequence[Replacement], original: Original, path: str, finder: SecretFinder) -> str:
    """Return the text that a later call would read, if the file had these changes and were at `path`."""
    after = with_line_feeds(changed(original.decoded.text, changes))
    return mask(after, finder.find(after, path))


def unmasked_at(
    changes: Sequence[Replacement], original: Original, path: str, finder: SecretFinder
) -> int | None:
    """Return the offset of a secret that a later call would send, if there is one."""
    if not original.secrets:
        return None
    masked = masked_after(changes, original, path, finder)
    shown, written = "\n".join(original.lines), "\n".join(change.text for change in changes)
    for start, end in original.secrets:
        value = original.decoded.text[start:end]
        is_kept = not any(change.start <= start < change.end for change in changes)
        if is_kept and masked.count(value) > shown.count(value) + written.count(value):
            return start
    return None
