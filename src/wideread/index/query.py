"""A question as weighted search terms, and the files and modules that it names."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from wideread.domain.secrets import MASK
from wideread.index.hints import Role
from wideread.index.terms import term_list
from wideread.index.wording import set_aside, without_form

_MAX_TERMS = 150
_TITLE_WEIGHT = 3.0
_SYNONYM_WEIGHT = 2.0
_TITLE_CHARACTERS = 200
_STOP_WORDS = frozenset(
    "a about above after again all also am an and any are as at be because been before being below "
    "between both but by can could did do does doesn doing don done each either else for from had has "
    "have having he her here his how however i if in into is isn it its just like may me might more "
    "most much must my no nor not now of on once one only or other our out over own please same she "
    "should so some such than that the their them then there these they this those through to too under "
    "until up us very was we were what when where whether which while who whom why will with would you "
    "your".split()
)
_ASKS_FOR = {
    Role.TEST: {"test", "tests", "tested", "spec", "specs", "fixture", "fixtures"},
    Role.DOCS: {"doc", "docs", "documentation", "documented", "readme", "changelog", "tutorial", "guide"},
    Role.OTHER: {"config", "configuration", "configured", "ci", "workflow", "template", "css", "dockerfile"},
}
_DOTTED_OR_SLASHED = re.compile(r"[\w\-@()\[\]]+(?:(?:[./\\]|::)[\w\-@()\[\]]+)+|(?<!\S)\.\w[\w.]*")
# As Python, C#, GitHub, MSBuild and all the rest write it.
_LINE_OF_A_FILE = re.compile(
    r"(?<!\S)(\S{1,300}?\.\w{1,10})(?:\", line |:line |#L|\((?=\d+[,)])|:)(\d{1,7})\b"
)
_TRACEBACK_HEADING = "Traceback (most recent call last):"
_UNINDENTED_LINE = re.compile(r"^\S.*", re.M)
_WORD = re.compile(r"\b\w{3,80}\b")
# In snake or camel case, called, dotted, in backticks, or with a capital in the middle of a sentence.
_WRITTEN_AS_CODE = re.compile(r"\w*_|\w+[A-Z]|\w+(?:[(`]|\.\w)|(?<=[.`])|(?<=[a-z,] )[A-Z]")

# People ask about "rate limiting", and the code says `throttle`.
_SYNONYMS = """
rate limit, throttle
retry, backoff
timeout, time out, deadline
login, log in, sign in, authenticate, authentication
logout, log out, sign out
signup, sign up, registration
permission, authorization, access control
config, configuration, settings
cache, memoize
serialize, marshal
deserialize, unmarshal
tokenize, tokenizer, lexer
command line, cli
environment variable, env, environ, getenv
translate, translation, i18n, localization
paginate, pagination, paging
schedule, cron
email, mail, smtp
compress, compression, gzip
encrypt, encryption, cipher
tls, ssl
lock, mutex
cancel, cancellation, abort
deduplicate, dedup, dedupe
sanitize, escape
csrf, xsrf
cross origin, cors
database, db
shutdown, shut down, teardown
"""
_ENDINGS = ("ing", "ers", "ed", "er", "es", "s", "e")


@dataclass(frozen=True)
class Query:
    """A question, parsed for the search."""

    terms: dict[str, float]
    title: frozenset[str]
    """The terms of its first line, which says best what it is about."""
    names: tuple[str, ...]
    """Whatever is written like a path or a module."""
    lines: tuple[tuple[str, int], ...]
    """Whatever is written like a path with a line number."""
    identifiers: dict[str, float]
    """Whatever is written like a name in code. Those of the first line weigh 1, and the rest half."""
    is_report: bool
    """Whether it is a heading with more below, and not a question."""
    set_aside: frozenset[Role]
    """The roles of the files that it rules out, as "in non-test code" does."""

    @cached_property
    def asks_for(self) -> set[Role]:
        """The roles other than source that its first line mentions."""
        return {role for role, words in _ASKS_FOR.items() if self.title & words} - self.set_aside


def parse_query(question: str) -> Query:
    question = _without_traceback_headings(question.replace(MASK, " ").strip())
    is_report = "\n" in question and "?" not in question.partition("\n")[0][:_TITLE_CHARACTERS]
    # What a report says of tests, or of lists and tables, is about the fault.
    question, unwanted = (question, frozenset[Role]()) if is_report else set_aside(without_form(question))
    every_term = term_list(question)
    counts = Counter([term for term in every_term if len(term) > 1 and term not in _STOP_WORDS] or every_term)
    first_line = question.partition("\n")[0][:_TITLE_CHARACTERS]
    title = frozenset(term_list(first_line))
    weights = {
        term: (1 + math.log(count) / 2) * (_TITLE_WEIGHT if term in title else 1)
        for term, count in counts.items()
    }
    weights = dict.fromkeys(_synonyms_in(term_list(first_line)), _SYNONYM_WEIGHT) | weights
    strongest = sorted(weights, key=lambda term: -weights[term])[:_MAX_TERMS]
    words = (word for word in question.split() if len(word) < 300)
    names = dict.fromkeys(name for word in words for name in _DOTTED_OR_SLASHED.findall(word))
    identifiers = dict.fromkeys(_identifiers(question), 0.5) | dict.fromkeys(_identifiers(first_line), 1.0)
    terms = {term: weights[term] for term in strongest}
    lines = dict.fromkeys((name, int(line)) for name, line in _LINE_OF_A_FILE.findall(question))
    return Query(
        terms, title, tuple(names)[:_MAX_TERMS], tuple(lines)[:_MAX_TERMS], identifiers, is_report, unwanted
    )


def _without_traceback_headings(question: str) -> str:
    """A question that is just a traceback is headed by its error instead."""
    rest = question.replace(_TRACEBACK_HEADING, "")
    error = _UNINDENTED_LINE.search(rest) if question.startswith(_TRACEBACK_HEADING) else None
    return (f"{error[0]}\n{rest[: error.start()]}{rest[error.end() :]}" if error else rest).strip()


def _identifiers(text: str) -> list[str]:
    return [word[0] for word in _WORD.finditer(text) if _WRITTEN_AS_CODE.match(text, word.start())]


def _synonyms_in(terms: Sequence[str]) -> Iterator[str]:
    """Yield the other spellings of each idea among these terms. A spelling of several words is a phrase."""
    text = _stems(terms)
    for line in _SYNONYMS.strip().splitlines():
        spellings = line.split(", ")
        others = [spelling for spelling in spellings if _stems(spelling.split()) not in text]
        if len(others) < len(spellings):
            yield from others


def _stems(words: Sequence[str]) -> str:
    stems = (next((word.removesuffix(end) for end in _ENDINGS if word.endswith(end)), word) for word in words)
    return f" {' '.join(stems)} "
