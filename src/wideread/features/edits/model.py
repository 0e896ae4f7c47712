"""The forms that an edit takes on its way from a model's reply to the disk."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal

from wideread.domain.source import Replacement, Splice

EditKind = Literal["replace", "create", "move", "delete"]


class Reason(StrEnum):
    """Why an edit was rejected."""

    UNREADABLE = auto()
    CUT_OFF = auto()
    NOT_FOUND = auto()
    AMBIGUOUS = auto()
    OVERLAP = auto()
    NO_SUCH_FILE = auto()
    FILE_EXISTS = auto()
    OUTSIDE_ROOT = auto()
    OFF_LIMITS = auto()
    NOT_READ = auto()
    FILE_CHANGED = auto()
    NOTEBOOK = auto()
    PLACEHOLDER = auto()
    EMPTIED = auto()
    SYNTAX_ERROR = auto()
    ENCODING = auto()
    SECRET = auto()


class Repair(StrEnum):
    """The slips that are put right, as they cannot change an edit's meaning."""

    LINE_ENDINGS = auto()
    TRAILING_WHITESPACE = auto()
    INDENTATION = auto()
    PATH = auto()


@dataclass(frozen=True, eq=False)
class EditBlock:
    """An edit as the model wrote it."""

    path: str
    hint: int | None
    old: tuple[str, ...]
    """The lines to replace. With none, the edit creates the file."""
    new: tuple[str, ...]
    line_ending: str = "\n"
    sequels: tuple[tuple[str, ...], ...] = ()
    """What NEW would go on with, if its closing fence were the code's own and a later one closed the edit."""
    is_unclear: bool = False
    """Whether the reply alone makes a sequel as likely as not."""
    departs: bool = False
    """Whether the whole file leaves its path. Such a block has no lines."""
    to: str = ""
    """Where a departing file goes. With no path, it is deleted."""

    @classmethod
    def move(cls, path: str, to: str) -> "EditBlock":
        return cls(path, None, (), (), departs=True, to=to)

    @classmethod
    def delete(cls, path: str) -> "EditBlock":
        return cls(path, None, (), (), departs=True)


@dataclass(frozen=True, eq=False)
class Rejection:
    """One or more edits that cannot be applied, and why."""

    path: str
    reason: Reason
    detail: str
    blocks: tuple[EditBlock, ...] = ()
    written: str = ""
    """The text of a block that could not be read."""
    lines: tuple[int, ...] = ()
    """Where in the file to look, counted from 1."""
    is_final: bool = False
    """Whether no rewording could get the edit accepted."""


class Rejected(Exception):
    """Raised by a check, which need not know which edit it is judging."""

    def __init__(
        self, reason: Reason, detail: str, lines: Iterable[int] = (), *, is_final: bool = False
    ) -> None:
        super().__init__(detail)
        self.reason, self.detail, self.lines, self.is_final = reason, detail, tuple(lines), is_final

    def of(self, path: str, *blocks: EditBlock) -> Rejection:
        return Rejection(path, self.reason, self.detail, blocks, lines=self.lines, is_final=self.is_final)


class Faulted(Exception):
    """Raised by a check on all of a file's edits, with those that are to blame."""

    def __init__(self, rejected: Rejected, blocks: tuple[EditBlock, ...]) -> None:
        super().__init__(rejected.detail)
        self.rejected, self.blocks = rejected, blocks


@dataclass(frozen=True)
class Change(Replacement):
    """A replacement that a model's blocks asked for. A secret may be replaced, but `text` has none."""

    repairs: frozenset[Repair] = frozenset()
    blocks: tuple[EditBlock, ...] = ()


@dataclass(frozen=True)
class Placed:
    """An edit whose file, and whose place in that, have been found."""

    block: EditBlock
    path: str
    """The path that the file has now, even if it is moved."""
    top: int = 0
    bottom: int = 0
    changes: tuple[Change, ...] = ()
    is_new: bool = False
    """Whether it creates the file. Another may be at that path now, if that is moved or deleted."""
    to: str = ""
    """The destination of a move."""

    @property
    def is_idle(self) -> bool:
        return self.to == self.path if self.block.departs else not self.changes

    @property
    def effect(self) -> object:
        """Return a value that is equal for two blocks that make the same edit."""
        changes = tuple((change.start, change.end, change.text) for change in self.changes)
        return self.path, self.is_new, self.to, self.top, changes


@dataclass(frozen=True)
class Edit:
    """An edit as it is handed over."""

    path: str
    line: int
    old_text: str
    new_text: str
    repairs: frozenset[Repair]
    splice: Splice | None
    """None if the whole file is moved or deleted."""
    digest: str | None
    """The digest of the file before any edit; None if there is no such file yet."""
    is_masked: bool
    """Whether its texts have stand-ins for some of the file's bytes, so that no other tool can apply it."""
    to: str = ""
    """The destination of a move."""

    @classmethod
    def of_departure(cls, path: str, digest: str | None, to: str) -> "Edit":
        return cls(path, 1, "", "", frozenset(), None, digest, is_masked=False, to=to)

    @property
    def kind(self) -> EditKind:
        if self.splice is None:
            return "move" if self.to else "delete"
        return "replace" if self.old_text else "create"
