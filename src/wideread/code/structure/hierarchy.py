"""Types: their members, wherever those are written, and what they inherit from."""

from collections.abc import Callable
from typing import NamedTuple

from wideread.code.structure.definitions import Definition, Value
from wideread.languages.scopes import CALLABLE_KINDS, CALLEE, then

_MOST_ANCESTORS = 200
# Bases from outside that are known to hide no method of a later base.
_EMPTY_BASES = frozenset({"object", "ABC", "Generic", "Protocol"})


class Base(NamedTuple):
    written: str
    relation: str
    value: Value | None

    @property
    def definition(self) -> Definition | None:
        is_ours = self.value and self.value.kind == "definition" and self.value.of[0].kind != "file"
        return self.value.of[0] if self.value and is_ours else None


class Hierarchy:
    def __init__(
        self,
        files: dict[str, Definition],
        value: Callable[[Definition, str], Value | None],
        parts: Callable[[Definition], list[Definition]],
    ) -> None:
        self._files, self._value, self.parts = files, value, parts
        self.owners: dict[Definition, Definition] = {}
        """The type of each method or `impl` block that is written outside it."""
        self._additions: dict[Definition, list[Definition]] = {}
        self._members: dict[Definition, dict[str, list[Definition]]] = {}
        self._bases: dict[Definition, list[Base]] = {}
        self._orders: dict[Definition, list[Definition | None]] = {}

    def attach(self) -> None:
        for each in (each for file in self._files.values() for each in file.in_file):
            if each.scope.owner and each.parent:
                owner = self._value(each.parent, each.scope.owner)
                if owner and owner.kind == "definition":
                    self.owners[each] = owner.of[0]
                    self._additions.setdefault(owner.of[0], []).append(each)
        for known in (self._members, self._bases, self._orders):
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

    def owner_of(self, method: Definition) -> Definition | None:
        parent = method.parent
        if method in self.owners or parent is None:
            return self.owners.get(method)
        return parent if parent.is_type or parent.kind == "object" else self._block_owner(parent)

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
        chain = then(written, CALLEE) if part.scoping.default_exports else written
        found = self._value(part.parent or part, chain)
        return None if found and part in found.of else found

    def lineage(self, owner: Definition, after_in: Definition | None = None) -> list[Definition]:
        """The classes in which a member is looked for, as far as they are all known.

        With `after_in`, those that come after `owner` in that subclass's order, as for `super`.
        """
        order = self._order(after_in or owner)
        if after_in:
            order = order[order.index(owner) + 1 :] if owner in order else []
        return [each for each in order[: order.index(None) if None in order else None] if each]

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
