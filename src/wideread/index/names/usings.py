"""The types that a name can mean through the namespaces around it and the usings that open others, as in C#."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from wideread.index.names.definitions import UNKNOWN_VALUE, Definition, Value, defined
from wideread.index.names.hierarchy import Hierarchy, Meaning
from wideread.index.names.members import Members, Wanted
from wideread.languages.scope_reader import Scoping
from wideread.languages.scopes import ARITY, RENAMED, TYPE, WHOLE, then


class _Table(NamedTuple):
    """What all the files of a language declare outside their types."""

    types: dict[str, list[Definition]]
    """By full name. A namespace is there too, with no definition."""
    names: set[str]
    global_usings: list[Definition]


class Usings:
    """Looks a name up once the classes around it are found to lack it."""

    def __init__(
        self, files: dict[str, Definition], hierarchy: Hierarchy, members: Members, meaning: Meaning
    ) -> None:
        self._files, self._hierarchy, self._members, self._meaning = files, hierarchy, members, meaning
        self._table: Callable[[Scoping], _Table] = cache(self._find_table)
        self._opened = cache(self._find_opened)

    def visible(self, scope: Definition, name: str, wanted: Wanted) -> Value | None:
        word = name.partition(ARITY)[0]
        for namespace, holders in self._levels(scope):
            if wanted is not Wanted.CALLEE and (found := self.member(scope, namespace, name)):
                return found
            for holder in holders:
                if alias := holder.variable_at(RENAMED + name, None):
                    return self._meaning(holder, then(alias.bindings[0].chain, TYPE), None, None)
            values = [
                self._through(scope, used, name, wanted)
                for holder in holders
                for used in self._opened(holder)
            ]
            if found := _together([value for value in values if value and value.means]):
                return found
        if word in self._table(scope.scoping).names:
            return None  # The project's file may open its namespace.
        may_be_inherited = wanted is not Wanted.TYPE and any(map(self._has_unseen_members, scope.outwards()))
        return Value(
            "external", name=word, standard=True, element=UNKNOWN_VALUE if may_be_inherited else None
        )

    def member(self, asker: Definition, namespace: str, name: str) -> Value | None:
        word, _, arity = name.partition(ARITY)
        qualified = f"{namespace}.{word}".lstrip(".")
        found = self._table(asker.scoping).types.get(qualified)
        if found == []:
            return Value("namespace", name=qualified)
        types = [candidate for candidate in found or () if candidate.arity == int(arity or 0)]
        own = [candidate for candidate in types if candidate.path == asker.path]
        if value := defined(self._hierarchy.parts(own[0]) if own else types):
            # Several projects can declare one name.
            return value._replace(is_sure=len(value.of) == len(self._hierarchy.parts(value.of[0])))
        return None

    def opened(self, scope: Definition) -> set[str]:
        """Return the namespaces and the types whose names a scope can use without saying where they are."""
        levels = list(self._levels(scope))
        used = (name for _, holders in levels for holder in holders for name in self._opened(holder))
        return {*(namespace for namespace, _ in levels), *used}

    def _through(self, scope: Definition, used: str, name: str, wanted: Wanted) -> Value | None:
        """`using static` opens a type."""
        if types := self._table(scope.scoping).types.get(used):
            return self._members.inherited(types[0], name.partition(ARITY)[0], wanted, types[0])
        return None if wanted is Wanted.CALLEE else self.member(scope, used, name)

    def _levels(self, scope: Definition) -> Iterator[tuple[str, list[Definition]]]:
        """Yield each namespace around a scope, from the inside out, with the scopes that hold its usings."""
        blocks = {around.qualified_name: around for around in scope.outwards() if around.kind == "namespace"}
        namespace = next(iter(blocks), "")
        while namespace:
            yield namespace, [blocks[namespace]] if namespace in blocks else []
            namespace = namespace.rpartition(".")[0]
        yield "", [scope.in_file[0], *self._table(scope.scoping).global_usings]

    def _find_opened(self, holder: Definition) -> list[str]:
        """A using inside a namespace may be written from there."""
        prefixes = [f"{namespace}.".lstrip(".") for namespace, _ in self._levels(holder)]
        names = (prefix + used.partition(ARITY)[0] for used, _ in holder.scope.bases for prefix in prefixes)
        return [name for name in names if name in self._table(holder.scoping).types]

    def _has_unseen_members(self, scope: Definition) -> bool:
        """The other parts of a partial class are often generated."""
        return scope.is_type and (scope.scope.signature != WHOLE or None in self._hierarchy.order(scope))

    def _find_table(self, scoping: Scoping) -> _Table:
        table = _Table({}, set(), [])
        for scope in (s for file in self._files.values() if file.scoping is scoping for s in file.in_file):
            if scope.kind == "global":
                table.global_usings.append(scope)
            elif scope.is_type and scope.parent and scope.parent.kind in ("file", "namespace"):
                table.names.add(scope.name)
                table.types.setdefault(name := scope.qualified_name, []).append(scope)
                while name := name.rpartition(".")[0]:
                    table.types.setdefault(name, [])
        return table


def _together(values: list[Value]) -> Value | None:
    """Several usings can give overloads of one method. Any other name that they share is in doubt."""
    means = list(dict.fromkeys(found for value in values for found in value.means))
    if not values or len(means) == len(values[0].means):
        return values[0] if values else None
    are_overloads = all(found.is_callable for found in means)
    return defined(means) if are_overloads else Value("unknown", means=tuple(means), is_sure=False)


def with_arity(value: Value | None, name: str) -> Value | None:
    """Keep those of a name's definitions that have as many type parameters as it was given arguments."""
    if value is None or value.kind != "definition" or len(value.means) < 2:
        return value
    arity = int(name.partition(ARITY)[2] or 0)
    kept = tuple(found for found in value.means if found.arity == arity or not (arity or found.is_type))
    return value._replace(of=kept, means=kept) if kept else value
