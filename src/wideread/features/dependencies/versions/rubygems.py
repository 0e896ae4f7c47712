"""The order of `Gem::Version`."""

import re
from functools import cmp_to_key
from itertools import zip_longest

_VERSION = re.compile(r"[0-9][0-9a-zA-Z]*(?:\.[0-9a-zA-Z]+)*(?:-[0-9A-Za-z.-]+)?")
_Segment = tuple[bool, int | str]
_ZERO: _Segment = (True, 0)


def key(text: str) -> object | None:
    if not _VERSION.fullmatch(text):
        return None
    parts = re.findall(r"[0-9]+|[a-zA-Z]+", text.replace("-", ".pre."))
    segments: list[_Segment] = [(True, int(part)) if part.isdigit() else (False, part) for part in parts]
    first_word = next((at for at, part in enumerate(parts) if part.isalpha()), len(parts))
    release = segments[:first_word]
    while release and release[-1] == _ZERO:
        release.pop()
    return _Ordered(release + segments[first_word:])


def _compare(left: list[_Segment], right: list[_Segment]) -> int:
    pairs = zip_longest(left, right, fillvalue=_ZERO)
    return next((1 if ours > theirs else -1 for ours, theirs in pairs if ours != theirs), 0)


_Ordered = cmp_to_key(_compare)
