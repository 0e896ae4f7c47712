"""What an import leads to: the name that a module defines, passes on, or takes from outside the project."""

from collections.abc import Callable, Sequence

from wideread.index.names.definitions import UNKNOWN_VALUE, Definition, Value, agreed, defined
from wideread.index.names.hierarchy import Meaning
from wideread.index.names.members import Members, Wanted
from wideread.index.names.modules import Imported, Modules
from wideread.languages import scopes
from wideread.languages.imports import Reach
from wideread.languages.mentions import IMPORTED

Follow = Callable[[Definition, Value | None, Sequence[str]], Value | None]
"""Takes further steps of a chain, written in a scope, from a value."""


class Exports:
    """Follows imports from file to file."""

    def __init__(self, modules: Modules, members: Members, meaning: Meaning, follow: Follow) -> None:
        self._modules, self._members, self._meaning, self._follow = modules, members, meaning, follow
        self.beyond: set[str] = set()
        """The project's files that a name led to, but that may not be read."""
        self._exporting: set[tuple[Definition, str]] = set()

    def in_import(self, scope: Definition, word: str, chain: str) -> Value | None:
        """Return the meaning of a word in the import statement whose lines `chain` gives."""
        first, last = map(int, chain.removeprefix(IMPORTED).split())
        statements = self._modules.statements_in(scope.path, first, last)
        if imports := self._modules.naming(statements, word):
            return self.any_of(scope, imports, Wanted.VALUE)
        # It is part of a module's path, which can hold the name of a type.
        files = filter(None, map(self._modules.file_of, statements))
        types = [child for file in files for child in self._types_on_the_path(file, word)]
        is_known = all(statement.reach is not Reach.UNRESOLVED for statement in statements)
        return defined(types) or (Value("namespace", name=word) if is_known else None)

    def _types_on_the_path(self, file: Definition, word: str) -> list[Definition]:
        return [] if file.scoping.dynamic else [s for s in file.in_file if s.name == word and s.is_type][:1]

    def any_of(self, scope: Definition, imports: list[Imported], wanted: Wanted) -> Value | None:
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
            element, is_sure = UNKNOWN_VALUE if is_object else None, not statement.undeclared
            return Value("external", name=name, standard=is_standard, element=element, is_sure=is_sure)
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
        whole = self._members.held(file, scopes.EXPORT + "default") if "require" in statement else None
        return whole if whole and whole.kind == "definition" and whole.of[0].kind != "object" else None

    def exported(self, file: Definition, name: str, wanted: Wanted) -> Value | None:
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
        whole = self._members.held(file, scopes.EXPORT + "default") if not file.children.get(name) else None
        if whole and whole.of and (found := self._follow(file, whole, [name])) and found.means:
            # `module.exports = { run }` passes `run` on, as `export { run }` does.
            is_passed_on = [binding.chain for binding in found.means[0].bindings] == [name]
            return self._meaning(file, name, None, None) if is_passed_on else found
        if file.scoping.has_usings:
            return defined([scope for scope in file.in_file if scope.is_type and scope.name == name])
        own = self._members.in_package(file, name, wanted, None, None)
        if file.scoping.imports_members:
            # A static import, or one of a nested class.
            types = (scope for scope in file.in_file if scope.is_type and scope.name)
            members = (
                self._members.inherited(owner, name, want, owner)
                for owner in types
                for want in (wanted, Wanted.CALLEE)
            )
            found = own or next(filter(None, members), None)
            # Java knows a Kotlin file's top-level names as the members of a class that is named for the file.
            is_a_facade = file.scoping.implicit_receivers and name.endswith("Kt")
            return found or (Value("definition", (file,)) if is_a_facade else None)
        imports = self._modules.bound(file, name)
        if own and not (file.scoping.default_exports and imports):
            return self.with_rivals(file, name, wanted, own)
        found = self.any_of(file, imports, wanted) if imports else self.in_opened(file, name, wanted)
        return found and self.with_rivals(file, name, wanted, found)

    def with_rivals(self, scope: Definition, name: str, wanted: Wanted, found: Value) -> Value:
        """Add what the scope's imports also bind to a name, where the binding that runs last is the one that holds."""
        can_be_rebound = scope.scoping.redefines and not scope.scoping.default_exports and not scope.is_type
        if not can_be_rebound or any(meant.is_in_a_block for meant in found.means):
            return found
        imports = self._modules.bound(scope, name)
        rivals = [self.imported(scope, imported, wanted) for imported in imports]
        if scope.parent is None and not (found.means and found.means[0].path == scope.path):
            rivals += [self.exported(opened, name, wanted) for opened in self._modules.opened(scope)]
        means = tuple(dict.fromkeys(meant for value in (found, *rivals) if value for meant in value.means))
        return (
            found
            if means == found.means
            else found._replace(means=means, is_sure=found.is_sure and bool(found.means))
        )

    def in_opened(self, file: Definition, name: str, wanted: Wanted) -> Value | None:
        values = (self.exported(opened, name, wanted) for opened in self._modules.opened(file))
        return next(filter(None, values), None)
