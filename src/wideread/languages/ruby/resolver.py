"""Resolves what Ruby requires, and the constants that an autoloader such as Zeitwerk would find."""

import re
from collections.abc import Iterator
from functools import cache

from wideread.languages import family_of
from wideread.languages.imports import Resolved, Statement, to_file, to_package
from wideread.languages.project import Project, folder_of, join, nearest, upwards

_STANDARD = frozenset(
    "base64 benchmark bigdecimal bundler cgi coverage csv date delegate digest English erb etc fcntl fiber fileutils "
    "find forwardable io ipaddr json logger monitor net objspace observer open-uri open3 openssl optparse ostruct "
    "pathname pp prettyprint pstore psych rbconfig resolv ripper rubygems securerandom set shellwords singleton "
    "socket stringio strscan tempfile thread time timeout tmpdir tsort uri weakref yaml zlib".split()
)
# A file that reopens one of these does not define it.
_CORE = frozenset(
    "Array BasicObject Class Comparable Date DateTime Dir Enumerable Exception FalseClass File Float Hash IO Integer "
    "JSON Kernel Logger Module NilClass Numeric Object Pathname Proc Process Range Regexp Set String Struct Symbol "
    "Thread Time TrueClass URI".split()
)
_LOAD_PATH = re.compile(r"(?:^|/)(?:lib|spec|test|app/\w+)/")
_PATCHING = re.compile(r"(?:^|/)(?:config/initializers|core_ext|(?:monkey_?)?patches)/")


class RubyResolver:
    """Finds the file that `require` names, or that is the home of a constant."""

    def __init__(self, project: Project) -> None:
        self._project = project
        files = [path for path in project.own_files if path.endswith(".rb")]
        self._features: dict[str, list[str]] = {}
        """The files that each name would load, from the folders that are usually on the load path."""
        for path in files:
            for folder in _LOAD_PATH.finditer(path):
                self._features.setdefault(path[folder.end() : -len(".rb")], []).append(path)
        self._own_words = {word for path in files for word in _plain(path).split("/")}
        self._definers: dict[str, list[str]] = {}
        own = {path: source for path, source in project.sources.items() if family_of(path) == "ruby"}
        used = {_plain(found.module) for source in own.values() for found in source.statements}
        words = {word for name in used for word in name.split("/")}
        beyond = [path for path in files if path not in own and _last_word(path) in words]
        for path, source in (own | project.sources_of(beyond)).items():
            for name in source.defines:
                self._definers.setdefault(name, []).append(path)
        self._known = {outer for name in self._definers for outer in _outwards(name)}
        defining = {path for paths in self._definers.values() for path in paths}
        self._without_constants = {
            _plain(feature): [path for path in paths if path not in defining and project.is_source(path)]
            for feature, paths in self._features.items()
        }
        self._homes = cache(self._find_homes)

    def resolve(self, path: str, statement: Statement) -> list[Resolved]:
        if statement.form != "implicit":
            return [self._required(path, statement.module)]
        name = self._in_full(statement.module, statement.scope.split())
        if name not in self._known and (file := self._named_for(path, name)):
            return [to_file(file)]
        known = next(filter(self._known.__contains__, _outwards(name)), "")
        is_source = self._project.is_source
        homes = [home for home in self._homes(known) if is_source(home) or not is_source(path)]
        if not homes or path in self._definers[known]:
            return []
        return [to_file(nearest(path, homes)[0])]

    def _named_for(self, path: str, name: str) -> str | None:
        """An autoloader goes by the path alone, which finds a constant that is generated or made at run time."""
        files = [] if name in _CORE else self._without_constants.get(_plain(name), [])
        return next(iter(nearest(path, files)), None)

    def _in_full(self, name: str, nesting: list[str]) -> str:
        first = name.partition("::")[0]
        outer = next((outer for outer in nesting if f"{outer}::{first}" in self._known), "")
        return f"{outer}::{name}" if outer else name.removeprefix("::")

    def _find_homes(self, name: str) -> list[str]:
        """Any file can reopen a class. Its home is named for it, or for a class around it, or else is its only file."""
        if name in _CORE:
            return []
        files = [path for path in self._definers.get(name, ()) if not _PATCHING.search(path)]
        for outer in _outwards(name):
            if named := [path for path in files if _last_word(path) == _last_word(outer)]:
                return [path for path in named if _plain(path).endswith(_plain(outer))] or named
        top = name.partition("::")[0]
        is_ours = top in self._definers or _plain(top) in self._own_words
        return files if len(files) == 1 and is_ours else []

    def _required(self, path: str, name: str) -> Resolved:
        if name.startswith((".", "/", "(")):
            place = join(folder_of(path), name)
            return to_file(self._project.first([place + ".rb", place]))
        feature = name.removesuffix(".rb")
        loadable = [file for file in self._features.get(feature, ()) if self._may_load(path, file, feature)]
        if file := next(iter(nearest(path, loadable)), None):
            return to_file(file)
        first = feature.partition("/")[0]
        if first in _STANDARD:
            return to_package(first, standard=True)
        # A script may put its own folder, or the project's, on the load path.
        file = self._project.first(join(folder, feature + ".rb") for folder in (folder_of(path), ""))
        return (
            to_file(file) if file and file != path and "/" in feature else to_package(first, standard=False)
        )

    def _may_load(self, path: str, file: str, feature: str) -> bool:
        """A gem's `lib` serves the whole repository. The folders of tests and fixtures serve only those beside them."""
        top = file.removesuffix(f"/{feature}.rb")
        if self._project.is_source(file):
            return file != path
        is_beside = folder_of(top) in upwards(folder_of(path))
        return (
            is_beside and file != path and (path.startswith(top + "/") or not self._project.is_source(path))
        )


def _outwards(name: str) -> Iterator[str]:
    """Yield a constant, and each namespace around it."""
    while name:
        yield name
        name = name.rpartition("::")[0]


def _plain(name: str) -> str:
    """Spell a constant and its file alike, whatever the inflections: `API::HTMLPage` is in api/html_page.rb."""
    return re.sub(r"[_-]|\.rb$", "", name.lower()).replace("::", "/")


def _last_word(name: str) -> str:
    return _plain(name).rpartition("/")[2]
