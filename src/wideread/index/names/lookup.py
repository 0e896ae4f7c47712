"""What a name refers to, alone or as a member, by each language's rules of scope."""

from wideread.index.names.definitions import UNKNOWN_VALUE, Definition, Value, defined
from wideread.index.names.exports import Exports
from wideread.index.names.extensions import Extensions
from wideread.index.names.hierarchy import Hierarchy, Meaning
from wideread.index.names.members import Members, Wanted
from wideread.index.names.modules import Modules
from wideread.index.names.namespaces import Namespaces
from wideread.index.names.receivers import Receivers
from wideread.index.names.tree import ModuleTree
from wideread.index.names.usings import Usings, with_arity
from wideread.languages import scopes

_OPAQUE = ("external", "foreign", "foreign member", "many", "table")
_PLAIN_GLOBALS = frozenset("console process document str bytes int dict list set object type".split())
_NEVER_IMPORTED = frozenset(
    "console process document Array Date Error JSON Map Math Number Object Promise Record RegExp Set String URL".split()
)


class Lookup:
    """Looks for a name from the inside out: in scopes, classes, imports, and at last among the language's own."""

    def __init__(
        self,
        modules: Modules,
        namespaces: Namespaces,
        hierarchy: Hierarchy,
        members: Members,
        exports: Exports,
        tree: ModuleTree,
        meaning: Meaning,
    ) -> None:
        self._usings = Usings(modules.files, hierarchy, members, meaning)
        self._extensions = Extensions(modules, self._usings, hierarchy, members, meaning)
        self._receivers = Receivers(self._extensions, members, meaning, self.member)
        self._modules, self._namespaces, self._hierarchy = modules, namespaces, hierarchy
        self._members, self._exports, self._tree = members, exports, tree

    def start(
        self, scope: Definition, steps: list[str], receiver: Definition | None, at: int | None
    ) -> tuple[Value | None, int]:
        """Return the value of the first steps of a chain, and how many of them it took."""
        head, wanted = steps[0], Wanted.after(steps, 0)
        if scope.scoping.module_tree and (head == scopes.OWN_MODULE or head[0] not in ("@", scopes.WRITTEN)):
            return self._tree.visible(scope, head, wanted, receiver, at), 1
        if head.startswith(("@", scopes.WRITTEN)):
            return self._special(scope, head, receiver), 1
        if scope.scoping.has_usings:
            word = head.partition(scopes.ARITY)[0]
            inner = (self._in_scope(around, word, wanted, receiver, at, scope) for around in scope.outwards())
            nearest = with_arity(next(filter(None, inner), None), head)
            return nearest or self._usings.visible(scope, head, wanted), 1
        value, used = self._by_scopes_and_imports(scope, steps, receiver, at)
        if scope.scoping.implicit_receivers and used == 1:
            return self._receivers.revised(scope, head, wanted, value), 1
        return value, used

    def _by_scopes_and_imports(
        self, scope: Definition, steps: list[str], receiver: Definition | None, at: int | None
    ) -> tuple[Value | None, int]:
        head, wanted = steps[0], Wanted.after(steps, 0)
        for around in scope.outwards():
            if found := self._in_scope(around, head, wanted, receiver, at, scope):
                return self._exports.with_rivals(around, head, wanted, found), 1
            if scopes.OWN_NAME + head in around.scope.names:
                return defined([around]), 1
            if around.is_callable or around.parent is None:
                for length in range(len(steps), 0, -1):
                    if imports := self._modules.bound(around, ".".join(steps[:length])):
                        found = self._exports.any_of(scope, imports, Wanted.after(steps, length - 1))
                        if found and length == 1:
                            found = self._exports.with_rivals(around, head, wanted, found)
                        return found, length
        if scope.scoping.namespaced:
            return self._namespaces.visible(scope, head), 1
        file = scope.in_file[0]
        if found := self._exports.in_opened(file, head, wanted):
            return self._exports.with_rivals(file, head, wanted, found), 1
        return self._built_in(file, head), 1

    def member(
        self, value: Value, name: str, wanted: Wanted = Wanted.VALUE, asker: Definition | None = None
    ) -> Value | None:
        if asker and asker.scoping.has_usings and value.kind == "namespace":
            return self._usings.member(asker, value.name, name)
        word = name.partition(scopes.ARITY)[0]
        found = self._own_member(value, word, wanted, asker)
        if asker and found and found.kind == "missing":
            found = self._members.across_languages(value, word, asker) or found
        if asker and asker.scoping.imports_extensions:
            found = self._extensions.added_to(asker, value, word, wanted, found)
        return with_arity(found, name) if asker and asker.scoping.has_usings else found

    def _own_member(self, value: Value, name: str, wanted: Wanted, asker: Definition | None) -> Value | None:
        if value.kind in _OPAQUE:
            return _member_from_outside(value, name)
        if asker and (value.kind == "namespace" or (value.of and asker.scoping.types_are_namespaces)):
            return self._namespaces.member(
                asker, value.of[0].qualified_name if value.of else value.name, name
            )
        if not value.of:
            return None
        if value.of[0].scoping.module_tree:
            return self._tree.member(value, name, wanted)
        if value.kind == "keywords":
            return self._members.keyword(value, name)
        is_a_module = value.of[0].kind == "file"
        return (
            self._exports.exported(value.of[0], name, wanted)
            if is_a_module
            else self._members.of(value, name, wanted)
        )

    def _special(self, scope: Definition, head: str, receiver: Definition | None) -> Value | None:
        if head.startswith(scopes.BUILTIN):
            return Value("foreign", name=head.removeprefix(scopes.BUILTIN), standard=True)
        if head.startswith(scopes.WRITTEN):
            # An annotation that is a string can start with that sign too.
            found = scope.starting_at(int(head[1:])) if head[1:].isdecimal() else None
            return defined([found] if found else [])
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
            return self._members.in_package(scope, name, wanted, at, flows)
        if scope.kind == "object" or (scope.kind == "namespace" and name not in scope.scope.names):
            return None
        if not scope.is_type and scope.kind != "impl":
            # An initialiser sees the parameters of a constructor that ends before it.
            at = None if at is not None and at >= scope.scope.end and scope.kind == "constructor" else at
            found = self._members.here(scope, name, wanted, receiver, at, flows)
        elif name == "this" or any(child.kind == "type parameter" for child in scope.children.get(name, ())):
            return self._members.here(scope, name, wanted, receiver, None, None)
        elif scoping.class_body_sees_members:
            found = self._in_class_body(scope, name, at, asker)
        else:
            # The variables of an initialiser lie in the class, and hide its fields.
            local = scope.variable_at(name, at)
            is_local = local and local.is_in_a_block and wanted is Wanted.VALUE
            found = self._members.variable(local, receiver, flows) if local and is_local else None
        owner = scope if scope.is_type else self._hierarchy.owners.get(scope)
        if found or owner is None or not scoping.implicit_this:
            return found
        actual = receiver if receiver and owner in self._hierarchy.lineage(receiver) else owner
        return self._members.inherited(actual, name, wanted, actual)

    def _in_class_body(self, scope: Definition, name: str, at: int | None, asker: Definition) -> Value | None:
        """A class's statements, and its methods' signatures, see what it has defined above them."""
        is_in_signature = asker.parent is scope and at is not None and at < asker.scope.body
        if asker is not scope and not is_in_signature:
            return None
        variable = scope.variable_at(name, at)
        made = (
            [found for found in variable.bindings if scope.in_file[found.written_in] is scope]
            if variable
            else []
        )
        if variable and variable.is_in_a_block:
            return self._members.here(scope, name, Wanted.VALUE, None, at, at)  # It is a comprehension's.
        ends = [
            *(found.holds_from for found in made),
            *(child.scope.start for child in scope.children.get(name, ()) if child is not asker),
        ]
        is_above = ends and (at is None or min(ends) <= at)
        return self._members.here(scope, name, Wanted.VALUE, None, None, None) if is_above else None

    def _built_in(self, file: Definition, name: str) -> Value | None:
        """A name that nothing binds is the language's own, unless it may come from where we cannot see."""
        if self._modules.has_unseen_names(file):
            return None
        if name not in _NEVER_IMPORTED and self._modules.imports_automatically(file):
            return None
        # Under a small letter it may be `window`, an inherited field, or a package that its path does not name.
        is_any_object = not name[:1].isupper() and name not in _PLAIN_GLOBALS
        return Value("external", name=name, standard=True, element=UNKNOWN_VALUE if is_any_object else None)


def _member_from_outside(value: Value, name: str) -> Value | None:
    if value.kind == "external":
        # An `element` marks what may be any object.
        return value._replace(name=f"{value.name}.{name}", is_sure=value.is_sure and not value.element)
    if value.kind == "foreign member":
        return None
    holder = value if value.kind != "foreign" else None
    return Value("foreign member", name=f"{value.name}.{name}", standard=value.standard, element=holder)
