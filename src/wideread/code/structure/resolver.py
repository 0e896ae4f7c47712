"""The value of a chain, by each language's rules of scope. What is not sure is None."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar, cast

from wideread.code.structure.definitions import Definition, Value, ValueKind, defined
from wideread.code.structure.hierarchy import Hierarchy
from wideread.code.structure.modules import Binding, Modules
from wideread.code.structure.namespaces import Namespaces, qualified_name
from wideread.index.imports.graph import ImportGraph
from wideread.languages import scopes
from wideread.languages.imports import Reach

Found = TypeVar("Found")

_MOST_HOPS = 40
_HOLDERS: dict[str, ValueKind] = {scopes.INSTANCE: "instance", scopes.MANY: "many", scopes.TABLE: "table"}


class Resolver:
    def __init__(self, files: dict[str, Definition], graph: ImportGraph) -> None:
        self.files = files
        self.modules = Modules(files, graph)
        self.namespaces = Namespaces(files, graph)
        self.beyond: set[str] = set()
        """The project's files that a name led to, but that were not read."""
        self._known: dict[Hashable, object] = {}
        self._hops = 0
        self.hierarchy = Hierarchy(files, self.value, self.namespaces.parts)
        self.hierarchy.attach()
        # What was resolved before all methods were attached may have missed some.
        self._known.clear()

    def value(self, scope: Definition, chain: str, receiver: Definition | None = None) -> Value | None:
        """`receiver` is the class of `self`, where that is known to be a subclass of the method's own."""
        return self._once((scope, chain, receiver), lambda: self._evaluate(scope, chain.split("."), receiver))

    def member(self, value: Value, name: str, *, called: bool = False) -> Value | None:
        owner = value.of[0] if value.of else None
        if value.kind == "external":
            return value._replace(name=f"{value.name}.{name}")
        if owner is None or value.kind in ("many", "table"):
            return None
        if owner.kind == "file":
            return self._once((owner, name), lambda: self._exported(owner, name))
        if owner.kind in scopes.CALLABLE_KINDS and value.kind == "definition" and name in ("call", "apply"):
            return value
        receiver = value.receiver if value.kind == "super" else owner
        for each in self.hierarchy.lineage(owner, receiver if value.kind == "super" else None):
            if found := self._own_member(each, name, receiver, called):
                return found[0]
        return None

    def _once(self, key: Hashable, find: Callable[[], Found | None]) -> Found | None:
        if key not in self._known and self._hops < _MOST_HOPS:
            # Names can depend on each other in a circle, which ends at this None.
            self._known[key] = None
            self._hops += 1
            self._known[key] = find()
            self._hops -= 1
        return cast(Found | None, self._known.get(key))

    def _evaluate(self, scope: Definition, steps: list[str], receiver: Definition | None) -> Value | None:
        if steps[0] == scopes.OUTER:
            scope, steps = scope.parent or scope, steps[1:]
        if steps[:2] == ["super", scopes.CALL] and scope.scoping.super_is_called:
            steps = [scopes.SUPER, *steps[2:]]
        value, used = self._start(scope, steps, receiver) if steps[0] else (None, 0)
        return self._follow(scope, value, steps[used:])

    def _follow(self, scope: Definition, value: Value | None, steps: Sequence[str]) -> Value | None:
        for at, step in enumerate(steps):
            if value is None:
                break
            value = self._step(scope, value, step, _is_called(steps, at))
        return value

    def _step(self, scope: Definition, value: Value, step: str, called: bool) -> Value | None:
        if value.of and value.of[0].kind == "file" and step in (*_HOLDERS, scopes.CALL, scopes.CALLEE):
            # What `require` gives is used as the class or function that the module exports.
            whole = self._variable(value.of[0], scopes.EXPORT + "default", None)
            if whole is None or (whole.of and whole.of[0].kind == "file"):
                return None
            value = whole
        if step in _HOLDERS:
            return Value(_HOLDERS[step], value.of[:1]) if value.kind == "definition" else None
        if step in (scopes.CALL, scopes.CALLEE):
            return self._result(value) if step == scopes.CALL else value
        if value.kind == "many" and step in (scopes.ELEMENT, scopes.ENTERED):
            return value._replace(kind="instance")
        if step == scopes.ENTERED:
            return self._follow(scope, value, ["__enter__", scopes.CALL])
        if value.kind == "namespace" or (value.of and scope.scoping.types_are_namespaces):
            return self.namespaces.member(
                scope, qualified_name(value.of[0]) if value.of else value.name, step
            )
        return self.member(value, step, called=called)

    def _result(self, called: Value) -> Value | None:
        if called.kind != "definition":
            return None
        if called.of[0].is_type:
            return Value("instance", called.of[:1])
        results = {self._variable(each, scopes.RETURNED, called.receiver) for each in called.of}
        return results.pop() if len(results) == 1 else None

    def _variable(self, scope: Definition, name: str, receiver: Definition | None) -> Value | None:
        chain, written_in = scope.scope.names.get(name, ("", 0))
        return self.value(scope.in_file[written_in], chain, receiver) if chain else None

    def _start(
        self, scope: Definition, steps: list[str], receiver: Definition | None
    ) -> tuple[Value | None, int]:
        """The value of the first steps, and how many of them it took."""
        head, called = steps[0], _is_called(steps, 0)
        if head.startswith("@"):
            return self._special(scope, head, receiver), 1
        around: Definition | None = scope
        while around:
            if found := self._in_scope(around, head, receiver, called, is_own=around is scope):
                return found[0], 1
            around = around.parent
        for length in range(len(steps), 0, -1):
            if binding := self.modules.bound(scope, ".".join(steps[:length])):
                return self._imported(scope, binding), length
        if scope.scoping.namespaced:
            return self.namespaces.visible(scope, head), 1
        return self._in_opened(scope.in_file[0], head), 1

    def _special(self, scope: Definition, head: str, receiver: Definition | None) -> Value | None:
        if head == scopes.ROOT:
            return Value("namespace")
        own = self.hierarchy.class_around(scope)
        if own is None:
            return None
        actual = receiver if receiver and own in self.hierarchy.lineage(receiver) else own
        if head == scopes.SUPER:
            return Value("super", (own,), receiver=actual)
        return Value("instance" if head == scopes.SELF else "definition", (actual,))

    def _in_scope(
        self, scope: Definition, name: str, receiver: Definition | None, called: bool, is_own: bool
    ) -> list[Value | None]:
        """Empty if the name is not there. One that is there hides outer ones, even if its value is unknown."""
        if scope.kind == "file":
            return self._in_package(scope, name)
        if scope.kind in ("impl", "object") or (scope.kind == "namespace" and name not in scope.scope.names):
            return []
        if scope.is_type and not scope.scoping.implicit_this:
            return (
                self._here(scope, name, receiver, called)
                if is_own and scope.scoping.class_body_sees_members
                else []
            )
        found = [] if scope.is_type else self._here(scope, name, receiver, called)
        owner = scope if scope.is_type else self.hierarchy.owners.get(scope)
        if not found and owner and scope.scoping.implicit_this:
            actual = receiver if receiver and owner in self.hierarchy.lineage(receiver) else owner
            members = (
                self._own_member(each, name, actual, called) for each in self.hierarchy.lineage(actual)
            )
            return next(filter(None, members), [])
        return found

    def _in_package(self, file: Definition, name: str) -> list[Value | None]:
        package = self.modules.package_of(file)
        children = [each for part in package for each in part.children.get(name, ())]
        if file.scoping.namespaced and children:
            own = [each for each in children if each.kind == "function"]
            return [defined(own)] if own else []
        if len(package) > 1 and children:
            return [defined([each for each in children if each.path == file.path] or children)]
        return next(filter(None, (self._here(part, name, None, False) for part in package)), [])

    def _here(
        self, scope: Definition, name: str, receiver: Definition | None, called: bool
    ) -> list[Value | None]:
        children = scope.children.get(name, [])
        if name not in scope.scope.names or (called and scope.scoping.calls_only_methods):
            return [defined(children)] if children else []
        return [None if children else self._variable(scope, name, receiver)]

    def _own_member(
        self, owner: Definition, name: str, receiver: Definition | None, called: bool
    ) -> list[Value | None]:
        methods = [
            each for each in self.hierarchy.members(owner).get(name, ()) if not _is_named_for_class(each)
        ]
        is_field = name in owner.scope.names and owner.kind not in scopes.CALLABLE_KINDS
        if is_field and (not methods or (owner.scoping.two_kinds_of_name and not called)):
            return (
                [] if called and owner.scoping.calls_only_methods else [self._variable(owner, name, receiver)]
            )
        if methods and methods[0].kind == "property":
            return [self._variable(methods[0], scopes.RETURNED, receiver)]
        return [defined(methods, receiver)] if methods else []

    def _imported(self, scope: Definition, binding: Binding) -> Value | None:
        statement, steps = binding
        if statement.reach in (Reach.EXTERNAL, Reach.STANDARD):
            names = [each for each in steps if each != "default" and not scope.scoping.imports_members]
            name = ".".join([statement.module.replace("::", "."), *names])
            return Value("external", name=name, standard=statement.reach is Reach.STANDARD)
        file = self.modules.file_of(statement)
        if file is None and statement.reach is Reach.OUTSIDE:
            self.beyond.add(statement.target)
        return self._follow(scope, defined([file] if file else []), steps)

    def _exported(self, file: Definition, name: str) -> Value | None:
        if scopes.EXPORT + name in file.scope.names:
            return self._variable(file, scopes.EXPORT + name, None)
        if file.scoping.imports_members and name not in file.children and name not in file.scope.names:
            # A static import, or one of a nested class.
            classes = (Value("definition", (each[0],)) for each in file.children.values() if each[0].is_type)
            return next(filter(None, (self.member(each, name, called=True) for each in classes)), None)
        whole = self._variable(file, scopes.EXPORT + "default", None)
        if whole and (found := self.member(whole, name)):
            return found
        return self.value(file, name)

    def _in_opened(self, file: Definition, name: str) -> Value | None:
        values = (self.member(Value("definition", (each,)), name) for each in self.modules.opened(file))
        return next(filter(None, values), None)


def _is_called(steps: Sequence[str], at: int) -> bool:
    return at + 1 < len(steps) and steps[at + 1] in (scopes.CALL, scopes.CALLEE)


def _is_named_for_class(method: Definition) -> bool:
    """Such a constructor does not hide its class."""
    is_constructor = method.kind == "constructor" or bool(method.parent and method.parent.name == method.name)
    return is_constructor and method.scoping.implicit_this
