"""Emptying the Python functions that define nothing, which are most of a file and of the time to parse it."""

import re

_FUNCTION = re.compile(
    rb"""
    ^([ \t]*+)(?:async[ ])?def[ ]\w++\(
    (?: .*:\n | \n (?:\1[ \t].*+\n)++ \1\).*:\n )
    \1[ \t]++ (?P<body> \S.*+ (?:\n++\1[ \t]++\S.*+)*+ )
    # Anything else may be the rest of a string or a bracket that is indented less.
    (?= \s*+ (?:def[ ]|async[ ]|class[ ]|@|\Z) )
    """,
    re.MULTILINE | re.VERBOSE,
)
_LONG_QUOTES = (b'"""', b"'''")


def without_bodies(source: bytes) -> bytes:
    """Every line keeps its number."""
    pieces, done = [], 0
    for function in _FUNCTION.finditer(source):
        before, body = source[done : function.start("body")], function["body"]
        if _opens_a_string(before) or _opens_a_string(body):
            break
        is_needed = b"def " in body or b"class " in body or _ends_in_a_comment(body)
        pieces += [before, body if is_needed else b"(%b)" % (b"\n" * body.count(b"\n"))]
        done = function.end()
    return b"".join([*pieces, source[done:]])


def _opens_a_string(text: bytes) -> bool:
    return any(text.count(quotes) % 2 for quotes in _LONG_QUOTES)


def _ends_in_a_comment(body: bytes) -> bool:
    return body[body.rfind(b"\n") + 1 :].lstrip().startswith(b"#")
