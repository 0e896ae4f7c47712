"""The files that a resolver has read, what their imports bind, and which of them share their names."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property
from posixpath import dirname
from typing import NamedTuple

from wideread.index.imports.graph import Import, ImportGraph
from wideread.index.names.definitions import Definition
from wideread.languages import language_in, scripts_of
from wideread.languages.imports import Reach
from wideread.languages.scope_reader import Scoping
from wideread.languages.scopes import EXPORT, required

_AUTO_IMPORTS = re.compile(r"((?:[^/]++/)*?)(?:nuxt\.config\.\w+|(?:types/)?auto-imports\.d\.ts)")

Load = Callable[[Collection[str]], dict[str, Definition]]
"""Reads the scopes of these files. One that cannot be parsed is left out."""


class Imported(NamedTuple):
    """A name that an import binds."""

    statement: Import
    steps: tuple[str, ...]
    """From the module to what is bound."""


class Modules:
    """`on_read` is told of each batch of files once they are all in `files`."""

    def __init__(
        self,
        paths: Collection[str],
        load: Load,
        graph: ImportGraph,
        on_read: Callable[[Iterable[Definition]], None],
    ) -> None:
        self.files: dict[str, Definition] = {}
        self.graph = graph
        self._paths, self._load, self._on_read = paths, load, on_read
        self._tried: set[str] = set()
        self._bindings = cache(self._find_bindings)

    def read(self, paths: Iterable[str]) -> None:
        """Read these files, each with those that it cannot be understood without."""
        new = [path for path in paths if path not in self._tried and path in self._paths]
        wanted = dict.fromkeys(other for path in new for other in self._unit_of(path))
        if wanted:
            loaded = self._load(wanted)
            self._tried.update(wanted)
            self.files |= loaded
            self._on_read(loaded.values())

    def package_of(self, file: Definition) -> list[Definition]:
        if file.scoping.unit != "folder":
            return [file]
        return [self.files[path] for path in self._unit_of(file.path) if path in self.files]

    def _unit_of(self, path: str) -> list[str]:
        scoping = scoping_of(path)
        return (
            []
            if scoping is None
            else [path]
            if scoping.unit == "file"
            else self._units[_unit_key(path, scoping)]
        )

    @cached_property
    def _units(self) -> dict[tuple[Scoping, str], list[str]]:
        units: dict[tuple[Scoping, str], list[str]] = {}
        for path in self._paths:
            if (scoping := scoping_of(path)) and scoping.unit != "file":
                units.setdefault(_unit_key(path, scoping), []).append(path)
        return units

    def bound(self, scope: Definition, local: str) -> list[Imported]:
        """Return the imports of a name that a function makes, or that a file makes outside its functions."""
        found = self._bindings(scope.path).get(local)
        if found and scope.parent:
            lines = range(scope.scope.line, scope.scope.end_line + 1)
            return [entry for entry in found if entry.statement.in_function and entry.statement.line in lines]
        outside = [entry for entry in found or () if not entry.statement.in_function or " " in local]
        return outside[:1] if scope.scoping.unit == "folder" else outside

    def statements_in(self, path: str, first_line: int, last_line: int) -> list[Import]:
        return [found for found in self.graph.imports.get(path, ()) if first_line <= found.line <= last_line]

    def naming(self, statements: Iterable[Import], word: str) -> list[Imported]:
        """Return what these statements bind that has `word` as its name, at either end."""
        return [
            Imported(statement, _steps(name))
            for statement in statements
            for name, local in statement.names
            if word in (local, name.rpartition("::")[2]) and statement.form != "implicit"
        ]

    def opened(self, file: Definition) -> Iterator[Definition]:
        """Yield the files whose every name it takes."""
        for imported in self._bindings(file.path).get("*", ()):
            if target := self.file_of(imported.statement):
                yield target

    def has_unseen_names(self, file: Definition) -> bool:
        """Return True if it is damaged, opens a file that we cannot read, or is a script that shares its globals."""
        opened = self._bindings(file.path).get("*", ())
        is_script = file.scoping.default_exports and not self.graph.imports.get(file.path)
        is_script = is_script and not any(name.startswith(EXPORT) for name in file.scope.names)
        return (
            is_script
            or file.scope.has_errors
            or any(entry.statement.reach in (Reach.UNRESOLVED, Reach.OUTSIDE) for entry in opened)
        )

    def imports_automatically(self, file: Definition) -> bool:
        """Return True if a bundler may add imports to it, as Nuxt does. Any component may be built so."""
        is_configured = file.scoping.default_exports and file.path.startswith(self._auto_importing)
        return bool(is_configured or scripts_of(file.path))

    @cached_property
    def _auto_importing(self) -> tuple[str, ...]:
        return tuple(found[1] for found in map(_AUTO_IMPORTS.fullmatch, self._paths) if found)

    def reexported(self, file: Definition) -> list[str]:
        bindings = self._bindings(file.path)
        return [
            local
            for local, found in bindings.items()
            if any(one.statement.form == "reexport" for one in found)
        ]

    def file_of(self, statement: Import) -> Definition | None:
        if statement.reach is not Reach.INTERNAL:
            return None
        self.read([statement.target])
        return self.files.get(statement.target)

    def _find_bindings(self, path: str) -> dict[str, list[Imported]]:
        found: dict[str, list[Imported]] = {}
        for statement in self.graph.imports.get(path, ()):
            if not statement.names:
                found.setdefault(required(statement.module), []).append(Imported(statement, ()))
            for name, local in statement.names:
                found.setdefault(local.replace("::", "."), []).append(Imported(statement, _steps(name)))
        return found


def _steps(name: str) -> tuple[str, ...]:
    return tuple(filter(None, name.split("::")))


def scoping_of(path: str) -> Scoping | None:
    language = language_in(path)
    return language.scopes() if language and language.scopes else None


def _unit_key(path: str, scoping: Scoping) -> tuple[Scoping, str]:
    return scoping, dirname(path) if scoping.unit == "folder" else ""
