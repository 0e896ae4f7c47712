"""Names that files share without importing each other: in C and C++, PHP and Ruby."""

from functools import cache

from wideread.index.names.definitions import Definition, Value, defined
from wideread.index.names.modules import Modules
from wideread.languages.imports import Reach
from wideread.languages.scope_reader import Scoping
from wideread.languages.scopes import WHOLE


class Namespaces:
    """Finds names in the namespaces of a language, all of whose files have been read."""

    def __init__(self, modules: Modules) -> None:
        self._files, self._graph = modules.files, modules.graph
        self._included = cache(self._find_included)
        self._table = cache(self._find_table)

    def visible(self, scope: Definition, name: str) -> Value | None:
        """In the namespaces around a scope, and then in those that it uses."""
        around = scope.qualified_name.split(".")
        prefixes = [".".join(around[:length]) for length in reversed(range(len(around) + 1))]
        if scope.scoping.flat_namespaces:
            prefixes = [each.qualified_name for each in scope.outwards() if each.kind == "namespace"] or [""]
        used = [base for each in scope.outwards() for base, how in each.scope.bases if how == "using"]
        return next(filter(None, (self.member(scope, prefix, name) for prefix in prefixes + used)), None)

    def member(self, asker: Definition, namespace: str, name: str) -> Value | None:
        qualified = f"{namespace}.{name}".lstrip(".")
        found = self._table(asker.scoping).get(qualified)
        if found is None:
            return None
        definitions = [each for each in found if each.kind != "namespace"]
        if not definitions:
            return Value("namespace", name=qualified)
        return defined(
            self._linked(asker.path, definitions) if asker.scoping.links_by_include else definitions
        )

    def parts(self, definition: Definition) -> list[Definition]:
        """C# and Ruby can write one class in several places."""
        if not definition.scoping.partial_types or definition.scope.signature == WHOLE:
            return [definition]
        found = self._table(definition.scoping).get(definition.qualified_name, [])
        parts = (part for part in found if part.is_type and part.scope.signature != WHOLE)
        return [part for part in parts if part.arity == definition.arity] or [definition]

    def _linked(self, path: str, found: list[Definition]) -> list[Definition]:
        """What a file includes, and the body of a function that is declared there."""
        seen = [each for each in found if each.path in self._included(path)]
        if seen and all(each.kind == "prototype" for each in seen):
            bodies = [each for each in found if each.kind == "function" and not each.scope.private]
            return bodies if len({each.path for each in bodies}) == 1 else seen
        return seen

    def _find_included(self, path: str) -> set[str]:
        found, pending = {path}, [path]
        while pending:
            imports = self._graph.imports.get(pending.pop(), ())
            pending += (new := {each.target for each in imports if each.reach is Reach.INTERNAL} - found)
            found |= new
        return found

    def _find_table(self, scoping: Scoping) -> dict[str, list[Definition]]:
        table: dict[str, list[Definition]] = {}
        for file in self._files.values():
            for scope in file.in_file if file.scoping is scoping else ():
                if (
                    scope.name
                    and scope.parent
                    and (scope.parent.is_type or scope.parent.kind in ("file", "namespace"))
                ):
                    name = scope.qualified_name
                    table.setdefault(name, []).append(scope)
                    while name := name.rpartition(".")[0]:
                        table.setdefault(name, [])
        return table
