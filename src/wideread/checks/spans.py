"""What a span in backticks is: a path, a name, or other code."""

import re

from wideread.checks.places import looks_like_a_file

_WORD = r"(?:[^\W\d]|\$(?=\w))\w*"
_SEPARATOR = re.compile(r"\?\.|\.|::|->|#")
_CHAIN = rf"{_WORD}(?:(?:\(\))?(?:{_SEPARATOR.pattern}){_WORD})*"
_NAME = re.compile(
    r"(?:(?:class|def|fn|func|function|new|await|raise|throw) )?"
    r"(?:[@#&]|\*\*?|\.(?=\w+\())?"  # @route, **options, .then(
    rf"(?P<chain>{_CHAIN})[!?]?"
    r"(?:<[\w, <>\[\]]*>|\[[\w, \[\]|.]*\])?"  # Vec<u8>, list[int]
    r"(?:\(.*\))?[;:]?"
)
_PATH = re.compile(r"(?:[\w.@+()\[\]-]+[/\\])*[\w.@+\[\]-]*")
_KEYWORDS = frozenset("and class def else fn for func function if in is not or return self this".split())
# A word that is no English even outside backticks: snake_case, camelCase, or a call().
SPELLED_AS_CODE = re.compile(r"\b(?=\w*(?:[^\W_]_[^\W_]|[a-z][A-Z][a-z]))[^\W\d]\w*|\b\w+(?=\(\))")


def is_a_path(code: str) -> bool:
    return bool(_PATH.fullmatch(code)) and (looks_like_a_file(code) or "/" in code)


def without_receiver(code: str) -> str:
    """Return `Mux.Use` for Go's `(*Mux).Use`."""
    return re.sub(r"^\(\*?(\w+)\)(?=\.)", r"\1", code)


def chain_in(code: str) -> list[str]:
    """Return the words of a name such as `Cache.flush(now)`, or none if the code is anything more."""
    found = _NAME.fullmatch(without_receiver(code))
    return _SEPARATOR.split(found["chain"].replace("()", "").replace("$", "")) if found else []


def names_in(code: str) -> set[str]:
    """Return the words by which a piece of code is known. Of `Cache.flush`, that is `flush`."""
    return (
        set(chain_in(code)[-1:])
        or set(re.findall(r"(?<![\w-])[^\W\d]\w*(?:-[^\W\d]\w*)+|[^\W\d]\w+", code)) - _KEYWORDS
    )
