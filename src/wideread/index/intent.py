"""What a question is after, beyond its words: the symbols that it names, or an overview of the project."""

import re
from typing import NamedTuple

from wideread.domain.symbols import Symbol
from wideread.index.index import Index

_NAME = r"[^\W\d][\w$]{1,79}"
_QUALIFIED = re.compile(rf"(?<![\w$/\\@.-])(?:{_NAME}(?:\.|::|#|->))*{_NAME}(?![\w$/\\]|-\w|\.\w)")
_SEPARATOR = re.compile(r"\.|::|#|->")
_SPELLED_AS_CODE = re.compile(r"_|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_KINDS = "function|method|class|interface|struct|trait|enum|macro|constant|decorator|hook"
# These words make a name of the plain word next to them, as in "rename parse" and "where is Session used?".
_BEFORE_A_NAME = re.compile(
    r"\b(?:rename|(?:usages?|callers?|call sites?|subclass(?:es)?|overrides) of|references to"
    r"|(?:who|what) (?:calls|uses|extends|implements|overrides)) $",
    re.I,
)
_AFTER_A_NAME = re.compile(r" (?:is |are )?(?:used|called|defined|referenced)\W*$")
_KIND_BEFORE, _KIND_AFTER = re.compile(rf"\b(?:{_KINDS}) $"), re.compile(rf" (?:{_KINDS})\b")
_TYPE_KINDS = ("class", "interface", "struct", "trait", "enum", "type", "record", "object")
_MOST_NAMES = 6
_MOST_LOOKED_UP = 40

_PROJECT = (
    r"(?:this|the|our|my) (?:whole |entire )?"
    r"(?:project|repo|repository|code ?base|code|app|application|library|package|tool|service|program|system)"
)
_END = r"\s*(?:$|[.,;:?!]|and\b|for\b|to\b|in\b)"
_OVERVIEW = re.compile(
    rf"\bwhat(?:'s| is| does) (?:{_PROJECT}|this)(?: (?:do|about|for))?{_END}"
    rf"|\bhow(?:'s| is) {_PROJECT} (?:built|organi[sz]ed|structured|laid out|put together|architected)"
    rf"|\bhow does {_PROJECT} work{_END}"
    rf"|\b(?:explain|describe|summari[sz]e|introduce|understand|through|around|about) {_PROJECT}{_END}"
    rf"|\b(?:overview|summary|tour|architecture|structure|layout|design|purpose|stack) of {_PROJECT}{_END}"
    rf"|{_PROJECT}(?:'s)? (?:architecture|structure|layout|purpose){_END}"
    r"|(?:^|\b(?:an?|the|its|overall|level|project|general) )"
    r"(?:overview|architecture|tech(?:nology)? stack|main (?:components|modules|parts))\s*(?:$|[.,;:?!]|and\b)"
    rf"|\b(?:new to|onboard\w* (?:me )?(?:to|onto|on)) {_PROJECT}\W+(?:$|where (?:do|should) I (?:start|begin)\W*$)",
    re.I,
)
_LONGEST_OVERVIEW_QUESTION = 400
_EVERY_USAGE = re.compile(
    r"\b(?:renam(?:e|ing)|everywhere|usages?|callers?|call sites?|references|occurrences|(?:all|every|each) "
    r"(?:the )?(?:uses?|calls?|places?|files?)|(?:who|what) (?:calls|uses|breaks)|where\b.{1,100}\b(?:used|called))\b",
    re.I,
)


class NamedSymbol(NamedTuple):
    """A name in a question that the project defines."""

    written: str
    """`name` or `Class.name`, in the form that `report_on` takes."""
    name: str
    definitions: list[tuple[str, Symbol]]
    """Each with its file."""


def named_symbols(question: str, index: Index) -> list[NamedSymbol]:
    """Return the project's symbols that a question clearly names, in its order. No file is parsed for this."""
    mentions = dict.fromkeys(filter(None, (_mention(found) for found in _QUALIFIED.finditer(question))))
    named: dict[str, NamedSymbol] = {}
    for written, must_be_a_type in list(mentions)[:_MOST_LOOKED_UP]:
        if (symbol := _looked_up(written, must_be_a_type, index)) and not index.snapshot.find(written):
            named.setdefault(symbol.written, symbol)
    return list(named.values())[:_MOST_NAMES]


def wants_overview(question: str) -> bool:
    """Return True if a question is about the project as a whole, and no one part of it."""
    return len(question) <= _LONGEST_OVERVIEW_QUESTION and bool(_OVERVIEW.search(question.strip()))


def wants_every_usage(question: str) -> bool:
    """Return True if a question is about the places that use a symbol, more than about what it does."""
    return bool(_EVERY_USAGE.search(question))


def _mention(found: re.Match[str]) -> tuple[str, bool] | None:
    """Return a word that is written as a name, and whether only a type could be meant by it."""
    word, text = found[0], found.string
    before, after = text[max(0, found.start() - 30) : found.start()], text[found.end() : found.end() + 30]
    if (
        _SPELLED_AS_CODE.search(word)
        or _SEPARATOR.search(word)
        or (before.endswith("`") and after.startswith("`"))
        or after.startswith("(")
        or word == text.strip()
        or _BEFORE_A_NAME.search(before)
        or (_AFTER_A_NAME.match(after) and before.lower().endswith(("where is ", "where ")))
    ):
        return word, False
    is_capitalized = word[0].isupper() and not word.isupper()
    is_beside_its_kind = _KIND_BEFORE.search(before) or _KIND_AFTER.match(after)
    return (word, True) if is_capitalized and is_beside_its_kind else None


def _looked_up(written: str, must_be_a_type: bool, index: Index) -> NamedSymbol | None:
    *qualifiers, name = _SEPARATOR.split(written)
    found = [
        (path, symbol)
        for path, symbol in index.definitions(name)
        if symbol.kind in _TYPE_KINDS or not must_be_a_type
    ]
    if qualifiers:
        owner = qualifiers[-1]
        if owned := [(path, symbol) for path, symbol in found if owner in _owners(path, symbol)]:
            return NamedSymbol(f"{owner}.{name}", name, owned)
        # The name before the dot is a variable, or another project's module, as in `os.path`.
        if not _SPELLED_AS_CODE.search(name):
            return None
    return NamedSymbol(name, name, found) if found else None


def _owners(path: str, symbol: Symbol) -> list[str]:
    """Return what may stand before a symbol's name: its class, or else its module or its package."""
    if symbol.parent:
        return symbol.parent.split(".")[-1:]
    return path.rpartition(".")[0].split("/")[-2:]
