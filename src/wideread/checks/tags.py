"""Reading the path in a tag that a model wrote, and its requests for more files."""

import json
import re

from wideread.domain.markdown import FENCED_BLOCK
from wideread.domain.text import valid_unicode

PATH_ATTRIBUTE = (
    r"\s(?:[^<>]{0,80}?\s)?path\s*=\s*"
    r"""(?:"(?P<double>(?:\\"|[^"\n])*)"|'(?P<single>[^'\n]*)'|(?P<bare>[^\s>]+?)(?=\s|/?>))"""
)
_NEED = re.compile(rf"<need{PATH_ATTRIBUTE}[^<>]{{0,200}}>(?:\s*</need>)?")
_QUOTED = re.compile(r"<cite\s.{0,4000}?</cite>|`[^`\n]+`", re.S)
# A path is shown to the model as a JSON string, but it may also answer with Windows' separators.
_OUR_ESCAPES = re.compile(r'\\["\\]|\\u00[0-9a-f]{2}|\\n(?=.*/)|/.*\\n')


def written_path(tag: re.Match[str]) -> str:
    path: str = tag["double"] or tag["single"] or tag["bare"] or ""
    try:
        return valid_unicode(json.loads(f'"{path}"')) if _OUR_ESCAPES.search(path) else path
    except ValueError:
        return path


def split_needs(reply: str) -> tuple[str, list[str]]:
    """The reply without its `<need>` tags, and their paths. A tag that is only quoted is left alone."""
    if not re.sub(r"```\w*|[`\s]", "", _NEED.sub("", reply)):
        return "", list(dict.fromkeys(map(written_path, _NEED.finditer(reply))))
    blanked = reply
    for quoting in (FENCED_BLOCK, _QUOTED):
        blanked = quoting.sub(lambda found: " " * len(found[0]), blanked)
    tags = list(_NEED.finditer(blanked))
    for tag in reversed(tags):
        reply = reply[: tag.start()] + reply[tag.end() :]
    return reply, list(dict.fromkeys(map(written_path, tags)))
