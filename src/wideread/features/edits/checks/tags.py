"""The tags with which a model moves or deletes a file."""

import html
import re

from wideread.features.edits.model import EditBlock

TAG_FORMAT = 'Write <move from="old/path" to="new/path"/> or <delete path="path"/>, on a line of its own.'
TAG_START = re.compile(r"[\s`*>-]{0,12}(?:\d+\.\s*`?)?(?=<(?:move|delete)\s)")
_ATTRIBUTE = re.compile(r"""\s+(\w+)\s*=\s*("[^"\n]*"|'[^'\n]*')""")
_TAG = re.compile(rf"<(move|delete)((?:{_ATTRIBUTE.pattern}){{1,2}})\s*/?>(?:</\1>)?")


def tags_in(text: str) -> list[EditBlock]:
    """Return the moves and deletions that are written anywhere in a text."""
    return [block for tag in _TAG.finditer(text) if (block := _block(tag))]


def tags_alone_on(line: str) -> list[EditBlock]:
    """Return nothing unless the line is made of sound tags, as a sentence may only be speaking of one."""
    start = TAG_START.match(line)
    rest = _TAG.sub(lambda tag: "" if _block(tag) else tag[0], line[start.end() :]) if start else line
    return [] if rest.strip("`* \t") else tags_in(line)


def as_tag(block: EditBlock) -> str:
    path = html.escape(block.path)
    return f'<move from="{path}" to="{html.escape(block.to)}"/>' if block.to else f'<delete path="{path}"/>'


def _block(tag: re.Match[str]) -> EditBlock | None:
    values = {name: _unescaped(quoted[1:-1]).strip() for name, quoted in _ATTRIBUTE.findall(tag[2])}
    if not all(values.values()):
        return None
    if tag[1] == "move":
        return EditBlock.move(values["from"], values["to"]) if values.keys() == {"from", "to"} else None
    return EditBlock.delete(values["path"]) if values.keys() == {"path"} else None


def _unescaped(value: str) -> str:
    """An entity needs its semicolon here, so that a name such as `cut&copy.md` is kept."""
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value)
