"""Values without quotes: literal in settings and connection strings, but expressions in code."""

import re

from wideread.redaction.names import Holds, admits
from wideread.redaction.passages import Syntax
from wideread.redaction.values import (
    could_be_token,
    has_letter_and_digit,
    is_app_password,
    is_noise,
    is_random,
    is_wordy,
)

# What may stand between a name and its value: YAML's block header or anchor, Markdown's bold, a sign of
# assignment, spaces, or the step to the next item of a list of arguments.
_JOINT = re.compile(
    r":[ ][|>]-?\n[ ]{1,40}+(?=\S{1,200}+$)|:[ ]&[\w-]{1,40}+[ ]|(?:\*\*:|:\*\*)[ ]"
    r"""|["']?(?::-|[ \t]{0,40}+(?:[:?]?=|:)[ \t]{0,40}+|\n[ \t]{1,40}+value:[ \t]{1,40}+)(?![>:]|//)"""
    r"|(?P<space>[ ]{1,40}+(?:is[ ])?(?![a-z_]{1,40}+=\w)|(?P<next_item>\n[ ]{1,40}+-[ ]|,[ ]))",
    re.MULTILINE,
)
_LONGEST_LEAD = 160
# Judging only the start of a value keeps the work per name bounded.
_LONGEST_JUDGED = 80

_WORD = re.compile(r"""(?>(?:[^\s"'`\\]++|\\[^\snr"'])+)""")
# A comma ends a parameter only if another `name=` follows it.
_PARAMETER = re.compile(r"""(?>(?:[^\s"'`\\;&<,)]++|[,)](?=[^\s"'`=]++(?!=)))+)""")
# After the colon of a shell's ${NAME:?message}, ${NAME:+other} or ${NAME:0:4} comes no default.
_EXPANSION_DEFAULT = re.compile(r"""(?![?+]|[0-9]+:)[^\s"'`}]++""")
_EXPANSION = re.compile(r"\$\{[\w.]++(?::?[-=]|:(?![?+]))([^{}$]++)\}")
# ODBC quotes a value with braces. A template's {name} has no capital and digit in it.
_BRACED = re.compile(r"\{((?=[^}]*[0-9])(?=[^}]*[a-z])(?=[^}]*[A-Z!#@]|\w{12})[^{}()\[\]]+)\}")
_PHRASE = re.compile(r"[^\s#]++(?>(?: [^\s#]++){1,24})(?=[ \t]*+(?:#|$))", re.MULTILINE)

_CONNECTION_STRING = re.compile(
    r"\b(?:server|source|host|database|user ?(?:id|name)?|uid|accountname|endpoint)=[^;]*;|:[0-9]{2,5}[,;]"
    r"|\b(?:host|dbname)=[^\s,]+ ",
    re.I,
)
_LINE_START = re.compile(
    r"""[ \t]*(?:[#;-][ \t]*)?(?:(?:export|set|%env|ENV|ARG|-?[ ]?name:)[ ]+)?["']?|//\S*:"""
)
_LINE_END = re.compile(r"""["']?[ \t]*(?:$|[#;\\]|&&)""", re.MULTILINE)
_CALL_OR_MEMBER = re.compile(
    r"[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*(?:[(\[<].*|\)[|.].*|(?:\??\.|::|->)[A-Za-z_]\w*!?)"
)
_JOINED_NAME = re.compile(r".*[_./:-].*")
_TYPE_ENDINGS = ("PrivateKey", "PublicKey", "SecretKey", "Token")
_YAML_SYNTAX = re.compile(r"[&*!][A-Za-z_!-]+|[|>][+-]?[0-9]?|[\[{].*")


def find_bare_value(
    text: str, name_start: int, name_end: int, holds: Holds, syntax: Syntax
) -> tuple[int, int] | None:
    """The span of the secret given to the name at `text[name_start:name_end]`, if there is one."""
    joint = _JOINT.match(text, name_end)
    if not joint:
        return None
    lead = text[max(name_start - _LONGEST_LEAD, 0) : name_start].rpartition("\n")[2]
    if syntax is Syntax.CODE and joint[0] == "=" and any(lead.count(quote) % 2 for quote in "\"'"):
        # Inside a string, the language's own syntax no longer holds.
        syntax = Syntax.UNKNOWN
    name = text[name_start:name_end]
    if joint["next_item"] and not name.startswith("--"):
        return None
    extent = _extent(lead, joint[0])
    value = extent.match(text, joint.end(), joint.end() + _LONGEST_JUDGED)
    # A second "=" makes a comparison, unless it is the first character of a generated key.
    if not value or (value[0].startswith("=") and not is_noise(value[0])):
        return None
    if extent is _PARAMETER and (braced := _BRACED.fullmatch(value[0])):
        return value.start() + braced.start(1), value.start() + braced.end(1)
    if syntax is Syntax.SETTINGS and (span := _phrase_or_default(lead, name, joint, value, holds)):
        return span
    if extent is not _WORD or _is_setting(lead, name, joint, value, syntax):
        word = value[0].rstrip(",]") if joint["next_item"] else value[0].removesuffix(";")
        is_secret = admits(holds, name, word) and (is_noise(word) or not _YAML_SYNTAX.fullmatch(word))
    else:
        word = value[0].partition("</")[0].rstrip(".,;:)]}?")
        is_secret = _cannot_be_code(word, syntax) and admits(holds, name, word)
    if not is_secret:
        return None
    if len(value[0]) == _LONGEST_JUDGED:
        return (extent.match(text, value.start()) or value).span()
    return value.start(), value.start() + len(word)


def literal_span(text: str, start: int, end: int) -> tuple[int, int]:
    """The span of a value, or of its default if it is an expansion such as `${NAME:-default}`."""
    expansion = _EXPANSION.fullmatch(text, start, end)
    return expansion.span(1) if expansion else (start, end)


def _phrase_or_default(
    lead: str, name: str, joint: re.Match[str], value: re.Match[str], holds: Holds
) -> tuple[int, int] | None:
    """The secret of a setting whose value is several words, or an expansion with a default."""
    text = value.string
    is_line = not joint["space"] and "#" not in lead and _LINE_START.fullmatch(lead)
    phrase = _PHRASE.match(text, value.start()) if is_line and value[0][0].isalnum() else None
    # In a shell, `NAME=value command` gives the name only its first word.
    may_be_command = joint[0] == "=" and name.isupper() and "-" not in lead
    if phrase and (not may_be_command or is_app_password(phrase[0])):
        start, end = phrase.span()
    else:
        start, end = literal_span(text, *value.span())
    return (start, end) if (start, end) != value.span() and admits(holds, name, text[start:end]) else None


def _extent(lead: str, joint: str) -> re.Pattern[str]:
    """The pattern that says where the value ends."""
    if lead.endswith("${") and joint in (":-", ":=", ":"):
        return _EXPANSION_DEFAULT
    if joint == "=" and (lead.endswith(("?", "&", "&amp;")) or _CONNECTION_STRING.search(lead)):
        return _PARAMETER
    return _WORD


def _is_setting(lead: str, name: str, joint: re.Match[str], value: re.Match[str], syntax: Syntax) -> bool:
    """Return True if even a plain word in this place is a literal value."""
    if syntax is Syntax.CODE:
        return False
    ends_line = _LINE_END.match(value.string, value.end())
    if joint["space"]:
        is_option = name.startswith("--") and not value[0].startswith("-") and "#" not in lead
        is_directive = ends_line and not lead.strip() and name.islower()
        return lead == "ENV " or (syntax is Syntax.SETTINGS and bool(is_option or is_directive))
    if joint[0] == "=" and (name.isupper() or name.startswith("-")):
        is_code = value[0].endswith((",", ")")) or value[0].isupper() or _CALL_OR_MEMBER.fullmatch(value[0])
        if not is_code or (ends_line and not lead and is_noise(value[0])):
            return True
    return syntax is Syntax.SETTINGS and bool(ends_line and _LINE_START.fullmatch(lead))


def _cannot_be_code(word: str, syntax: Syntax) -> bool:
    if word.endswith(_TYPE_ENDINGS) or word.startswith("--"):
        return False
    if is_random(word) and (syntax is not Syntax.CODE or not _CALL_OR_MEMBER.fullmatch(word)):
        return True
    if syntax is Syntax.CODE or _CALL_OR_MEMBER.fullmatch(word):
        return False
    is_joined_name = is_wordy(word) and _JOINED_NAME.fullmatch(word) and not could_be_token(word)
    return len(word) >= 6 and has_letter_and_digit(word) and not is_joined_name
