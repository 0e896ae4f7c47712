"""YAML as plain strings, lists and dictionaries. No tag is obeyed, and aliases and nesting are bounded."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import yaml

from wideread.domain.secrets import MASK
from wideread.formats.tables import Table, table

_DEEPEST = 100
_MOST_VALUES = 200_000
_SEPARATOR = re.compile(r"^(?=---(?:\s|$))", re.M)
# The mask's brackets would be taken for a list.
_PLAIN_MASK = MASK.strip("[]")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Unreadable(ValueError):
    """A document is refused. The reason never quotes the file."""


class Invalid(Unreadable):
    """A text is not YAML. `line` is that of the mistake, or 1 if that is not known."""

    def __init__(self, line: int) -> None:
        super().__init__("not one valid YAML document")
        self.line = line


@dataclass
class _Open:
    """A list or a mapping whose end has not been read yet."""

    anchor: str | None
    values_before: int
    items: list[Any] = field(default_factory=list)


def documents(text: str) -> Iterator[Table | Unreadable]:
    """Yield each document of a text, or why it cannot be read. One bad document costs no other."""
    line = 1
    for part in _SEPARATOR.split(text):
        try:
            yield table(load(part.replace(MASK, _PLAIN_MASK)))
        except Unreadable as error:
            why = (
                f"not valid YAML, line {line + error.line - 1}" if isinstance(error, Invalid) else str(error)
            )
            yield Unreadable("a template" if re.search(r"\{\{|\{%", part) else why)
        line += part.count("\n")


def events(text: str) -> Iterator[yaml.Event]:
    """Yield what the parser meets, with its place. A mistake raises `Invalid` when it is reached."""
    with _placing_mistakes():
        yield from yaml.parse(text, _LOADER)


def nodes(text: str) -> list[yaml.Node]:
    """Return each document as nodes that know their lines. Any tag is fine, and no alias is expanded."""
    with _placing_mistakes():
        return list(yaml.compose_all(text, yaml.BaseLoader))


@contextmanager
def _placing_mistakes() -> Iterator[None]:
    try:
        yield
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise Invalid(mark.line + 1 if mark else 1) from None


def load(text: str, most_values: int = _MOST_VALUES) -> Any:
    """Return the first document, or raise `Unreadable`."""
    stack, values = [_Open(None, 0)], 0
    anchors: dict[str | None, tuple[Any, int]] = {}
    for event in events(text):
        values += 1
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(_Open(event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            done = stack.pop()
            value = _mapping(done.items) if isinstance(event, yaml.MappingEndEvent) else done.items
            anchors[done.anchor] = (value, values - done.values_before)
            stack[-1].items.append(value)
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = (event.value, 1)
            stack[-1].items.append(event.value)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise Unreadable("an alias that is undefined or contains itself")
            value, size = anchors[event.anchor]
            values += size
            stack[-1].items.append(value)
        if len(stack) > _DEEPEST or values > most_values:
            raise Unreadable("nested too deeply, or too large with its aliases expanded")
    return next(iter(stack[0].items), None)


def _mapping(items: list[Any]) -> Table:
    if not all(isinstance(key, str) for key in items[::2]):
        raise Unreadable("a key that is not text")
    own = dict(zip(items[::2], items[1::2], strict=True))
    merged = own.pop("<<", [])
    for inherited in merged if isinstance(merged, list) else [merged]:
        own = table(inherited) | own
    return own


def text_at(value: object, *keys: str) -> str:
    found = table(value, *keys[:-1]).get(keys[-1])
    return found if isinstance(found, str) else ""


def list_at(value: object, *keys: str) -> list[Any]:
    found = table(value, *keys[:-1]).get(keys[-1])
    return found if isinstance(found, list) else []
