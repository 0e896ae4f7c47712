"""The order of PHP's `version_compare`, which Composer applies to normalised versions."""

import re
from functools import cmp_to_key

_VERSION = re.compile(r"(?:v?[0-9]|dev-)[\w.+#/-]*", re.A)
_RELEASE = re.compile(r"v?([0-9]+(?:\.[0-9]+)*)([\w.-]*)(?:\+[\w.+-]+)?", re.A)
_BRANCH = re.compile(r"\.x\b|^[0-9.]*9999999")
# A word is known by how it starts. Any other comes before them all, and "#" stands for any number.
_STAGES = ("dev", "a", "b", "rc", "#", "p")
_NUMBER = _STAGES.index("#")


def key(text: str) -> object | None:
    text = text.lower()
    if not _VERSION.fullmatch(text):
        return None
    return _Ordered(re.findall(r"[0-9]+|[a-z]+|#", text.removeprefix("v")))


def normalised(text: str) -> str:
    """With four numbers, so that 1.2 is 1.2.0. Empty for a branch, such as dev-main or 2.x-dev."""
    text = text.strip().lower()
    if _BRANCH.search(text) or not (found := _RELEASE.fullmatch(text)):
        return ""
    return found[1] + ".0" * (3 - found[1].count(".")) + found[2].removesuffix("-stable")


def _stage(part: str) -> int:
    if part.isdigit():
        return _NUMBER
    return next((at for at, start in enumerate(_STAGES) if part.startswith(start)), -1)


def _compare(left: list[str], right: list[str]) -> int:
    for ours, theirs in zip(left, right, strict=False):
        are_numbers = ours.isdigit() and theirs.isdigit()
        if difference := int(ours) - int(theirs) if are_numbers else _stage(ours) - _stage(theirs):
            return difference
    return _weight(left[len(right) :]) - _weight(right[len(left) :])


def _weight(rest: list[str]) -> int:
    """Whether the parts that only one version has make it later or earlier."""
    return next((1 if part.isdigit() else _stage(part) - _NUMBER for part in rest if part != "#"), 0)


_Ordered = cmp_to_key(_compare)
