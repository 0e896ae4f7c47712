"""What a name refers to, alone or as a member, by each language's rules of scope."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from wideread.index.names.definitions import Definition, Value, agreed, defined
from wideread.index.names.hierarchy import Hierarchy, Meaning
from wideread.index.names.modules import Imported, Modules
from wideread.index.names.namespaces import Namespaces
from wideread.languages import scopes
from wideread.languages.imports import Reach
from wideread.languages.mentions import IMPORTED

Follow = Callable[[Definition, Value | None, Sequence[str]], Value | None]
_UNKNOWN = Value("unknown")
_OPAQUE = ("external", "foreign", "foreign member", "many", "table")


class Wanted(Enum):
    """What the step after a name asks of it. It chooses among a variable, a method and a type of one name."""

    VALUE = auto()
    CALLEE = auto()
    TYPE = auto()

    @classmethod
    def after(cls, steps: Sequence[str], number: int) -> "Wanted":
        step = steps[number + 1] if number + 1 < len(steps) else ""
        if step in (scopes.INSTANCE, scopes.TYPE):
            return cls.TYPE
        is_called = step in (scopes.CALL, scopes.CALLEE) or step.startswith((scopes.RESULT, scopes.ARGUMENT))
        return cls.CALLEE if is_called else cls.VALUE


class Lookup:
    """Finds names. A variable's value is a chain, which `meaning` and `follow` evaluate."""

    def __init__(self, modules: Modules, namespaces: Namespaces, hierarchy: Hierarchy, meaning: Meaning, follow: Follow) -> None:
        self._modules, self._hierarchy, self._meaning, self._follow = modules, hierarchy, meaning, follow
        self.namespaces = namespaces
        self.beyond: set[str] = set()
        """The project's files that a name led to, but that may not be read."""
        self._exporting: set[tuple[Definition, str]] = set()

    def start(
        self, scope: Definition, steps: list[str], receiver: Definition | None, at: int | None
    ) -> tuple[Value | None, int]:
        """Return the value of the first steps of a chain, and how many of them it took."""
        head, wanted = steps[0], Wanted.after(steps, 0)
        if head.startswith(("@", scopes.WRITTEN)):
            return self._special(scope, head, receiver), 1
        for around in scope.outwards():
            if found := self._in_scope(around, head, wanted, receiver, at, scope):
                return found, 1
            if around.is_callable or around.parent is None:
                for length in range(len(steps), 0, -1):
                    if imports := self._modules.bound(around, ".".join(steps[:length])):
                        return self._any_of(scope, imports, Wanted.after(steps, length - 1)), length
        if scope.scoping.namespaced:
            return self.namespaces.visible(scope, head), 1
        file = scope.in_file[0]
        return self._in_opened(file, head, wanted) or self._built_in(file, head), 1

    def member(
        self, value: Value, name: str, wanted: Wanted = Wanted.VALUE, asker: Definition | None = None
    ) -> Value | None:
        if value.kind in _OPAQUE:
            return _member_from_outside(value, name)
        if asker and (value.kind == "namespace" or (value.of and asker.scoping.types_are_namespaces)):
            return self.namespaces.member(asker, value.of[0].qualified_name if value.of else value.name, name)
        if not value.of:
            return None
        owner = value.of[0]
        if value.kind == "keywords":
            return self._keyword(value, name)
        if owner.kind == "file":
            return self._exported(owner, name, wanted)
        if owner.is_callable and value.kind == "definition" and name in ("call", "apply"):
            return value
        if owner.kind == "alias":
            aliased = self.held(owner, scopes.ALIASED)
            return aliased and self.member(aliased, name, wanted)
        receiver = value.receiver if value.kind == "super" else owner
        found = self._inherited(owner, name, wanted, receiver, after=value.kind == "super")
        others = (self._own(part, name, wanted, receiver) for part in value.of[1:] if not part.is_callable)
        return (
            found or next(filter(None, others), None) or Value("missing", (owner,), receiver=value.receiver)
        )

    def held(self, scope: Definition, name: str, receiver: Definition | None = None) -> Value | None:
        """Return the value of one of a scope's own entries, such as what it returns."""
        variable = scope.variable_at(name, None)
        return self._value_of(variable, receiver, None) if variable else None

    def _value_of(self, variable: Definition, receiver: Definition | None, at: int | None) -> Value | None:
        values = [
            self._meaning(variable.in_file[binding.written_in], binding.chain, receiver, binding.at)
            for binding in variable.reaching(at)
        ]
        return values[0] if len(values) == 1 else agreed(values)

    def _variable(self, variable: Definition, receiver: Definition | None, at: int | None = None) -> Value:
        return (self._value_of(variable, receiver, at) or _UNKNOWN)._replace(means=(variable,))

    def _special(self, scope: Definition, head: str, receiver: Definition | None) -> Value | None:
        if head.startswith(scopes.BUILTIN):
            return Value("foreign", name=head.removeprefix(scopes.BUILTIN), standard=True)
        if head.startswith(scopes.WRITTEN):
            return defined([found] if (found := scope.starting_at(int(head[1:]))) else [])
        if head == scopes.ROOT:
            return Value("namespace")
        own = self._hierarchy.class_around(scope)
        if own is None or head not in (scopes.SELF, scopes.SUPER, scopes.OWN_CLASS):
            return None
        actual = receiver if receiver and own in self._hierarchy.lineage(receiver) else own
        if head == scopes.SUPER:
            return Value("super", (own,), receiver=actual)
        return Value("instance" if head == scopes.SELF else "definition", (actual,), receiver=actual)

    def _in_scope(
        self,
        scope: Definition,
        name: str,
        wanted: Wanted,
        receiver: Definition | None,
        at: int | None,
        asker: Definition,
    ) -> Value | None:
        """A name that is there hides outer ones, even if its value is unknown."""
        scoping, flows = scope.scoping, at if scope is asker else None
        if scope.kind == "file":
            return self._in_package(scope, name, wanted, at, flows)
        if scope.kind == "object" or (scope.kind == "namespace" and name not in scope.scope.names):
            return None
        if not scope.is_type and scope.kind != "impl":
            found = self._here(scope, name, wanted, receiver, at, flows)
        elif name == "this" or any(child.kind == "type parameter" for child in scope.children.get(name, ())):
            return self._here(scope, name, wanted, receiver, None, None)
        else:
            found = self._in_class_body(scope, name, at, asker) if scoping.class_body_sees_members else None
        owner = scope if scope.is_type else self._hierarchy.owners.get(scope)
        if found or owner is None or not scoping.implicit_this:
            return found
        actual = receiver if receiver and owner in self._hierarchy.lineage(receiver) else owner
        return self._inherited(actual, name, wanted, actual)

    def _in_class_body(self, scope: Definition, name: str, at: int | None, asker: Definition) -> Value | None:
        """A class's statements, and its methods' signatures, see what it has defined above them."""
        is_in_signature = asker.parent is scope and at is not None and at < asker.scope.body
        if asker is not scope and not is_in_signature:
            return None
        variable = scope.variable_at(name, None)
        ends = [child.scope.end for child in scope.children.get(name, ())]
        ends += (
            [
                binding.holds_from
                for binding in variable.bindings
                if binding.written_in == scope.in_file.index(scope)
            ]
            if variable
            else []
        )
        is_above = ends and (at is None or min(ends) <= at)
        return self._here(scope, name, Wanted.VALUE, None, None, None) if is_above else None

    def _in_package(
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
        found = self._here(file, name, wanted, None, at, flows)
        if found and self._modules.bound(file, name) and found.kind != "definition":
            return None  # The variable only stands in for an import that failed.
        others = (self._here(part, name, wanted, None, None, None) for part in package if part is not file)
        return found or next(filter(None, others), None)

    def _here(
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
        return self._variable(variable, receiver, flows) if variable else defined(children)

    def _inherited(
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
            if found := ancestor and self._own(ancestor, name, wanted, receiver):
                if not (owner.scoping.overloads and found.kind == "definition" and found.of[0].is_callable):
                    return found._replace(is_sure=is_sure or not owner.scoping.dynamic)
                overloads += found.means
        return defined(overloads, receiver)

    def _own(self, owner: Definition, name: str, wanted: Wanted, receiver: Definition | None) -> Value | None:
        members = self._hierarchy.members(owner).get(name, ())
        fields = (
            part.variable_at(name, None) for part in self.namespaces.parts(owner) if not part.is_callable
        )
        field, methods = _chosen(
            owner,
            next(filter(None, fields), None),
            [m for m in members if not _is_named_for_class(m)],
            wanted,
        )
        if getters := [method for method in methods if method.kind == "property"]:
            return (self.held(getters[0], scopes.RETURNED, receiver) or _UNKNOWN)._replace(
                means=tuple(methods)
            )
        return defined(methods, receiver) or (self._variable(field, receiver) if field else None)

    def _keyword(self, callee: Value, name: str) -> Value | None:
        """A class takes the keywords of its constructor, or if it has none, its fields."""
        function = callee.of[0]
        if function.is_type:
            made = self._inherited(function, "__init__", Wanted.CALLEE, function)
            if made is None or not made.of:
                return self._inherited(function, name, Wanted.VALUE, function)
            function = made.of[-1]
        parameter = function.variable_at(name, function.scope.body)
        is_parameter = parameter and parameter.scope.at < function.scope.body
        return Value("unknown", means=(parameter,)) if parameter and is_parameter else None

    def in_import(self, scope: Definition, word: str, chain: str) -> Value | None:
        """Return the meaning of a word in the import statement whose lines `chain` gives."""
        first, last = map(int, chain.removeprefix(IMPORTED).split())
        statements = self._modules.statements_in(scope.path, first, last)
        if imports := self._modules.naming(statements, word):
            return self._any_of(scope, imports, Wanted.VALUE)
        # It is part of a module's path, which can hold the name of a type.
        files = filter(None, map(self._modules.file_of, statements))
        types = [child for file in files for child in self._types_on_the_path(file, word)]
        is_known = all(statement.reach is not Reach.UNRESOLVED for statement in statements)
        return defined(types) or (Value("namespace", name=word) if is_known else None)

    def _types_on_the_path(self, file: Definition, word: str) -> list[Definition]:
        return [] if file.scoping.dynamic else [s for s in file.in_file if s.name == word and s.is_type][:1]

    def _any_of(self, scope: Definition, imports: list[Imported], wanted: Wanted) -> Value | None:
        """Several imports of one name may be alternatives, or give it several overloads."""
        values = [self.imported(scope, imported, wanted) for imported in imports]
        if len(values) == 1 or len({value and value.means for value in values}) == 1:
            return values[0] if len(values) == 1 or (values[0] and values[0].means) else agreed(values)
        means = tuple(dict.fromkeys(found for value in values if value for found in value.means))
        if scope.scoping.overloads and means and all(found.is_callable for found in means):
            return defined(list(means))
        return Value("unknown", means=means, is_sure=False)

    def imported(self, scope: Definition, imported: Imported, wanted: Wanted = Wanted.VALUE) -> Value | None:
        statement, steps = imported
        if statement.reach in (Reach.EXTERNAL, Reach.STANDARD):
            names = [step for step in steps if step != "default" and not scope.scoping.imports_members]
            name = ".".join([statement.module.replace("::", "."), *names])
            is_standard = statement.reach is Reach.STANDARD
            # What a library exports under a small letter may be an object that holds our own names.
            is_object = names and scope.scoping.dynamic and not is_standard and not names[-1][:1].isupper()
            return Value("external", name=name, standard=is_standard, element=_UNKNOWN if is_object else None)
        if statement.reach is Reach.OUTSIDE:
            self.beyond.add(statement.target)
        if (file := self._modules.file_of(statement)) is None:
            return None
        if (
            not steps
            and file.scoping.default_exports
            and (whole := self._commonjs_export(file, statement.text))
        ):
            return whole
        last = {Wanted.TYPE: [scopes.TYPE], Wanted.CALLEE: [scopes.CALLEE]}.get(wanted, [])
        return self._follow(scope, Value("definition", (file,)), [*steps, *last])

    def _commonjs_export(self, file: Definition, statement: str) -> Value | None:
        whole = self.held(file, scopes.EXPORT + "default") if "require" in statement else None
        return whole if whole and whole.kind == "definition" and whole.of[0].kind != "object" else None

    def _exported(self, file: Definition, name: str, wanted: Wanted) -> Value | None:
        if (file, name) in self._exporting:
            return None
        self._exporting.add((file, name))
        try:
            return self._find_exported(file, name, wanted)
        finally:
            self._exporting.remove((file, name))

    def _find_exported(self, file: Definition, name: str, wanted: Wanted) -> Value | None:
        if export := file.variable_at(scopes.EXPORT + name, None):
            binding = export.bindings[-1]
            chain = scopes.then(binding.chain, scopes.TYPE) if wanted is Wanted.TYPE else binding.chain
            return self._meaning(file.in_file[binding.written_in], chain, None, None)
        whole = self.held(file, scopes.EXPORT + "default") if not file.children.get(name) else None
        if whole and (found := self.member(whole, name, wanted)) and found.means:
            # `module.exports = { run }` passes `run` on, as `export { run }` does.
            is_passed_on = [binding.chain for binding in found.means[0].bindings] == [name]
            return self._meaning(file, name, None, None) if is_passed_on else found
        own = self._in_package(file, name, wanted, None, None)
        if file.scoping.imports_members:
            # A static import, or one of a nested class.
            types = (scope for scope in file.in_file if scope.is_type and scope.name)
            members = (
                self._inherited(owner, name, want, owner)
                for owner in types
                for want in (wanted, Wanted.CALLEE)
            )
            return own or next(filter(None, members), None)
        imports = self._modules.bound(file, name)
        if own and not (file.scoping.default_exports and imports):
            return own
        return self._any_of(file, imports, wanted) if imports else self._in_opened(file, name, wanted)

    def _in_opened(self, file: Definition, name: str, wanted: Wanted) -> Value | None:
        values = (self._exported(opened, name, wanted) for opened in self._modules.opened(file))
        return next(filter(None, values), None)

    def _built_in(self, file: Definition, name: str) -> Value | None:
        """A name that nothing binds is the language's own, unless it may come from where we cannot see."""
        return None if self._modules.has_unseen_names(file) else Value("external", name=name, standard=True)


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
    values = [child for child in children if child.kind not in ("interface", "type", *scopes.ALIAS_KINDS)]
    return variable, values if (variable or values) and scoping.erases_interfaces else children


def _member_from_outside(value: Value, name: str) -> Value | None:
    if value.kind == "external":
        # An `element` marks what may be any object.
        return value._replace(name=f"{value.name}.{name}", is_sure=value.is_sure and not value.element)
    if value.kind == "foreign member":
        return None
    holder = value if value.kind != "foreign" else None
    return Value("foreign member", name=f"{value.name}.{name}", standard=value.standard, element=holder)


def _is_named_for_class(method: Definition) -> bool:
    """Such a constructor does not hide its class."""
    is_constructor = method.kind == "constructor" or bool(method.parent and method.parent.name == method.name)
    return is_constructor and method.scoping.implicit_this
