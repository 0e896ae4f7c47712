"""The scopes of a file, linked to each other, and the values that a chain can have."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from wideread.languages import language_of
from wideread.languages.scope_reader import Scoping
from wideread.languages.scopes import TYPE_KINDS, CallSite, Scope

ValueKind = Literal["definition", "instance", "many", "table", "super", "external", "namespace"]


@dataclass(eq=False, repr=False)
class Definition:
    path: str
    scoping: Scoping
    scope: Scope
    parent: "Definition | None"
    in_file: "list[Definition]"
    """All of its file's, by number. The first is the file itself."""
    children: "dict[str, list[Definition]]" = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.scope.name

    @property
    def kind(self) -> str:
        return self.scope.kind

    @property
    def sites(self) -> list[CallSite]:
        # They come from the cache as lists, and most are never looked at.
        return list(map(CallSite._make, self.scope.sites))

    @property
    def is_type(self) -> bool:
        return self.scope.kind in TYPE_KINDS

    @property
    def is_public(self) -> bool:
        return not self.scope.private and (self.name == "__call__" or not self.name.startswith(("_", "#")))


class Value(NamedTuple):
    kind: ValueKind
    of: tuple[Definition, ...] = ()
    """Several for overloads, or for a class that is written in parts."""
    name: str = ""
    """Dotted, of what is external or a namespace."""
    receiver: Definition | None = None
    """The class that a method was reached through."""
    standard: bool = False


def defined(found: list[Definition], receiver: Definition | None = None) -> Value | None:
    """A prototype counts only where there is no body."""
    bodies = [each for each in found if each.kind != "prototype"]
    return Value("definition", tuple(bodies or found), receiver=receiver) if found else None


def definitions_of(path: str, rows: list[list[Any]]) -> list[Definition]:
    language = language_of(path)
    assert language is not None
    assert language.scopes is not None
    scoping = language.scopes()
    found: list[Definition] = []
    for row in rows:
        scope = Scope(*row)
        parent = found[scope.parent] if found else None
        found.append(Definition(path, scoping, scope, parent, found))
        if parent and scope.name and (not scope.owner or scoping.imports_extensions):
            parent.children.setdefault(scope.name, []).append(found[-1])
    return found
