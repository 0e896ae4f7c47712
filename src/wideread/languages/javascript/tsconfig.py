"""What tsconfig.json and jsconfig.json say about where modules are."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from wideread.formats.tables import Table, strings, table
from wideread.languages.project import Project, folder_of, join, upwards

_MAX_EXTENDS = 32


def best_match(patterns: Iterable[str], name: str) -> tuple[str, str] | None:
    """The pattern that is `name`, or else has the longest start before its `*`; and what that stands for."""
    found = []
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if pattern == name:
            return pattern, ""
        if star and name.startswith(start) and name[len(start) :].endswith(end):
            found.append((len(start), len(end), pattern, name[len(start) : len(name) - len(end)]))
    return max(found)[2:] if found else None


class TsConfig:
    """One file's compiler options, with those that it inherits."""

    def __init__(self, folder: str, options: dict[str, tuple[str, Any]]) -> None:
        self._folder = folder
        self._options = options
        """Each option's value, after the folder of the file that set it, to which it is relative."""

    def is_on(self, option: str) -> bool:
        return self._options.get(option, ("", None))[1] is True

    def folders(self, option: str) -> list[str]:
        origin, value = self._options.get(option, ("", None))
        return [self._placed(origin, written) for written in strings(value)]

    def aliased(self, name: str) -> tuple[str, list[str]]:
        """The pattern in `paths` that matches, if any, and the places to try."""
        origin, paths = self._options.get("paths", ("", None))
        bases = self.folders("baseUrl")
        pattern, star = best_match(table(paths), name) or ("", "")
        written = [target.replace("*", star) for target in strings(table(paths).get(pattern))]
        places = [self._placed(bases[0] if bases else origin, target) for target in written]
        return pattern, places + [join(base, name) for base in bases]

    def _placed(self, origin: str, written: str) -> str:
        if written.startswith("${configDir}"):
            return join(self._folder, "." + written.removeprefix("${configDir}"))
        return join(origin, written)


class TsConfigs:
    """Finds the configuration that applies to a file."""

    def __init__(self, project: Project, in_packages: Callable[[str, str], list[str]]) -> None:
        """`in_packages` gives the places that a name may mean among the workspace's packages, from a folder."""
        self._project, self._in_packages = project, in_packages
        self._json = cache(project.json)
        self._config = cache(lambda path: TsConfig(folder_of(path), self._options(path, set())))
        self.of = cache(self._in_force)

    def _in_force(self, folder: str) -> list[TsConfig]:
        """The nearest file, then those that it refers to, which often hold the options in its place."""
        names = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
        path = self._project.first(join(above, name) for above in upwards(folder) for name in names)
        if path is None:
            return []
        references = self._json(path).get("references")
        listed = references if isinstance(references, list) else []
        places = [
            join(folder_of(path), name)
            for reference in listed
            for name in strings(table(reference).get("path"))
        ]
        files = [file for place in places if (file := self._file_at([place]))]
        covering = [file for file in files if folder_of(file) in upwards(folder)]
        return [self._config(file) for file in [path, *covering]]

    def _options(self, path: str, seen: set[str]) -> dict[str, tuple[str, Any]]:
        seen.add(path)
        folder, content = folder_of(path), self._json(path)
        options: dict[str, tuple[str, Any]] = {}
        for name in strings(content.get("extends")):
            parent = self._file_at(
                [join(folder, name)] if name[:1] == "." else self._in_packages(folder, name)
            )
            if parent and parent not in seen and len(seen) < _MAX_EXTENDS:
                options |= self._options(parent, seen)
        own: Table = table(content, "compilerOptions")
        return options | {option: (folder, value) for option, value in own.items()}

    def _file_at(self, places: list[str]) -> str | None:
        files = (file for place in places for file in (place, place + ".json", join(place, "tsconfig.json")))
        return self._project.first(file for file in files if file.endswith(".json"))
