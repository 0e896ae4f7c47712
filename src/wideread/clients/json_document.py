"""JSON with comments and trailing commas, edited without touching any other character."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from wideread.clients.document import EditableDocument, KeyPath, Malformed, nested
from wideread.formats.json import plain_json, without_comments

_SEPARATORS = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"(?>(?:[ \t]++|/\*[\s\S]*?\*/|//[^\r\n]*+)*)")
_DECODER = json.JSONDecoder()


class _Child(NamedTuple):
    """A member of an object or an item of an array, with its offsets in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


class JsonDocument(EditableDocument):
    """A JSON configuration under edit."""

    def insert_member(self, place: Sequence[str], name: str, value: Any) -> bool:
        depth = self._existing(place, dict)
        if depth == len(place) and name in self.get(place):
            return False
        self._add(place[:depth], nested(place[depth:], {name: value}))
        return True

    def append_item(self, place: Sequence[str], value: Any) -> None:
        """Add an item last in the array at `place`, which is made if need be."""
        depth = self._existing(place, list)
        self._add(place[:depth], nested(place[depth:], [value]))

    def remove(self, place: KeyPath) -> bool:
        was_there = False
        # A name that is given twice would otherwise come back with its earlier value.
        while (opening := self._start_of(place[:-1])) is not None:
            children, closing = self._children(opening)
            found = [at for at, child in enumerate(children) if child.key == place[-1]]
            if found:
                self.replace(*self._removal(opening, children, found[-1], closing))
                was_there = True
            if len(found) < 2:
                break
        return was_there

    def remove_if_empty(self, place: KeyPath) -> bool:
        """Remove an empty object or array. One that holds a comment is not empty."""
        opening = self._start_of(place)
        is_blank = opening is not None and self.text[opening + 1 :].lstrip()[0] in "]}"
        return is_blank and self.remove(place)

    def _parse(self, text: str) -> dict[str, Any]:
        self._uncommented, self._plain = without_comments(text), plain_json(text)
        try:
            value = json.loads(self._plain) if self._plain.strip(" \t\r\n") else {}
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise Malformed(f"it is not valid JSON ({error.msg.removesuffix(' at')} at {where})") from None
        except (RecursionError, ValueError):
            raise Malformed("it nests too deeply, or holds too long a number") from None
        if not isinstance(value, dict):
            raise Malformed("it is not a JSON object")
        return value

    def _start_of(self, place: KeyPath) -> int | None:
        """Return the offset of the object or array at `place`, if there is one."""
        if not self._plain.strip() or not isinstance(self.get(place), dict | list):
            return None
        at = self._skip(0)
        for step in place:
            at = {child.key: child.value_start for child in self._children(at)[0]}[step]
        return at

    def _children(self, opening: int) -> tuple[list[_Child], int]:
        """Return the children of the bracket at `opening`, and the offset of its closing bracket."""
        children: list[_Child] = []
        at = self._skip(opening + 1)
        while self._plain[at] not in "]}":
            key, value_start = len(children), at
            if self._plain[opening] == "{":
                key, key_end = _DECODER.raw_decode(self._plain, at)
                value_start = self._skip(key_end)
            children.append(_Child(key, at, value_start, _DECODER.raw_decode(self._plain, value_start)[1]))
            at = self._skip(children[-1].end)
        return children, at

    def _add(self, place: KeyPath, holder: Any) -> None:
        """`holder` is an object or array with just the new child."""
        text, opening = self.text, self._start_of(place)
        if opening is None:
            lead = self.newline if text.strip() and not text.endswith("\n") else ""
            body = f"{json.dumps(holder, indent=2)}\n".replace("\n", self.newline)
            self.replace((len(text), len(text), lead + body))
            return
        children, closing = self._children(opening)
        end = children[-1].end if children else opening + 1
        has_trailing_comma = "," in self._uncommented[end:closing]
        comma = [(end, end, ",")] if children and not has_trailing_comma else []
        last = len(self._uncommented[:closing].rstrip())
        tail, at = "," * has_trailing_comma, _end_of(_REST_OF_LINE, text, last)
        if children and "\n" not in text[opening : children[0].start] + text[at:closing]:
            self.replace(*comma, (last, last, f" {json.dumps(holder)[1:-1]}{tail}"))
            return
        outer = self._indent_at(opening)
        on_own_line = [child for child in children if not self._before_on_line(child.start).strip()]
        indent = self._indent_at(on_own_line[-1].start) if on_own_line else outer + self._unit
        lines = json.dumps(holder, indent=self._unit).split("\n")[1:-1]
        body = "".join(self.newline + indent + line.removeprefix(self._unit) for line in lines) + tail
        self.replace(
            *comma, (at, at, body + (self.newline + outer if at == closing and not children else ""))
        )

    def _removal(
        self, opening: int, children: list[_Child], at: int, closing: int
    ) -> list[tuple[int, int, str]]:
        text, child = self.text, children[at]
        comma = self._uncommented.find(
            ",", child.end, children[at + 1].start if children[at + 1 :] else closing
        )
        start = len(text[: child.start].rstrip(" \t"))
        if text[start - 1] == "\n":
            # The line break before it may end a comment, so it goes only if another one follows.
            if text[child.end :].lstrip(" \t,")[0] in "\r\n":
                start -= 2 if text[start - 2] == "\r" else 1
            else:
                start = child.start
        spans = [(start, child.end, "")]
        if comma >= 0:
            spans.append((comma, comma + 1, ""))
        elif at:
            comma = self._uncommented.index(",", children[at - 1].end)
            spans.insert(0, (comma, comma + 1, ""))
        elif not (text[opening + 1 : start] + text[child.end : closing]).strip():
            spans = [(opening + 1, closing, "")]
        return spans

    @property
    def _unit(self) -> str:
        """One step of the file's indentation."""
        found = re.search(r'^([ \t]+)"', self._plain, re.M)
        return found[1] if found else "  "

    def _before_on_line(self, at: int) -> str:
        return self._plain[self._plain.rfind("\n", 0, at) + 1 : at]

    def _indent_at(self, at: int) -> str:
        start = self._plain.rfind("\n", 0, at) + 1
        return self.text[start : _end_of(_INDENT, self.text, start)]

    def _skip(self, at: int) -> int:
        return _end_of(_SEPARATORS, self._plain, at)


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at
