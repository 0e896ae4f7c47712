"""A text made ready for the rules: the syntax that its name suggests, and its parts that quote other files."""

import enum
import functools
import re
from collections.abc import Iterator
from typing import NamedTuple, Self

_FENCED = re.compile(r"```[ ]?(\w{2,12}+)[^\n`]{0,80}+\n((?>(?:[^`]++|`(?!``))*))")
_FILE_FOR_LANGUAGE = {
    **{
        name: f"a.{name}"
        for name in "yaml yml json toml xml hcl tf ini conf properties env sh bash zsh".split()
    },
    "shell": "a.sh",
    "dotenv": "a.env",
    "terraform": "a.tf",
    "dockerfile": "dockerfile",
}
_PATCHED_FILE = re.compile(r"\n\+\+\+ (\S++)[^\n]*+((?>(?:\n(?!--- |\+\+\+ )[-+ @\\][^\n]*+)+))")
# From a manifest's first key to its last line, as it stands in a here-document or a question.
_MANIFEST = re.compile(
    r"^([ ]*+)(?:apiVersion|kind):[^\n]*+(?>(?:\n\1(?:\w++:|[ #{]|- )[^\n]*+)*)", re.MULTILINE
)
_FIRST_COLUMN = re.compile(r"\n(?:@@[^\n]*+|[-+])")


class Syntax(enum.Enum):
    """How the values in a file are to be read, as its name suggests."""

    CODE = enum.auto()
    """A bare word is a variable."""
    SETTINGS = enum.auto()
    """A bare word is a value."""
    TRANSLATIONS = enum.auto()
    """Whatever follows "password" is that word in another language."""
    UNKNOWN = enum.auto()
    """Prose, logs and diffs, which may quote any of the others."""


_CODE = re.compile(
    r"\.(?:py[ix]?|[cm]?[jt]sx?|go|rs|java|kts?|scala|groovy|gradle|rb|php|cs|fs|vb|[ch](?:c|h|pp|xx)?|mm?"
    r"|swift|dart|lua|p[lm]|r|jl|exs?|erl|hs|ml|clj|zig|vue|svelte|sql|tf|hcl|bicep|nix|proto|graphql|map)$"
)
_SETTINGS = re.compile(
    r"(?:\.(?:ya?ml|ini|cfg|cnf|conf|config|properties|env|sh|bash|zsh|bat|cmd|service|mk|\w*profile)"
    r"|\.\w*rc|^(?:hosts|inventory|crontab)"
    r"|(?:docker|container|make|proc)file(?:\.\w+)?)"
    r"(?:\.(?:example|sample|dist|template|tmpl|tpl|j2|in|local))?$"
)
# Those that are not also short for something else, as "db", "ci" and "qa" are.
_LANGUAGES = "ar|cs|da|de|el|en|fi|fr|he|hu|ja|ko|nb|nl|pl|pt|ro|ru|sv|th|tr|vi|zh"
_TRANSLATED = "_?locales?|i18n|l10n|intl|langs?|languages|translations?|locali[sz]ations?"
_TRANSLATIONS_FOLDER = re.compile(rf"/(?:{_TRANSLATED})/")
_TRANSLATIONS = re.compile(
    r"\.(?:pot?|arb|(?:xc)?strings|xlf|xliff|ftl|resx)$"
    rf"|^(?:{_TRANSLATED})\.\w+$"
    r"|^(?:strings\.xml|messages\w*\.properties)$"
    rf"|(?:^|_)(?:{_LANGUAGES})(?:[_-][a-z]{{2,4}})?\.(?:json|ya?ml|properties)$"
)


def syntax_of(path: str) -> Syntax:
    rooted = f"/{path.lower()}"
    if _TRANSLATIONS_FOLDER.search(rooted):
        return Syntax.TRANSLATIONS
    return _syntax_of_name(rooted.rpartition("/")[2])


@functools.lru_cache(maxsize=1024)
def _syntax_of_name(name: str) -> Syntax:
    if _TRANSLATIONS.search(name):
        return Syntax.TRANSLATIONS
    if _CODE.search(name):
        return Syntax.CODE
    return Syntax.SETTINGS if _SETTINGS.search(name) else Syntax.UNKNOWN


class PreparedText(NamedTuple):
    """A text with the copies that the rules search. A character has the same offset in each."""

    text: str
    narrow: bytes
    """In ASCII, with "?" for every other character."""
    lowered: str
    path: str
    """In lower case. It is empty for a text that is no file."""
    syntax: Syntax

    @classmethod
    def of(cls, text: str, path: str) -> Self:
        # One byte for each character keeps offsets true; str.lower() would not ("İ" becomes two).
        narrow = text.encode("ascii", "replace")
        return cls(text, narrow, narrow.lower().decode("ascii"), path.lower(), syntax_of(path))


def quoted_passages(whole: PreparedText) -> Iterator[tuple[int, PreparedText]]:
    """Kubernetes Secrets inside other text, fenced settings and the hunks of a patch, each with its offset."""
    if whole.syntax is not Syntax.CODE and "kind: Secret" in whole.text:
        for manifest in _MANIFEST.finditer(whole.text):
            if "kind: Secret" in manifest[0]:
                yield manifest.start(), PreparedText.of(manifest[0], "a.yaml")
    if whole.syntax is not Syntax.UNKNOWN:
        return
    for fenced in _FENCED.finditer(whole.text):
        if path := _FILE_FOR_LANGUAGE.get(fenced[1].lower()):
            yield fenced.start(2), PreparedText.of(fenced[2], path)
    for patched in _PATCHED_FILE.finditer(whole.text):
        hunks = _FIRST_COLUMN.sub(lambda column: "\n".ljust(len(column[0])), patched[2])
        yield patched.start(2), PreparedText.of(hunks, patched[1])
