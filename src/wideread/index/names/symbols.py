"""The symbols that a project defines under a name, each with all the places that declare it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from wideread.domain.symbols import Symbol
from wideread.index.names.definitions import Definition
from wideread.index.names.extractor import Occurrence
from wideread.index.names.judge import meaning_of
from wideread.index.names.resolver import Resolver
from wideread.languages.mentions import Mention

Search = Callable[[str, Collection[str] | None], dict[str, list[Occurrence]]]
"""Finds a word in the given files, or in all."""


class Defined(NamedTuple):
    """A symbol, as a result shows it."""

    path: str
    line: int
    end_line: int
    symbol: str
    kind: str
    declarations: tuple[Definition, ...] = ()
    """It has none if its language's names are not resolved."""

    @property
    def name(self) -> str:
        return self.declarations[0].name if self.declarations else self.symbol.rpartition(".")[2]


class Names:
    """The index of names of one snapshot. It resolves only the files that hold a name which is asked about."""

    def __init__(self, resolver: Resolver, search: Search) -> None:
        self.resolver, self.search = resolver, search

    def definitions(self, name: str, paths: Collection[str] | None = None) -> list[Defined]:
        """Return all that is defined under a name, local variables too, in these files or in any."""
        found: dict[Defined, None] = {}
        for path, occurrences in self.occurrences(name, paths).items():
            declared = file.declared(name) if (file := self.resolved_file(path)) else {}
            for occurrence in occurrences:
                if definition := declared.get(occurrence.at):
                    found[self.defined(definition)] = None
                elif occurrence.defines:
                    symbol = Symbol(*occurrence.defines)
                    found[Defined(path, symbol.line, symbol.end_line, symbol.qualified_name, symbol.kind)] = (
                        None
                    )
        return list(found)

    def referred_to(self, path: str, line: int, name: str) -> list[Defined]:
        """Return what the mentions of a name on a line refer to."""
        file = self.resolved_file(path)
        values = [
            meaning_of(self.resolver, file.scope_at(occurrence.at), name, Mention(*mention), occurrence.at)
            for occurrence in self.search(name, [path]).get(path, ())
            for mention in occurrence.mentions or ()
            if file and occurrence.line == line
        ]
        return list(dict.fromkeys(self.defined(found) for value in values if value for found in value.means))

    def defined(self, definition: Definition) -> Defined:
        declarations = self.declarations_of(definition)
        shown = next((found for found in declarations if found.kind != "prototype"), declarations[0])
        is_method = shown.kind in ("function", "prototype") and self.resolver.hierarchy.owner_of(shown)
        kind = "method" if is_method else "function" if shown.kind == "prototype" else shown.kind
        scope = shown.scope
        return Defined(shown.path, scope.line, scope.end_line, shown.qualified_name, kind, declarations)

    def resolved_file(self, path: str) -> Definition | None:
        self.resolver.modules.read([path])
        file = self.resolver.files.get(path)
        return file if file and file.scoping.family else None

    def occurrences(self, word: str, paths: Collection[str] | None) -> dict[str, list[Occurrence]]:
        found = self.search(word, paths)
        self.resolver.modules.read(path for path, places in found.items() if any(p.mentions for p in places))
        return found

    def declarations_of(self, definition: Definition) -> tuple[Definition, ...]:
        """Return the declarations that are one symbol with this one, such as a property's getter and setter."""
        parent, scoping, hierarchy = definition.parent, definition.scoping, self.resolver.hierarchy
        if parent is None:
            return (definition,)
        if scoping.implicit_this and definition.kind == "constructor" and definition.name == parent.name:
            return self.declarations_of(parent)
        if definition.is_type and scoping.partial_types:
            return tuple(hierarchy.parts(definition))
        if scoping.overloads or parent.kind == "impl":
            return (definition,)
        if owner := hierarchy.owners.get(definition):
            return tuple(hierarchy.members(owner).get(definition.name, [definition]))
        holders = self.resolver.modules.package_of(parent) if parent.kind == "file" else [parent]
        same = [child for holder in holders for child in holder.children.get(definition.name, ())]
        if scoping.erases_interfaces:
            # A type and a value of one name are two symbols.
            same = [found for found in same if found.is_only_a_type == definition.is_only_a_type]
        elif scoping.module_tree:
            same = [found for found in same if found.kind == definition.kind]
        elif scoping.redefines and (variable := parent.variable_at(definition.name, None)):
            same.append(variable)
        return tuple(same) if definition in same else (definition,)
