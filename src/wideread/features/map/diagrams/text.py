"""What the writers share: names as one visible line, and ids that no format can mistake."""

import textwrap
from collections.abc import Iterable

from wideread.features.map.diagrams.model import Class, Node

_LONGEST = 100


def one_line(text: str) -> str:
    """Return a name as one visible line, never empty, as some formats refuse that. A long one is shortened."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text).strip()
    if len(shown) > _LONGEST:
        return f"{shown[: _LONGEST // 2]}…{shown[-_LONGEST // 2 + 1 :]}"
    return shown or "(unnamed)"


def detail_lines(node: Node) -> list[str]:
    return [line for line in node.detail.split("\n") if line.strip()]


def field_lines(item: Class) -> list[str]:
    return [
        *item.fields,
        *([f"… {item.more_members} more"] if item.more_members and not item.methods else []),
    ]


def method_lines(item: Class) -> list[str]:
    return [*item.methods, *([f"… {item.more_members} more"] if item.more_members and item.methods else [])]


def caption_lines(caption: str) -> list[str]:
    return textwrap.wrap(caption, _LONGEST)


def short_ids(ids: Iterable[str]) -> dict[str, str]:
    """Map each id to one that no format can mistake."""
    return {key: f"n{number}" for number, key in enumerate(ids, 1)}


def by_group(nodes: Iterable[Node]) -> dict[str, list[Node]]:
    groups: dict[str, list[Node]] = {}
    for node in nodes:
        groups.setdefault(node.group, []).append(node)
    return groups


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]
