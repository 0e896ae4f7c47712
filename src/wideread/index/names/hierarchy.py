"""Types: their members, wherever those are written, and what they inherit from."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from wideread.index.names.definitions import Definition, Value
from wideread.languages.scopes import CALLABLE_KINDS, INSTANCE, TYPE, then

Meaning = Callable[[Definition, str, Definition | None, int | None], Value | None]
"""Evaluates a chain that is written in a scope, given the class of `self` and the position."""
_MOST_ANCESTORS = 200
# Bases from outside that are known to hide no method of a later base.
_EMPTY_BASES = frozenset({"object", "ABC", "Generic", "Protocol"})


class Base(NamedTuple):
    """A type that another is declared to extend or implement."""

    written: str
    relation: str
    value: Value | None

    @property
    def definition(self) -> Definition | None:
        is_ours = (
            self.value and self.value.kind in ("definition", "instance") and self.value.of[0].kind != "file"
        )
        return self.value.of[0] if self.value and is_ours else None


class Hierarchy:
    """`parts` gives the places in which one type is written."""

    def __init__(self, meaning: Meaning, parts: Callable[[Definition], list[Definition]]) -> None:
        self._meaning, self.parts = meaning, parts
        self.owners: dict[Definition, Definition] = {}
        """The type of each method or `impl` block that is written outside it."""
        self._additions: dict[Definition, list[Definition]] = {}
        self._members: dict[Definition, dict[str, list[Definition]]] = {}
        self._bases: dict[Definition, list[Base]] = {}
        self._orders: dict[Definition, list[Definition | None]] = {}

    def attach(self, files: Iterable[Definition]) -> None:
        """Give each type the methods that these files write outside it."""
        additions = [
            scope
            for file in files
            for scope in file.in_file
            if scope.scope.owner and not scope.scope.receiver
        ]
        for addition in additions:
            owner = addition.parent and self._meaning(
                addition.parent, f"{addition.scope.owner}.{TYPE}", None, None
            )
            if (
                owner
                and addition.parent
                and addition.kind == "impl"
                and owner.of
                and owner.of[0].kind == "alias"
            ):
                owner = self._meaning(addition.parent, f"{addition.scope.owner}.{INSTANCE}", None, None)
            if owner and owner.kind in ("definition", "instance"):
                self.owners[addition] = owner.of[0]
                self._additions.setdefault(owner.of[0], []).append(addition)
        for known in (self._members, self._bases, self._orders) if additions else ():
            known.clear()

    def members(self, owner: Definition) -> dict[str, list[Definition]]:
        if owner not in self._members:
            found = self._members[owner] = {}
            blocks = [] if owner.kind in CALLABLE_KINDS else self.parts(owner)
            for each in [*blocks, *self._additions.get(owner, ())]:
                is_block = each in blocks or each.kind == "impl"
                for name, members in each.children.items() if is_block else [(each.name, [each])]:
                    found.setdefault(name, []).extend(members)
        return self._members[owner]

    def additions(self, owner: Definition) -> list[Definition]:
        """Return the methods and `impl` blocks that are written outside a type."""
        return self._additions.get(owner, [])

    def owner_of(self, method: Definition) -> Definition | None:
        parent = method.parent
        if method in self.owners or parent is None:
            return self.owners.get(method)
        return parent if parent.is_type or parent.kind in ("object", "variant") else self._block_owner(parent)

    def _block_owner(self, block: Definition) -> Definition | None:
        return self.owners.get(block) if block.kind == "impl" else None

    def class_around(self, scope: Definition | None) -> Definition | None:
        while scope and not scope.is_type:
            if owner := self.owner_of(scope):
                return owner
            # A JavaScript function that has methods is their constructor.
            if scope in self._additions:
                return scope
            scope = scope.parent
        return scope

    def bases(self, owner: Definition) -> list[Base]:
        if owner not in self._bases:
            self._bases[owner] = []
            self._bases[owner] = [
                Base(written, relation, self._base(part, written))
                for part in [*self.parts(owner), *self._additions.get(owner, ())]
                for written, relation in part.scope.bases
                if relation != "using"
            ]
        return self._bases[owner]

    def _base(self, part: Definition, written: str) -> Value | None:
        scope, at = part.parent or part, part.scope.start
        found = self._meaning(scope, written if part.kind == "object" else then(written, TYPE), None, at)
        if found and found.of and found.of[0].kind in ("alias", "file"):
            found = self._meaning(scope, then(written, INSTANCE), None, at)
        return None if found and part in found.of else found

    def lineage(self, owner: Definition, after_in: Definition | None = None) -> list[Definition]:
        """Return the classes in which a member is looked for, as far as they are all known."""
        order = self.order(owner, after_in)
        return [found for found in order[: order.index(None) if None in order else None] if found]

    def order(self, owner: Definition, after_in: Definition | None = None) -> list[Definition | None]:
        """Return all of those classes, with None for each that is unknown.

        With `after_in`, they are those that come after `owner` in that subclass's order, as for `super`.
        """
        order = self._order(after_in or owner)
        return order if not after_in else order[order.index(owner) + 1 :] if owner in order else []

    def ancestors(self, owner: Definition) -> set[Definition]:
        """Return a type with all that it extends or implements."""
        found, pending = {owner}, [owner]
        while pending:
            new = {base.definition for base in self.bases(pending.pop()) if base.definition} - found
            found |= new
            pending += new
        return {part for ancestor in found for part in self.parts(ancestor)}

    def _order(self, owner: Definition) -> list[Definition | None]:
        """Depth first, with a shared base after all who share it. None stands for an unknown base."""
        if owner not in self._orders:
            visited: list[Definition | None] = []
            pending: list[tuple[Definition | None, tuple[Definition, ...]]] = [(owner, ())]
            while pending and len(visited) < _MOST_ANCESTORS:
                each, below = pending.pop()
                if each not in below:
                    visited.append(each)
                    if each:
                        bases = filter(lambda base: _may_define(owner, base), reversed(self.bases(each)))
                        pending += [(base.definition, (*below, each)) for base in bases]
            self._orders[owner] = [
                each for at, each in enumerate(visited) if each is None or each not in visited[at + 1 :]
            ]
        return self._orders[owner]


def _may_define(owner: Definition, base: Base) -> bool:
    if base.definition:
        return base.relation == "extends" or not owner.scoping.erases_interfaces
    is_empty = base.written.rpartition(".")[2] in _EMPTY_BASES
    return base.relation == "extends" and not is_empty and not owner.scoping.structural_types
