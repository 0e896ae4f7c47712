"""What an apply does to one file. It holds only the changed bytes, as a whole file may hold secrets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from wideread.domain.source import Splice


@dataclass(frozen=True)
class FileChange:
    """A reversible change to one file, with the digests that it expects and leaves."""

    path: str
    before: str | None
    after: str | None
    """Digests of the file's bytes; None where there is no file."""
    splices: tuple[Splice, ...]
    folders: tuple[str, ...] = ()
    """Those that come and go with the file, innermost first."""

    def inverse(self) -> "FileChange":
        splices, grown = [], 0
        for offset, old, new in self.splices:
            splices.append(Splice(offset + grown, new, old))
            grown += len(new) - len(old)
        return FileChange(self.path, self.after, self.before, tuple(splices), self.folders)

    def without_removed_bytes(self) -> "FileChange":
        """Blank the removed bytes, so that the change can still be made, but not reversed."""
        blanked = tuple(Splice(offset, bytes(len(old)), new) for offset, old, new in self.splices)
        return replace(self, splices=blanked)

    def to_json(self) -> dict[str, Any]:
        # Latin-1 gives each byte a character of its own.
        splices = [[at, old.decode("latin-1"), new.decode("latin-1")] for at, old, new in self.splices]
        return vars(self) | {"splices": splices}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "FileChange":
        splices = tuple(
            Splice(at, old.encode("latin-1"), new.encode("latin-1")) for at, old, new in stored["splices"]
        )
        return cls(stored["path"], stored["before"], stored["after"], splices, tuple(stored["folders"]))


def spliced(data: bytes, splices: Sequence[Splice]) -> bytes:
    pieces, done = [], 0
    for offset, old, new in splices:
        pieces += [data[done:offset], new]
        done = offset + len(old)
    return b"".join([*pieces, data[done:]])
