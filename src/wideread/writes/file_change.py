"""What an apply does to one file. It holds only the bytes that come or go, as the rest may hold secrets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from wideread.domain.source import Splice


class Permissions(NamedTuple):
    """The mode and the owner of a file or a folder."""

    mode: int
    user: int
    group: int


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
    old_permissions: Permissions | None = None
    new_permissions: Permissions | None = None
    """Both are given only for a file that leaves the path or arrives at it. One that stays keeps its own."""
    folder_permissions: tuple[Permissions, ...] = ()
    """Those of `folders`, if they were there before the change."""
    moved_from: str = ""
    moved_to: str = ""
    """The paths from which the new file comes, and to which the old one goes."""

    def inverse(self) -> "FileChange":
        splices, grown = [], 0
        for offset, old, new in self.splices:
            splices.append(Splice(offset + grown, new, old))
            grown += len(new) - len(old)
        return replace(
            self,
            before=self.after,
            after=self.before,
            splices=tuple(splices),
            old_permissions=self.new_permissions,
            new_permissions=self.old_permissions,
            moved_from=self.moved_to,
            moved_to=self.moved_from,
        )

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
        # The store's first format has none of the fields from here on.
        old, new = (stored.get(key) for key in ("old_permissions", "new_permissions"))
        return cls(
            stored["path"],
            stored["before"],
            stored["after"],
            splices,
            tuple(stored["folders"]),
            Permissions(*old) if old else None,
            Permissions(*new) if new else None,
            tuple(map(Permissions._make, stored.get("folder_permissions", ()))),
            stored.get("moved_from", ""),
            stored.get("moved_to", ""),
        )


def spliced(data: bytes, splices: Sequence[Splice]) -> bytes:
    pieces, done = [], 0
    for offset, old, new in splices:
        pieces += [data[done:offset], new]
        done = offset + len(old)
    return b"".join([*pieces, data[done:]])
