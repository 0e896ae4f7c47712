"""A name that is taken from a module of the project which lacks it."""

import re
from posixpath import dirname, join

from wideread.checks.wholeness.unknown.evidence import Evidence, Unknown
from wideread.index.names.definitions import Definition
from wideread.languages import scopes, scripts_of

# CommonJS is followed only where it is plain: `exports.name = …`, or one object of names.
_PLAIN_EXPORTS = re.compile(r"\bexports\.\w+|\bmodule\.exports = \{[\w\s,:]*\}")
_COMPUTED_EXPORTS = re.compile(r"\bmodule\.exports\b|\bexports\s*[\[,)=]|\bexport\s*=|\bdeclare module\b")
# The index does not know all that these export.
_UNREAD_EXPORTS = re.compile(
    r"\bexports\b|\bdeclare\b|\bexport (?:type )?\*|\bexport (?:(?:const|let|var) [{\[]|import)"
)


def missing_export(module: Definition, name: str, line: int, evidence: Evidence) -> Unknown | None:
    """Return the problem with taking a name from a module in which the index did not find it."""
    if name.startswith("__") or _is_a_submodule(module, name, evidence):
        return None
    is_a_folder = module.scoping.unit == "folder"
    if _may_define(module, name, evidence, set()) or (
        is_a_folder and evidence.unread_holder(name, module.path)
    ):
        return None
    if evidence.is_attached(name):
        return None
    where = f"The package of {module.path}" if is_a_folder else module.path
    return Unknown(
        name, line, f"{where} does not define `{name}`", may_have_more(module, evidence, name), where
    )


def is_kept_private(module: Definition, name: str, evidence: Evidence) -> bool:
    """Return True if a module with `export` statements has none for this name, whether or not it defines it."""
    text = evidence.text(module.path)
    if not module.scoping.default_exports or module.path.endswith(".d.ts") or _UNREAD_EXPORTS.search(text):
        return False
    passed_on = evidence.resolver.modules.reexported(module)
    if (
        scopes.EXPORT + name in module.scope.names
        or name in passed_on
        or may_have_more(module, evidence, name)
    ):
        return False
    return bool(re.search(r"^export\b", text, re.M)) and not re.search(
        rf"\bexport\b[^=({{\n]*\b{re.escape(name)}\b", text
    )


def _is_a_submodule(module: Definition, name: str, evidence: Evidence) -> bool:
    """A package's folder can hold one that is compiled, or is a folder with no file of its own."""
    place, snapshot = join(dirname(module.path), name), evidence.index.snapshot
    paths = (*snapshot.files, *snapshot.omitted) if "__init__." in module.path else ()
    return any(path.startswith((f"{place}.", f"{place}/")) or path == place for path in paths)


def _may_define(module: Definition, name: str, evidence: Evidence, seen: set[Definition]) -> bool:
    """Return True if the word stands in a module, or in one that it opens, other than in a function or a type."""
    modules = evidence.resolver.modules
    for part in modules.package_of(module.in_file[0]):
        declared = part.declared(name)
        for _, place in evidence.places(name, [part.path]):
            found = declared.get(place.at)
            holder = found.parent if found and not found.scope.owner else part.scope_at(place.at)
            is_code = any(not in_comment for _, _, _, in_comment, *_ in place.mentions or ())
            is_inside = holder and (holder.is_callable or holder.is_type) and not part.scoping.imports_members
            if is_code and not is_inside and not _is_only_listed(place.text, name):
                return True
        if modules.bound(part, name):
            return True
    seen.add(module)
    return any(
        _may_define(opened, name, evidence, seen) for opened in modules.opened(module) if opened not in seen
    )


def _is_only_listed(line: str, name: str) -> bool:
    """A name in Python's `__all__` is read as code, but defines nothing."""
    return not re.search(rf"""(?<!["'])\b{re.escape(name)}\b""", line)


def may_have_more(module: Definition, evidence: Evidence, name: str = "") -> str:
    """Return why a module may have names that it is not seen to define, or this one name, or nothing."""
    if module.scoping.module_tree:
        return evidence.makes_names(module.in_file[0]) or opened_in_a_tree([module], evidence)
    if module.scoping.imports_members:
        types = (scope for scope in module.in_file if scope.is_type and scope.name)
        return "it may be inherited or generated" if any(map(evidence.has_unseen_members, types)) else ""
    files = [module]
    for file in files:
        if doubt := evidence.makes_names(file, name):
            return doubt
        stub = f"{file.path.rpartition('.')[0]}.d.ts"
        if stub in evidence.index.snapshot.files and name in evidence.text(stub):
            return f"{stub} may declare it"
        if file.scoping.default_exports and not _lists_its_exports(file, evidence):
            return f"the exports of {file.path} are made when it runs"
        for statement in evidence.stars(file) if file.scoping.dynamic else ():
            opened = evidence.resolver.modules.file_of(statement)
            if opened is None:
                return f"`{statement.text}` in {file.path} may provide it"
            files += [opened] * (opened not in files)
    return ""


def _lists_its_exports(file: Definition, evidence: Evidence) -> bool:
    text = evidence.text(file.path)
    is_computed = _COMPUTED_EXPORTS.search(_PLAIN_EXPORTS.sub("", text))
    return "export" in text and not is_computed and not scripts_of(file.path)


def opened_in_a_tree(holders: list[Definition], evidence: Evidence) -> str:
    """Return why a `use …::*` in these scopes may bring in names that we cannot see, or nothing."""
    for holder in holders:
        for chain, *_ in holder.scope.names.get(scopes.USED + "*", ()):
            opened = evidence.resolver.meaning(holder, scopes.then(chain, scopes.TYPE))
            if opened is None or not opened.of or evidence.makes_names(opened.of[0].in_file[0]):
                return f"a `use` of `*` in {holder.path} may provide it"
            holders += [found for found in opened.of if found not in holders]
    return ""
