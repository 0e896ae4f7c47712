"""Where secrets are in a text, and how they are masked."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol

MASK = "[REDACTED]"
WITHHELD = "[WITHHELD SECRET]"
"""The mask in a request for edits and in its reply. Unlike `MASK`, it stands for no place in a file."""

Run = Callable[[Callable[[Any], Any], Any], Any]
"""Calls a function with one argument, here or in another process."""


class Secret(NamedTuple):
    """The place of a secret in a text, as `text[start:end]`. It never holds the value itself."""

    start: int
    end: int
    rule: str


class SecretFinder(Protocol):
    """What the layers that read files need in order to find their secrets."""

    @property
    def version(self) -> str:
        """Changes whenever `find` may answer differently, so that stored spans are dropped."""

    def find(self, text: str, path: str = "") -> list[Secret]:
        """The secrets in `text`, in order and not overlapping. `path` hints at the syntax."""

    def find_in_all(self, texts: Mapping[str, str], run: Run) -> dict[str, list[Secret]]:
        """As `find`, for texts by path. `run` is given the part of the work that suits another process."""


def mask(text: str, secrets: Iterable[Secret], marker: str = MASK) -> str:
    """Replace each secret, keeping its line breaks so that line numbers stay true."""
    pieces = []
    done = 0
    for start, end, _ in secrets:
        pieces += [text[done:start], "\n".join([marker] * (text.count("\n", start, end) + 1))]
        done = end
    return "".join([*pieces, text[done:]])
