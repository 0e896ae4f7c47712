"""The tags in which a model writes its citations and its claims."""

import json
import re

from wideread.domain.text import valid_unicode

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
# A path is shown to the model as a JSON string, but it may also answer with Windows' separators.
_OUR_ESCAPES = re.compile(r'\\["\\]|\\u00[0-9a-f]{2}|\\n(?=.*/)|/.*\\n')


def written_path(tag: re.Match[str]) -> str:
    path = _value_of(tag)
    try:
        return valid_unicode(json.loads(f'"{path}"')) if _OUR_ESCAPES.search(path) else path
    except ValueError:
        return path


def attributes_of(tag: re.Match[str]) -> dict[str, str]:
    return {found["name"]: _value_of(found) for found in _ATTRIBUTE.finditer(tag["attributes"] + ">")}


def _value_of(attribute: re.Match[str]) -> str:
    return attribute["double"] or attribute["single"] or attribute["bare"] or ""
