"""Evidence that a name is not where a mention looks for it. That the resolver finds nothing is no such evidence."""

import re
from typing import NamedTuple

from wideread.checks.wholeness.dangling.place import Place
from wideread.checks.wholeness.unknown.evidence import Evidence
from wideread.checks.wholeness.unknown.exports import may_have_more, opened_in_a_tree
from wideread.index.names.definitions import Definition, Value
from wideread.index.names.members import Wanted
from wideread.index.names.modules import Imported
from wideread.languages import language_in, scripts_of
from wideread.languages.name_sources import is_one
from wideread.languages.scopes import EXPORT, KEYWORDS, USED

BUILT_IN = "the language or its platform has that name too"
INHERITED = "a type from outside the project may provide it"
_UNREAD_EXPORTS = re.compile(r"\bexports\b(?! = \{)|\bexport (?:=|import|(?:const|let|var) [{\[])")


class Absence(NamedTuple):
    """The scope that lacks a name."""

    holder: str
    """As a sentence names it. It is empty for the scopes around a name that stands alone."""
    doubt: str
    """Where the name may come from all the same, if anywhere."""


def absence_at(place: Place) -> Absence | None:
    value, evidence = place.value, place.evidence
    if value and value.kind == "missing":
        return _from_a_type(place, value)
    is_defined_here = value and any(found.path == place.scope.path for found in value.means)
    if not is_defined_here and (imports := place.imports):
        absences = [_from_an_import(evidence, imported) for imported in imports]
        return absences[0] if all(absences) else None
    if place.is_in_an_import or KEYWORDS in place.receiver:
        return None
    if not place.receiver:
        return (
            _from_the_scopes(place)
            if value is None or (value.kind == "external" and not value.means)
            else None
        )
    holder = evidence.resolver.meaning(place.scope, place.receiver, None, place.occurrence.at)
    if holder and holder.kind == "namespace" and (value is None or value.kind == "external"):
        return Absence(f"`{holder.name}`", "a library may share that namespace")
    if holder and holder.is_sure and holder.of and holder.of[0].kind in ("file", "module"):
        is_assigned = place.mention.kind == "write" and place.scope.scoping.dynamic
        return None if is_assigned else _from_a_module(evidence, holder.of[0], place.word, value)
    return None


def _from_an_import(evidence: Evidence, imported: Imported) -> Absence | None:
    file = evidence.resolver.modules.file_of(imported.statement)
    if file is None or not imported.steps or file.scoping.module_tree:
        return None
    name = imported.steps[0]
    values = (
        evidence.resolver.exports.exported(file, name, wanted) for wanted in (Wanted.VALUE, Wanted.TYPE)
    )
    return _from_a_module(evidence, file, name, next(filter(None, values), None))


def _from_a_module(evidence: Evidence, module: Definition, name: str, value: Value | None) -> Absence | None:
    if (value and not module.scoping.default_exports) or _offers(evidence, module, name, set()):
        return None
    holder = f"`{module.name}`" if module.parent else module.path
    doubt = may_have_more(module, evidence, name) if evidence.text(module.path).strip() else ""
    if module.scoping.unit == "folder":
        holder, doubt = f"the package of {holder}", doubt or _in_an_unread_file(evidence, name, module.path)
    return Absence(holder, doubt)


def _offers(evidence: Evidence, module: Definition, name: str, seen: set[Definition]) -> bool:
    """Return True if a module has a name for its importers, even one that leads where the resolver cannot follow."""
    modules = evidence.resolver.modules
    seen.add(module)
    if module.scoping.default_exports:
        is_own = _exports(evidence, module, name)
    else:
        is_own = name in module.children or bool(module.scoping.dynamic and modules.bound(module, name))
    return is_own or any(
        _offers(evidence, opened, name, seen) for opened in modules.opened(module) if opened not in seen
    )


def _exports(evidence: Evidence, module: Definition, name: str) -> bool:
    """The resolver leads an import to a script's definition whether or not it is exported. Here that matters."""
    resolver, text = evidence.resolver, evidence.text(module.path)
    if EXPORT + name in module.scope.names or name in resolver.modules.reexported(module):
        return True
    if _UNREAD_EXPORTS.search(text) or module.path.endswith(".d.ts") or scripts_of(module.path):
        return name == "default" or resolver.exports.exported(module, name, Wanted.VALUE) is not None
    whole = resolver.members.held(module, EXPORT + "default") if "exports = {" in text else None
    return any(name in found.scope.names or name in found.children for found in (whole.of if whole else ()))


def _from_the_scopes(place: Place) -> Absence | None:
    evidence, word, file = place.evidence, place.word, place.scope.in_file[0]
    # `import a.b` binds `a`, and a Rust `use` binds its name even if it leads nowhere.
    is_bound = any(USED + word in around.scope.names for around in place.scope.outwards()) or any(
        local.startswith(f"{word}.")
        for statement in evidence.imports_in_force(file.path)
        for _, local in statement.names
    )
    if is_bound or any(
        _offers(evidence, opened, word, {file}) for opened in evidence.resolver.modules.opened(file)
    ):
        return None
    # A package's export list may name its modules without importing them.
    module = file.path.removesuffix("__init__.py") + word
    if (
        place.mention.kind == "import"
        and {f"{module}.py", f"{module}/__init__.py"} & evidence.index.snapshot.files.keys()
    ):
        return None
    return Absence("", _doubt_about_the_scopes(place))


def _doubt_about_the_scopes(place: Place) -> str:
    evidence, word, scope = place.evidence, place.word, place.scope
    language, file, scoping = language_in(scope.path), scope.in_file[0], scope.scoping
    if (language and word in language.builtins().everywhere.split()) or is_one(
        evidence.sources.provided, word
    ):
        return BUILT_IN
    if scoping.default_exports and (
        evidence.is_generating or evidence.resolver.modules.has_unseen_names(file)
    ):
        return "another script or the build may provide it"
    is_a_member = (
        scoping.implicit_this
        and (scoping.has_usings or not word[0].isupper())
        and place.mention.kind not in ("type", "extends")
    )
    if is_a_member and any(
        evidence.has_unseen_members(around) for around in scope.outwards() if around.is_type
    ):
        return INHERITED
    unread = _in_an_unread_file(evidence, word, file.path) if scoping.unit == "folder" else ""
    return evidence.makes_names(file) or unread


def wildcards_around(place: Place) -> set[str]:
    """Return a doubt for each import that takes all the names of a module whose names we do not know."""
    evidence, modules = place.evidence, place.evidence.resolver.modules
    if place.scope.scoping.module_tree:
        return {opened_in_a_tree(list(place.scope.outwards()), evidence)} - {""}
    return {
        f"`{statement.text}` may provide it"
        for statement in evidence.stars(place.scope)
        if statement.form != "reexport"
        if (opened := modules.file_of(statement)) is None
        or (opened.scoping.dynamic and may_have_more(opened, evidence))
    }


def _in_an_unread_file(evidence: Evidence, word: str, path: str) -> str:
    unread = evidence.unread_holder(word, path)
    return unread and f"{unread} was not read"


def _from_a_type(place: Place, missing: Value) -> Absence | None:
    evidence, owner, word = place.evidence, missing.of[0], place.word
    is_untyped = owner.scoping.dynamic and not place.scope.path.endswith((".ts", ".tsx"))
    if (is_untyped and place.mention.kind == "write") or word.startswith("__"):
        return None
    doubt = ""
    lineage = evidence.resolver.hierarchy.ancestors(owner)
    if any(re.search(evidence.sources.makes_members, evidence.text_of(kin)) for kin in lineage):
        doubt = "it can make members that it does not spell out"
    elif is_untyped and evidence.is_attached(word):
        doubt = "other code may attach it"
    elif not missing.is_sure or _is_in_a_subclass(place, owner, is_untyped):
        doubt = "the value may be of another type there"
    elif is_one(evidence.sources.members, word) or _may_inherit(place, owner):
        doubt = INHERITED
    return Absence(f"`{owner.qualified_name}`" if owner.qualified_name else "that object", doubt)


def _may_inherit(place: Place, owner: Definition) -> bool:
    """In Go, a type that is made from another has its fields, but only what it embeds gives it methods."""
    is_a_go_method = owner.scoping.structural_types and place.mention.kind == "call"
    if owner.kind == "object" or (is_a_go_method and not owner.scope.bases):
        return False
    return place.evidence.has_unseen_members(owner)


def _is_in_a_subclass(place: Place, owner: Definition, is_untyped: bool) -> bool:
    """Where types are checked, the value must have been narrowed to the subclass, which the file then names."""
    if not (owner.scoping.dynamic or owner.scoping.implicit_receivers):
        return False
    hierarchy, text = place.evidence.resolver.hierarchy, place.evidence.text(place.scope.path)
    symbols = place.evidence.index.names.definitions(place.word)
    others = (hierarchy.owner_of(found) for symbol in symbols for found in symbol.declarations)
    return any(
        other and owner in hierarchy.ancestors(other) and (is_untyped or other.name in text)
        for other in others
    )
