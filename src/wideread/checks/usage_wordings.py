"""The English wordings of claims about a symbol's usages. Each is a pattern, under a sentence that it matches.

The group `symbol` is what a claim is about, `how` is the kind of usage, and `where` gives the only places.
"""

import re

Wordings = tuple[re.Pattern[str], ...]


def _compiled(*patterns: str) -> Wordings:
    return tuple(re.compile(pattern, re.I) for pattern in patterns)


_KIND = r"(?:function|method|class|helper|constant|type|struct|interface|trait|enum|hook|component|property)"
_QUOTED = r"`[^`]{1,200}`"
_UNQUOTED = r"(?<![\w./`])(?<!::)[^\W\d]\w*+(?>(?:(?:\.|::)\w++)*)(?:\(\))?(?![\w`])"
_SYMBOL = rf"(?:the )?(?:{_KIND} )?(?P<symbol>{_QUOTED}|{_UNQUOTED})(?: {_KIND})?"

# What may stand between a symbol and its verb: "(a.py:3)", "in a.py", "is defined but".
_AT = r"(?:in|at) \S+"
_ASIDE = rf"(?: \([^()]{{1,200}}\)|,? (?:defined )?{_AT})?"
_DEFINED_BUT = rf"(?: (?:is|are) (?:defined|declared|exported|implemented)(?: {_AT})?,? (?:but|and))?"
_IS = r"(?:(?:is|are|gets|seems|appears)(?: to be)? )?"
_ADVERBS = r"(?:(?:currently|actually|completely|entirely|also|now|ever|both|all) )*"
_SYMBOL_IS = rf"{_SYMBOL}{_ASIDE}{_DEFINED_BUT},? (?:which )?{_IS}{_ADVERBS}"
_SYMBOL_HAS = rf"{_SYMBOL}{_ASIDE}{_DEFINED_BUT},? (?:which )?(?:has|have)"

# In a table or a list, a plain word is as likely to be a parameter, so the symbol must be spelled as code.
_LABELLED = rf"(?:\| )?(?=`[^`]*(?:[_(]|(?-i:[a-z][A-Z])))(?P<symbol>{_QUOTED}){_ASIDE} ?[-:|]"

_NOT = (
    r"(?:never|not|no longer|nowhere|(?:is|are)n't|do(?:es)? ?n[o']t (?:appear|seem) to be)"
    r"(?: actually| ever| being)?"
)
_USED = r"(?P<how>called|invoked|used|referenced)"
_UNUSED = r"(?P<how>unused|unreferenced|uncalled|dead)"
_USERS = r"(?P<how>callers?|call ?sites?|calls|invocations|usages?|uses|references|users|subclasses|implementations)"
_PLACES = r"(?:places?|functions?|methods?|files?|lines?|modules?|code)"
_IN = r"(?:in|from|by|inside|within|at)"
_EVERY = r"\b(?:all|every|each)(?: of)?(?: the)?(?: \d+)?(?: (?:non-test|production|direct|existing))?"

# A claim must end here. Anything else that follows may narrow it, as "with None" or "on Windows" would.
_ANYWHERE = (
    r"(?: (?:anywhere|at all|by anything|by any code|from anywhere))?"
    r"(?: (?:in|within|across) (?:the|this) (?:project|repo\w*|code\w*))?"
)
_BUT_TESTS = (
    r"(?: (?:outside|except|other than|apart from)(?: of| in| by| from)?(?: the| its)? tests?"
    r"| in (?:production|non-test)(?: code)?)?"
)
_END = rf"{_ANYWHERE}{_BUT_TESTS}(?= ?(?:$|[.;:!()|\u2013]|- |, (?:so|and|which|therefore)|and |so ))"

NEVER = _compiled(
    # `fetch` is never called.
    rf"{_SYMBOL_IS}{_NOT} {_USED}{_END}",
    # `fetch` is called nowhere.
    rf"{_SYMBOL_IS}{_USED} nowhere{_END}",
    # `fetch` is dead code.
    rf"{_SYMBOL_IS}(?:an? )?{_UNUSED}(?: code| {_KIND})?{_END}",
    # `fetch` has no callers.
    rf"{_SYMBOL_HAS} (?:no|zero) {_USERS}{_END}",
    # Nothing calls `fetch`.
    rf"\b(?:nothing|nobody|no one|no code){_ANYWHERE} (?:ever )?(?P<how>calls|invokes|uses|references) {_SYMBOL}{_END}",
    # There are no calls to `fetch`.
    rf"\bno {_USERS}(?: (?:were |was )?found)? (?:of|to|for) {_SYMBOL}(?: exists?| (?:were|was) found)?{_END}",
    # Unused function: `fetch`
    rf"\b{_UNUSED} (?:{_KIND}:?|code:) {_SYMBOL}",
    # | `fetch_all` | unused |
    rf"^{_LABELLED} {_UNUSED}(?: code)?{_END}",
    # `fetch_all`: no callers
    rf"^{_LABELLED} no {_USERS}{_END}",
)
UNUSED_HEADING = re.compile(rf"(?:\d+\. )?{_UNUSED} (?:code|symbols|{_KIND}(?:e?s)?)(?: \(\d+\))?:?", re.I)
"""The lead of a list whose items each start with a symbol that is unused."""

ONLY = _compiled(
    # `fetch` is only called from `main`.
    rf"{_SYMBOL_IS}only (?:ever )?{_USED}(?: once,?)? {_IN} (?P<where>.*)",
    # `fetch` is called only from `main`.
    rf"{_SYMBOL_IS}{_USED} (?:only|solely|exclusively)(?: once,?)? {_IN} (?P<where>.*)",
    # `fetch` is called from `main` only.
    rf"{_SYMBOL_IS}{_USED} {_IN} (?P<where>\S+) (?:only|alone)\b",
    # `fetch` is called from exactly two places: `main` and `pull`.
    rf"{_SYMBOL_IS}{_USED} {_IN} (?:only|just|exactly) \w+ {_PLACES}(?P<where>[:,].*)",
    # `fetch` is not used outside `a.py`.
    rf"{_SYMBOL_IS}{_NOT} {_USED}(?: anywhere)? outside(?: of)? (?P<where>.*)",
    # `fetch` has just one caller: `main`.
    rf"{_SYMBOL_HAS} (?:only|just|exactly|a single)(?: \w+)? {_USERS}(?P<where>[:,] .*)",
    # Only `main` calls `fetch`.
    rf"\bonly (?P<where>(?:\S+ ){{1,5}}?)(?P<how>calls?|invokes?|uses?|references?) {_SYMBOL}{_END}",
    # The only caller of `fetch` is `main`.
    rf"\b(?:only|sole) {_USERS} (?:of|to) {_SYMBOL} (?:is|are) (?P<where>.*)",
    # `main` is the only caller of `fetch`.
    rf"(?<!\S)(?P<where>\S++) is the (?:only|sole) {_USERS} (?:of|to) {_SYMBOL}{_END}",
)

_EVERY_USE = (
    # all callers of `fetch`
    rf"{_EVERY} {_USERS} (?:of|to|for) {_SYMBOL}",
    # every call to `fetch`
    rf"{_EVERY} (?P<how>call|use|reference|subclass|implementation) (?:of|to) {_SYMBOL}",
    # all the files that use `fetch`
    rf"{_EVERY} {_PLACES} (?:that |which )?(?P<how>call(?:s|ing)?|us(?:es?|ing)|references?) {_SYMBOL}",
    # everywhere `fetch` is used
    rf"(?:{_EVERY} {_PLACES}|\beverywhere) (?:where |that )?{_SYMBOL} (?:is|are) {_USED}",
    # the complete list of callers of `fetch`
    rf"\b(?:complete|full|exhaustive) list of(?: the)? {_USERS} (?:of|to|for) {_SYMBOL}",
)
LIST_ASKED = _compiled(
    *_EVERY_USE,
    # Who calls `fetch`?
    rf"\b(?:who|what|(?:which|what) {_PLACES}) (?P<how>calls?|uses?) {_SYMBOL}",
    # List the callers of `fetch`.
    rf"\b(?:list|find|show|are)(?: me)?(?: the)? {_USERS} (?:of|to) {_SYMBOL}",
)

# "All callers of X:" opens a list, but "all callers of X check its result" does not.
_OPENS_A_LIST = (
    r"(?=(?: (?:in|within|outside|across) [^:]{1,60})?(?: \(\d+\))?"
    r"(?:(?: are| are as follows)?(?::|$)| (?:are|is) (?:in |at )?`))"
)
LIST_GIVEN = _compiled(
    *(wording + _OPENS_A_LIST for wording in _EVERY_USE),
    # These are all the callers of `fetch`.
    *(rf"\b(?:these|those|that|this) (?:are|is) (?:the )?{wording}{_END}" for wording in _EVERY_USE),
    # Callers of `fetch` (complete list)
    rf"^{_USERS} (?:of|to|for) {_SYMBOL} \((?:complete|full|exhaustive|all)\b",
)
