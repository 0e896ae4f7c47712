"""Resolves the imports of Java and Kotlin. A file is found by what it declares, not by its folder."""

from collections.abc import Iterator

from wideread.languages.imports import FileImports, Resolved, Statement, to_file, to_package
from wideread.languages.project import Project, folder_of, nearest

_ENDINGS = (".java", ".kt", ".kts")
_STANDARD = tuple(
    f"{name}."
    for name in "java jdk sun kotlin com.sun.net com.sun.source com.sun.management org.w3c.dom org.xml.sax "
    "org.ietf.jgss javax.accessibility javax.annotation.processing javax.crypto javax.imageio javax.lang "
    "javax.management javax.naming javax.net javax.print javax.rmi javax.script javax.security javax.sound "
    "javax.sql javax.swing javax.tools javax.xml".split()
)


class JvmResolver:
    """Finds the files that declare an imported or a used name."""

    def __init__(self, project: Project) -> None:
        self._own = {path: source for path, source in project.sources.items() if path.endswith(_ENDINGS)}
        self._packages: dict[str, dict[str, list[str]]] = {}
        """For each package, the files that define each name."""
        beyond = list(self._worth_reading(project))
        read = project.sources_of(beyond)
        for path, source in (self._own | read).items():
            self._define(path, source)
        # A generated file is not read, but it is named for its class and lies with its package.
        neighbours = {folder_of(path): source.package for path, source in (self._own | read).items()}
        for path in beyond:
            if path not in read and folder_of(path) in neighbours:
                self._define(path, FileImports([], neighbours[folder_of(path)], [_stem(path)]))

    def resolve(self, path: str, statement: Statement) -> list[Resolved]:
        name = statement.module
        if statement.form == "implicit":
            package, _, last = name.rpartition(".")
            files = self._definers(path, package or self._own[path].package, last)
            return [to_file(file, [(last, name)]) for file in files]
        if name.endswith(".*") and name[:-2] in self._packages:
            return self._wildcard(path, name[:-2])
        parts = name.split(".")
        for length in reversed(range(len(parts))):
            if files := self._definers(path, ".".join(parts[:length]), parts[length], imported=True):
                return [to_file(file) for file in files]
        package = _package_in(parts)
        if package and package in self._packages:
            return [to_file(None)]
        depth = 3 if len(parts[0]) <= 3 else 2
        return [to_package(".".join(package.split(".")[:depth]), standard=name.startswith(_STANDARD))]

    def _wildcard(self, path: str, package: str) -> list[Resolved]:
        """The files whose names are used; or, if none seems to be, all of the package's."""
        source = self._own[path]
        taken: dict[str, list[tuple[str, str]]] = {}
        for name in (statement.module for statement in source.statements if statement.form == "implicit"):
            if not self._definers(path, source.package, name):
                for file in self._definers(path, package, name):
                    taken.setdefault(file, []).append((name, name))
        if taken:
            return [to_file(file, names) for file, names in taken.items()]
        everything = {
            file for name in self._packages[package] for file in self._definers(path, package, name)
        }
        return [to_file(file) for file in sorted(everything)]

    def _definers(self, path: str, package: str, name: str, *, imported: bool = False) -> list[str]:
        """Several modules may define a name, so the nearest wins. Kotlin's overloads can span files."""
        files = self._packages.get(package, {}).get(name)
        if not files:
            return []
        folder = folder_of(nearest(path, files)[0] if len(files) > 1 else files[0])
        # Files without a package are related only by lying together.
        is_related = package or imported or folder == folder_of(path)
        return [file for file in files if is_related and folder_of(file) == folder]

    def _define(self, path: str, source: FileImports) -> None:
        # Java knows a Kotlin file's top-level functions as members of a class named for the file.
        facade = [_stem(path)[:1].upper() + _stem(path)[1:] + "Kt"] if path.endswith(".kt") else []
        for name in (*source.defines, *facade):
            self._packages.setdefault(source.package, {}).setdefault(name, []).append(path)

    def _worth_reading(self, project: Project) -> Iterator[str]:
        """Yield the files beyond the snapshot whose name or folder is mentioned, and Kotlin's, which lie anywhere."""
        dotted = {statement.module for source in self._own.values() for statement in source.statements}
        dotted |= {source.package for source in self._own.values()}
        words = {word for name in dotted for word in name.split(".")}
        folders = set(map(folder_of, self._own))
        for path in project.own_files:
            if path.endswith(_ENDINGS) and path not in self._own:
                folder = folder_of(path)
                is_mentioned = _stem(path) in words or folder.rpartition("/")[2] in words
                if is_mentioned or folder in folders or path.endswith(".kt"):
                    yield path


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _package_in(parts: list[str]) -> str:
    """Return the package of a dotted name, which by custom is what comes before the first capital."""
    length = next((at for at, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
    return ".".join(parts[:length])
