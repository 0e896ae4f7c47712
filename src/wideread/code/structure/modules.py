"""What a file's imports bind, and which files share a Go package."""

from collections.abc import Iterator
from functools import cache
from posixpath import dirname
from typing import NamedTuple

from wideread.code.structure.definitions import Definition
from wideread.index.imports.graph import Import, ImportGraph
from wideread.languages.imports import Reach
from wideread.languages.scopes import required


class Binding(NamedTuple):
    statement: Import
    steps: tuple[str, ...]
    """From the module to what is bound."""


class Modules:
    def __init__(self, files: dict[str, Definition], graph: ImportGraph) -> None:
        self._files, self._graph = files, graph
        self._bindings = cache(self._find_bindings)
        self._packages: dict[str, list[Definition]] = {}
        for path, file in files.items():
            if file.scoping.folder_is_package:
                self._packages.setdefault(dirname(path), []).append(file)

    def package_of(self, file: Definition) -> list[Definition]:
        return self._packages[dirname(file.path)] if file.scoping.folder_is_package else [file]

    def bound(self, scope: Definition, local: str) -> Binding | None:
        """An import in the function itself comes first. Of others that disagree, none is sure."""
        found = self._bindings(scope.path).get(local, [])
        if len(found) > 1 and not scope.scoping.folder_is_package:
            end = max((site.line for site in scope.sites), default=0)
            inner = [
                b for b in found if b.statement.in_function and scope.scope.line <= b.statement.line <= end
            ]
            found = inner or [each for each in found if not each.statement.in_function] or found
            if len({(each.statement.target, each.steps) for each in found}) > 1:
                return None
        return found[0] if found else None

    def opened(self, file: Definition) -> Iterator[Definition]:
        """The files whose every name it takes."""
        for each in self._bindings(file.path).get("*", ()):
            if target := self.file_of(each.statement):
                yield target

    def reexported(self, file: Definition) -> list[str]:
        return [
            local
            for local, found in self._bindings(file.path).items()
            if found[0].statement.form == "reexport"
        ]

    def file_of(self, statement: Import) -> Definition | None:
        return self._files.get(statement.target) if statement.reach is Reach.INTERNAL else None

    def _find_bindings(self, path: str) -> dict[str, list[Binding]]:
        found: dict[str, list[Binding]] = {}
        for statement in self._graph.imports.get(path, ()):
            if not statement.names:
                found.setdefault(required(statement.module), []).append(Binding(statement, ()))
            for name, local in statement.names:
                steps = tuple(filter(None, name.split("::")))
                found.setdefault(local.replace("::", "."), []).append(Binding(statement, steps))
        return found
