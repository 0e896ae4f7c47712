"""The tags that a model writes: its citations, its claims and its look-ups."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from wideread.domain.markdown import FENCED_BLOCK
from wideread.domain.source import Replacement, changed
from wideread.domain.text import printable, to_json, valid_unicode

PATH_ATTRIBUTE = (
    r"\s(?:[^<>]{0,80}?\s)?path\s*=\s*"
    r"""(?:"(?P<double>(?:\\"|[^"\n])*)"|'(?P<single>[^'\n]*)'|(?P<bare>[^\s>]+?)(?=\s|/?>))"""
)
# A tag that is never closed gives a citation with no quote, which is then reported as unverified.
CITE = re.compile(
    rf"(?P<tick>`?)<cite{PATH_ATTRIBUTE}[^<>]{{0,80}}?"
    r"(?:/>|>(?:(?P<quote>(?:(?!<cite\s+path).)*?)</cite\s*>)?)(?P=tick)",
    re.S,
)
CLAIM = re.compile(
    r" ?<(?P<kind>unused|only|all|new)(?P<attributes>\s+(?:symbol|name|in|of)\s*=[^<>]{1,1000})>(?:</(?P=kind)>)?"
)
_VALUE = r"""(?:"(?P<double>(?:\\"|[^"\n])*)"|'(?P<single>[^'\n]*)'|(?P<bare>[^\s<>"']+?)(?=\s|/?>|$))"""
_ATTRIBUTE = re.compile(rf"\b(?P<name>\w{{1,20}})\s*=\s*{_VALUE}")
# A text to search for may hold `>`, so a quoted value is read to its end.
_LOOKUP = re.compile(
    r"<(?P<kind>need|search|usages|history)"
    r"""(?P<attributes>\s(?:"(?:\\"|[^"\n]){0,2000}+"|'[^'\n]{0,2000}+'|[^<>]){1,300}+)>"""
    r"(?:\s*</(?P=kind)>)?"
)
_ARGUMENTS = ("path", "symbol", "text", "lines")
_QUOTED = re.compile(r"<cite\s.{0,4000}?</cite>|`[^`\n]+`", re.S)
# A path is shown to the model as a JSON string, but it may also answer with Windows' separators.
_OUR_ESCAPES = re.compile(r'\\["\\]|\\u00[0-9a-f]{2}|\\n(?=.*/)|/.*\\n')


class Lookup(NamedTuple):
    """One thing that a model asked us to look up, as it wrote it."""

    kind: str
    path: str = ""
    symbol: str = ""
    text: str = ""
    lines: str = ""

    def __str__(self) -> str:
        text = self.text and to_json(self.text[:100])
        return printable(
            " ".join(filter(None, (self.kind, self.path[:200], self.symbol[:100], text, self.lines[:20])))
        )


def written_path(tag: re.Match[str]) -> str:
    path = _value_of(tag)
    try:
        return valid_unicode(json.loads(f'"{path}"')) if _OUR_ESCAPES.search(path) else path
    except ValueError:
        return path


def attributes_of(tag: re.Match[str]) -> dict[str, str]:
    return {found["name"]: _value_of(found) for found in _ATTRIBUTE.finditer(tag["attributes"] + ">")}


def split_lookups(reply: str) -> tuple[str, list[Lookup]]:
    """Return the reply without its look-ups, and those. A tag that is only quoted is left alone."""
    lookups = {tag.span(): lookup for tag in _LOOKUP.finditer(reply) if (lookup := _lookup_in(tag))}
    if not re.sub(r"```\w*|[`\s]", "", _without(reply, lookups)):
        return "", list(dict.fromkeys(lookups.values()))
    blanked = reply
    for quoting in (FENCED_BLOCK, _QUOTED):
        blanked = quoting.sub(lambda found: " " * len(found[0]), blanked)
    unquoted = {span: lookup for span, lookup in lookups.items() if blanked[span[0]] == "<"}
    return _without(reply, unquoted), list(dict.fromkeys(unquoted.values()))


def _lookup_in(tag: re.Match[str]) -> Lookup | None:
    """A tag with none of our arguments is the model's own text, such as HTML's `<search class="wide">`."""
    arguments = {
        found["name"]: written_path(found)
        if found["name"] == "path"
        else _value_of(found).replace('\\"', '"')
        for found in _ATTRIBUTE.finditer(tag["attributes"] + ">")
        if found["name"] in _ARGUMENTS
    }
    return Lookup(tag["kind"], **arguments) if arguments else None


def _value_of(attribute: re.Match[str]) -> str:
    return attribute["double"] or attribute["single"] or attribute["bare"] or ""


def _without(reply: str, spans: Iterable[tuple[int, int]]) -> str:
    return changed(reply, (Replacement(start, end, "") for start, end in spans))
