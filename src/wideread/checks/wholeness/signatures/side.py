"""One side of a change, before it or after, with the questions that both checks ask of its types."""

from collections.abc import Iterator, Sequence

from wideread.index.index import Index
from wideread.index.names.definitions import Definition
from wideread.index.names.headers import Headers
from wideread.index.names.usages import Usage, usages_of
from wideread.languages import language_in
from wideread.languages.signatures import Mark, Parameter


class Side:
    """An index of names with the headers of its definitions."""

    def __init__(self, index: Index) -> None:
        self.names, self.resolver = index.names, index.names.resolver
        self.hierarchy = self.resolver.hierarchy
        self.headers = Headers(index.extract)
        self._paths = index.snapshot.files
        self._usages: dict[Definition, list[Usage]] = {}

    def definitions_in(self, path: str | None) -> list[Definition]:
        file = self.names.resolved_file(path) if path and path in self._paths else None
        return file.in_file[1:] if file else []

    def usages(self, definition: Definition) -> list[Usage]:
        """Return the usages in code, whether certain or possible."""
        if definition not in self._usages:
            tally = usages_of(definition.name, [self.names.defined(definition)], self.names, self._paths)
            self._usages[definition] = [usage for usage in tally.usages if usage.certainty != "text"]
        return self._usages[definition]

    def descendants(self, base: Definition) -> list[Definition]:
        """Return the types and `impl` blocks that extend or implement a type, however indirectly."""
        found: dict[Definition, None] = {}
        pending = [base]
        while pending:
            above = pending.pop()
            for path in dict.fromkeys(usage.path for usage in self.usages(above)) if above.name else ():
                for below in self.definitions_in(path):
                    if below not in found and below.scope.bases and self._derives(below, above):
                        found[below] = None
                        pending.append(below)
        return list(found)

    def _derives(self, below: Definition, above: Definition) -> bool:
        parts = self.hierarchy.parts(above)
        return any(base.definition in parts for base in self.hierarchy.bases(below))

    def namesakes(self, name: str) -> Iterator[Definition]:
        return (found for symbol in self.names.definitions(name) for found in symbol.declarations)

    def parameters(self, function: Definition) -> Sequence[Parameter] | None:
        """Return those that a call through an instance must fit, or None if they are not known."""
        header = self.headers.of(function)
        if header is None or header.parameters is None:
            return None
        is_a_member = function.scoping.redefines is False or self.hierarchy.owner_of(function)
        has_a_receiver = is_a_member and header.marks & (Mark.RECEIVER | Mark.BOUND)
        if has_a_receiver and header.parameters and header.parameters[0].is_required:
            return header.parameters[1:]
        return header.parameters

    def has_unknown_bases(self, owner: Definition, *, with_interfaces: bool) -> bool:
        """Return True if a type may inherit members from outside the project."""
        return any(
            with_interfaces
            or (base.relation == "extends" and not _is_named_as_an_interface(base.written, kin))
            for kin in self.hierarchy.ancestors(owner)
            if with_interfaces or kin.kind != "interface" or kin.scoping.structural_types
            for base in self.hierarchy.bases(kin)
            if base.written.rpartition(".")[2] not in _WITHOUT_MEMBERS
            if base.definition is None or not base.definition.is_type or base.definition.bindings
        )


_WITHOUT_MEMBERS = ("object", "ABC", "Generic", "Protocol", "Serializable", "Cloneable")


def _is_named_as_an_interface(written: str, kin: Definition) -> bool:
    """C# lists a base class and interfaces alike, and only custom tells them apart."""
    name = written.rpartition(".")[2]
    return kin.scoping.has_usings and name[:1] == "I" and name[1:2].isupper()


def is_universal(name: str, path: str) -> bool:
    """Return True for a method that every type of a file's language may have."""
    language = language_in(path)
    return bool(language and language.signatures and name in language.signatures().universal)


def place_of(definition: Definition) -> str:
    return f"{definition.path}:{definition.scope.line}"
