"""The calls that a function makes, as far as they can be resolved without running it."""

from collections.abc import Iterator
from typing import NamedTuple

from wideread.index.names.definitions import Definition, Value, defined
from wideread.index.names.resolver import Resolver
from wideread.languages.scopes import CALLABLE_KINDS, CALLEE, CallSite


class Callee(NamedTuple):
    """What a call runs."""

    definition: Definition | None
    """A function, a file's own statements, or a class that has no constructor. None if external."""
    receiver: Definition | None = None
    external: str = ""
    is_sure: bool = True
    """False where overloads leave open which body runs."""


class ResolvedCall(NamedTuple):
    """A call whose callee is known."""

    callee: Callee
    line: int
    conditional: bool


class Calls:
    """Resolves the calls of each function that it is asked about, once."""

    def __init__(self, resolver: Resolver, include_external: bool) -> None:
        self._resolver, self._include_external = resolver, include_external
        self._made: dict[Callee, list[ResolvedCall]] = {}

    def made_by(self, caller: Callee) -> list[ResolvedCall]:
        """In the order of the source."""
        if caller not in self._made:
            is_open = caller.definition and caller.is_sure and not caller.definition.is_type
            self._made[caller] = list(self._resolved(caller)) if is_open else []
        return self._made[caller]

    def _resolved(self, caller: Callee) -> Iterator[ResolvedCall]:
        for scope, site in sites_in(caller.definition):
            value = self._resolver.value(scope, f"{site.callee}.{CALLEE}", caller.receiver, site.at)
            count = (
                value.of[0].arguments_in(site.callee, site.arguments)
                if value and value.of
                else site.arguments
            )
            if callee := self.callee(value, count):
                yield ResolvedCall(callee, site.line, site.conditional)

    def callee(self, value: Value | None, arguments: int = -1) -> Callee | None:
        if value is None or value.kind in ("many", "table", "namespace"):
            return None
        if value.kind == "external":
            return (
                Callee(None, external=value.name) if self._include_external and not value.standard else None
            )
        first = value.of[0]
        if value.kind == "instance":
            method = self._resolver.lookup.member(value, "__call__")
            return self.callee(method) if method and method.kind == "definition" else None
        if first.is_type:
            return self._constructor(value, arguments)
        return _overload(value, arguments) if first.kind in (*CALLABLE_KINDS, "prototype") else None

    def _constructor(self, value: Value, arguments: int) -> Callee | None:
        made, hierarchy = value.of[0], self._resolver.hierarchy
        if not made.scoping.has_constructors:
            return None
        lineage = hierarchy.lineage(made, value.receiver if value.kind == "super" else None)
        for each in lineage if made.scoping.redefines else lineage[:1]:
            members = (member for named in hierarchy.members(each).values() for member in named)
            if found := defined([m for m in members if m.kind == "constructor"], value.receiver or made):
                return _overload(found, arguments)
        return None if value.kind == "super" else Callee(made)


def _overload(value: Value, arguments: int) -> Callee | None:
    if value.of[0].scoping.redefines:
        return Callee(value.of[-1], value.receiver)
    fitting = [each for each in value.of if arguments < 0 or each.scope.least <= arguments <= each.scope.most]
    return Callee(fitting[0], value.receiver, is_sure=len(fitting) == 1) if fitting else None


def sites_in(function: Definition | None) -> Iterator[tuple[Definition, CallSite]]:
    """Its own, and those of the nameless functions in it, each with the scope that it is written in."""
    pending = [(function, site) for site in reversed(function.sites)] if function else []
    while pending:
        scope, site = pending.pop()
        if site.callee[0] == "#":
            inner = scope.in_file[int(site.callee[1:])]
            sites = reversed(inner.sites)
            pending += [
                (inner, each._replace(conditional=each.conditional or site.conditional)) for each in sites
            ]
        else:
            yield scope, site
