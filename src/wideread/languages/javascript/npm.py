"""The project's own npm packages: which can be imported by name, and what their package.json maps."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from wideread.formats.tables import Table, strings, table
from wideread.languages.javascript.tsconfig import best_match
from wideread.languages.project import Project, folder_of, join, nearest, upwards

_PACKAGE_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*(?=/|$)")
_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_ENTRY_FIELDS = ("source", "module", "main", "types", "typings")
_LAST_CONDITIONS = ("types", "browser", "react-native", "deno", "worker")


def package_name(specifier: str) -> str | None:
    found = _PACKAGE_NAME.match(specifier)
    return found[0] if found else None


class NpmPackages:
    """The folders of the project that have a package.json."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._folders = {folder_of(path) for path in project.named("package.json")}
        self.manifest = cache(lambda folder: project.json(join(folder, "package.json")))
        self._members = cache(self._find_members)
        self.folder_named = cache(self._find_folder)

    def around(self, folder: str) -> list[str]:
        """The packages that a folder is in, nearest first."""
        return [above for above in upwards(folder) if above in self._folders]

    def version_wanted(self, folder: str, name: str) -> str | None:
        tables = (
            table(self.manifest(home), kind) for home in self.around(folder) for kind in _DEPENDENCY_TABLES
        )
        return next((version for listed in tables for version in strings(listed.get(name))), None)

    def places(self, folder: str, specifier: str) -> list[str]:
        """Where a name that starts with one of the project's packages may lead."""
        name = package_name(specifier)
        home = self.folder_named(folder, name) if name else None
        if name is None or home is None:
            return []
        subpath = "." + specifier.removeprefix(name)
        exports = self.manifest(home).get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        written = _mapped(table(exports), subpath) + (self.entries(home) if subpath == "." else [])
        return [join(home, place) for place in (*written, subpath, f"src/{subpath}")]

    def entries(self, folder: str) -> list[str]:
        manifest = self.manifest(folder) if folder in self._folders else {}
        return [entry for field in _ENTRY_FIELDS for entry in strings(manifest.get(field))]

    def private_imports(self, home: str, specifier: str) -> list[str]:
        """What `#name` stands for, as written."""
        return _mapped(table(self.manifest(home), "imports"), specifier)

    def _find_folder(self, folder: str, name: str) -> str | None:
        around = self.around(folder)
        for home in around:
            for kind in _DEPENDENCY_TABLES:
                for version in strings(table(self.manifest(home), kind).get(name)):
                    protocol, _, place = version.partition(":")
                    if protocol in ("file", "link", "portal") and join(home, place) in self._folders:
                        return join(home, place)
        if members := [home for above in upwards(folder) for home in self._members(above).get(name, ())]:
            return nearest(folder + "/", members)[0]
        if self.version_wanted(folder, name) is None:
            return next((home for home in around if self.manifest(home).get("name") == name), None)
        return None

    def _find_members(self, top: str) -> dict[str, list[str]]:
        """By name, the packages of the workspace that is declared in this folder."""
        patterns = self._workspace_patterns(top)
        wanted = [join(top, pattern) for pattern in patterns if not pattern.startswith("!")]
        unwanted = [join(top, pattern[1:]) for pattern in patterns if pattern.startswith("!")]
        members: dict[str, list[str]] = {}
        for home in self._folders if wanted else ():
            if any(_fits(home, pattern) for pattern in wanted) and not any(
                _fits(home, pattern) for pattern in unwanted
            ):
                for name in strings(self.manifest(home).get("name")):
                    members.setdefault(name, []).append(home)
        return members

    def _workspace_patterns(self, top: str) -> list[str]:
        declared = self.manifest(top).get("workspaces")
        return [
            *strings(declared),
            *strings(table(declared).get("packages")),
            *strings(self._project.json(join(top, "lerna.json")).get("packages")),
            *strings(self._project.parsed(join(top, "pnpm-workspace.yaml"), _yaml).get("packages")),
        ]


def _yaml(text: str) -> object:
    from wideread.formats.yaml import load

    return load(text)


def _fits(folder: str, pattern: str) -> bool:
    if "**" in pattern:
        return fnmatchcase(folder, pattern) or fnmatchcase(folder, pattern.replace("**/", ""))
    return fnmatchcase(folder, pattern) and folder.count("/") == pattern.count("/")


def _mapped(mapping: Table, subpath: str) -> list[str]:
    pattern, star = best_match(mapping, subpath) or ("", "")
    return [target.replace("*", star) for target in _targets(mapping.get(pattern))]


def _targets(value: object) -> Iterator[str]:
    """Yield an export's targets under every condition, as any of them may be the one that names a source file."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            pending += [value[key] for key in sorted(value, key=_LAST_CONDITIONS.__contains__)[::-1]]
