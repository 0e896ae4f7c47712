"""Whether one mention of a name refers to one definition: surely, possibly, or not."""

from functools import cached_property
from posixpath import dirname
from typing import Literal

from wideread.index.names.definitions import Definition, Value
from wideread.index.names.members import Wanted
from wideread.index.names.overloads import are_twins, fitting, may_override
from wideread.index.names.resolver import Resolver
from wideread.languages.mentions import IMPORTED, Mention
from wideread.languages.scopes import ARITY, CALLEE, FIXTURE, KEYWORDS, OPTIONAL, TYPE

Verdict = Literal["certain", "possible"] | None
"""None rules the mention out."""
_STANDS_FOR_ITS_FOLDER = ("__init__", "index", "mod", "lib")
_ROOTS_OF_ERRORS = {"BaseException", "Error", "Exception", "Throwable"}


class Judge:
    """Judges mentions against one symbol, which may be declared in several places, as overloads of it are."""

    def __init__(self, resolver: Resolver, declarations: tuple[Definition, ...]) -> None:
        self._resolver, self._hierarchy = resolver, resolver.hierarchy
        self.declarations, self.target = declarations, declarations[0]
        self._owner = self._hierarchy.owner_of(self.target)
        self._related: dict[Definition, bool] = {}

    def verdict(self, scope: Definition, word: str, mention: Mention, at: int) -> Verdict:
        value = meaning_of(self._resolver, scope, word, mention, at)
        if value is None or not (value.means or value.kind in ("missing", *_FROM_OUTSIDE)):
            return self._unresolved(scope, mention)
        if value.means:
            return self._resolved(scope, mention, value, at)
        if not value.is_sure or self._may_be_mistaken(value) or self._may_be_reached(scope, value):
            return self._unresolved(scope, mention, may_be_a_module=value.kind == "external")
        return self._unresolved(scope, mention) if value.kind == "missing" and self._may_have(value) else None

    def overrides(self, other: Definition) -> bool:
        """Return True if a member overrides or implements the symbol, or the other way round."""
        if other not in self._related:
            self._related[other] = self._is_related(other) or are_twins(self._resolver, other, self.target)
        return self._related[other]

    def meets_in(self, heir: Definition, other: Definition) -> bool:
        """Return True if a type that inherits the symbol also inherits, or has to implement, another method."""
        theirs, scoping = self._hierarchy.owner_of(other), other.scoping
        if theirs is None or (scoping.overloads and not may_override(self._resolver, other, self.target)):
            return False
        is_by_shape = scoping.structural_types or scoping.dynamic
        return theirs in self._hierarchy.ancestors(heir) or (is_by_shape and self._satisfies(heir, theirs))

    def is_given_as(self, parameter: Definition) -> bool:
        """Return True if a test runner passes the symbol to any parameter that has its name."""
        is_a_parameter = (
            parameter.is_local and parameter.parent and parameter.scope.at < parameter.parent.scope.body
        )
        return bool(self.target.scope.signature == FIXTURE and is_a_parameter)

    def _resolved(self, scope: Definition, mention: Mention, value: Value, at: int) -> Verdict:
        means = value.means
        if value.kind != "definition" and len(means) > 1 and scope.scoping is not means[0].scoping:
            means = _accessors_for(mention, means)
        elif scope.scoping.overloads and value.kind == "definition" and means[0].is_callable:
            as_extension = value.as_extension or scope.scoping.implicit_receivers
            means = fitting(self._resolver, scope, means, mention.arguments, at, as_extension=as_extension)
            if not means:
                return "possible" if self.target in value.means else self._unresolved(scope, mention)
        if mention.qualifies and value.kind == "instance" and value.of[0].name == mention.chain:
            means = self._property_or_type(value, mention.qualifies)
        if any(found in self.declarations for found in means):
            is_only = len(means) == 1 or all(found in self.declarations for found in means)
            return "certain" if value.is_sure and is_only else "possible"
        if scope.scoping.erases_interfaces and value.is_sure and any(map(self._is_in_line, means)):
            return "certain"
        if any(self.overrides(found) or self.is_given_as(found) or self._fits(found) for found in means):
            return "possible"
        return None if value.is_sure else self._unresolved(scope, mention)

    def _property_or_type(self, value: Value, member: str) -> tuple[Definition, ...]:
        """In `Color.Red`, where a property is named for its type, it depends on whether the member is static."""
        found = self._resolver.members.inherited(value.of[0], member, Wanted.VALUE, None)
        if found is None:
            return value.means
        return value.of if value.of[0].kind == "enum" else (*value.means, *value.of)

    def _may_be_reached(self, scope: Definition, value: Value) -> bool:
        """Return True if a value from outside may have the symbol: as an extension, or once it is cast by a test."""
        if self.target.scope.receiver or (self.target.scoping is not scope.scoping and self._owner is None):
            return value.kind != "namespace"
        return (
            scope.scoping.implicit_receivers and value.kind == "foreign member" and bool(self._foreign_bases)
        )

    def _unresolved(self, scope: Definition, mention: Mention, *, may_be_a_module: bool = False) -> Verdict:
        """Judge by the form of the mention alone."""
        target, scoping = self.target, scope.scoping
        steps = [step for step in mention.chain.split(".") if step not in (CALLEE, TYPE)]
        if not self._is_visible_from(scope) or not self._suits(mention):
            return None
        if KEYWORDS in steps:
            return "possible" if target.bindings and target.parent and target.parent.kind != "file" else None
        if mention.kind == "import" or (steps[0].startswith("@") and len(steps) == 1):
            return "possible"
        if len(steps) == 1:
            return "possible" if self._owner is None or scoping.implicit_this else None
        # A receiver that we do not know may be a module only where modules are values.
        is_reachable = (
            self._owner or target.scope.owner or scoping.dynamic or target.is_type or not scoping.private_to
        ) or (target.scoping.implicit_receivers and (target.scope.receiver or scoping is not target.scoping))
        return (
            "possible"
            if (is_reachable or may_be_a_module) and (target.scope.receiver or not target.is_local)
            else None
        )

    def _is_visible_from(self, scope: Definition) -> bool:
        target = self.target
        if (target.is_local and not target.bindings) or target.name.startswith("#"):
            return scope.path == target.path
        is_private = target.scope.private or (
            target.scoping.private_to == "folder" and target.name[:1].islower()
        )
        if not is_private or not target.scoping.private_to:
            return True
        same_folder = dirname(scope.path) == dirname(target.path)
        return same_folder if target.scoping.private_to == "folder" else scope.path in self._own_files

    @cached_property
    def _own_files(self) -> set[str]:
        """A private member of a partial class can be used in each of its parts."""
        types = (around for around in self.target.outwards() if around.is_type)
        return {self.target.path, *(part.path for owner in types for part in self._hierarchy.parts(owner))}

    def _suits(self, mention: Mention) -> bool:
        """Return False if a compiler would refuse this use of the symbol."""
        target, scoping = self.target, self.target.scoping
        if scoping.dynamic:
            return not (mention.chain.endswith(TYPE) and self._owner)
        if mention.chain.endswith(TYPE):
            return target.names_a_type
        is_called = mention.chain.endswith(CALLEE)
        is_either = mention.kind == "import" or target.is_type or target.name not in mention.chain.split(".")
        if scoping.calls_only_methods and not is_either and is_called != target.is_callable:
            return False
        if mention.arguments is None or not target.is_callable:
            return not (mention.kind == "write" and target.kind == "function" and scoping.structural_types)
        # One call that gives several values can be all the arguments of another.
        is_spread = (
            scoping.structural_types and len(mention.arguments) == 1 and mention.arguments[0].endswith(")")
        )
        return is_spread or target.scope.least <= len(mention.arguments) <= target.scope.most + bool(
            target.scope.receiver
        )

    def _may_be_mistaken(self, value: Value) -> bool:
        """Return True if what seems to be external may be ours, reached by a route that we could not follow."""
        if value.kind in ("missing", "namespace"):
            return False
        *before, _ = value.name.replace("/", ".").split(".")
        if not before:
            return value.kind == "external" and self._owner is None and not self.target.is_local
        if self._owner and self._owner.qualified_name.startswith("JSX."):
            return before == ["element"]
        if self._owner:
            holder = before[-1]
            return (holder == self._owner.name and not value.standard) or holder in self._foreign_bases
        return value.kind == "external" and not value.standard and self._may_lie_in(before)

    def _may_lie_in(self, module: list[str]) -> bool:
        """Return True if a module that we could not find is named for the symbol's file, or may pass the symbol on."""
        *folders, file = self.target.path.split("/")
        stem = file.partition(".")[0]
        if self.target.scoping.dynamic:
            # A search path or a bundler's alias can lead to any folder above it.
            return any(part.lstrip("@~#$") in (*folders, stem) for part in module)
        return (folders[-1] if folders and stem in _STANDS_FOR_ITS_FOLDER else stem) in module

    @cached_property
    def _foreign_bases(self) -> set[str]:
        """The types from outside the project through which the symbol can be reached: by a call, or once narrowed."""
        target = self.target
        is_reached = target.is_callable or target.is_overridable_property or target.scoping.dynamic
        kin = self._hierarchy.ancestors(self._owner) if self._owner and is_reached else ()
        bases = (base for owner in kin for base in self._hierarchy.bases(owner) if not base.definition)
        names = {base.written.rpartition(".")[2].partition(ARITY)[0] for base in bases}
        is_an_error = any(name.endswith(("Error", "Exception")) for name in names)
        return names | _ROOTS_OF_ERRORS if is_an_error else names

    def _may_have(self, missing: Value) -> bool:
        """Return True if a value whose class lacks the member may have it all the same, from the symbol's class."""
        lacking, owner = missing.of[0], self._owner
        if self._resolver.members.inherited(lacking, "__getattr__", Wanted.CALLEE, None):
            return True
        if owner is None:
            return lacking.scoping.imports_extensions or bool(self.target.scope.owner)
        if None not in self._hierarchy.order(lacking):
            return True
        # It is likely from the base that is outside the project, unless it is ours by a subclass.
        unknown_bases = (
            base for kin in self._hierarchy.ancestors(lacking) for base in self._hierarchy.bases(kin)
        )
        is_unresolved = any(base.value is None or not base.value.is_sure for base in unknown_bases)
        return is_unresolved or lacking in self._hierarchy.ancestors(owner)

    def _is_in_line(self, other: Definition) -> bool:
        """Return True for a member that the symbol overrides, or the reverse. TypeScript takes the two for one."""
        mine, theirs = self._owner, self._hierarchy.owner_of(other)
        if mine is None or theirs is None or mine is theirs or not self._may_be_kin(other):
            return False
        return mine in self._hierarchy.ancestors(theirs) or theirs in self._hierarchy.ancestors(mine)

    def _may_be_kin(self, other: Definition) -> bool:
        """A type parameter lies in its type as a member does, but is not inherited."""
        return other.name == self.target.name and "type parameter" not in (other.kind, self.target.kind)

    def _is_related(self, other: Definition) -> bool:
        mine, theirs = self._owner, self._hierarchy.owner_of(other)
        if mine is None or theirs is None or mine is theirs or not self._may_be_kin(other):
            return False
        if other.scoping.family != self.target.scoping.family:
            return False
        if other.scoping.overloads and not may_override(self._resolver, other, self.target):
            return False
        if other.scoping.structural_types:
            return other.is_callable and (self._satisfies(mine, theirs) or self._satisfies(theirs, mine))
        if self._is_in_line(other):
            return True
        if other.scoping.erases_interfaces:
            # The compiler takes all that implement one member for one symbol.
            shared = self._hierarchy.ancestors(mine) & self._hierarchy.ancestors(theirs)
            return any(self._resolver.members.own(base, other.name, Wanted.VALUE, None) for base in shared)
        return other.scoping.dynamic and (self._satisfies(mine, theirs) or self._satisfies(theirs, mine))

    def _fits(self, other: Definition) -> bool:
        """Return True for a member of a TypeScript interface whose shape the symbol's class or object has."""
        mine, shape = self._owner, self._hierarchy.owner_of(other)
        if not (mine and shape and shape.is_only_a_type) or mine.is_only_a_type:
            return False
        if not other.scoping.erases_interfaces or other.name != self.target.name:
            return False
        asked = self.member_names(shape)
        needed = {name for name in asked if name.isidentifier() and OPTIONAL + name not in asked}
        return None in self._hierarchy.order(mine) or needed <= self.member_names(mine)

    def member_names(self, owner: Definition) -> set[str]:
        return {
            name
            for kin in self._hierarchy.ancestors(owner)
            for name in (*kin.scope.names, *self._hierarchy.members(kin))
            if not any(child.kind == "type parameter" for child in kin.children.get(name, ()))
        }

    def _satisfies(self, owner: Definition, interface: Definition) -> bool:
        """Return True if a type has every method of an interface, although it does not say that it implements it."""
        if interface.kind != "interface":
            return False
        return self._methods(interface) <= self._methods(owner)

    def _methods(self, owner: Definition) -> set[tuple[str, int]]:
        return {
            (name, len(members[0].scope.takes))
            for ancestor in self._hierarchy.ancestors(owner)
            for name, members in self._hierarchy.members(ancestor).items()
            if members[0].is_callable
        }


_FROM_OUTSIDE = ("external", "foreign", "foreign member", "namespace")


def meaning_of(resolver: Resolver, scope: Definition, word: str, mention: Mention, at: int) -> Value | None:
    if mention.chain.startswith(IMPORTED):
        return resolver.exports.in_import(scope, word, mention.chain)
    return resolver.meaning(scope, mention.chain, None, at)


def _accessors_for(mention: Mention, accessors: tuple[Definition, ...]) -> tuple[Definition, ...]:
    """Return the setters for a property that is written to, and else the getters."""
    return (
        tuple(found for found in accessors if bool(found.scope.takes) == (mention.kind == "write"))
        or accessors
    )
