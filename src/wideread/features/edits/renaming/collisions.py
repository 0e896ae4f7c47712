"""Refusing a new name that is taken, or under which some word would come to mean something else."""

from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from wideread.domain.markdown import code_span
from wideread.domain.text import some_of
from wideread.features.edits.renaming.family import definitions_named
from wideread.features.edits.renaming.rewriting import Rewriting
from wideread.features.edits.renaming.subject import refusal
from wideread.features.edits.renaming.visibility import hidden_usages
from wideread.index.index import Index
from wideread.index.names.definitions import Definition, Value
from wideread.index.names.judge import meaning_of
from wideread.index.names.overloads import may_override
from wideread.index.names.symbols import Names
from wideread.index.names.trait_judge import judge_of
from wideread.languages.mentions import Mention
from wideread.languages.scopes import USED

Place = tuple[str, int]


class _Word(NamedTuple):
    """An occurrence in code, with what each of its readings means."""

    line: int
    scope: Definition
    mentions: list[Mention]
    values: list[Value | None]

    @property
    def means(self) -> set[Definition]:
        return {found for value in self.values if value for found in value.means}


def require_no_collision(rewriting: Rewriting, after: Index) -> None:
    """`after` is the project as it would be."""
    for reasons in (hidden_usages(rewriting), _Comparison(rewriting, after.names).changes()):
        if found := list(dict.fromkeys(reasons)):
            raise refusal(f"newName: {code_span(rewriting.new_name)} {some_of(found, 3)}.")


class _Comparison:
    """Compares what the old and the new name mean before the rename with what the new one means after it."""

    def __init__(self, rewriting: Rewriting, after: Names) -> None:
        self._rewriting, self._family, self._after = rewriting, rewriting.family, after
        self._before, self._name = rewriting.family.names, rewriting.new_name
        self._renamed_at = {rewriting.place_after(site.path, site.at) for site in rewriting.sites}
        self._words = _words(self._name, after)

    def changes(self) -> Iterator[str]:
        place_after = self._rewriting.place_after
        declared_at = {place_after(found.path, found.scope.at) for found in self._family.declarations}
        ours, theirs = [], {}
        for found in definitions_named(self._name, self._after):
            # A variable is in both if the rename has made two variables one.
            places = {(found.path, at): line for at, line in _declaring(found)}
            ours += [found] if declared_at & places.keys() else []
            kept = (
                line
                for place, line in places.items()
                if place in self._words and place not in self._renamed_at
            )
            if line := min(kept, default=0):
                theirs[found] = line
        taken = [other for other in theirs if any(self._clash(mine, other) for mine in ours)]
        yield from (f"is already defined at {other.path}:{theirs[other]}" for other in taken)
        yield from self._imports_of_it()
        if not taken:
            yield from self._captures(set(ours), set(theirs))

    def _clash(self, mine: Definition, other: Definition) -> bool:
        """Return True if two definitions of one name would be one symbol, or may not stand together."""
        resolver, scoping = self._after.resolver, mine.scoping
        if mine is other or other in self._after.declarations_of(mine):
            return True
        if other.scoping.family != scoping.family:
            return False
        if (
            mine.is_callable
            and other.is_callable
            and scoping.overloads
            and not may_override(resolver, mine, other)
        ):
            return False
        if scoping.calls_only_methods and scoping.two_kinds_of_name and _sort_of(mine) != _sort_of(other):
            return False
        if "type parameter" in (mine.kind, other.kind):
            return mine.parent is other.parent
        owner, their_owner = resolver.hierarchy.owner_of(mine), resolver.hierarchy.owner_of(other)
        if owner and their_owner:
            ancestors = resolver.hierarchy.ancestors
            return any(their_owner in ancestors(kin) for kin in (owner, *self._after.heirs(owner)))
        if owner or their_owner:
            return other is owner and scoping.has_usings
        return _share_a_scope(mine, other)

    def _imports_of_it(self) -> Iterator[str]:
        """An import that already binds the name clashes with a definition or an import beside it, used or not."""
        family, modules = self._family, self._before.resolver.modules
        scopes = [found.parent for found in family.declarations if found.parent and not family.owners]
        scopes = [
            part
            for scope in scopes
            for part in (modules.package_of(scope) if scope.kind == "file" else [scope])
        ]
        for site in self._rewriting.sites:
            file = modules.files.get(site.path)
            if file and family.first.parent and not family.is_local:
                around = file.scope_at(site.at).outwards()
                scopes += [scope for scope in around if self._binds(scope, family.name, site.line)]
        for scope in dict.fromkeys(scopes):
            for imported in modules.bound(scope, self._name):
                value = self._before.resolver.exports.imported(scope, imported)
                is_an_alias = value and value.means and value.means[0] in family.declarations
                if not is_an_alias and imported.statement.form != "implicit":
                    yield f"is already imported at {scope.path}:{imported.statement.line}"
            if scope not in (found.parent for found in family.declarations):
                for other in (*scope.children.get(self._name, ()), *scope.variables(self._name)):
                    if not other.is_in_a_block:
                        yield f"is already defined at {other.path}:{other.scope.line}"

    def _binds(self, scope: Definition, name: str, line: int) -> bool:
        """Return True if an import of the scope's own binds a name."""
        imports = self._before.resolver.modules.bound(scope, name)
        return USED + name in scope.scope.names or any(
            found.statement.form != "implicit" and found.statement.line <= line for found in imports
        )

    def _captures(self, ours: set[Definition], theirs: set[Definition]) -> Iterator[str]:
        family, place_after = self._family, self._rewriting.place_after
        if not ours:
            return
        judges = [judge_of(self._after.resolver, self._after.declarations_of(found)) for found in ours]
        for place, word in _words(self._name, self._before).items():
            now = self._words.get(place_after(*place))
            if now and now.means & ours and word.means.isdisjoint(family.declarations):
                verdicts = (
                    judge.verdict(now.scope, self._name, mention, place_after(*place)[1])
                    for judge in judges
                    for mention in now.mentions
                )
                if "certain" in verdicts or not now.scope.scoping.overloads:
                    yield f"means something else at {place[0]}:{word.line}, and would come to mean this"
        for place, word in _words(family.name, self._before).items():
            now = self._words.get(place_after(*place)) if place_after(*place) in self._renamed_at else None
            if now and not word.means.isdisjoint(family.declarations) and now.means.isdisjoint(ours):
                if rival := next(iter(now.means & theirs), None):
                    yield f"at {place[0]}:{word.line} would mean the {rival.kind} at {rival.path}:{rival.scope.line}"
                elif any(value and value.kind in ("external", "foreign") for value in now.values):
                    yield f"at {place[0]}:{word.line} would mean something from outside the project"


def _words(name: str, names: Names) -> dict[Place, _Word]:
    words = {}
    for path, occurrences in names.occurrences(name, None).items():
        for found in occurrences:
            mentions = [Mention(*mention) for mention in found.mentions or ()]
            mentions = [mention for mention in mentions if not mention.in_comment]
            if mentions and (file := names.resolved_file(path)):
                scope = file.scope_at(found.at)
                values = [meaning_of(names.resolver, scope, name, mention, found.at) for mention in mentions]
                words[path, found.at] = _Word(found.line, scope, mentions, values)
    return words


def _declaring(found: Definition) -> list[tuple[int, int]]:
    return [(made.at, made.line) for made in found.bindings] or [(found.scope.at, found.scope.line)]


def _sort_of(found: Definition) -> tuple[bool, bool]:
    return found.names_a_type, found.is_callable


def _share_a_scope(mine: Definition, other: Definition) -> bool:
    if mine.parent is None or other.parent is None:
        return False
    if mine.parent is other.parent and mine.bindings and other.bindings:
        # Java and C# do not let a local variable hide another, and elsewhere it would only confuse.
        return mine.scope.start < other.scope.end and other.scope.start < mine.scope.end
    if mine.scoping.implicit_this and mine.is_local and other.is_local:
        inner, outer = sorted((mine, other), key=lambda found: -found.scope.at)
        return mine.path == other.path and outer.scope.start <= inner.scope.at < outer.scope.end
    is_shared = mine.scoping.unit == "folder" or mine.scoping.imports_members
    are_top_level = mine.parent.kind == other.parent.kind == "file"
    if is_shared and are_top_level:
        return (dirname(mine.path), mine.parent.scope.package) == (
            dirname(other.path),
            other.parent.scope.package,
        )
    is_one_namespace = mine.parent.kind == "namespace" and mine.qualified_name == other.qualified_name
    return mine.parent is other.parent or is_one_namespace
