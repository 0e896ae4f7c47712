"""The language of a file, and its lines of code, of comment and of nothing."""

import re
from typing import Literal, NamedTuple

from wideread.domain.text import split_lines
from wideread.index.hints import Role, hinted_role
from wideread.index.syntax.languages import language_of

Part = Literal["source", "tests", "examples", "generated"]
_PARTS: dict[Role, Part] = {Role.SOURCE: "source", Role.TEST: "tests", Role.DOCS: "examples"}


class Lines(NamedTuple):
    code: int = 0
    comment: int = 0
    """With nothing else on them. Docstrings count."""
    blank: int = 0


class _Marks(NamedTuple):
    line: tuple[str, ...]
    blocks: tuple[tuple[str, str], ...] = ()


_SLASHES = _Marks(("//",), (("/*", "*/"),))
_HASH = _Marks(("#",))
_MARKUP = _Marks(("//",), (("<!--", "-->"), ("/*", "*/")))
_TRIPLE_QUOTED = re.compile(r'""".*?"""' + r"|'''.*?'''", re.S)
_FILLED_LINE = re.compile(r"\S.*")
_SPELLINGS = {
    "javascript": "JavaScript",
    "typescript": "TypeScript",
    "cpp": "C++",
    "csharp": "C#",
    "php": "PHP",
}
# For the languages that have no grammar here.
_BY_MARKS = {
    _SLASHES: "Swift:swift Scala:scala Dart:dart Zig:zig Objective-C:m,mm Groovy:groovy,gradle Solidity:sol "
    "Protobuf:proto CUDA:cu F#:fs CSS:css,scss,less",
    _HASH: "Shell:sh,bash,zsh PowerShell:ps1 Elixir:ex,exs Perl:pl R:r Julia:jl Nim:nim Terraform:tf "
    "Cython:pyx Jupyter:ipynb",
    _MARKUP: "HTML:html,htm Vue:vue Svelte:svelte",
    _Marks(("--",), (("/*", "*/"),)): "SQL:sql",
    _Marks(("--",), (("--[[", "]]"),)): "Lua:lua",
    _Marks(("--",), (("{-", "-}"),)): "Haskell:hs",
    _Marks((), (("(*", "*)"),)): "OCaml:ml",
    _Marks(("%",)): "Erlang:erl",
    _Marks((";",)): "Clojure:clj",
}
_BY_EXTENSION = {
    extension: (name, marks)
    for marks, languages in _BY_MARKS.items()
    for name, extensions in (language.split(":") for language in languages.split())
    for extension in extensions.split(",")
}


def language_name(path: str) -> str | None:
    """As people write it. None for prose and data."""
    if language := language_of(path):
        return _SPELLINGS.get(language.name, language.name.title())
    return _BY_EXTENSION.get(_extension(path), (None,))[0]


def lines_by_marks(path: str, text: str) -> Lines:
    """For a file with no tree. It sees only the comments that begin a line."""
    language = language_name(path)
    if language == "Python":
        text = _TRIPLE_QUOTED.sub(_marked, text)
    usual = _HASH if language in ("Python", "Ruby") else _SLASHES
    marks = _BY_EXTENSION.get(_extension(path), ("", usual))[1]
    lines = [line.strip() for line in split_lines(text)]
    code, closer = 0, ""
    for line in filter(None, lines):
        rest = line
        if marks.blocks and not closer:
            opener, closer = next((pair for pair in marks.blocks if line.startswith(pair[0])), ("", ""))
            rest = line[len(opener) :]
        if closer:
            _, closed, rest = rest.partition(closer)
            closer = "" if closed else closer
        code += bool(rest) and not rest.lstrip().startswith(marks.line)
    return Lines(code, len(lines) - lines.count("") - code, lines.count(""))


def _marked(string: re.Match[str]) -> str:
    """A string that begins its line is taken for a docstring, unless it goes on an open bracket or a comma."""
    before = string.string[max(0, string.start() - 200) : string.start()]
    is_docstring = not before.rpartition("\n")[2].strip("\t ru") and not before.rstrip().endswith(
        ("(", ",", "[")
    )
    return _FILLED_LINE.sub("#" if is_docstring else "x", string[0])


def _extension(path: str) -> str:
    return path[path.rfind(".") + 1 :].lower() if "." in path else ""


def part_of(path: str, role: Role) -> Part | None:
    """None for prose and data."""
    if language_name(path) is None:
        return None
    if role is Role.OTHER:
        # A template or a style sheet has no role of its own, so ask what a program in its place would be.
        role = hinted_role(f"{path}.js")
    return _PARTS.get(role, "generated")
