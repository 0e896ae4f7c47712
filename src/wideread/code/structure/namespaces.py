"""Names that files share without importing each other: in C and C++, C#, PHP and Ruby."""

from collections.abc import Iterator
from functools import cache, cached_property

from wideread.code.structure.definitions import Definition, Value, defined
from wideread.index.imports.graph import ImportGraph
from wideread.languages.imports import Reach
from wideread.languages.scope_reader import Scoping

_DEEPEST = 32


class Namespaces:
    def __init__(self, files: dict[str, Definition], graph: ImportGraph) -> None:
        self._files, self._graph = files, graph
        self._included = cache(self._find_included)

    def visible(self, scope: Definition, name: str) -> Value | None:
        """In the namespaces around a scope, and then in those that it uses."""
        around = qualified_name(scope).split(".")
        prefixes = [".".join(around[:length]) for length in reversed(range(len(around) + 1))]
        if scope.scoping.flat_namespaces:
            prefixes = [qualified_name(each) for each in _outwards(scope) if each.kind == "namespace"] or [""]
        used = [base for each in _outwards(scope) for base, how in each.scope.bases if how == "using"]
        return next(filter(None, (self.member(scope, prefix, name) for prefix in prefixes + used)), None)

    def member(self, asker: Definition, namespace: str, name: str) -> Value | None:
        qualified = f"{namespace}.{name}".lstrip(".")
        found = self._table.get((asker.scoping, qualified))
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
        if not definition.scoping.partial_types:
            return [definition]
        found = self._table.get((definition.scoping, qualified_name(definition)), [])
        return [each for each in found if each.is_type] or [definition]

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

    @cached_property
    def _table(self) -> dict[tuple[Scoping, str], list[Definition]]:
        table: dict[tuple[Scoping, str], list[Definition]] = {}
        for file in self._files.values():
            for each in file.in_file if file.scoping.namespaced else ():
                if each.name and each.parent and each.parent.kind in ("file", "namespace", "mixin", "class"):
                    name = qualified_name(each)
                    table.setdefault((file.scoping, name), []).append(each)
                    while name := name.rpartition(".")[0]:
                        table.setdefault((file.scoping, name), [])
        return table


def _outwards(scope: Definition | None) -> Iterator[Definition]:
    for _ in range(_DEEPEST):
        if scope is None:
            return
        yield scope
        scope = scope.parent


def qualified_name(scope: Definition) -> str:
    names = (name for each in _outwards(scope) for name in (each.name, each.scope.owner) if name)
    return ".".join(reversed(list(names)))
