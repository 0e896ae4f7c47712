"""Bare names where a lambda or an extension has a receiver of its own, whose members need no `this`, as in Kotlin."""

from collections.abc import Callable

from wideread.index.names.definitions import Definition, Value, defined
from wideread.index.names.extensions import Extensions
from wideread.index.names.hierarchy import Meaning
from wideread.index.names.members import Members, Wanted

Member = Callable[[Value, str, Wanted, Definition], Value | None]
"""Finds a member of a value for the scope that asks."""


class Receivers:
    """Revises what a name was found to mean by the usual rules of scope."""

    def __init__(self, extensions: Extensions, members: Members, meaning: Meaning, member: Member) -> None:
        self._extensions, self._members, self._meaning, self._member = extensions, members, meaning, member

    def revised(self, scope: Definition, name: str, wanted: Wanted, usual: Value | None) -> Value | None:
        if name == "this":
            nearest = next(
                around for around in scope.outwards() if self._has_one(around) or not around.parent
            )
            return self._receiver(nearest) if nearest.scope.receiver else usual
        is_local = usual and usual.means and usual.means[0].is_local and not usual.means[0].scope.receiver
        if wanted is Wanted.TYPE or is_local:
            return _called(usual, wanted)
        is_in_doubt = False
        for around in filter(self._has_one, scope.outwards()):
            receiver = self._receiver(around)
            found = receiver and self._member(receiver, name, wanted, scope)
            if found and found.means and (found.is_sure or not (usual and usual.means)):
                break
            is_in_doubt |= not around.is_type
        else:
            found = self._at_the_top(scope, name, wanted, usual)
        if found and (is_in_doubt or not found.means) and self._has_a_rival(scope, name, found):
            return found._replace(is_sure=False) if found.means else None
        return _called(found, wanted)

    def _has_one(self, scope: Definition) -> bool:
        """A lambda has the receiver that its function type declares, which may be none."""
        expected = self._written(scope) if scope.scope.receiver and not scope.name else None
        if expected and expected.of and expected.of[0].kind == "prototype":
            return bool(expected.of[0].scope.receiver)
        return scope.is_type or bool(scope.scope.receiver)

    def _receiver(self, scope: Definition) -> Value | None:
        if scope.is_type:
            return Value("instance", (scope,))
        value = self._written(scope)
        if value and value.of and value.of[0].kind == "prototype" and not scope.name:
            value = self._written(value.of[0])
        return value._replace(means=()) if value and value.is_sure and value.kind != "unknown" else None

    def _written(self, scope: Definition) -> Value | None:
        written_in = scope if scope.name else scope.parent or scope
        return self._meaning(written_in, scope.scope.receiver, None, scope.scope.start)

    def _at_the_top(self, scope: Definition, name: str, wanted: Wanted, usual: Value | None) -> Value | None:
        """Any file of the package can add an overload, or declare what the imports' reader took for a local name."""
        known = [found for found in (usual.means if usual else ()) if not found.scope.receiver]
        files = (holder for holder in self._extensions.holders_of(name) if holder.kind == "file")
        values = (self._members.here(file, name, wanted, None, None, None) for file in files)
        shared = {
            found: value
            for value in filter(None, values)
            for found in value.means
            if found.scoping is scope.scoping
            and not found.scope.receiver
            and self._extensions.can_see(scope, found)
        }
        if not known and len(shared) == 1 and (only := next(iter(shared))).bindings:
            return shared[only]
        if not known and any(found.bindings for found in shared):
            return Value("unknown", means=tuple(shared))
        if all(found.is_callable for found in known) and (known or shared):
            return defined(list(dict.fromkeys([*known, *shared])))
        return usual if known or not (usual and usual.means) else usual._replace(is_sure=False)

    def _has_a_rival(self, scope: Definition, name: str, found: Value) -> bool:
        """Return True if a receiver that we do not know could have a member or an extension of that name."""
        own = {meant.parent for meant in found.means}
        holders = (
            holder for holder in self._extensions.holders_of(name) if holder.is_type and holder not in own
        )
        extensions = self._extensions.visible(scope, name)
        return any(holder.name != name for holder in holders) or not set(extensions) <= set(found.means)


def _called(value: Value | None, wanted: Wanted) -> Value | None:
    """A variable that cannot be called does not hide a function."""
    is_a_variable = value and wanted is Wanted.CALLEE and value.means and value.means[0].bindings
    can_be_called = value and value.of and value.of[0].kind == "prototype"
    return value._replace(is_sure=False) if value and is_a_variable and not can_be_called else value
