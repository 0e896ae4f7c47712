"""What a file's name says about how to read the values in it."""

import enum
import functools
import re


class Syntax(enum.Enum):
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
    return (
        Syntax.TRANSLATIONS
        if _TRANSLATIONS_FOLDER.search(rooted)
        else _syntax_of_name(rooted.rpartition("/")[2])
    )


@functools.lru_cache(maxsize=1024)
def _syntax_of_name(name: str) -> Syntax:
    if _TRANSLATIONS.search(name):
        return Syntax.TRANSLATIONS
    if _CODE.search(name):
        return Syntax.CODE
    return Syntax.SETTINGS if _SETTINGS.search(name) else Syntax.UNKNOWN
