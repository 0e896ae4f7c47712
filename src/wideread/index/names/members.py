"""What a scope or a type holds under a name, by itself or by inheritance, and the values of its variables."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from wideread.index.names.definitions import UNKNOWN_VALUE, Definition, Value, agreed, defined
from wideread.index.names.hierarchy import Hierarchy, Meaning
from wideread.index.names.modules import Modules
from wideread.languages import scopes


class Wanted(Enum):
    """What the step after a name asks of it. It chooses among a variable, a method and a type of one name."""

    VALUE = auto()
    CALLEE = auto()
    TYPE = auto()
    MACRO = auto()
    WHATEVER = auto()

    @classmethod
    def after(cls, steps: Sequence[str], number: int) -> "Wanted":
        step = steps[number + 1] if number + 1 < len(steps) else ""
        if step in (scopes.INSTANCE, scopes.TYPE, scopes.PATH):
            return cls.TYPE
        if step in (scopes.MACRO, scopes.WHATEVER):
            return cls.MACRO if step == scopes.MACRO else cls.WHATEVER
        is_called = step in (scopes.CALL, scopes.CALLEE) or step.startswith((scopes.RESULT, scopes.ARGUMENT))
        return cls.CALLEE if is_called else cls.VALUE


class Members:
    """Looks into one scope or type at a time. A variable's value is a chain, which `meaning` evaluates."""

    def __init__(self, modules: Modules, hierarchy: Hierarchy, meaning: Meaning) -> None:
        self._modules, self._hierarchy, self._meaning = modules, hierarchy, meaning
        self.is_set_outside: Callable[[Definition], bool] = lambda field: False
        """Tells whether code outside its class assigns to a field. Only a search of the project can say."""

    def of(self, value: Value, name: str, wanted: Wanted) -> Value | None:
        """Return a member of a class, an object or an instance."""
        owner = value.of[0]
        if owner.is_callable and value.kind == "definition" and name in ("call", "apply"):
            return value
        if owner.kind == "alias":
            aliased = self.held(owner, scopes.ALIASED)
            return self.of(aliased, name, wanted) if aliased and aliased.of else None
        receiver = value.receiver if value.kind == "super" else owner
        found = self.inherited(owner, name, wanted, receiver, after=value.kind == "super")
        others = (self.own(part, name, wanted, receiver) for part in value.of[1:] if not part.is_callable)
        return found or next(filter(None, others), None) or Value("missing", (owner,))

    def across_languages(self, value: Value, name: str, asker: Definition) -> Value | None:
        """Return a member that `name` is not the name of, as a Kotlin property is not called `getName`."""
        owner = value.of[0]
        if name in ("Companion", "INSTANCE") and owner.scoping.implicit_receivers:
            return value
        words = asker.scoping.other_names(name) if asker.scoping.other_names else []
        wanted = Wanted.CALLEE if asker.scoping.implicit_receivers else Wanted.VALUE
        values = filter(None, (self.inherited(owner, word, wanted, owner) for word in words))
        means = [found for member in values for found in member.means if found.scoping is not asker.scoping]
        if not means:
            return None
        # A getter comes before a setter. Which of them is meant depends on whether the name is written to.
        held = self.held(means[0], scopes.RETURNED) if means[0].is_callable else None
        return _named(held, *means)

    def held(self, scope: Definition, name: str, receiver: Definition | None = None) -> Value | None:
        """Return the value of one of a scope's own entries, such as what it returns."""
        variable = scope.variable_at(name, None)
        return self._value_of(variable, receiver, None) if variable else None

    def in_package(
        self, file: Definition, name: str, wanted: Wanted, at: int | None, flows: int | None
    ) -> Value | None:
        package = self._modules.package_of(file)
        children = [child for part in package for child in part.children.get(name, ())]
        if file.scoping.namespaced and children:
            return defined([child for child in children if child.kind == "function"])
        if len(package) > 1 and children:
            # Files for different platforms each have a definition of their own.
            found = defined([child for child in children if child.path == file.path] or children)
            return found and found._replace(means=tuple(children))
        found = self.here(file, name, wanted, None, at, flows)
        is_in_a_block = found and found.means and found.means[0].is_in_a_block
        if found and self._modules.bound(file, name) and found.kind != "definition" and not is_in_a_block:
            return None  # The variable only stands in for an import that failed.
        others = (self.here(part, name, wanted, None, None, None) for part in package if part is not file)
        return found or next(filter(None, others), None)

    def here(
        self,
        scope: Definition,
        name: str,
        wanted: Wanted,
        receiver: Definition | None,
        at: int | None,
        flows: int | None,
    ) -> Value | None:
        variable, children = _chosen(scope, scope.variable_at(name, at), scope.children.get(name, []), wanted)
        if variable and children:
            return Value("unknown", means=(*children, variable))
        return self.variable(variable, receiver, flows) if variable else defined(children)

    def inherited(
        self,
        owner: Definition,
        name: str,
        wanted: Wanted,
        receiver: Definition | None,
        *,
        after: bool = False,
    ) -> Value | None:
        is_sure = True
        overloads: list[Definition] = []
        for ancestor in self._hierarchy.order(owner, receiver if after else None):
            is_sure &= ancestor is not None
            if found := ancestor and self.own(ancestor, name, wanted, receiver):
                if not (owner.scoping.overloads and found.kind == "definition" and found.of[0].is_callable):
                    return found._replace(is_sure=is_sure or not owner.scoping.dynamic)
                overloads += found.means
        companion = self.held(owner, scopes.COMPANION)
        if companion and companion.of and not overloads:
            return self.inherited(companion.of[0], name, wanted, companion.of[0])
        return defined(overloads, receiver)

    def own(self, owner: Definition, name: str, wanted: Wanted, receiver: Definition | None) -> Value | None:
        members = self._hierarchy.members(owner).get(name, ())
        fields = (
            part.variable_at(name, None) for part in self._hierarchy.parts(owner) if not part.is_callable
        )
        field, methods = _chosen(
            owner,
            next(filter(None, fields), None),
            [m for m in members if not _is_named_for_class(m)],
            wanted,
        )
        if getters := [method for method in methods if method.kind == "property"]:
            return _named(self.held(getters[0], scopes.RETURNED, receiver), *methods)
        accessor = None if methods else owner.variable_at(scopes.ACCESSOR + name, None)
        if accessor and wanted is Wanted.CALLEE:
            accessed = owner.variable_at(accessor.bindings[0].chain, None)
            return _named(None, accessed) if accessed else None
        if not (methods or field) and owner.scoping.structural_types:
            return self._embedded(owner, name)
        return defined(methods, receiver) or (self.variable(field, receiver) if field else None)

    def _embedded(self, owner: Definition, name: str) -> Value | None:
        """A type that a struct embeds is also a field of that name."""
        written = next((base for base, _ in owner.scope.bases if base.rpartition(".")[2] == name), None)
        if written is None or owner.kind != "struct":
            return None
        named, held = (
            self._meaning(owner, f"{written}.{step}", None, owner.scope.start)
            for step in (scopes.TYPE, scopes.INSTANCE)
        )
        return _named(held, *named.means) if named and named.means else None

    def keyword(self, callee: Value, name: str) -> Value | None:
        """A class takes the keywords of its constructor, or if it has none, its fields."""
        function = callee.of[0]
        if function.scoping.overloads:
            return self._keyword_of_any(callee, name)
        if function.is_type:
            made = self.inherited(function, "__init__", Wanted.CALLEE, function)
            if made is None or not made.of:
                return self.inherited(function, name, Wanted.VALUE, function)
            function = made.of[-1]
        parameter = function.variable_at(name, function.scope.body)
        is_parameter = parameter and parameter.scope.at < function.scope.body
        return Value("unknown", means=(parameter,)) if parameter and is_parameter else None

    def _keyword_of_any(self, callee: Value, name: str) -> Value | None:
        """Any overload may be meant. A constructor's parameter can be a property too, and then lies in the class."""
        owners = [self._hierarchy.class_around(found) or found for found in callee.of if found.names_a_type]
        members = (
            member for owner in owners for member in self._hierarchy.members(owner).get(owner.name, ())
        )
        means = [
            parameter
            for function in (*callee.of, *members)
            for holder in filter(None, (function, function.parent))
            if function.is_callable and name in holder.scope.names
            for parameter in holder.variables(name)
            if function.scope.start <= parameter.scope.at < function.scope.end
            if parameter.scope.at < function.scope.body or holder.is_type
        ]
        return Value("unknown", means=tuple(means)) if means else None

    def _value_of(self, variable: Definition, receiver: Definition | None, at: int | None) -> Value | None:
        values = [
            self._meaning(variable.in_file[binding.written_in], binding.chain, receiver, binding.at)
            for binding in variable.reaching(at)
        ]
        return values[0] if len(values) == 1 else agreed(values)

    def variable(self, variable: Definition, receiver: Definition | None, at: int | None = None) -> Value:
        value = self._value_of(variable, receiver, at)
        is_open = variable.kind == "field" and variable.scoping.calls_classes and variable.scoping.dynamic
        if value and is_open and not variable.has_a_declared_type and self.is_set_outside(variable):
            value = None
        return _named(value, variable)


def _named(value: Value | None, *means: Definition) -> Value:
    """Return the value of a variable or a property. Doubt about the value is no doubt about the name."""
    return (value if value and value.is_sure else UNKNOWN_VALUE)._replace(means=means)


def _chosen(
    scope: Definition, variable: Definition | None, children: list[Definition], wanted: Wanted
) -> tuple[Definition | None, list[Definition]]:
    """Return those of a variable and some definitions, all of one name, that can be what is wanted."""
    scoping = scope.scoping
    if wanted is Wanted.TYPE and scoping.types_apart:
        types = [child for child in children if child.names_a_type or child.kind == "module"]
        is_constructed = scoping.dynamic and not types
        return (variable, children) if is_constructed else (None, types)
    if wanted is Wanted.CALLEE and scoping.calls_only_methods:
        return None, children
    if wanted is Wanted.VALUE and scoping.calls_only_methods:
        children = [child for child in children if not child.is_callable]
    if variable and scoping.two_kinds_of_name:
        return (None, children) if wanted is Wanted.CALLEE and children else (variable, [])
    values = [child for child in children if not child.is_only_a_type]
    return variable, values if (variable or values) and scoping.erases_interfaces else children


def _is_named_for_class(method: Definition) -> bool:
    """Such a constructor does not hide its class."""
    is_constructor = method.kind == "constructor" or bool(method.parent and method.parent.name == method.name)
    return is_constructor and method.scoping.implicit_this
