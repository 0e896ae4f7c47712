"""The one symbol that a rename is about, and whether its new name is allowed at all."""

import re

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.markdown import code_span
from wideread.domain.text import some_of
from wideread.features.edits.renaming.family import Family
from wideread.index.index import Index
from wideread.index.usage_subject import meant_by
from wideread.languages import language_name

_MOST_LISTED = 20
BY_A_MODEL = "Use propose_edits, in which a model writes the change."


def refusal(message: str, suggestion: str = "Choose another name.") -> WidereadError:
    return WidereadError(Cause.INVALID_ARGUMENT, message, suggestion=suggestion)


def family_meant_by(written: str, whole: Index, target: Index) -> Family:
    """Several definitions may fit, if they are of one family. Those in the target come before the rest."""
    name, symbols = meant_by(written, whole)
    symbols = [symbol for symbol in symbols if symbol.path in target.snapshot.files] or symbols
    if not symbols:
        raise refusal(
            f"symbol: the project does not define {code_span(written)}.", "`usages` lists its uses."
        )
    family = Family(symbols[:1], whole.names) if symbols[0].declarations else None
    if symbols[1:] and not (family and set(symbols) <= set(family.symbols)):
        listed = [f"{symbol.kind} {symbol.symbol} at {symbol.path}:{symbol.line}" for symbol in symbols]
        raise refusal(
            f"symbol: {len(symbols)} definitions fit {code_span(name)}: {some_of(listed, _MOST_LISTED)}.",
            f"Choose one by its place, as in {symbols[0].path}:{symbols[0].line}:{name}.",
        )
    if family is None:
        raise refusal(f"symbol: names are not resolved in {language_name(symbols[0].path)}.", BY_A_MODEL)
    if family.first.kind == "constructor":
        raise refusal(
            f"symbol: {code_span(name)} is what the language calls a constructor.", "Rename its class."
        )
    if family.first.kind == "namespace" or (
        family.first.kind == "module" and family.first.scoping.module_tree
    ):
        raise refusal(
            f"symbol: {code_span(name)} is a {family.first.kind}, which is not renamed.", BY_A_MODEL
        )
    return family


def require_valid(new_name: str, family: Family) -> None:
    naming, language, shown = family.naming, language_name(family.first.path), code_span(new_name)
    if new_name == family.name:
        raise refusal(f"newName: it is already called {shown}.")
    if not re.fullmatch(naming.form, new_name) or not new_name.strip("#").replace("$", "_").isidentifier():
        raise refusal(
            f"newName: {shown} is not a name in {language}.", "Give one name, with no dots or spaces."
        )
    if new_name.startswith("#") != family.name.startswith("#"):
        raise refusal("newName: a rename cannot add or remove the # of a private member.")
    may_be_reserved = naming.members_may_be_reserved and family.owners and not family.has_a_variable
    if new_name in naming.reserved.split() and not may_be_reserved:
        raise refusal(f"newName: {shown} is reserved in {language}.")
    if family.owners and new_name in naming.universal.split():
        raise refusal(f"newName: every object in {language} already has {shown}.")
