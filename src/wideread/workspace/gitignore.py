"""Patterns in gitignore syntax, matched as git matches them.

The libraries for this disagree with git on negation, `**` or braces, and a disagreement here is a leak.
The tests compare this module with git itself.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wideread.domain.text import composed

_NEVER = "(?!)"
_CLASS_ITEM = re.compile(r"(\[:[^\]]*:\])|(\\.|[^\\])(?:-(\\.|[^\]\\]))?", re.S)
# The same without captures, which inside a possessive repeat can make `re` raise SystemError.
_WHOLE_ITEM = r"(?>\[:[^\]]*:\]|(?:\\.|[^\\])(?:-(?:\\.|[^\]\\]))?)"
_CLASS = re.compile(rf"\[[!^]?+{_WHOLE_ITEM}(?>(?:(?!\]){_WHOLE_ITEM})*)\]", re.S)
# After a class that is never closed, nothing can match.
_TOKEN = re.compile(rf"\\.|{_CLASS.pattern}|\[.*|\*+|.", re.S)
_NAMED_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


@dataclass(frozen=True)
class Rule:
    """One parsed line of an ignore file."""

    regex: re.Pattern[str]
    negated: bool
    folders_only: bool
    anchored: bool
    is_loose: bool = False
    """Whether it matches a name in either Unicode form, as git does only on macOS."""

    def matches(self, path: str, is_folder: bool) -> bool:
        if self.folders_only and not is_folder:
            return False
        path = composed(path) if self.is_loose else path
        return self.regex.fullmatch(path, 0 if self.anchored else path.rfind("/") + 1) is not None


def parse_rules(lines: Iterable[str], *, loosely: bool = False, any_case: bool = False) -> Iterator[Rule]:
    for line in lines:
        pattern = _without_trailing_spaces(line)
        if pattern and not pattern.startswith("#"):
            yield parse_rule(pattern, loosely=loosely, any_case=any_case)


def parse_rule(pattern: str, *, loosely: bool = False, any_case: bool = False) -> Rule:
    negated, folders_only = pattern.startswith("!"), pattern.endswith("/")
    body = (composed(pattern) if loosely else pattern).removeprefix("!").removesuffix("/")
    regex = re.compile(_path_regex(body.removeprefix("/")), re.S | (re.I if any_case else re.NOFLAG))
    return Rule(regex, negated, folders_only, anchored="/" in body, is_loose=loosely)


@dataclass(frozen=True)
class RuleStack:
    """The rules in force in one folder, the one that wins first. Paths are absolute, with `/`."""

    rules: tuple[tuple[int, Rule], ...] = ()
    """Each rule with the length of its own folder's path."""

    def extended(self, folder: str, rules: Iterable[Rule]) -> "RuleStack":
        added = tuple((len(folder), rule) for rule in rules)
        return RuleStack(added[::-1] + self.rules)

    def matches(self, path: str, is_folder: bool) -> bool:
        """Return True if `path` itself is ignored. The caller has already asked about the folders above it."""
        return bool(self.verdict(path, is_folder))

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """As `matches`, but return None if no rule speaks of `path` either way."""
        for start, rule in self.rules:
            if rule.matches(path[start:], is_folder):
                return not rule.negated
        return None


def _without_trailing_spaces(line: str) -> str:
    stripped = line.rstrip(" ")
    backslashes = len(stripped) - len(stripped.rstrip("\\"))
    return line[: len(stripped) + backslashes % 2]


def _path_regex(pattern: str) -> str:
    segments: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern):
        if token == "\\/" and _is_any_depth(segments[-1]):
            # Before an escaped slash, it stands for at least one folder.
            segments.insert(-1, ["*"])
        if token in ("/", "\\/"):
            segments.append([])
        else:
            segments[-1].append(token)
    # `**` separates stretches of whole segments, as `*` separates stretches of characters.
    stretches = [""]
    for position, segment in enumerate(segments, 1):
        is_last = position == len(segments)
        if _is_any_depth(segment):
            stretches.append("[^/]+" if is_last else "")
        else:
            stretches[-1] += _segment_regex(segment) + ("" if is_last else "/")
    return _joined(stretches, "(?:[^/]+/)*")


def _is_any_depth(segment: list[str]) -> bool:
    return len(segment) == 1 and segment[0].startswith("**")


def _segment_regex(tokens: list[str]) -> str:
    stretches = [""]
    for token in tokens:
        if token.startswith("*"):
            stretches.append("")
        else:
            stretches[-1] += _character_regex(token)
    return _joined(stretches, "[^/]*")


def _joined(stretches: list[str], wildcard: str) -> str:
    """A middle stretch takes its earliest match and keeps it, so no pattern can backtrack for ever."""
    if len(stretches) == 1:
        return stretches[0]
    middle = "".join(f"(?>{wildcard}?{stretch})" for stretch in stretches[1:-1])
    return stretches[0] + middle + wildcard + stretches[-1]


def _character_regex(token: str) -> str:
    if token == "?":
        return "[^/]"
    if token.startswith("["):
        return _class_regex(token[1:-1]) if _CLASS.fullmatch(token) else _NEVER
    return _NEVER if token == "\\" else re.escape(token[-1])


def _class_regex(body: str) -> str:
    negated = body[0] in "!^"
    members = ""
    for named, start, end in _CLASS_ITEM.findall(body[negated:]):
        name, first, last = named[2:-2], start[-1:], end[-1:]
        if named and name not in _NAMED_CLASSES:
            return _NEVER
        members += _NAMED_CLASSES[name] if named else re.escape(first)
        if last > first:
            members += "-" + re.escape(last)
    return f"(?!/)[{'^' if negated else ''}{members}]"
