"""The mentions in text on which the program may depend, such as the string that is given to `getattr`."""

import re
from collections.abc import Container

from wideread.features.edits.renaming.family import Family, is_a_parameter
from wideread.index.names.usages import Usage
from wideread.languages import language_in, scripts_of
from wideread.workspace.snapshot import Snapshot

IN_A_COMPONENT = "The component's template may use it."
_PROSE_ENDINGS = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt")
_COMMENT_STARTS = ("#", "//", "/*", "*", "<!--", ">>>")


def doubt_about_text(usage: Usage, family: Family, changed_files: Container[str], snapshot: Snapshot) -> str:
    """Return why a mention in text may be a usage all the same. It is empty for one that is only prose."""
    if usage.path.lower().endswith(_PROSE_ENDINGS) or usage.text.startswith(_COMMENT_STARTS):
        return ""
    language = language_in(usage.path)
    is_own = bool(language and language.naming and language.naming() is family.naming)
    if is_own and scripts_of(usage.path) and (family.owners or usage.path in changed_files):
        return IN_A_COMPONENT
    if _is_given_by_a_decorator(usage, family, snapshot):
        return "A decorator may pass the parameter by this name."
    is_quoted = re.search(rf"""(?<!from )(?<!require\()(["']){re.escape(usage.word)}\1""", usage.text)
    if is_own and is_quoted and _is_given_a_mapping(family, snapshot.load(usage.path).text):
        return "It may be a key of what is passed with `**`."
    if family.is_local:
        return ""
    if _is_in_a_template(usage, family):
        return "A template or a page may use it."
    if _is_a_full_path(usage, family):
        return "A string gives its full name, by which it may be loaded."
    is_reachable = family.first.scoping.dynamic and (
        family.owners or re.search(family.naming.by_string, usage.text)
    )
    return (
        "A string is exactly its name, and may stand for it." if is_own and is_quoted and is_reachable else ""
    )


def _is_in_a_template(usage: Usage, family: Family) -> bool:
    """Return True for a member as in `{{ card.total }}`, or for a script's function as in `onclick="pay()"`."""
    word = re.escape(usage.word)
    if family.owners:
        return re.search(rf"(?:\{{[{{%]|\$\{{|<%)[^}}]*\.{word}\b", usage.text) is not None
    is_a_page = usage.path.endswith((".html", ".htm")) and family.first.scoping.default_exports
    return is_a_page and re.search(rf"\b{word}\(", usage.text) is not None


def _is_a_full_path(usage: Usage, family: Family) -> bool:
    """Return True for a string such as `"shop.pay.Card"` or `"shop.cli:main"`, in any file."""
    holders = {owner.name for owner in family.owners} or {
        step.partition(".")[0] for found in family.declarations for step in found.path.split("/")
    }
    paths = re.finditer(
        rf"""["'>= ]([\w.]*\.)?(\w+)[.:$]{re.escape(usage.word)}(?:\.[\w.]+)?(["'<]|$)""", usage.text
    )
    is_code = language_in(usage.path) is not None
    return any(
        found[2] in holders and (not is_code or found[0][0] == found[3] != "")
        for found in paths
        if found[1] or not family.owners
    )


def _is_given_a_mapping(family: Family, text: str) -> bool:
    """Return True if a file calls a parameter's function as in `pay(**options)`."""
    function = family.first.parent
    if not (function and is_a_parameter(family.first) and family.naming.has_keyword_arguments):
        return False
    callee = function.parent if function.kind == "constructor" and function.parent else function
    return re.search(rf"(?<!def )\b{re.escape(callee.name)}\((?:[^()]|\([^()]*+\))*?\*\*", text) is not None


def _is_given_by_a_decorator(usage: Usage, family: Family, snapshot: Snapshot) -> bool:
    """Return True for a mention above a parameter's function, as in `@route("/<id>")`."""
    function = family.first.parent
    if not (function and is_a_parameter(family.first) and usage.path == function.path):
        return False
    above = snapshot.load(usage.path).lines[: function.scope.line - 1]
    start = max((number for number, line in enumerate(above, 1) if not line.strip()), default=0)
    return usage.line <= len(above) and any(
        line.lstrip().startswith("@") for line in above[start : usage.line]
    )
