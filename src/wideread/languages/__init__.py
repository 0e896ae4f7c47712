"""The list of languages, and which of them a file is in. Importing it loads no grammar and no aspect.

Each language has a folder, whose `__init__.py` holds its record. The modules beside the folders are the
machinery that the aspects are written against.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from wideread.languages import c, csharp, go, java, javascript, kotlin, php, python, ruby, rust, swift
from wideread.languages.record import HASH, SLASHES, Comments, Imports, Language, PlainLanguage, Scripts, lazy

if TYPE_CHECKING:
    from wideread.languages.testing import Customs

LANGUAGES: tuple[Language, ...] = (
    *python.LANGUAGES,
    *javascript.LANGUAGES,
    *go.LANGUAGES,
    *rust.LANGUAGES,
    *java.LANGUAGES,
    *kotlin.LANGUAGES,
    *c.LANGUAGES,
    *csharp.LANGUAGES,
    *ruby.LANGUAGES,
    *php.LANGUAGES,
    *swift.LANGUAGES,
)

_MARKUP = Comments(("//",), (("<!--", "-->"), ("/*", "*/")))
_NO_CUSTOMS = lazy("testing:NO_CUSTOMS")
_BY_FILE = {file: language for language in LANGUAGES for file in language.files}
_SCRIPTS = Scripts(_BY_FILE[".js"], lazy("javascript.embedded:scripts_in"))
_PLAIN = (
    PlainLanguage("Astro", "astro", _MARKUP, scripts=_SCRIPTS),
    PlainLanguage("Clojure", "clj", Comments((";",))),
    PlainLanguage("CSS", "css scss less", SLASHES, is_source=False),
    PlainLanguage("CUDA", "cu", SLASHES),
    PlainLanguage("Cython", "pyx", HASH),
    PlainLanguage("Dart", "dart", SLASHES),
    PlainLanguage("Elixir", "ex exs", HASH),
    PlainLanguage("Erlang", "erl", Comments(("%",))),
    PlainLanguage("F#", "fs", SLASHES),
    PlainLanguage("Groovy", "groovy", SLASHES),
    PlainLanguage("Groovy", "gradle", SLASHES, is_source=False),
    PlainLanguage("Haskell", "hs", Comments(("--",), (("{-", "-}"),))),
    PlainLanguage("HTML", "html htm", _MARKUP, is_source=False),
    PlainLanguage("Julia", "jl", HASH),
    PlainLanguage("Jupyter", "ipynb", HASH),
    PlainLanguage("Lua", "lua", Comments(("--",), (("--[[", "]]"),))),
    PlainLanguage("Nim", "nim", HASH),
    PlainLanguage("Objective-C", "m mm", SLASHES),
    PlainLanguage("OCaml", "ml", Comments((), (("(*", "*)"),))),
    PlainLanguage("Perl", "pl", HASH),
    PlainLanguage("PowerShell", "ps1", HASH),
    PlainLanguage("Protobuf", "proto", SLASHES),
    PlainLanguage("R", "r", HASH),
    PlainLanguage("Scala", "scala", SLASHES),
    PlainLanguage("Shell", "sh bash", HASH),
    PlainLanguage("Shell", "zsh", HASH, is_source=False),
    PlainLanguage("Solidity", "sol", SLASHES),
    PlainLanguage("SQL", "sql", Comments(("--",), (("/*", "*/"),))),
    PlainLanguage("Svelte", "svelte", _MARKUP, scripts=_SCRIPTS),
    PlainLanguage("Terraform", "tf", HASH),
    PlainLanguage("Vue", "vue", _MARKUP, scripts=_SCRIPTS),
    PlainLanguage("Zig", "zig", SLASHES),
)
_BY_EXTENSION = {extension: plain for plain in _PLAIN for extension in plain.extensions.split()}


def language_of(path: str) -> Language | None:
    """Go by the name alone, so a `.h` file is C here even if it is later parsed as C++."""
    name = path.rpartition("/")[2]
    dot = name.rfind(".")
    return _BY_FILE.get(name[dot:] if dot > 0 else name)


def plain_language_of(path: str) -> PlainLanguage | None:
    _, dot, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if dot else None


def scripts_of(path: str) -> Scripts | None:
    return plain.scripts if (plain := plain_language_of(path)) else None


def language_in(path: str) -> Language | None:
    """Return the file's language, or that of the scripts which it embeds."""
    return language_of(path) or (scripts.language if (scripts := scripts_of(path)) else None)


def is_code(path: str) -> bool:
    """Return True for a file in a programming language, whether or not that has a grammar here."""
    return bool(language_of(path) or ((plain := plain_language_of(path)) and plain.is_source))


def language_name(path: str) -> str | None:
    """Return the name as people write it, or None for prose and data."""
    language = language_of(path) or plain_language_of(path)
    return language.title if language else None


# Every call asks this of every file.
@lru_cache(100_000)
def imports_of(path: str) -> Imports | None:
    return language.imports if (language := language_in(path)) else None


def customs_of(path: str) -> "Customs":
    language = language_in(path)
    customs: Customs = ((language and language.test_customs) or _NO_CUSTOMS)()
    return customs


def family_of(path: str) -> str | None:
    """Return the name of the family that reads the file's imports, if any does."""
    return imports.family if (imports := imports_of(path)) else None


def runs_on_load(path: str) -> bool:
    return bool((imports := imports_of(path)) and imports.run_on_load)


def autoloads(path: str) -> bool:
    return bool((imports := imports_of(path)) and imports.autoloads)


def loads_with_its_folder(path: str) -> bool:
    return bool((imports := imports_of(path)) and imports.whole_folders)


def has_inline_tests(path: str) -> bool:
    return bool((language := language_of(path)) and language.inline_tests)


def has_scopes(path: str) -> bool:
    return bool((language := language_of(path)) and language.scopes)
