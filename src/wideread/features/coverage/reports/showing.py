"""A report is not in the snapshot, so what is shown of its text must be redacted apart."""

from wideread.domain.secrets import mask
from wideread.domain.text import printable
from wideread.workspace.snapshot import Snapshot


def shown(names: list[str], snapshot: Snapshot) -> list[str]:
    """Return a report's names with secrets masked. A report is not in the snapshot, so was not redacted."""
    if not names:
        return []
    text = "\n".join(printable(name).replace("\n", " ") for name in names)
    return mask(text, tuple(snapshot.reader.finder.find(text, "names"))).split("\n")
