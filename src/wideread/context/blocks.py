"""The tags around what a model is shown.

A block's tags carry a mark made from a hash of that block alone. No text can close its own block, as it would
have to hold its own hash, and a block is written the same way whatever is sent beside it.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from wideread.domain.text import digest_of, to_json, tokens_in

_MARK_LENGTH = 12
_BLOCK = re.compile(rf"<((?P<tag>\w+)-\w{{{_MARK_LENGTH}}})[^\n]*>\n(?P<text>.*?)</\1>\n", re.S)
_FILE_TAG = re.compile(rf"<(file-\w{{{_MARK_LENGTH}}}) ")


@dataclass(frozen=True)
class Block:
    """One text that a model is shown, such as a file or a diff."""

    tag: str
    text: str
    path: str = ""
    lines: str = ""
    ends_prefix: bool = False
    """Whether the next call is likely to repeat the prompt up to the end of this block."""

    def render(self) -> str:
        return self.marked(digest_of(f"{self.path}\0{self.text}")[:_MARK_LENGTH])

    def marked(self, mark: str) -> str:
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
    return tokens_in(Block(tag, "\n", path, lines).marked("0" * _MARK_LENGTH * 2))


def tokens_of(blocks: Iterable[Block]) -> int:
    return sum(block.tokens for block in blocks)


def render(blocks: Iterable[Block]) -> str:
    return "".join(block.render() for block in blocks)


def texts_of(tags: Collection[str], message: str) -> list[str]:
    """Return the text of each block of these kinds in a message."""
    return [block["text"] for block in _BLOCK.finditer(message) if block["tag"] in tags]


def in_any_order(message: str) -> str:
    """Return a text that is the same for messages that differ only in the order of the files that open them."""
    files, start = [], 0
    while (tag := _FILE_TAG.match(message, start)) and (end := message.find(f"</{tag[1]}>\n", start)) > 0:
        end = message.index("\n", end) + 1
        files.append(message[start:end])
        start = end
    return "".join(sorted(files)) + message[start:]
