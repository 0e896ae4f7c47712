"""Resolves the names that a C# file uses to the files that declare them, through its namespaces and usings."""

import re
from collections.abc import Iterator
from functools import cache

from wideread.languages.csharp.imports import CALLED, METHODS, within
from wideread.languages.imports import Resolved, Statement, to_file, to_package
from wideread.languages.project import Project, folder_of, join, nearest, upwards
from wideread.languages.scopes import ARITY, ROOT

_PROJECT_USING = re.compile(r'<Using\s+Include="([\w.]+)"')
_STANDARD = ("System.", "Microsoft.CSharp.", "Microsoft.VisualBasic.", "Microsoft.Win32.")


class CSharpResolver:
    """Finds a type by its full name. A global using holds for the files under its `.csproj`."""

    def __init__(self, project: Project) -> None:
        self._project, self._opened = project, cache(self._find_opened)
        self._sources = project.sources_of(path for path in project.own_files if path.endswith(".cs"))
        self._manifests = {folder_of(path): path for path in project.own_files if path.endswith(".csproj")}
        self._definers: dict[str, list[str]] = {}
        self._global_usings: dict[str, list[str]] = {}
        for path, source in self._sources.items():
            for name in source.defines:
                self._definers.setdefault(name, []).append(path)
            self._global_usings.setdefault(self._project_of(path), []).extend(
                using.module
                for using in source.statements
                if using.text.startswith("global ") and not using.names
            )
        self._namespaces = {
            around for name in self._definers for around in _outwards(name.rpartition(".")[0])
        }

    def resolve(self, path: str, statement: Statement) -> list[Resolved]:
        name, around = statement.module, list(_outwards(statement.scope))
        if statement.form != "implicit":
            if found := self._type(path, name, around):
                return [to_file(file) for file, _ in found]
            if any(within(namespace, name) in self._namespaces for namespace in around):
                return []
            return [to_package(".".join(name.split(".")[:2]), standard=f"{name}.".startswith(_STANDARD))]
        if name.endswith(CALLED) and within(METHODS, name) in self._definers:
            return []  # Only the receiver's type could tell the extension from the method.
        visible = [""] if name.startswith(ROOT) else [*around, *self._opened(path, statement.scope)]
        found = self._type(path, name.removeprefix(f"{ROOT}."), visible)
        return [to_file(file, [(word, word)]) for file, word in found if file != path]

    def _type(self, path: str, name: str, namespaces: list[str]) -> list[tuple[str, str]]:
        """Return each file that declares the type which a dotted name starts with, and that type's own name."""
        steps = name.split(".")
        for namespace in namespaces:
            for length, step in enumerate(steps, 1):
                if files := self._definers.get(within(namespace, ".".join(steps[:length]))):
                    # Several projects may declare it, and the nearest wins. A partial type has several files.
                    project = self._project_of(path if path in files else nearest(path, files)[0])
                    word = step.removesuffix(CALLED).partition(ARITY)[0]
                    parts = [path] if path in files else files
                    return [(file, word) for file in parts if self._project_of(file) == project]
        return []

    def _find_opened(self, path: str, namespace: str) -> list[str]:
        around, project = list(_outwards(namespace)), self._project_of(path)
        settings = [join(folder, "Directory.Build.props") for folder in upwards(project)]
        texts = map(self._project.text, [self._manifests.get(project, ""), *settings])
        own = [
            within(outer, using.module)
            for using in self._sources[path].statements
            if using.form != "implicit" and not using.names and using.scope in around
            for outer in _outwards(using.scope)
        ]
        return [*own, *self._global_usings[project], *_PROJECT_USING.findall("".join(texts))]

    def _project_of(self, path: str) -> str:
        return next((folder for folder in upwards(folder_of(path)) if folder in self._manifests), "")


def _outwards(namespace: str) -> Iterator[str]:
    while namespace:
        yield namespace
        namespace = namespace.rpartition(".")[0]
    yield ""
