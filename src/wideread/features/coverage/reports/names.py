"""Telling a coverage report by its name. A server's start asks this, so it imports nothing of ours."""

import re

_REPORT = re.compile(
    r"(?:.*[._-])?(?:lcov|cov|coverage)(?:[._-].*)?\.(?:info|lcov)|.*\.(?:lcov|coverprofile)|lcov\.(?:dat|txt)"
    r"|(?:.*[._-])?(?:cobertura|clover)(?:[._-].*)?\.xml|jacoco(?:\w*report)?\.xml"
    r"|cov(?:erage)?\.(?:xml|json|out)|coverage-final\.json|cover\.out|profile\.cov|\.coverage"
)
_DATA = re.compile(r"\.coverage(?:\..+)?|jacoco.*\.exec|coverage-summary\.json")
_POSSIBLE_ENDINGS = tuple(".info .xml .json .out .cov .txt .dat .profile".split())
_TELLING_WORD = re.compile(r"(?<![a-z])(?:l?cov(?![a-z])|cover|kover|jacoco|cobertura|clover)|coverage")


def looks_like_a_report(path: str) -> bool:
    """Return True if the name is one that coverage tools give to their reports."""
    return _REPORT.fullmatch(_name(path)) is not None


def is_raw_data(path: str) -> bool:
    """Return True for the name of a file that a tool leaves beside its reports, but which lacks the lines."""
    return _DATA.fullmatch(_name(path)) is not None


def may_be_a_report(path: str) -> bool:
    """Return True if the file is worth a look inside."""
    if looks_like_a_report(path) or is_raw_data(path) or path.endswith((".info", ".out", ".cov")):
        return True
    return path.lower().endswith(_POSSIBLE_ENDINGS) and _TELLING_WORD.search(path.lower()) is not None


def _name(path: str) -> str:
    return path.rpartition("/")[2].lower()
