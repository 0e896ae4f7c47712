"""Refusing a new name that is taken, by a definition, an import or an export."""

from collections.abc import Iterator
from posixpath import dirname

from wideread.domain.markdown import code_span
from wideread.domain.text import some_of
from wideread.features.edits.renaming.captures import captures
from wideread.features.edits.renaming.family import Family, definitions_named
from wideread.features.edits.renaming.rewriting import Rewriting
from wideread.features.edits.renaming.subject import refusal
from wideread.features.edits.renaming.visibility import hidden_usages
from wideread.index.names.definitions import Definition, Value
from wideread.index.names.overloads import may_override
from wideread.index.names.symbols import Names
from wideread.languages.scopes import USED


def require_no_collision(rewriting: Rewriting, after: Names) -> None:
    """`after` has the names of the project as it would be. Only the plainest kind of cause is given."""
    renamed, others = _definitions_in(after, rewriting)
    taken = (
        f"is already defined at {other.path}:{line}"
        for other, line in others.items()
        if any(_clash(mine, other, after) for mine in renamed)
    )
    for reasons in (
        hidden_usages(rewriting),
        taken,
        _imports(rewriting),
        _exports(rewriting.family, rewriting.new_name),
        captures(rewriting, after, renamed),
    ):
        if found := list(dict.fromkeys(reasons)):
            raise refusal(f"newName: {code_span(rewriting.new_name)} {some_of(found, 3)}.")


def _definitions_in(after: Names, rewriting: Rewriting) -> tuple[set[Definition], dict[Definition, int]]:
    """Return the renamed definitions, and those that had the name already, each with its line.

    A variable is in both if the rename has made two variables one.
    """
    family, name = rewriting.family, rewriting.new_name
    declared = {rewriting.place_after(found.path, found.scope.at) for found in family.declarations}
    earlier = {
        rewriting.place_after(path, found.at)
        for path, occurrences in family.names.occurrences(name, None).items()
        for found in occurrences
    }
    renamed, others = set(), {}
    for found in definitions_named(name, after):
        places = [(made.at, made.line) for made in found.bindings] or [(found.scope.at, found.scope.line)]
        if any((found.path, at) in declared for at, _ in places):
            renamed.add(found)
        if lines := [line for at, line in places if (found.path, at) in earlier]:
            others[found] = lines[0]
    return renamed, others


def _clash(mine: Definition, other: Definition, names: Names) -> bool:
    """Return True if two definitions of one name would be one symbol, or may not stand together."""
    hierarchy, scoping = names.resolver.hierarchy, mine.scoping
    if other in names.declarations_of(mine):
        return True
    are_overloads = scoping.overloads and mine.is_callable and other.is_callable
    if other.scoping.family != scoping.family or (
        are_overloads and not may_override(names.resolver, mine, other)
    ):
        return False
    is_of_another_sort = (mine.names_a_type, mine.is_callable) != (other.names_a_type, other.is_callable)
    if scoping.calls_only_methods and scoping.two_kinds_of_name and is_of_another_sort:
        return False
    if "type parameter" in (mine.kind, other.kind):
        return mine.parent is other.parent
    owner, their_owner = hierarchy.owner_of(mine), hierarchy.owner_of(other)
    if owner and their_owner:
        return any(their_owner in hierarchy.ancestors(kin) for kin in (owner, *names.heirs(owner)))
    if owner or their_owner:
        # C# lets no member have the name of its type.
        return other is owner and scoping.has_usings
    return _share_a_scope(mine, other)


def _share_a_scope(mine: Definition, other: Definition) -> bool:
    here, there, scoping = mine.parent, other.parent, mine.scoping
    if here is None or there is None:
        return False
    # Java and C# do not let a local variable hide another, even that of the function around its lambda.
    are_locals = scoping.implicit_this and mine.is_local and other.is_local and mine.path == other.path
    if are_locals or (here is there and mine.bindings and other.bindings):
        return mine.scope.start < other.scope.end and other.scope.start < mine.scope.end
    if here.kind == there.kind == "file" and (scoping.unit == "folder" or scoping.imports_members):
        return dirname(mine.path) == dirname(other.path) and here.scope.package == there.scope.package
    return here is there or (here.kind == "namespace" and mine.qualified_name == other.qualified_name)


def _imports(rewriting: Rewriting) -> Iterator[str]:
    """An import clashes with a definition or another import in its scope, even if nothing uses it."""
    family, name, resolver = rewriting.family, rewriting.new_name, rewriting.family.names.resolver
    holders = [found.parent for found in family.declarations if found.parent and not family.owners]
    defining = [
        part
        for scope in holders
        for part in ([scope] if scope.parent else resolver.modules.package_of(scope))
    ]
    importing = list(dict.fromkeys(_scopes_that_import(rewriting)))
    for scope in (*defining, *importing):
        for imported in resolver.modules.bound(scope, name):
            value = resolver.exports.imported(scope, imported)
            is_an_alias = value and value.means and value.means[0] in family.declarations
            if not is_an_alias and imported.statement.form != "implicit":
                yield f"is already imported at {scope.path}:{imported.statement.line}"
    for scope in importing:
        for other in (*scope.children.get(name, ()), *scope.variables(name)):
            if not other.is_in_a_block:
                yield f"is already defined at {other.path}:{other.scope.line}"


def _scopes_that_import(rewriting: Rewriting) -> Iterator[Definition]:
    """Yield each scope whose import of the old name is changed."""
    family, modules = rewriting.family, rewriting.family.names.resolver.modules
    for site in () if family.is_local else rewriting.sites:
        file = modules.files.get(site.path)
        for scope in file.scope_at(site.at).outwards() if file else ():
            imports = (found.statement for found in modules.bound(scope, family.name))
            if USED + family.name in scope.scope.names or any(found.form != "implicit" for found in imports):
                yield scope


def _exports(family: Family, new_name: str) -> Iterator[str]:
    """A module that offers the symbol, as its own or through a star, must not offer another by the new name."""
    if family.owners or family.is_local or not family.first.scoping.dynamic:
        return
    resolver = family.names.resolver
    starring = [edge.path for edge in resolver.modules.graph.edges if any("*" in name for name in edge.names)]
    for file in filter(None, map(family.names.resolved_file, [family.first.path, *starring])):
        value = resolver.lookup.member(Value("definition", (file,)), new_name)
        is_anothers = value and value.means and value.means[0] not in family.declarations
        if is_anothers and family.exported_by(file):
            yield f"is already one of the names of {file.path}"
