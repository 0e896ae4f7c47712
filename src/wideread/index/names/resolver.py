"""The value of a chain: each step is taken from the value of those before it. What is not known is None."""

from collections.abc import Collection, Hashable, Iterable, Sequence

from wideread.index.imports.graph import ImportGraph
from wideread.index.names import holders
from wideread.index.names.definitions import Definition, Value, agreed
from wideread.index.names.exports import Exports
from wideread.index.names.hierarchy import Hierarchy
from wideread.index.names.lookup import Lookup
from wideread.index.names.members import Members, Wanted
from wideread.index.names.modules import Load, Modules
from wideread.index.names.namespaces import Namespaces
from wideread.index.names.tree import ModuleTree
from wideread.languages import scopes

_MOST_HOPS = 40
_KNOWN_TO_DIAGRAMS = ("definition", "instance", "super", "namespace", "many", "table", "external")
_ROOTS_OF_ALL = ("object", "Object")
_PASS_KEYWORDS_ON = ("dict", "dataclasses.replace", "copy.replace", "functools.partial", "asyncio.to_thread")


class Resolver:
    """Resolves names among `paths`. It reads a file, through `load`, only when a name leads there."""

    def __init__(self, paths: Collection[str], load: Load, graph: ImportGraph) -> None:
        self._known: dict[Hashable, Value | None] = {}
        self._hops = 0
        self.modules = Modules(paths, load, graph, self._attach)
        namespaces = Namespaces(self.modules)
        self.hierarchy = Hierarchy(self.meaning, namespaces.parts)
        self.members = Members(self.modules, self.hierarchy, self.meaning)
        self.exports = Exports(self.modules, self.members, self.meaning, self.follow)
        tree = ModuleTree(self.modules, self.hierarchy, self.members, self.meaning, self.exports.beyond)
        self.lookup = Lookup(
            self.modules, namespaces, self.hierarchy, self.members, self.exports, tree, self.meaning
        )

    @property
    def files(self) -> dict[str, Definition]:
        """The files that have been read."""
        return self.modules.files

    def value(
        self, scope: Definition, chain: str, receiver: Definition | None = None, at: int | None = None
    ) -> Value | None:
        """Return what `meaning` does, but only if it is sure to be something that a diagram can show."""
        found = self.meaning(scope, chain, receiver, at)
        is_shown = found and found.kind in _KNOWN_TO_DIAGRAMS and (found.is_sure or found.kind == "external")
        return found if is_shown else None

    def meaning(
        self, scope: Definition, chain: str, receiver: Definition | None = None, at: int | None = None
    ) -> Value | None:
        """`receiver` is the class of `self`, where that is known to be a subclass of the method's own."""
        key = (scope, chain, receiver, at)
        if key not in self._known and self._hops < _MOST_HOPS:
            # Names can depend on each other in a circle, which ends at this None.
            self._known[key] = None
            self._hops += 1
            try:
                self._known[key] = self._evaluate(scope, chain.split("."), receiver, at)
            except BaseException:
                self._known.clear()
                raise
            finally:
                self._hops -= 1
        return self._known.get(key)

    def _attach(self, files: Iterable[Definition]) -> None:
        # What is resolved before all methods are attached may miss some, so it is not kept.
        kept, self._known = self._known, {}
        self.hierarchy.attach(files)
        self._known = kept

    def _evaluate(
        self, scope: Definition, steps: list[str], receiver: Definition | None, at: int | None
    ) -> Value | None:
        if steps[:2] == ["super", scopes.CALL] and scope.scoping.super_is_called:
            steps = [scopes.SUPER, *steps[2:]]
        value, used = self.lookup.start(scope, steps, receiver, at) if steps[0] else (None, 1)
        return self.follow(scope, value, steps[used:])

    def follow(self, scope: Definition, value: Value | None, steps: Sequence[str]) -> Value | None:
        for number, step in enumerate(steps):
            if step in (scopes.CALLEE, scopes.TYPE):
                return self._exported_whole(value) if step == scopes.CALLEE else value
            if step in (scopes.PATH, scopes.MACRO, scopes.WHATEVER):
                continue
            before = value if value and value.kind not in ("unknown", "missing") else None
            before = before and before._replace(means=())
            if step in (scopes.MANY, scopes.TABLE):
                value = Value("many" if step == scopes.MANY else "table", element=before)
            elif step.startswith(scopes.GENERIC):
                value = self._generic(scope, step[1:].replace("/", "."), before)
            else:
                value = before and self._step(scope, before, step, Wanted.after(steps, number))
                value = value._replace(is_sure=False) if value and before and not before.is_sure else value
        return value

    def _step(self, scope: Definition, value: Value, step: str, wanted: Wanted) -> Value | None:
        if step == scopes.INSTANCE:
            return self._instance(self._exported_whole(value))
        if step == scopes.CALL or step.startswith(scopes.RESULT):
            return self._result(
                scope, self._exported_whole(value), step.removeprefix(scopes.RESULT).strip("()")
            )
        if step in (scopes.ELEMENT, scopes.INDEX):
            return self._element(scope, value, step)
        if step == scopes.ENTERED:
            is_a_generator = value.kind == "many"
            entered = (self.follow(scope, value, [name, scopes.CALL]) for name in ("__enter__", "__aenter__"))
            return value.element if is_a_generator else next(filter(None, entered), None)
        if step == scopes.KEYWORDS:
            return (
                value._replace(kind="keywords")
                if value.kind == "definition"
                else self._foreign_keywords(value)
            )
        if step.startswith(scopes.ARGUMENT):
            return self._argument(value, int(step.removeprefix(scopes.ARGUMENT)))
        return self.lookup.member(value, step, wanted, scope)

    def _exported_whole(self, value: Value | None) -> Value | None:
        """What `require` gives is used as the class or function that the module exports."""
        if value is None or not value.of or value.of[0].kind != "file":
            return value
        whole = self.members.held(value.of[0], scopes.EXPORT + "default")
        return None if whole is None or (whole.of and whole.of[0].kind == "file") else whole

    def _instance(self, of_type: Value | None) -> Value | None:
        if of_type and of_type.kind == "external":
            is_anything = of_type.name in _ROOTS_OF_ALL
            return None if is_anything else Value("foreign", name=of_type.name, standard=of_type.standard)
        if of_type is None or of_type.kind != "definition":
            return None
        first = of_type.of[0]
        if first.kind in scopes.ALIAS_KINDS:
            return self.members.held(first, scopes.ALIASED)
        is_a_signature = first.kind == "prototype"
        return of_type if is_a_signature else Value("instance", (first,), is_sure=of_type.is_sure)

    def _generic(self, scope: Definition, name: str, argument: Value | None) -> Value | None:
        found = self.meaning(scope, f"{name}.{scopes.TYPE}")
        if found and found.kind == "external" and (known := scope.scoping.holder_types):
            if (steps := known.get(name.rpartition(".")[2])) is not None:
                return self.follow(scope, argument, steps.split())
            # Another library's type may pass the members of its argument off as its own.
            return self._instance(found) if found.standard else None
        if found and found.kind == "external":
            return holders.holding(name.partition(scopes.ARITY)[0], argument, dynamic=scope.scoping.dynamic)
        instance = self._instance(found)
        if instance and scope.scoping.holder_types and (instance.element or instance.kind != "many"):
            # Only in an alias such as `Result<T>` is the argument known to be what is held.
            return instance._replace(means=())
        return instance and instance._replace(element=argument or instance.element, means=())

    def _result(self, scope: Definition, called: Value | None, number: str) -> Value | None:
        if called is None:
            return None
        if called.kind == "foreign member" and (known := scope.scoping.holder_methods):
            steps = known.get(called.name.rpartition(".")[2])
            return (
                None
                if steps is None or not called.element
                else self.follow(scope, called.element, steps.split())
            )
        if called.kind == "foreign member":
            return holders.result_of(called)
        if called.kind == "external":
            is_a_class = called.name.rpartition(".")[2][:1].isupper() and scope.scoping.calls_classes
            return self._instance(called) if is_a_class else None
        if called.kind != "definition":
            return None
        if called.of[0].names_a_type:
            return self._instance(called)
        return agreed(
            self.members.held(function, scopes.RETURNED + number, called.receiver) for function in called.of
        )

    def _element(self, scope: Definition, holder: Value, step: str) -> Value | None:
        if holder.kind == "definition" and holder.of[0].names_a_type:
            return holder  # It is given its type arguments, as in `Box[int]`.
        if holder.kind == "instance":
            if underlying := self.members.held(holder.of[0], scopes.ALIASED):
                return underlying.element
            return self.follow(scope, holder, ["__getitem__", scopes.CALL]) if step == scopes.INDEX else None
        return (
            holder.element
            if holder.kind == "many" or (holder.kind, step) == ("table", scopes.INDEX)
            else None
        )

    def _foreign_keywords(self, callee: Value) -> Value | None:
        """A standard function's keywords are its own, but another library's may name our fields."""
        is_its_own = callee.standard and callee.name not in _PASS_KEYWORDS_ON
        return Value("foreign", name=callee.name) if is_its_own else None

    def _argument(self, callee: Value, number: int) -> Value | None:
        if callee.kind == "callback":
            return None if number else callee.element
        if callee.kind == "foreign member":
            return None if number > 0 else holders.expected_by(callee)
        functions = callee.of if callee.kind in ("definition", "instance") else ()
        if functions and functions[0].is_type:
            members = [member for named in self.hierarchy.members(functions[0]).values() for member in named]
            # An instance can be called only if it is of an interface with one method.
            is_made = callee.kind == "definition"
            found = [
                member
                for member in members
                if member.is_callable and (member.kind == "constructor") == is_made
            ]
            functions = tuple(found) if is_made or len(found) == 1 else ()
        if not callee.as_extension and any(
            function.name and function.scope.receiver for function in functions
        ):
            return None
        return agreed(
            self.meaning(function, function.scope.takes[number], callee.receiver, function.scope.start)
            for function in functions
            if -len(function.scope.takes) <= number < len(function.scope.takes)
        )
