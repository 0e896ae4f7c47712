"""Reading the claims about a symbol's usages that a text makes, in a tag or in plain English."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from wideread.checks.prose import Prose, Sentence
from wideread.checks.spans import SPELLED_AS_CODE, is_a_path, without_receiver
from wideread.checks.tags import attributes_of
from wideread.checks.usage_wordings import LIST_ASKED, LIST_GIVEN, NEVER, ONLY, UNUSED_HEADING, Wordings

CALLS = ("call",)
SUBTYPES = ("extends", "overrides")
USES = ("call", "read", "type", "extends")
THE_TESTS = "tests"
"""As a place, it means the tests wherever they lie."""

# After "all callers of X", these words ask for only some of them.
_NARROWED = re.compile(
    r",? (?:that|which|with|without|where|when|whose|passing|using|from|on|after|before)\b", re.I
)
_WITHIN = re.compile(
    r" (?:in|within|under|inside) (?>(?:the )?)`?@?(?!this|project|repo|code|production|non)(?P<place>[\w./-]*[\w/])"
)
_OF_CALLERS = re.compile(r"\b(?:callers?|who|what|functions?|methods?|files?|modules?)\b", re.I)
# After one of these, a sentence speaks of what might be.
_SUPPOSED = re.compile(
    r"\b(?:if|when|unless|whether|otherwise|then|would|once|afterwards|not true|false"
    r"|(?:in|after|with) (?:that|this) (?:case|change|fix|refactor\w*))\b",
    re.I,
)
# The start of "The functions `a`, `b` and `c` are unused", up to its last symbol.
_OTHER_SUBJECTS = re.compile(r"(?:both |the \w+ )?(?:`[^`]+`(?:, and|,| and) )+", re.I)
_ONLY_A_SYMBOL = re.compile(r"(?P<symbol>`[^`]+`)(?: ?(?:[-:\u2013]|in|at)? \S*\.\w\S*)?\.?")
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
    lists = [claim for sentence in Prose(question).sentences for claim in _lists(LIST_ASKED, sentence)]
    yield from (claim._replace(sentence=prose.sentences[0], skips_tests=skips_tests) for claim in lists)
    yield from _tagged(prose, skips_tests)
    for sentence in prose.sentences:
        yield from (claim._replace(skips_tests=skips_tests) for claim in _lists(LIST_GIVEN, sentence))
        yield from _denials("never", NEVER, sentence)
        yield from _denials("only", ONLY, sentence)
        yield from _listed_as_unused(sentence)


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


def _denials(form: Form, wordings: Wordings, sentence: Sentence) -> Iterator[UsageClaim]:
    for found in _found(wordings, sentence):
        before, where = sentence.words[: found.start("symbol")], found.groupdict().get("where") or ""
        if _SUPPOSED.search(before) or _OF_A_LOCAL.search(before) or sentence.words.endswith("?"):
            continue
        skips_tests = bool(_WITHOUT_TESTS.search(sentence.words) or re.search(r"\btests?\b(?![/.]\w)", where))
        places = tuple(_places_in(where))
        is_of_several = _OTHER_SUBJECTS.fullmatch(before)
        others = re.findall(r"`[^`]+`", before) if is_of_several else []
        text = before + found[0] if is_of_several else found[0]
        for symbol in (*others, found["symbol"]):
            yield UsageClaim(form, _symbol(symbol), _kinds(found["how"]), sentence, text, places, skips_tests)


def _listed_as_unused(item: Sentence) -> Iterator[UsageClaim]:
    """An item that says more than its symbol and its place may be about a part of the symbol, or acquit it."""
    lead = item.lead.words if item.lead else ""
    if UNUSED_HEADING.fullmatch(lead) and (found := _ONLY_A_SYMBOL.fullmatch(item.words)):
        yield UsageClaim(
            "never", _symbol(found["symbol"]), USES, item, f"{lead.rstrip(':')}: {found['symbol']}"
        )


def _lists(wordings: Wordings, sentence: Sentence) -> Iterator[UsageClaim]:
    for found in _found(wordings, sentence):
        if not _NARROWED.match(sentence.words, found.end()):
            within = _WITHIN.match(sentence.words, found.end())
            yield UsageClaim(
                "all",
                _symbol(found["symbol"]),
                _kinds(found["how"]),
                sentence,
                found[0],
                where=(within["place"],) if within else (),
                is_of_callers=bool(_OF_CALLERS.search(found[0])),
            )


def _found(wordings: Wordings, sentence: Sentence) -> Iterator[re.Match[str]]:
    return (found for wording in wordings for found in wording.finditer(sentence.words))


def _symbol(written: str) -> str:
    return without_receiver(written.strip("`@")).partition("(")[0]


def _kinds(how: str) -> tuple[str, ...]:
    if re.search("subclass|implement|overrid", how, re.I):
        return SUBTYPES
    return CALLS if re.search("call|invo", how, re.I) else USES


def _places_in(words: str) -> Iterator[str]:
    if re.fullmatch(r"(?:the |its )?tests?\.?", words):
        yield THE_TESTS
    for quoted, plain in re.findall(r"`([^`]+)`|(?<![\w./-])([\w./-]*\w(?:\(\))?)", words):
        if quoted or is_a_path(plain) or SPELLED_AS_CODE.fullmatch(plain.removesuffix("()")):
            yield re.sub(r"\(.*|:\d.*", "", quoted or plain)
