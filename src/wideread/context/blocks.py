"""The tags around what a model is shown.

Each tag carries a mark made from a hash of all that is enclosed, so no file can hold one: it would have
to hold its own hash.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wideread.domain.text import digest_of, to_json, tokens_in

_MARK_LENGTH = 12


def mark_for(digests: Iterable[tuple[str, str]]) -> str:
    """Return the mark for the tags of some blocks, from each block's path and the digest of its text."""
    return digest_of("\0".join(f"{path}\0{digest}" for path, digest in digests))[:_MARK_LENGTH]


@dataclass(frozen=True)
class Block:
    """One text that a model is shown, such as a file or a diff."""

    tag: str
    text: str
    path: str = ""
    lines: str = ""

    def render(self, mark: str) -> str:
        attributes = "".join(
            f" {name}={to_json(value)}"
            for name, value in (("path", self.path), ("lines", self.lines))
            if value
        )
        ending = "\n" if self.text and not self.text.endswith("\n") else ""
        return f"<{self.tag}-{mark}{attributes}>\n{self.text}{ending}</{self.tag}-{mark}>\n"

    @property
    def tokens(self) -> int:
        return tags_cost(self.tag, self.path, self.lines) + tokens_in(self.text, self.path)


def tags_cost(tag: str, path: str = "", lines: str = "") -> int:
    # A tokenizer spends about a token on each character of a hash, so the mark is counted as wider.
    return tokens_in(Block(tag, "\n", path, lines).render("0" * _MARK_LENGTH * 2))


def tokens_of(blocks: Iterable[Block]) -> int:
    return sum(block.tokens for block in blocks)


def render(blocks: Sequence[Block]) -> str:
    mark = mark_for((block.path, digest_of(block.text)) for block in blocks)
    return "".join(block.render(mark) for block in blocks)
