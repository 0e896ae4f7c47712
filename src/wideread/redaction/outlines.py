"""Reads structured settings as blocks of named values, each with its place in the text.

YAML and JSON go through libyaml. The parsers that we have for TOML and XML tell no places, and we have none
for HCL, so those are read by their tokens. A reader keeps what it has read when it meets a mistake.
"""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class OutlineField(NamedTuple):
    """A value, without its quotes. An item of a list and the text of an element have no name."""

    name: str
    start: int
    end: int


@dataclass(slots=True)
class OutlineBlock:
    """A mapping, a list, a section or an element. A block in a list has the list's title."""

    title: str
    parent: "OutlineBlock | None"
    fields: list[OutlineField] = field(default_factory=list)


_DEEPEST = 100

# What YAML would refuse: the expressions of templates, and JSON's comments, tabs and escapes.
_TEMPLATE_LINE = re.compile(r"^[ \t]*+(?:\{[{%][^\n]*[}%]\}|<%[^\n]*%>|//[^\n]*+)[ \t]*+$", re.MULTILINE)
_EXPRESSION = re.compile(r"\{\{[^\n{}]{0,300}+\}\}|\$\{[^\n{}]{0,300}+\}|\\[^\n]")
_PRINTABLE = bytes(
    code if code == 10 or (32 <= code < 127 and code != ord("?")) else ord(" " if code in (9, 13) else "_")
    for code in range(256)
)
_DOCUMENT = re.compile(r"^---(?=\s)", re.MULTILINE)
_DECORATION = re.compile(r"(?:[&!]\S*+\s++){0,2}(?:[|>][-+0-9]{0,2}[^\n]*+\s*+)?")


def read_yaml(text: str, title: str) -> list[OutlineBlock]:
    """Read YAML or JSON. `title` is given to the outermost blocks."""
    readable = text.encode("ascii", "replace").translate(_PRINTABLE).decode("ascii")
    readable = _TEMPLATE_LINE.sub(lambda line: " " * len(line[0]), readable)
    readable = _EXPRESSION.sub(lambda expression: "_" * len(expression[0]), readable)
    starts = [0, *(marker.start() for marker in _DOCUMENT.finditer(readable))]
    return [
        block
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
        for block in _read_document(readable[start:end], start, title)
    ]


def _read_document(document: str, offset: int, title: str) -> list[OutlineBlock]:
    import yaml

    from wideread.formats.yaml import Invalid, events

    blocks = [OutlineBlock(title, None)]
    # The open blocks, and whether each is a mapping. `key` is None while a mapping waits for one.
    opened = [(blocks[0], False)]
    key: str | None = None
    with contextlib.suppress(Invalid):
        for event in events(document):
            block, is_mapping = opened[-1]
            if isinstance(event, yaml.ScalarEvent) and event.start_mark and event.end_mark:
                if is_mapping and key is None:
                    key = event.value
                    continue
                start, end = _bare_span(document, event.start_mark.index, event.end_mark.index)
                block.fields.append(OutlineField(key or "", offset + start, offset + end))
            elif isinstance(event, yaml.CollectionStartEvent):
                blocks.append(OutlineBlock(key or block.title, block))
                opened.append((blocks[-1], isinstance(event, yaml.MappingStartEvent)))
            elif isinstance(event, yaml.CollectionEndEvent):
                opened.pop()
            key = None
            if len(opened) > _DEEPEST:
                break
    return blocks


def _bare_span(document: str, start: int, end: int) -> tuple[int, int]:
    """A scalar without its anchor, tag, block header and quotes. It is empty for `!Ref name` and its kin."""
    decoration = _DECORATION.match(document, start, end)
    if not decoration or re.search(r"(?<!\S)!(?!!|unsafe)", decoration[0]):
        return end, end
    start = decoration.end()
    end = start + len(document[start:end].rstrip())
    is_quoted = end - start >= 2 and document[start] in "\"'" and document[end - 1] == document[start]
    return start + is_quoted, end - is_quoted


_SECTION_TOKEN = re.compile(
    r"""
      ^[ \t]*+(?:\#|;|//)[^\n]*+
    | ^[ \t]*+\[{1,2}(?P<section>[\w. -]{1,200}+)\]{1,2}[ \t]*+$
    | (?:(?<![\w."-])"?(?P<name>[\w.-]{1,200}+)"?[ \t]*+[=:][ \t]*+)?
      (?:"(?P<double>(?>(?:[^"\\\n]|\\.){0,4000}))"(?![ \t]*+["{])|'(?P<single>[^'\n]{0,4000}+)'
        |(?P<open>[{\[])|(?(name)(?P<bare>[^\s,}\]]++)|(?!)))
    | ^[ \t]*+(?P<labels>\w++(?>(?:[ ]++"[^"\n]{0,200}+"){0,3}))[ ]*+\{
    | (?P<close>[}\]])
    """,
    re.VERBOSE | re.MULTILINE,
)


def read_sections(text: str, title: str) -> list[OutlineBlock]:
    """Read TOML, INI or HCL. The title of `variable "db_password" {` is `variable db_password`."""
    block = OutlineBlock(title, None)
    blocks = [block]
    for token in _SECTION_TOKEN.finditer(text):
        match token.lastgroup:
            case "section":
                blocks.append(block := OutlineBlock(token["section"], None))
            case "labels":
                blocks.append(block := OutlineBlock(token["labels"].replace('"', ""), block))
            case "open":
                blocks.append(block := OutlineBlock(token["name"] or block.title, block))
            case "close":
                block = block.parent or block
            case "bare" if block.parent and token["bare"] != "true":
                pass  # Inside braces, a value without quotes is an expression.
            case "double" | "single" | "bare" as quoting:
                block.fields.append(OutlineField(token["name"] or "", *token.span(quoting)))
    return blocks


_TAG = re.compile(
    r"<(?P<end>/)?(?:\w++:)?(?P<name>[\w.-]++)(?P<attributes>[^<>]*+)>"
    r"(?:\s*+(?:<!\[CDATA\[)?(?P<text>[^<\n]{1,4000}?)(?:\]\]>)?(?:\n\s*+)?(?=</))?"
)
_ATTRIBUTE = re.compile(r"""(?<![\w.-])([\w.-]++)=(["'])(.{0,4000}?)\2""")


def read_xml(text: str, title: str) -> list[OutlineBlock]:
    """Attributes are fields. An element's text is a field of its own, and a named one of its parent."""
    block = OutlineBlock(title, None)
    blocks = [block]
    for tag in _TAG.finditer(text):
        if tag["end"]:
            block = block.parent or block
            continue
        attributes = _ATTRIBUTE.finditer(text, *tag.span("attributes"))
        element = OutlineBlock(
            tag["name"], block, [OutlineField(found[1], *found.span(3)) for found in attributes]
        )
        blocks.append(element)
        if tag["attributes"].endswith("/"):
            continue
        if tag["text"]:
            block.fields.append(OutlineField(tag["name"], *tag.span("text")))
            element.fields += [OutlineField("", *tag.span("text"))] if element.fields else []
        block = element
    return blocks


OutlineReader = Callable[[str, str], list[OutlineBlock]]
