"""Where a file can put a package to work without importing it: scripts, configuration and strings."""

import json
import re
import tomllib
from collections.abc import Collection, Iterator
from posixpath import basename

from wideread.languages import family_of, scripts_of

_PROSE = re.compile(
    r"\.(?:md|rst|adoc|txt|po)$|^(?:readme|change|history|news|licen[sc]e|notice)[^.]*$", re.I
)
_DECLARING = re.compile(
    # Peer and optional packages of npm are left in: declaring one is its whole use.
    r"^(?:dev|(?:dev|build|optional)[-_])?dependenc|^(?:dev-)?packages$|^(?:overrides|resolutions|sources|keywords|description)$",
    re.I,
)
_STRING = r""""((?>(?:\\.|[^"\\\n])*))"|'((?>(?:\\.|[^'\\\n])*))'|`([^`]*+)`"""
_STRINGS = {
    "python": re.compile(r"#.*|" + _STRING),
    "javascript": re.compile(r"//(?!/ <reference).*|/\*(?s:.*?)(?:\*/|\Z)|" + _STRING),
}
_REQUIREMENT_LINES = {
    "setup.py": re.compile(r"""#.*|["'][\w.-]+(?:\[[\w, -]*\])? *(?:[<>=!~;][^\n"']*)?["']"""),
    "setup.cfg": re.compile(
        r"^(?:install_requires|tests_require).*(?:\n[ \t].*)*|^\[options\.extras_require\](?:\n(?!\[).*)*",
        re.M,
    ),
}
_FIRST_WORD = re.compile(r"(?:(?:npx|@import|@use|python3? -m) )?\S*")


def can_mention(path: str) -> bool:
    return not _PROSE.search(basename(path))


def working_text(path: str, text: str, *, is_manifest: bool) -> str:
    """Return a file's text without the parts that only list or describe packages."""
    family = family_of(path)
    if basename(path) in ("setup.py", "setup.cfg"):
        return _REQUIREMENT_LINES[basename(path)].sub("", text)
    if is_manifest:
        return _without_declarations(basename(path), text)
    if family == "rust":
        # A crate needs no `use`: a path through it is enough, in a documentation test too.
        return " ".join(re.findall(r"\b\w++(?=::|!)|(?<=extern crate )\w+", text))
    if family in _STRINGS and not scripts_of(path):
        # Only how a string starts, or any sentence with "moment" or "requests" in it would count.
        strings = ("".join(groups) for groups in _STRINGS[family].findall(text))
        return " ".join(found[0] for string in strings if (found := _FIRST_WORD.match(string)))
    return "" if family == "go" else text


def names_pattern(names: Collection[str]) -> re.Pattern[str]:
    spellings = (re.sub(r"\\?[-_]", "[-_]", re.escape(name)) for name in names)
    return re.compile(rf"(?<![\w@-])(?:{'|'.join(spellings)})(?![\w-])", re.I)


def _without_declarations(name: str, text: str) -> str:
    try:
        if name.endswith(".json"):
            return " ".join(_words(json.loads(text)))
        if name.endswith(".toml") or name == "Pipfile":
            return " ".join(_words(tomllib.loads(text)))
    except (ValueError, RecursionError):
        return ""
    return " ".join(re.findall(r"^tool\s+(?:\([^)]*|\S+)", text, re.M)) if name == "go.mod" else ""


def _words(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if not _DECLARING.search(key):
                yield key
                yield from _words(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _words(inner)
    elif isinstance(value, str):
        yield value
