"""Names in a tree of modules, as Rust has it: what a path starts with, and what each further name of it means."""

from collections.abc import Iterator
from functools import cache

from wideread.index.names.definitions import UNKNOWN_VALUE, Definition, Value, defined
from wideread.index.names.hierarchy import Hierarchy, Meaning
from wideread.index.names.members import Members, Wanted
from wideread.index.names.modules import Modules
from wideread.index.names.traits import Traits, named
from wideread.languages import scopes
from wideread.languages.imports import Reach

_MODULES = ("file", "module")
_ENDINGS = {
    Wanted.VALUE: "",
    Wanted.CALLEE: f".{scopes.CALLEE}",
    Wanted.TYPE: f".{scopes.TYPE}",
    Wanted.MACRO: f".{scopes.MACRO}",
    Wanted.WHATEVER: f".{scopes.WHATEVER}",
}


class ModuleTree:
    """Follows paths. `beyond` gains the project's files that a path leads to, but that may not be read."""

    def __init__(
        self, modules: Modules, hierarchy: Hierarchy, members: Members, meaning: Meaning, beyond: set[str]
    ) -> None:
        self._modules, self._members, self._meaning, self._beyond = modules, members, meaning, beyond
        self._traits = Traits(hierarchy, members)
        self._following: set[tuple[Definition, str]] = set()
        self._submodules = cache(self._find_submodules)
        self._macros = cache(self._find_macros)

    def visible(
        self, scope: Definition, name: str, wanted: Wanted, receiver: Definition | None, at: int | None
    ) -> Value | None:
        """Return what the first name of a path means."""
        module = _module_around(scope)
        if name in (scopes.OWN_MODULE, "crate", "super"):
            return self._relative(module, name)
        for around in scope.outwards():
            # The members of a type are reached only through it, unlike its parameters.
            is_a_type = around.is_type or around.kind in ("impl", "variant")
            if name == "Self" and scopes.OWN_CLASS in around.scope.names:
                return self._members.held(around, scopes.OWN_CLASS, receiver)
            if is_a_type:
                found = defined([c for c in around.children.get(name, ()) if c.kind == "type parameter"])
            else:
                found = self._own(around, name, wanted, receiver, at)
            if found is None and around is module and wanted in (Wanted.TYPE, Wanted.WHATEVER):
                found = self._root(module, name)
            if found := found or self._globbed(around, name, wanted):
                return found
            if around is module:
                break
        return self._from_afar(scope, name, wanted)

    def member(self, value: Value, name: str, wanted: Wanted) -> Value | None:
        module = value.of[0]
        if module.kind not in _MODULES:
            return self._traits.member(value, name, wanted)
        if name == "super":
            return self._relative(module, name)
        found = self._own(module, name, wanted) or self._globbed(module, name, wanted)
        if found is None and wanted in (Wanted.MACRO, Wanted.WHATEVER):
            return self._macro(module, name)
        # A type's name that is written with dots does not say which of its parts are modules.
        return found or (self.member(value, name, Wanted.TYPE) if wanted is Wanted.VALUE else None)

    def _from_afar(self, scope: Definition, name: str, wanted: Wanted) -> Value | None:
        """Return what a name means that its own module does not bind."""
        if wanted in (Wanted.MACRO, Wanted.WHATEVER) and (macro := self._macro(scope, name)):
            return macro
        if wanted is Wanted.MACRO:
            return None
        if name in scope.scoping.prelude:
            return Value("external", name=name, standard=True)
        if wanted is Wanted.VALUE and name[:1].islower():
            return self.visible(scope, name, Wanted.TYPE, None, None)
        # In the oldest edition a path starts at the root, and `extern crate a as b` there holds everywhere.
        root = self._root(scope, "crate") if wanted is Wanted.TYPE and name[:1].islower() else None
        return self._own(root.of[0], name, wanted) if root and root.of else None

    def _own(
        self,
        scope: Definition,
        name: str,
        wanted: Wanted,
        receiver: Definition | None = None,
        at: int | None = None,
    ) -> Value | None:
        """Return what a scope defines under a name, or imports by that name."""
        variable = scope.variable_at(name, at) if wanted not in (Wanted.TYPE, Wanted.MACRO) else None
        if variable and not (wanted is Wanted.WHATEVER and variable.is_local):
            return self._members.variable(variable, receiver)
        children = named(scope.children.get(name, []), wanted)
        is_a_module = children and children[0].kind == "module"
        files = self._submodules(scope.in_file[0]).get((scope, name))
        if files and wanted in (Wanted.TYPE, Wanted.WHATEVER) and (is_a_module or not children):
            # Each platform can have a file of its own.
            found = self._file(files[0]) if len(files) == 1 else UNKNOWN_VALUE
            own: Value | None = found._replace(means=tuple(children))
        else:
            own = defined(children)
        if own and not (is_a_module and wanted is Wanted.WHATEVER):
            return own
        used = self._used(scope, name, wanted)
        return _any_of([own, used]) if own and used and used.means else own or used

    def _used(self, scope: Definition, name: str, wanted: Wanted) -> Value | None:
        key = (scope, scopes.USED + name)
        if key[1] not in scope.scope.names or key in self._following:
            return None
        self._following.add(key)
        try:
            chains = dict.fromkeys(chain for chain, *_ in scope.scope.names[key[1]])
            values = [self._meaning(scope, chain + _ENDINGS[wanted], None, None) for chain in chains]
        finally:
            self._following.remove(key)
        known = [value for value in values if value]
        return _any_of(known) if known else self._root(scope, name) or UNKNOWN_VALUE

    def _globbed(self, scope: Definition, name: str, wanted: Wanted) -> Value | None:
        """Return what a name means in the modules and enums that a scope opens, and in those that they open."""
        values, seen, pending = [], {scope}, [scope]
        while pending:
            for opened in self._opened(pending.pop()):
                if opened not in seen:
                    seen.add(opened)
                    if found := self._own(opened, name, wanted):
                        values.append(found)
                    else:
                        pending.append(opened)
        return _any_of(values) if values else None

    def _opened(self, scope: Definition) -> Iterator[Definition]:
        for chain, *_ in scope.scope.names.get(scopes.USED + "*", ()):
            found = self._meaning(scope, scopes.then(chain, scopes.TYPE), None, None)
            yield from found.of if found else ()

    def _relative(self, module: Definition, name: str) -> Value | None:
        if name == scopes.OWN_MODULE:
            return Value("definition", (module,))
        if name == "super" and module.parent:
            return Value("definition", (_module_around(module.parent),))
        found = self._root(module, name)
        if name == "super" and found and found.of:
            declaring = (s for (s, _), files in self._submodules(found.of[0]).items() if module.path in files)
            return Value("definition", (next(declaring, found.of[0]),))
        return found

    def _root(self, scope: Definition, name: str) -> Value | None:
        root = self._modules.graph.roots.get(scope.path, {}).get(name)
        if root is None:
            return None
        if root.reach is Reach.INTERNAL:
            return self._file(root.target)
        return Value("external", name=name, standard=root.reach is Reach.STANDARD)

    def _file(self, path: str) -> Value:
        if path in self._modules.files:
            return Value("definition", (self._modules.files[path],))
        if path and path not in self._modules.graph.imports:
            self._beyond.add(path)
        return UNKNOWN_VALUE

    def _macro(self, scope: Definition, name: str) -> Value | None:
        """A macro is seen below its definition with no import, and its crate can export it from anywhere."""
        around = (named(outer.children.get(name, []), Wanted.MACRO) for outer in scope.outwards())
        if near := next(filter(None, around), None):
            return defined(near)
        everywhere, crate = self._macros().get(name, []), self._root(scope, "crate")
        own = [macro for macro in everywhere if crate and self._root(macro, "crate") == crate]
        found = defined(own or everywhere)
        return found and found._replace(is_sure=len(own) == 1)

    def _find_macros(self) -> dict[str, list[Definition]]:
        found: dict[str, list[Definition]] = {}
        for file in self._modules.files.values():
            for scope in file.in_file:
                if scope.kind == "macro" and not scope.is_local:
                    found.setdefault(scope.name, []).append(scope)
        return found

    def _find_submodules(self, file: Definition) -> dict[tuple[Definition, str], list[str]]:
        """Return the files of each `mod name;`, by the module that it is written in and its name."""
        found: dict[tuple[Definition, str], list[str]] = {}
        modules = [scope for scope in file.in_file if scope.kind in _MODULES]
        for statement in self._modules.graph.imports.get(file.path, ()):
            if statement.form == "submodule":
                name, line = statement.names[0].local, statement.line
                around = [m for m in modules if m.name != name and m.scope.line <= line <= m.scope.end_line]
                # One that has no body is only a declaration on the same line.
                holder = next((m for m in reversed(around) if m.scope.body > m.scope.start), file)
                path = "" if statement.reach is Reach.UNRESOLVED else statement.target
                found.setdefault((holder, name), []).append(path)
        return found


def _module_around(scope: Definition) -> Definition:
    return next(around for around in scope.outwards() if around.kind in _MODULES)


def _any_of(values: list[Value]) -> Value:
    """Several imports of one name are alternatives, of which the build's settings choose one."""
    if all((value.kind, value.means) == (values[0].kind, values[0].means) for value in values):
        return values[0]
    means = tuple(dict.fromkeys(found for value in values for found in value.means))
    return Value("unknown", means=means, is_sure=False)
