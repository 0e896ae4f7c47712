"""The bodies of PEM, OpenSSH and PGP private keys, whole or cut short."""

import re
from collections.abc import Iterable, Iterator

from wideread.domain.secrets import Secret

_BEGIN = re.compile(
    r"BEGIN (?:(?<=----BEGIN )|(?<=---- BEGIN ))[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
)
_ARMOUR = re.compile(r"-{4,5} ?(BEGIN|END) ")
_LONGEST_KEY = 32_000

_BASE64 = r"[A-Za-z0-9+/=]"
_FULL_LINE = re.compile(rf"(?<!{_BASE64})(?={_BASE64}{{0,60}}[0-9+/]){_BASE64}{{40}}")
_PADDING = re.compile(r"(?>(?:\\{1,4}[nr]|\s)*)")
_PADDING_BACKWARDS = re.compile(r"""(?>(?:[nr]\\{1,4}|\s)*)""")

# What parts two lines of a key: line breaks, real or escaped, and the marks of strings, comments and diffs.
_GAP = r"""(?>(?:\\{1,4}[nr]|b?["']|[\s`+,.#*>\\-]){0,200})"""
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}+"
_CUT_BODY = re.compile(
    rf"""(?:{_GAP}{_HEADER}){{0,5}}{_GAP}
    (   (?={_BASE64}{{0,60}}(?:[0-9+/]|MII)){_BASE64}{{16,}}+
        (?>(?:{_GAP}{_BASE64}{{20,}}+)*)
        (?:{_GAP}{_BASE64}++(?=[\n\\"']|\Z))?
    )""",
    re.VERBOSE,
)


def find_private_keys(text: str) -> Iterator[Secret]:
    for begin in _BEGIN.finditer(text):
        if span := _whole_body(text, begin.end()) or _cut_body(text, begin.end()):
            yield Secret(*span, "private-key")


def narrow_to_key_bodies(text: str, secrets: Iterable[Secret]) -> Iterator[Secret]:
    """Kingfisher reports everything from BEGIN to END, even if it is code. Keep only the key, if any."""
    for secret in secrets:
        begin = _BEGIN.match(text, secret.start + len("-----"))
        if not begin:
            yield secret
        elif _FULL_LINE.search(text, secret.start, secret.end):
            body = _whole_body(text, begin.end())
            if body and not _FULL_LINE.search(text, body[1], secret.end):
                yield Secret(*body, secret.rule)
            else:
                yield secret


def _whole_body(text: str, start: int) -> tuple[int, int] | None:
    """All that comes before the END line, unless it is only code that mentions both lines."""
    armour = _ARMOUR.search(text, start, start + _LONGEST_KEY)
    if not armour or armour[1] != "END" or not _FULL_LINE.search(text, start, armour.start()):
        return None
    body = text[start : armour.start()]
    return start + _length(_PADDING, body), armour.start() - _length(_PADDING_BACKWARDS, body[::-1])


def _cut_body(text: str, start: int) -> tuple[int, int] | None:
    body = _CUT_BODY.match(text, start)
    return body.span(1) if body else None


def _length(padding: re.Pattern[str], text: str) -> int:
    match = padding.match(text)
    return match.end() if match else 0
