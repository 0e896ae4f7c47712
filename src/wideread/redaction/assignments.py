"""Values given to a name that suggests a secret, in code, settings, markup or prose."""

import re
import string
from collections.abc import Iterator

from wideread.domain.secrets import Secret
from wideread.redaction.bare_values import find_bare_value, literal_span
from wideread.redaction.names import KEYWORDS, Holds, admits, rule_for, what_it_holds
from wideread.redaction.passages import Syntax
from wideread.redaction.values import could_be_made_up

# A keyword, the rest of its name, and a glance at what follows, so that most mentions never reach Python.
_GLANCE = (
    r"""\\?["'`]|\(["']|</|\*\*|\n[ \t]{1,40}+(?:value:|- )|[ \t]{0,40}+[:=?|>\[]|,[ ]["'\w]"""
    r"""|[ ]{1,40}+(?:["'`<]|or |\w{1,20}+[ ]?=|(?:is )?\S{0,20}[0-9]|\S{4,80}+(?:\n|\Z| -))"""
)
_MENTIONS = tuple(re.compile(rf"{keyword}[\w-]{{0,40}}+(?={_GLANCE})") for keyword in KEYWORDS)
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"
_LONGEST_NAME = 80

_SPACE = r"[ \t]{0,40}+"
_BREAK = r"\s{0,80}+"
_QUOTE = r"""\\?["'`]"""
_TYPE = r"[\w&][\w.&'<>\[\]|?, ]{0,40}?"
_WRAPPER = (
    r"(?:Secret(?:Str|Bytes)?|Field|String::from|Some|new String|\[\]byte|Buffer\.from"
    r"|\w{1,20}+\.String|Encoding\.\w{1,20}+\.GetBytes)?"
)
_WRAPPED = rf"(?:{_WRAPPER}\({_BREAK}(?:default=)?)?"
_OPENING = r"""(?:[bru@]|br|rb)?(?P<quote>\"\"\"|'''|\\?["'`])"""

# What may stand between a name and the opening quote of its value.
_JOINTS = (
    # x = "", "x": "", ["x"] = "", x := "", x => "", x == "", x = SecretStr("")
    rf"(?:{_QUOTE})?\]?{_SPACE}(?:[:?|]{{0,2}}=|=>|[=!]==?|:|<-){_BREAK}{_WRAPPED}",
    # x: str = "", x string = "", x[] = ""
    rf"(?:\??:{_SPACE}{_TYPE}|[ ]string|\[[0-9]{{0,4}}\]){_SPACE}={_BREAK}{_WRAPPED}",
    # **x:** `…` and | x | `…` | in Markdown
    rf"(?:\*\*:?|:\*\*|(?:\*\*|`)?{_SPACE}\|){_SPACE}(?=`)",
    # env.X || "", env["X"] ?? "", getenv("X") or "", ENV.fetch("X") { "" }
    rf"(?:{_QUOTE}[\])])?{_SPACE}(?:\|\||\?\?|\?:|or |(?<=[\"']\) )\{{){_BREAK}",
    # <add key="x" value=""/>, {"name": "x", "value": ""}, and Kubernetes' name: and value: lines
    rf"(?:{_QUOTE})?,?{_BREAK}(?:{_QUOTE})?value(?:{_QUOTE})?{_SPACE}[:=]{_SPACE}",
    # get("X", ""), put(X, ""), env("X", default="")
    rf"(?P<argument>(?:{_QUOTE})?,{_BREAK}(?:default{_SPACE}[=:]{_SPACE})?)",
    # setPassword(""), #define X "", --password "", PASSWORD '', config set "x" ""
    r"(?P<call>\()|(?P<space>[\"']?[ ]{1,40}+)",
)
_TO_QUOTED = re.compile(f"(?:{'|'.join(f'(?:{joint})' for joint in _JOINTS)}){_OPENING}")
_CONTENT = {
    **{quote: re.compile(rf"((?>(?:[^{quote}\\\n]++|\\.)*)){quote}") for quote in "\"'`"},
    **{"\\" + quote: re.compile(rf"([^{quote}\\\n]*+)\\{quote}") for quote in "\"'`"},
    **{quote * 3: re.compile(rf"\s*+([^{quote}\s]*+)\s*+{quote * 3}") for quote in "\"'"},
}
_ELEMENT = re.compile(
    r"""(?:["']?(?:[ ][^<>\n]{0,100}+)?>|</key>\s{0,80}+<string>|</name>\s{0,80}+<value>)"""
    r"\s{0,80}+(?:<!\[CDATA\[)?([^<>\s]{1,2000}?)(?:\]\]>)?\s{0,80}+</"
)

_ELEMENT_START = re.compile(r"""(?:<(?:\w+:)?|<key>|<name>|\b(?:name|key)=["'])$""")
_FIRST_ARGUMENT = re.compile(r"""[(\[]\s*["']#?$""")
_LOOKUP_CALL = re.compile(
    r"""(?:env\w*|env\.\w+|environ\.\w+|config|define|fetch|put|header|set\w*|property|(?:config|settings)\.get)"""
    r"""\(\s*["']$""",
    re.IGNORECASE,
)
_SETTER = re.compile(
    r"(?:^|\.)(?:(?:set|with|check|make|hash)\w*|)(?:password|secret|token|(?:api|signing)_?key)$",
    re.IGNORECASE,
)
# What `contains_key("…")` is given says which entry to look up, however much it looks like a secret.
_LOOKUP_BY_KEY = re.compile(
    r"(?:^|[._])(?:contains?|has|get|find|lookup|remove|delete|exists|is|by|for)(?:_?(?:by|for|with))?_?keys?$",
    re.IGNORECASE,
)
_TAKES_NEXT_WORD = re.compile(
    r"(?:#\s*define|ENV|\b(?i:WITH|LOGIN|ENCRYPTED|(?:USER|ROLE) \S+))\s+$"
    r"|\bsetx? [\"']?[\w:]*$"
)
_STARTS_STATEMENT = re.compile(r"(?:^|[\n{;])[ \t]*$")
_ENDS_STATEMENT = re.compile(r"[ \t]*(?:$|[;}#])", re.MULTILINE)
_TABLE_ENTRY = re.compile(rf"(?:{_QUOTE})?{_SPACE}(?:=>|:){_BREAK}{_QUOTE}")
_BARE_PARENTHESIS = re.compile(r"=\s*\(")
_TERNARY = re.compile(r"""\?\s*["']$""")
# In `"password=" + value + "&"` the quote after the name closes a string.
_CODE_BETWEEN_STRINGS = re.compile(r"\s.*|[+.,][\w$.()\[\]]*[+.,(\[]|[)\]};,]+(?:[\w.]*[(\[:=])?")


def find_assignments(text: str, lowered: str, syntax: Syntax) -> Iterator[Secret]:
    for mentions in _MENTIONS:
        done = 0
        for mention in mentions.finditer(lowered):
            if mention.start() >= done and (secret := _value_of(text, mention.end(), syntax)):
                done = secret.end
                yield secret


def _value_of(text: str, name_end: int, syntax: Syntax) -> Secret | None:
    before = text[max(name_end - _LONGEST_NAME, 0) : name_end]
    lead = before.rstrip(_NAME_CHARACTERS)
    name = before[len(lead) :]
    holds = what_it_holds(name)
    if holds is None:
        return None
    if syntax is Syntax.TRANSLATIONS:
        holds = Holds.MAYBE_KEY
    elif holds is Holds.MAYBE_KEY and syntax is Syntax.SETTINGS and name.endswith("_KEY"):
        holds = Holds.TOKEN
    if joint := _TO_QUOTED.match(text, name_end):
        span = _quoted_value(joint, lead, name, holds, syntax)
    elif (element := _ELEMENT.match(text, name_end)) and _ELEMENT_START.search(lead):
        span = element.span(1) if admits(holds, name, element[1], among_labels=lead[-1] in "\"'") else None
    else:
        span = find_bare_value(text, name_end - len(name), name_end, holds, syntax)
    return Secret(*span, rule_for(holds, text[span[0] : span[1]])) if span else None


def _quoted_value(
    joint: re.Match[str], lead: str, name: str, holds: Holds, syntax: Syntax
) -> tuple[int, int] | None:
    content = _CONTENT[joint["quote"]].match(joint.string, joint.end())
    if not content or _CODE_BETWEEN_STRINGS.fullmatch(content[1]):
        return None
    is_constant = joint[0].startswith(",") and name.rpartition(".")[2].isupper()
    if joint["argument"] and not (name.startswith("--") or is_constant or _FIRST_ARGUMENT.search(lead)):
        return None
    starts_a_tuple = _BARE_PARENTHESIS.search(joint[0]) and joint.string.startswith(",", content.end())
    if starts_a_tuple:
        return None
    if joint["call"] and _LOOKUP_BY_KEY.search(name):
        return None
    if not _assigns(joint, content, lead, name):
        is_telling = holds is Holds.PASSWORD or (is_constant and holds is Holds.TOKEN)
        holds = Holds.TOKEN if is_telling and could_be_made_up(content[1]) else Holds.MAYBE_KEY
    among_labels = syntax is not Syntax.SETTINGS and bool(_TABLE_ENTRY.match(joint[0]))
    start, end = literal_span(joint.string, *content.span(1))
    return (start, end) if admits(holds, name, joint.string[start:end], among_labels=among_labels) else None


def _assigns(joint: re.Match[str], content: re.Match[str], lead: str, name: str) -> bool:
    """Return True if the string is the name's value, and not just its neighbour in a list or a sentence."""
    if joint["argument"]:
        return name.startswith("--") or bool(_LOOKUP_CALL.search(lead))
    if joint["call"]:
        return bool(_SETTER.search(name))
    if joint["space"]:
        is_statement = _STARTS_STATEMENT.search(lead) and _ENDS_STATEMENT.match(joint.string, content.end())
        return name.startswith("-") or bool(is_statement or _TAKES_NEXT_WORD.search(lead))
    return not _TERNARY.search(lead)
