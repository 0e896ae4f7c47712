"""Whether a word such as "linear" or "Slack" is the name of a product, going by its case and its neighbours."""

import re

from wideread.domain.servers import Server

SURE, LIKELY, UNLIKELY = 1.0, 0.4, 0.0

_PRODUCT_NOUN = re.compile(
    r"(?:['\u2019]s)?[ -](?:[\w-]+ )?(?:apis?|sdks?|webhooks?|integrations?|oauth|dsn|workspaces?|accounts?|cli|bots?"
    r"|channels?|tickets?|dashboards?|notifications?|messages?|alerts?|repos?|repository|charts?|clusters?|functions?)\b",
    re.I,
)
_API = re.compile(r" (?:API|SDK|[Ww]ebhook)s?\b")
_ORDINARY_NOUN = re.compile(
    r"[ -](?:regression|algebra|models?|layers?|scan|search|time|interpolation|gradients?|scal(?:e|ing)|backoff"
    r"|program\w*|flow|progress\w*|growth|layout|easing|probing|variables?|size|width|units?|patterns?|colou?rs?"
    r"|space|values?|nodes?|towers?|turrets?|mode|of|that|ids?|expressions?|buttons?|links?|codes?"
    r"|otp|verification|confirmation|invit\w+)\b",
    re.I,
)
_USED_AS_A_TOOL = re.compile(
    r"\b(?:in|into|to|on|onto|via|with|from|through|by|us(?:e|es|ing)|calls?|chose|and|or)\s+$|[(,/+:→]\s*$",
    re.I,
)
_ARTICLE = re.compile(r"\b(?:a|an|the|each|every|one|per)\s+$", re.I)
_CAPITALISED = re.compile(r" [A-Z]")
_AFTER_A_CAPITAL = re.compile(r"\S [A-Z][\w']* $")
_BUTTON = re.compile(r"\b(?:click|tap|press|select|label|named|called)\w* $|[\"“]$")
_SUBJECT = re.compile(r"\s*(?:$|[:(,—\u2013]|- |(?:for|is|will|and|[a-z]+s)\b)")
_SERVICE_WORDS = (
    r"api|sdk|secret|token|dsn|webhook|client|bot|signing|publishable|auth|customer|org|channel|service"
)
_IDENTIFIER = re.compile(
    rf"@§/|§[_-]?(?:{_SERVICE_WORDS})|§\.(?:com|io|so|app|init|capture\w+)\b|webhooks?/§"
    r"|\b(?:npm|pnpm|yarn|pip|uv|poetry|gem|cargo) (?:install|add|i) (?:[\w@/.-]+ )*§(?![\w-])",
    re.I,
)
_IN_CODE = re.compile(
    r"(?:^\s*(?:import|from|using|use) |(?:from |require\()['\"])§(?![\w-])|new §\((?:process|['\"]|\w*key)"
    r"|['\"]§['\"]: ['\"][\^~]?\d|§[=>~]=\d+\.|§\.\w+\.(?:create|retrieve|list)\b|^\W*§ (?:install|upgrade|deploy)",
    re.I,
)
_TWO_WORDS = re.compile(r"[a-z][A-Z][a-z]")
_IN_AN_IDENTIFIER = re.compile(
    r"[A-Za-z_]§|§[A-Za-z_]|<§\s*/>|\b(?:func|function|def|fn|fun|void)(?: \([^()]*\))? §\("
)
_PART_OF_A_SERVICE = re.compile(
    r"_?(?:adapter|cluster|config|conn|credentials|dataset|domain|endpoint|exporter|gateway|host|index(?:er)?\b"
    r"|integration|provider|repository|sink|ur[il])",
    re.I,
)
_DIAGRAM_NODE = re.compile(r'\w[\[(]{1,2}"?§(?:["\])]|<br)|\bparticipant (?:\w+ as )?§\s*$|│\s*§\s*│')
_DIAGRAM = re.compile(r"-->|->>|[│┃→]")


def is_own_identifier(before: str, written: str, after: str) -> bool:
    """Return True where the words of a name such as OpenSearch only happen to meet, as in `onOpenSearch`."""
    if not _TWO_WORDS.search(written):
        return False
    line = _around(before, after)
    if _IDENTIFIER.search(line) or _IN_CODE.search(line) or _PART_OF_A_SERVICE.match(after):
        return False
    return written[0].islower() or _IN_AN_IDENTIFIER.search(line) is not None


def likelihood_in_code(before: str, written: str, after: str, name: str) -> float:
    line = _around(before, after)
    if _IDENTIFIER.search(line) or _IN_CODE.search(line):
        return SURE
    if written != name or _ORDINARY_NOUN.match(after):
        return UNLIKELY
    if _PRODUCT_NOUN.match(after) or _DIAGRAM_NODE.search(line):
        return SURE
    return LIKELY if _DIAGRAM.search(line) or not _could_be_a_word(name) else UNLIKELY


def likelihood_in_prose(
    before: str, written: str, after: str, name: str, server: Server, *, is_title: bool, is_also_a_word: bool
) -> float:
    """`is_also_a_word`: the same design uses it as an ordinary one."""
    if _IDENTIFIER.search(_around(before, after)) or _API.match(after):
        return SURE
    before, after = before.replace("*", ""), after.replace("*", "")
    if name.islower() and written.lower() == name:
        return LIKELY
    if written != name or (_could_be_a_word(name) and _ORDINARY_NOUN.match(after)):
        return UNLIKELY
    is_on_topic = _is_on_topic(f"{before} {after}", server)
    if _PRODUCT_NOUN.match(after):
        return SURE
    if not _could_be_a_word(name):
        return SURE if is_on_topic or _USED_AS_A_TOOL.search(before) else LIKELY
    # At the start of a sentence and in a title, any word has a capital.
    is_capital_anyway = is_title or not re.search(r"[A-Za-z§]", before)
    if is_capital_anyway or _ARTICLE.search(before):
        is_plausible = _SUBJECT.match(after) if is_capital_anyway else is_on_topic
        if is_also_a_word or not is_plausible:
            return UNLIKELY
        return SURE if is_on_topic and is_capital_anyway else LIKELY
    return _mid_sentence(before, after, is_on_topic=is_on_topic)


def _mid_sentence(before: str, after: str, *, is_on_topic: bool) -> float:
    if _BUTTON.search(before):
        return UNLIKELY
    is_in_title_case = _CAPITALISED.match(after) or _AFTER_A_CAPITAL.search(before)
    return SURE if is_on_topic or not is_in_title_case or _USED_AS_A_TOOL.search(before) else LIKELY


def _around(before: str, after: str) -> str:
    """Join the text on both sides of a name, with `§` marking that name alone."""
    return f"{before.replace('§', 'x')}§{after.replace('§', 'x')}"


def _could_be_a_word(name: str) -> bool:
    return name.isalpha() and name[1:].islower()


def _is_on_topic(sentence: str, server: Server) -> bool:
    stems = {word.lower().removesuffix("s")[:6] for tag in server.tags for word in re.findall(r"\w{3,}", tag)}
    return any(word.removesuffix("s")[:6] in stems for word in re.findall(r"\w+", sentence.lower()))
