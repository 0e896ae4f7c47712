"""Resolves the imports of PHP. A name leads to the file that declares it, or to where Composer would look."""

from collections.abc import Iterator

from wideread.formats.tables import strings, table
from wideread.languages import family_of
from wideread.languages.imports import Resolved, Statement, to_file, to_package
from wideread.languages.project import Project, folder_of, join, nearest, upwards

_REQUIRING = ("require", "include")


class PhpResolver:
    """Finds the file that declares a class or a function, or that `require` names."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._autoloaded = list(_psr4_folders(project))
        self._definers: dict[str, list[str]] = {}
        """By a name in small letters, since PHP ignores case in those of classes and functions."""
        own = {path: source for path, source in project.sources.items() if family_of(path) == "php"}
        used = {found.module.rpartition("\\")[2] for source in own.values() for found in source.statements}
        beyond = project.named(*(f"{name}.php" for name in used))
        for path, source in (own | project.sources_of(beyond)).items():
            for name in source.defines:
                self._definers.setdefault(name.lower(), []).append(path)
        self._namespaces = {name.rpartition("\\")[0] for name in self._definers} - {""}
        self._folders = {folder for path in project.own_files for folder in upwards(folder_of(path))}

    def resolve(self, path: str, statement: Statement) -> list[Resolved]:
        name, is_implicit = statement.module, statement.form == "implicit"
        if not is_implicit and statement.text.lower().startswith(_REQUIRING):
            return [self._required(path, name)]
        namespace, _, last = name.rpartition("\\")
        file = self._definer(path, name)
        if file is None and is_implicit and statement.text + "()" == last:
            file = self._definer(path, last)  # A function that its namespace lacks is a global one.
        if file:
            return [to_file(file)] if file != path else []
        is_bare = "\\" not in statement.text.lstrip("\\")
        if (is_implicit and is_bare) or self._is_a_namespace(name):
            return []
        if namespace.lower() in self._namespaces or self._is_a_namespace(namespace):
            # We do not record where constants are declared.
            return [] if " const " in statement.text else [to_file(None)]
        return [to_package("\\".join(namespace.split("\\")[:2]) or last, standard=not namespace)]

    def _definer(self, path: str, name: str) -> str | None:
        """Composer's choice comes first. A test's stand-in for a class is not what the source means by it."""
        declaring = self._definers.get(name.lower(), [])
        expected = [file for place in self._places(name) if (file := place + ".php") in self._project.files]
        chosen = [file for file in expected if file in declaring or file not in self._project.sources]
        is_source = self._project.is_source
        files = chosen or [file for file in declaring if is_source(file) or not is_source(path)]
        return path if path in declaring else next(iter(nearest(path, files)), None)

    def _is_a_namespace(self, name: str) -> bool:
        return name.lower() in self._namespaces or any(map(self._folders.__contains__, self._places(name)))

    def _places(self, name: str) -> Iterator[str]:
        for prefix, folder in self._autoloaded:
            if name and (name + "\\").startswith(prefix):
                yield join(folder, name[len(prefix) :].replace("\\", "/"))

    def _required(self, path: str, written: str) -> Resolved:
        """A bare path depends on where the program starts, which may be any folder above the file."""
        folders = [folder_of(path)] if written.startswith(".") else upwards(folder_of(path))
        file = self._project.first(join(folder, written) for folder in folders)
        if file is None and "vendor/autoload" in written:
            return to_package("Composer", standard=False)
        return to_file(file)


def _psr4_folders(project: Project) -> Iterator[tuple[str, str]]:
    """Yield each prefix of names that a composer.json maps, with a folder that holds them."""
    for path in project.named("composer.json"):
        manifest = project.json(path)
        for section in ("autoload", "autoload-dev"):
            for prefix, folders in table(table(manifest, section), "psr-4").items():
                yield from ((prefix, join(folder_of(path), folder)) for folder in strings(folders))
