"""What a diagram shows, in no format. Every string is plain text, ids too: the writers escape or replace it."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from wideread.code.architecture.grouping import MOST_PARTS

MOST_NODES = MOST_PARTS

NodeKind = Literal["plain", "package", "entry", "external", "store", "folded"]
"""`store` is a database or a volume. `folded` stands for several things that had no room."""
EdgeKind = Literal["plain", "strong", "weak", "cycle"]
"""Drawn thin, thick, dashed and red. Only a `cycle` edge is expected to point back up."""
_LONGEST = 100


@dataclass(frozen=True)
class GraphNode:
    """A box in a graph."""

    id: str
    label: str
    detail: str = ""
    """The text below the label, which may have several lines."""
    kind: NodeKind = "plain"
    group: str = ""
    """The title of a frame around all the nodes that have it."""
    layer: int | None = None
    """From 1, at the bottom. The nodes of a layer share a row, where the format allows."""


@dataclass(frozen=True)
class Edge:
    """An arrow between two boxes of a graph."""

    source: str
    target: str
    label: str = ""
    kind: EdgeKind = "plain"


@dataclass(frozen=True)
class GraphDiagram:
    """A diagram of boxes and arrows."""

    description: str
    """What it shows, and what was folded or left out."""
    nodes: Sequence[GraphNode]
    edges: Sequence[Edge]
    direction: Literal["down", "right"] = "down"


@dataclass(frozen=True)
class ClassBox:
    """A type's box in a class diagram."""

    id: str
    name: str
    stereotype: str = ""
    """Such as `interface`, `enum` or `external`."""
    fields: Sequence[str] = ()
    methods: Sequence[str] = ()
    """Each as it is to be shown, such as `save()`."""
    more_members: int = 0
    """How many fields and methods had no room."""


@dataclass(frozen=True)
class Relation:
    """An arrow between two types in a class diagram."""

    source: str
    target: str
    """The base class, the interface, or the class that is held."""
    kind: Literal["extends", "implements", "has"] = "extends"
    label: str = ""

    @property
    def ends(self) -> tuple[str, str]:
        """Return the upper class and the lower one: a base is drawn above, and so is a holder."""
        return (self.source, self.target) if self.kind == "has" else (self.target, self.source)


@dataclass(frozen=True)
class ClassDiagram:
    """A diagram of types and how they relate."""

    description: str
    classes: Sequence[ClassBox]
    relations: Sequence[Relation]


@dataclass(frozen=True)
class Participant:
    """A column of a sequence diagram: a class, a file or an outside package."""

    id: str
    label: str
    external: bool = False


@dataclass(frozen=True)
class CallArrow:
    """A call from one participant to another."""

    source: str
    target: str
    label: str
    section: str = ""
    """A heading to show before this message, as where another entry point starts."""


@dataclass(frozen=True)
class SequenceDiagram:
    """A diagram of calls in the order in which they are made."""

    description: str
    participants: Sequence[Participant]
    messages: Sequence[CallArrow]


@dataclass(frozen=True)
class EmptyDiagram:
    """What stands in for a diagram when there is nothing to draw."""

    description: str
    """Why there is nothing to draw."""


Diagram = GraphDiagram | ClassDiagram | SequenceDiagram | EmptyDiagram


def one_line(text: str) -> str:
    """Return a name as one visible line, never empty, as some formats refuse that. A long one is shortened."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text).strip()
    if len(shown) > _LONGEST:
        return f"{shown[: _LONGEST // 2]}…{shown[-_LONGEST // 2 + 1 :]}"
    return shown or "(unnamed)"


def detail_lines(node: GraphNode) -> list[str]:
    return [line for line in node.detail.split("\n") if line.strip()]


def field_lines(item: ClassBox) -> list[str]:
    return [*item.fields, *[f"… {item.more_members} more"] * bool(item.more_members and not item.methods)]


def method_lines(item: ClassBox) -> list[str]:
    return [*item.methods, *[f"… {item.more_members} more"] * bool(item.more_members and item.methods)]


def caption_lines(caption: str) -> list[str]:
    return textwrap.wrap(caption, _LONGEST)


def short_ids(ids: Iterable[str]) -> dict[str, str]:
    """Map each id to one that no format can mistake."""
    return {key: f"n{number}" for number, key in enumerate(ids, 1)}


def by_group(nodes: Iterable[GraphNode]) -> dict[str, list[GraphNode]]:
    groups: dict[str, list[GraphNode]] = {}
    for node in nodes:
        groups.setdefault(node.group, []).append(node)
    return groups


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]
