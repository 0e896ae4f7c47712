"""Reading the claims about a symbol's usages that a text makes, in a tag or in plain English."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from wideread.checks.prose import Prose, Sentence
from wideread.checks.spans import SPELLED_AS_CODE, is_a_path
from wideread.checks.tags import attributes_of

CALLS = ("call",)
SUBTYPES = ("extends", "overrides")
USES = ("call", "read", "type", "extends")

_WORD = r"[^\W\d]\w*(?:(?:\.|::)\w+)*(?:\(\))?"
_KIND = r"(?:function|method|class|helper|constant|type|struct|interface|trait|enum|hook|component|property)"
_SYMBOL = rf"(?:the )?(?:{_KIND} )?(?P<symbol>`[^`]{{1,200}}`|(?<![\w./`]){_WORD}(?![\w`]))(?: {_KIND})?"
_AT = r"(?:in|at) \S+"
_DEFINED = rf"(?: \([^()]{{1,200}}\)|,? (?:defined )?{_AT}| (?:is|are) defined(?: {_AT})?,? (?:but|and))?"
_SUBJECT = rf"{_SYMBOL}{_DEFINED},? (?:which )?"
_IS = r"(?:(?:is|are|gets|seems|appears)(?: to be)? )?(?:(?:currently|actually|completely|entirely|also|now|ever) )*"
_USED = r"(?P<how>called|invoked|used|referenced)"
_USERS = r"(?P<how>callers?|call ?sites?|calls|invocations|usages?|uses|references|users|subclasses|implementations)"
_ANYWHERE = (
    r"(?: (?:anywhere|at all|by anything|by any code|from anywhere))?"
    r"(?: (?:in|within|across) (?:the|this) (?:project|repo\w*|code\w*))?"
)
_BUT_TESTS = (
    r"(?: (?:outside|except|other than|apart from)(?: of| in| by| from)?(?: the| its)? tests?"
    r"| in (?:production|non-test)(?: code)?)?"
)
# What follows must not narrow the claim, as "with None" or "on Windows" would.
_END = rf"{_ANYWHERE}{_BUT_TESTS}(?= ?(?:$|[.;:!()|\u2013]|- |, (?:so|and|which|therefore)|and |so ))"
_WHERE = r"(?:in|from|by|inside|within|at) (?P<where>.*)"
_NEVER = (
    rf"{_SUBJECT}{_IS}(?:never|not|no longer|nowhere|(?:is|are)n't) (?:actually |ever |being )?{_USED}{_END}",
    rf"{_SUBJECT}{_IS}(?:an? )?(?P<how>unused|unreferenced|uncalled|dead)(?: code| {_KIND})?{_END}",
    rf"{_SUBJECT}(?:has|have) (?:no|zero) {_USERS}{_END}",
    rf"\b(?:nothing|nobody|no one|no code){_ANYWHERE} (?:ever )?(?P<how>calls|invokes|uses|references) {_SYMBOL}{_END}",
    rf"\bno {_USERS} (?:of|to|for) {_SYMBOL}(?: exists?| (?:were|was) found)?{_END}",
    rf"\b(?P<how>unused|dead) {_KIND}:? {_SYMBOL}",
)
_ONLY = (
    rf"{_SUBJECT}{_IS}only (?:ever )?{_USED}(?: once,?)? {_WHERE}",
    rf"{_SUBJECT}{_IS}{_USED} (?:only|solely|exclusively)(?: once,?)? {_WHERE}",
    rf"{_SUBJECT}{_IS}{_USED} (?:in|from|by) (?P<where>\S+) (?:only|alone)\b",
    rf"{_SUBJECT}(?:has|have) (?:only|just|exactly|a single)(?: \w+)? {_USERS}(?P<where>[:,] .*)",
    rf"\bonly (?P<where>(?:\S+ ){{1,5}}?)(?P<how>calls?|invokes?|uses?|references?) {_SYMBOL}{_END}",
    rf"\b(?:only|sole) {_USERS} (?:of|to) {_SYMBOL} (?:is|are) (?P<where>.*)",
    rf"(?P<where>\S+) is the (?:only|sole) {_USERS} (?:of|to) {_SYMBOL}{_END}",
)
_EVERY = r"\b(?:all|every|each)(?: of)?(?: the)?(?: \d+)?(?: (?:non-test|production|direct|existing))?"
_PLACES = r"(?:places?|functions?|methods?|files?|lines?|modules?|code)"
_LISTS = (
    rf"{_EVERY} {_USERS} (?:of|to|for) {_SYMBOL}",
    rf"{_EVERY} (?P<how>call|use|reference|subclass|implementation) (?:of|to) {_SYMBOL}",
    rf"{_EVERY} {_PLACES} (?:that |which )?(?P<how>call(?:s|ing)?|us(?:es?|ing)|references?) {_SYMBOL}",
    rf"(?:{_EVERY} {_PLACES}|\beverywhere) (?:where |that )?{_SYMBOL} (?:is|are) {_USED}",
)
_ASKED = (
    *_LISTS,
    rf"\b(?:who|what|(?:which|what) {_PLACES}) (?P<how>calls?|uses?) {_SYMBOL}",
    rf"\b(?:list|find|show|are)(?: me)?(?: the)? {_USERS} (?:of|to) {_SYMBOL}",
)
# "All callers of X:" opens a list, but "all callers of X check its result" does not.
_OPENS_A_LIST = (
    r"(?=(?: (?:in|within|outside|across) [^:]{1,60})?(?: \(\d+\))?"
    r"(?:(?: are| are as follows)?(?::|$)| (?:are|is) (?:in |at )?`))"
)
_GIVEN = tuple(form + _OPENS_A_LIST for form in _LISTS)
_NARROWED = re.compile(
    r",? (?:that|which|with|without|where|when|whose|passing|using|from|on|after|before)\b", re.I
)
_WITHIN = re.compile(r" (?:in|within|under|inside) (?:the )?`?@?(?P<place>[\w./-]*[\w/])")
_SUPPOSED = re.compile(
    r"\b(?:if|when|unless|whether|otherwise|then|would|in (?:that|this) case|not true|false)\b", re.I
)
_OF_A_LOCAL = re.compile(
    r"\b(?:parameter|argument|variable|import|option|flag|result of|value of) (?:the )?$", re.I
)
_WITHOUT_TESTS = re.compile(
    r"\b(?:(?:exclud|ignor|omit|skip|leav)\w*|outside|except|apart from|other than|not|without|non)\b[^.]{0,20}\btest"
    r"|\bproduction\b|\btests? (?:are |is )?(?:aside|excluded|omitted|not listed|left out)"
    r"|\b\d+ [^.\n`]{0,30}\btests?\b",
    re.I,
)

Form = Literal["never", "only", "all"]


class UsageClaim(NamedTuple):
    """A claim that a symbol is never used, is used only in some places, or has all its usages listed."""

    form: Form
    symbol: str
    kinds: tuple[str, ...]
    """The kinds of usage that it is about."""
    sentence: Sentence
    """Of a list that the question asked for, it is the first of the answer."""
    text: str
    where: tuple[str, ...] = ()
    """The paths and names of the only places, or the part of the project that a list covers."""
    skips_tests: bool = False
    is_of_callers: bool = False
    """Whether a function is listed once, however often it uses the symbol."""

    @property
    def at(self) -> int:
        """Where a flaw in it is marked."""
        return self.sentence.end_of_clause(self.symbol)


def usage_claims(prose: Prose, question: str = "") -> Iterator[UsageClaim]:
    skips_tests = bool(_WITHOUT_TESTS.search(f"{question}\n{prose.running}"))
    lists = [claim for sentence in Prose(question).sentences for claim in _lists(_ASKED, sentence)]
    yield from (claim._replace(sentence=prose.sentences[0], skips_tests=skips_tests) for claim in lists)
    yield from _tagged(prose, skips_tests)
    for sentence in prose.sentences:
        yield from (claim._replace(skips_tests=skips_tests) for claim in _lists(_GIVEN, sentence))
        yield from _denials("never", _NEVER, sentence)
        yield from _denials("only", _ONLY, sentence)


def _tagged(prose: Prose, lists_skip_tests: bool) -> Iterator[UsageClaim]:
    forms: dict[str, Form] = {"unused": "never", "only": "only", "all": "all"}
    for tag in prose.claims:
        given, sentence = attributes_of(tag), prose.sentence_at(tag.start())
        if (form := forms.get(tag["kind"])) and given.get("symbol"):
            where, how = tuple(re.findall(r"[^,\s]+", given.get("in", ""))), given.get("of", "")
            skips_tests = "test" in given.get("except", "") or (form == "all" and lists_skip_tests)
            text = sentence.words or tag[0].strip()
            yield UsageClaim(
                form, given["symbol"], _kinds(how), sentence, text, where, skips_tests, "caller" in how
            )


def _denials(form: Form, patterns: tuple[str, ...], sentence: Sentence) -> Iterator[UsageClaim]:
    for found in _found(patterns, sentence):
        before, where = sentence.words[: found.start("symbol")], found.groupdict().get("where") or ""
        if _SUPPOSED.search(before) or _OF_A_LOCAL.search(before) or sentence.words.endswith("?"):
            continue
        skips_tests = bool(_WITHOUT_TESTS.search(sentence.words) or re.search(r"\btests?\b(?![/.]\w)", where))
        places = tuple(_places_in(where))
        yield UsageClaim(form, _symbol(found), _kinds(found["how"]), sentence, found[0], places, skips_tests)


def _lists(patterns: tuple[str, ...], sentence: Sentence) -> Iterator[UsageClaim]:
    for found in _found(patterns, sentence):
        rest = sentence.words[found.end() :]
        if not _NARROWED.match(rest):
            within = _WITHIN.match(rest)
            where = (
                (within["place"],)
                if within and not re.match(r"this|project|repo|code|production|non", within["place"])
                else ()
            )
            is_of_callers = bool(
                re.search(r"\b(?:callers?|who|what|functions?|methods?|files?|modules?)\b", found[0], re.I)
            )
            yield UsageClaim(
                "all", _symbol(found), _kinds(found["how"]), sentence, found[0], where, False, is_of_callers
            )


def _found(patterns: tuple[str, ...], sentence: Sentence) -> Iterator[re.Match[str]]:
    return (found for pattern in patterns for found in re.finditer(pattern, sentence.words, re.I))


def _symbol(found: re.Match[str]) -> str:
    return found["symbol"].strip("`@").partition("(")[0]


def _kinds(how: str) -> tuple[str, ...]:
    if re.search("subclass|implement|overrid", how, re.I):
        return SUBTYPES
    return CALLS if re.search("call|invo", how, re.I) else USES


def _places_in(words: str) -> Iterator[str]:
    for quoted, plain in re.findall(r"`([^`]+)`|([\w./-]*\w(?:\(\))?)", words):
        if quoted or is_a_path(plain) or SPELLED_AS_CODE.fullmatch(plain.removesuffix("()")):
            yield re.sub(r"\(.*|:\d.*", "", quoted or plain)
