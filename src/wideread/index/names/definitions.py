"""The scopes and variables of a file, linked to each other, and the values that a chain can have."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, Literal, NamedTuple

from wideread.languages import language_in
from wideread.languages.scope_reader import Scoping
from wideread.languages.scopes import (
    ACCESSOR,
    ALIAS_KINDS,
    CALLABLE_KINDS,
    NOTHING,
    OWN_NAME,
    PATH,
    TYPE_KINDS,
    Binding,
    CallSite,
    Mode,
    Scope,
)

ValueKind = Literal[
    "definition", "instance", "super", "namespace", "many", "table", "keywords", "callback",
    "external", "foreign", "foreign member", "missing", "unknown",
]  # fmt: skip
"""
`external` is a module, class or function from outside the project, and `foreign` an instance of such a class.
`missing` is a member that a known class lacks. `unknown` is the value of a variable that is known only by name.
"""
_BLOCK_SCOPED = (Mode.INFERRED, Mode.TYPED)
_TYPED = (Mode.TYPED, Mode.ANNOTATED)


@dataclass(eq=False, repr=False)
class Definition:
    """A scope or a variable of a file. Two are the same definition only if they are the same object."""

    path: str
    scoping: Scoping
    scope: Scope
    parent: "Definition | None"
    in_file: "list[Definition]"
    """All of its file's scopes, by number. The first is the file itself."""
    children: "dict[str, list[Definition]]" = field(default_factory=dict)
    bindings: list[Binding] = field(default_factory=list)
    """Of a variable, each place where it is given a value."""
    _variables: "dict[str, list[Definition]]" = field(default_factory=dict)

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
    def names_a_type(self) -> bool:
        return self.is_type or self.scope.kind in ALIAS_KINDS

    @property
    def is_only_a_type(self) -> bool:
        """Whether it has no value when the program runs, in a language that erases its types."""
        return self.scope.kind in ("interface", "type", *ALIAS_KINDS)

    @property
    def is_callable(self) -> bool:
        return self.scope.kind in CALLABLE_KINDS or self.scope.kind == "prototype"

    @property
    def is_public(self) -> bool:
        return not self.scope.private and (self.name == "__call__" or not self.name.startswith(("_", "#")))

    @property
    def is_local(self) -> bool:
        return self.parent is not None and self.parent.is_callable

    @property
    def is_in_a_block(self) -> bool:
        """Whether it is a variable that ends before its scope does, as that of a loop or a comprehension."""
        return bool(self.bindings and self.parent and self.scope.end < self.parent.scope.end)

    @property
    def is_overridable_property(self) -> bool:
        return self.kind == "field" and self.bindings[0].mode == Mode.ANNOTATED

    @property
    def has_a_declared_type(self) -> bool:
        return any(binding.mode in _TYPED for binding in self.bindings)

    @property
    def generated_accessors(self) -> set[str]:
        """Of a field, the names of the getters and setters that the build writes for it."""
        entries = self.parent.scope.names.items() if self.parent and self.kind == "field" else ()
        return {
            name.removeprefix(ACCESSOR)
            for name, bindings in entries
            if name.startswith(ACCESSOR) and bindings[0][0] == self.name
        }

    @property
    def arity(self) -> int:
        """The number of its type parameters."""
        return sum(named[0].kind == "type parameter" for named in self.children.values())

    @property
    def qualified_name(self) -> str:
        names = (name for around in self.outwards() for name in (around.name, around.scope.owner) if name)
        return ".".join(reversed(list(names)))

    def arguments_in(self, callee: str, count: int) -> int:
        """Return how many of a call's arguments are for the parameters, and not the receiver, as in `Type::f(it)`."""
        return count - (self.scope.takes_self and PATH in callee.removesuffix(".(").split(".")[-2:])

    def outwards(self) -> "Iterator[Definition]":
        around: Definition | None = self
        while around:
            yield around
            around = around.parent

    def variables(self, name: str) -> "list[Definition]":
        """Return this scope's variables of that name: one for each block that makes one, and one for the rest."""
        if name not in self._variables:
            bindings = list(map(Binding._make, self.scope.names.get(name, ())))
            if self.scoping.shadows:
                # The alternatives of one pattern bind one variable.
                together = (list(made) for _, made in groupby(bindings, lambda binding: binding.holds_from))
                self._variables[name] = [
                    self._variable(name, made, min(made[0].block_end, self.scope.end)) for made in together
                ]
                return self._variables[name]
            blocks: dict[int, list[Binding]] = {}
            for binding in bindings:
                if binding.mode in _BLOCK_SCOPED:
                    blocks.setdefault(min(binding.block_end, self.scope.end), []).append(binding)
            for binding in bindings:
                if binding.mode not in _BLOCK_SCOPED:
                    ends = (end for end, made in blocks.items() if made[0].visible_from <= binding.at < end)
                    blocks.setdefault(min(ends, default=self.scope.end), []).append(binding)
            self._variables[name] = [self._variable(name, made, end) for end, made in blocks.items()]
        return self._variables[name]

    def _variable(self, name: str, bindings: list[Binding], end: int) -> "Definition":
        first = bindings[0]
        start = first.visible_from if first.mode in _BLOCK_SCOPED else self.scope.body
        if end == self.scope.end and not self.is_callable:
            start = 0
        kind = "field" if self.is_type or self.kind in ("object", "variant") else "variable"
        scope = Scope(name, kind, first.line, -1, at=first.at, start=start, end=end, end_line=first.line)
        return Definition(self.path, self.scoping, scope, self, self.in_file, bindings=bindings)

    def variable_at(self, name: str, at: int | None) -> "Definition | None":
        """Return the variable that `name` means at a position, or with none, as a member."""
        if name not in self.scope.names:
            return None
        if at is None:
            return next((found for found in self.variables(name) if found.scope.end == self.scope.end), None)
        visible = (
            found
            for found in self.variables(name)
            if found.scope.start <= at < found.scope.end and at not in range(*found.bindings[0].gap)
        )
        return min(visible, key=lambda found: (found.scope.end, -found.scope.start), default=None)

    def reaching(self, at: int | None) -> list[Binding]:
        """Return the bindings of a variable that may have given it its value at a position in its own scope."""
        before = [binding for binding in self.bindings if at is None or binding.holds_from <= at]
        if typed := [binding for binding in before or self.bindings if binding.mode in _TYPED]:
            return typed[-1:]
        if at is not None:
            sure = [number for number, binding in enumerate(before) if at < binding.block_end]
            before = before[max(sure, default=0) :] or self.bindings
            before = before + [
                binding
                for binding in self.bindings
                if before[0].holds_from <= binding.loop_start <= at < binding.holds_from
            ]
        return [binding for binding in before if binding.chain != NOTHING]

    def scope_at(self, at: int) -> "Definition":
        """Return the innermost scope of the file that holds a position."""
        starts, scopes = self.in_file[0]._by_start
        candidate = scopes[bisect_right(starts, at) - 1]
        return next((around for around in candidate.outwards() if at < around.scope.end), self.in_file[0])

    def starting_at(self, at: int) -> "Definition | None":
        starts, scopes = self.in_file[0]._by_start
        number = bisect_right(starts, at) - 1
        return scopes[number] if number and starts[number] == at else None

    def declared(self, name: str) -> "dict[int, Definition]":
        """Return what the file declares or assigns under a name, by the position of the name."""
        found = {scope.scope.at: scope for scope in self.in_file if scope.name == name}
        for scope in self.in_file:
            for variable in scope.variables(name) if name in scope.scope.names else ():
                for binding in variable.bindings:
                    found.setdefault(binding.at, variable)
        return found

    @cached_property
    def _by_start(self) -> "tuple[list[int], list[Definition]]":
        scopes = sorted(self.in_file, key=lambda scope: scope.scope.start)
        return [scope.scope.start for scope in scopes], scopes


class Value(NamedTuple):
    """What a chain comes to."""

    kind: ValueKind
    of: tuple[Definition, ...] = ()
    """Several for overloads, or for a class that is written in parts."""
    name: str = ""
    """Dotted, of what is external or a namespace."""
    receiver: Definition | None = None
    """The class that a method was reached through."""
    standard: bool = False
    element: "Value | None" = None
    """What a collection holds, or the first argument of a generic type."""
    means: tuple[Definition, ...] = ()
    """What the last name of the chain refers to. For a variable, that is not its value."""
    is_sure: bool = True
    as_extension: bool = False
    """Whether an extension among them is given its receiver before the dot, and not as its first argument."""


UNKNOWN_VALUE = Value("unknown")


def defined(found: list[Definition], receiver: Definition | None = None) -> Value | None:
    """A prototype counts only where there is no body."""
    bodies = [definition for definition in found if definition.kind != "prototype"]
    return (
        Value("definition", tuple(bodies or found), receiver=receiver, means=tuple(found)) if found else None
    )


def file_of(path: str, rows: list[list[Any]], *, with_tests: bool = True) -> Definition:
    language = language_in(path)
    assert language is not None
    assert language.scopes is not None
    scoping = language.scopes()
    found: list[Definition] = []
    for row in rows:
        scope = Scope(*row)
        parent = found[scope.parent] if found else None
        if not with_tests and (scope.for_tests or (parent and parent.scope.for_tests)):
            # An empty scope keeps the numbers of those after it.
            scope = Scope("", "module", scope.line, scope.parent, start=scope.start, for_tests=True)
        found.append(Definition(path, scoping, scope, parent, found))
        is_seen_outside = scope.name and (OWN_NAME + scope.name not in scope.names or scope.at < scope.start)
        if parent and is_seen_outside and (not scope.owner or scoping.imports_extensions):
            parent.children.setdefault(scope.name, []).append(found[-1])
    return found[0]


def agreed(values: Iterable[Value | None]) -> Value | None:
    """Return the value that all of these are, if there is one."""
    distinct = {value and value._replace(means=()) for value in values}
    return distinct.pop() if len(distinct) == 1 else None
