"""What a language's reader finds in one file, and what its resolver makes of that."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from wideread.index.imports.graph import Form, Reach

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

_MAX_TEXT = 160

Names = Sequence[Sequence[str]]
"""Pairs, as in `graph.Name`."""


class Statement(NamedTuple):
    module: str
    line: int
    text: str
    names: Names = ()
    form: Form = "import"
    type_only: bool = False
    in_function: bool = False
    scope: str = ""
    """Rust's inline modules around it."""
    used_as_types: bool = False
    """In TypeScript, whether the file uses its names as types and never as values."""
    in_test: bool = False


class Source(NamedTuple):
    statements: list[Statement]
    package: str = ""
    defines: Sequence[str] = ()
    """The names that tell which file is meant: top-level ones, or in Rust the inline modules."""
    types: Sequence[str] = ()
    """The names that a TypeScript file gives to types, and to no value."""

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> "Source":
        return cls([Statement._make(each) for each in data[0]], *data[1:])


class Link(NamedTuple):
    reach: Reach
    """A resolver calls every file of the project internal."""
    target: str
    names: Names | None = None
    """None for all of the statement's."""
    erased: bool = False
    """Whether the compiler drops it, though it is not written as type-only."""


class Resolver(Protocol):
    def resolve(self, path: str, statement: Statement) -> list[Link]: ...


def to_file(path: str | None, names: Names | None = None) -> Link:
    return Link(Reach.INTERNAL, path, names) if path else Link(Reach.UNRESOLVED, "", names)


def to_package(name: str, *, standard: bool) -> Link:
    return Link(Reach.STANDARD if standard else Reach.EXTERNAL, name)


def one_line(text: str) -> str:
    text = " ".join(text[: 4 * _MAX_TEXT].split())
    return text if len(text) <= _MAX_TEXT else text[: _MAX_TEXT - 1] + "…"


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def field_text(node: "Node", name: str) -> str:
    return text_of(node.child_by_field_name(name))


def line_of(node: "Node") -> int:
    return node.start_point.row + 1


def nodes_at(pattern: re.Pattern[bytes], text: str, tree: "Tree") -> Iterator["Node"]:
    """The smallest node around each match. For rare words this is far quicker than a query."""
    root = tree.root_node
    for match in pattern.finditer(text.encode("utf-8", "replace")):
        if node := root.descendant_for_byte_range(*match.span()):
            yield node


def ancestors(node: "Node", tree: "Tree") -> list["Node"]:
    """Outermost first. `Node.parent` starts from the root each time, which would be quadratic."""
    found = []
    current: Node | None = tree.root_node
    while current is not None and current != node:
        found.append(current)
        current = current.child_with_descendant(node)
    return found


def blanked(noise: re.Pattern[str], text: str) -> str:
    """With spaces for what matches, so that every offset and line stays as it was."""

    def spaces(match: re.Match[str]) -> str:
        found = match[0]
        return "\n".join(" " * len(line) for line in found.split("\n")) if "\n" in found else " " * len(found)

    return noise.sub(spaces, text)


class Lines:
    """Turns offsets, which must be given in order, into line numbers."""

    def __init__(self, text: str) -> None:
        self._text, self._offset, self._line = text, 0, 1

    def at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line
