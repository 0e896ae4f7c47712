"""Credentials known by where they stand: in a URL or a connection string, in a header, or in SQL."""

import binascii
import re
from collections.abc import Callable, Iterator

from wideread.domain.secrets import Secret
from wideread.redaction.passages import PreparedText, Syntax
from wideread.redaction.values import could_be_login, could_be_token, is_random


def _is_basic_credential(value: str) -> bool:
    try:
        decoded = binascii.a2b_base64(value.rstrip("=") + "==").decode("utf-8")
    except ValueError:
        decoded = ""
    return (":" in decoded and decoded.isprintable()) or is_random(value)


def _is_url_password(value: str) -> bool:
    return could_be_login(value, shortest=3)


def _is_signature(value: str) -> bool:
    return is_random(value.replace("%", ""))


def _holds_a_session(cookies: str) -> bool:
    return any(could_be_token(cookie.partition("=")[2]) for cookie in cookies.split(";"))


_URL_USER = r"""[^\s/"'`<>\\:?\[]{0,128}+"""
# A password should have its "/" escaped, but often has not. A port and a path look the same.
_URL_PASSWORD = r"""[^\s/"'`<>\\]{1,2000}|(?![0-9]*+/)[^\s"'`<>\\@:$]{1,100}+"""
_SIGNATURE = r"([\w%+/=-]{20,500}+)"
_WEBHOOKS = (
    r"hooks\.slack\.com/(?:services|workflows|triggers)/",
    r"discord(?:app)?\.com/api/webhooks/",
    r"api\.telegram\.org/bot",
)

# A rule, the test of its value, and a pattern for lower-cased text with the value in group 1.
_Form = tuple[str, Callable[[str], bool], str]

# The forms by their cue, at which their patterns start. A cue starts with a literal, which `re` finds many
# times faster than an alternative or a class, and forms share one where they can.
_FORMS: dict[str, tuple[_Form, ...]] = {
    "://": (
        ("url-password", _is_url_password, rf"://{_URL_USER}:({_URL_PASSWORD})@[\w\[$%{{</]"),
        ("url-token", is_random, r"://([\w-]{20,256}+)(?::|:x-oauth-basic)?@"),
        ("url-signature", _is_signature, rf"://[^\s?]{{1,300}}+\?(?:sig|code)={_SIGNATURE}"),
        ("webhook", could_be_token, rf"://(?:{'|'.join(_WEBHOOKS)})([\w/:-]{{24,}})"),
    ),
    "&(?=[ax]|sig)": (
        ("url-signature", _is_signature, rf"&(?:amp;)?(?:sig|(?:x-\w++-)?signature)={_SIGNATURE}"),
    ),
    r"b(?:earer|asic) ": (
        ("bearer-token", could_be_token, r"bearer +([\w~+/|-]{4,}+(?>(?:\.[\w~+/|-]++)*)=*+)(?!\()"),
        ("basic-credentials", _is_basic_credential, r"basic +([a-z0-9+/]{6,}+=*+)"),
    ),
    "zation": (
        (
            "authorization",
            could_be_token,
            r"""zation["']?[:=,] ?["']?(?:token|bot|api-?key|ssws) ([\w.~+/=-]+)""",
        ),
    ),
    "kie": (
        (
            "authorization-cookie",
            _holds_a_session,
            r"""kie["']?(?:[:=]|,\s{0,80}+"value":) ?["']?([\w.-]{1,80}+=[^\n"'`\\]{8,4000}+)""",
        ),
    ),
    "fied (?<=identified )": (
        (
            "sql-password",
            could_be_login,
            r"""fied (?:with \w{1,40} )?by ['"]([^'"\n\\]{1,200})['"](?![.,] |\.\n)""",
        ),
        ("sql-password", could_be_token, r"fied by ([\w#$]{1,200}+)"),
    ),
}
_RULES = [
    (re.compile(cue), [(rule, is_secret, re.compile(pattern)) for rule, is_secret, pattern in forms])
    for cue, forms in _FORMS.items()
]

# A login with no scheme before it: Go's `user:…@tcp(host)`, and Oracle's `user/…@host`.
_HOST_AFTER_LOGIN = re.compile(
    r"@(?<=[^\s\"'`(]@)(?:(?P<go>(?:tcp|unix)\(|/\w)|//|[\w.-]{1,80}+:[0-9]{4}[/:])"
)
_GO_LOGIN = re.compile(r"""(?<![^\s"'`=])[\w.-]++:(?!//)([^\s"'`]++)$""")
_ORACLE_LOGIN = re.compile(r"""(?:thin:|(?<![^\s"'`=]))\w++/([^\s"'`/]++)$""")
_LONGEST_LOGIN = 160


def find_logins(passage: PreparedText) -> Iterator[Secret]:
    text, lowered = passage.text, passage.lowered
    for cue, forms in _RULES[:1] if passage.syntax is Syntax.TRANSLATIONS else _RULES:
        places = [place.start() for place in cue.finditer(lowered)]
        for rule, is_secret, pattern in forms if places else ():
            spans = _values_at(places, pattern, lowered)
            yield from (Secret(start, end, rule) for start, end in spans if is_secret(text[start:end]))
    for host in _HOST_AFTER_LOGIN.finditer(lowered):
        pattern = _GO_LOGIN if host["go"] else _ORACLE_LOGIN
        login = pattern.search(text, max(host.start() - _LONGEST_LOGIN, 0), host.start())
        if login and could_be_login(login[1]):
            yield Secret(*login.span(1), "url-password")


def _values_at(places: list[int], pattern: re.Pattern[str], lowered: str) -> Iterator[tuple[int, int]]:
    done = 0
    for place in places:
        if place >= done and (match := pattern.match(lowered, place)):
            done = match.end()
            yield match.span(1)
