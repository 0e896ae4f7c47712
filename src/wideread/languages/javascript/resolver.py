"""Resolves the imports of JavaScript and TypeScript, as Node, the compiler and the usual bundlers do."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from wideread.languages.imports import Reach, Resolved, Statement, to_file, to_package
from wideread.languages.javascript.npm import NpmPackages, package_name
from wideread.languages.javascript.tsconfig import TsConfigs
from wideread.languages.project import Project, folder_of, join

_STANDARD = frozenset(
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns "
    "domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring "
    "readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads "
    "zlib".split()
)
_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
# With these, a class that is used only as a type may still be imported at run time.
_KEEPING = ("verbatimModuleSyntax", "preserveValueImports", "emitDecoratorMetadata")
_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
_OTHER = (".d.ts", ".json", ".vue", ".svelte", ".astro")
_SOURCES_OF = {
    "js": (".ts", ".tsx", ".jsx", ".d.ts"),
    "jsx": (".tsx",),
    "mjs": (".mts", ".d.mts"),
    "cjs": (".cts", ".d.cts"),
}
# React Native picks `name.ios.js` or `name.android.js` for `./name`.
_PLATFORMS = ("android", "ios", "native", "web")
# Aliases that are set in a bundler's configuration, which is code, and so cannot be read.
_USUAL_ALIASES = {"@": ("src", ""), "~": ("src", "app", ""), "$lib": ("src/lib",)}
_BUILT = re.compile(r"(?:dist|build|lib|out|esm|cjs|es)/(?:(?:esm|cjs|es|types|src)/)?")
_BUILT_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]s$")
_RELATIVE = re.compile(r"\.\.?(?:/|$)")
_SCHEME = re.compile(r"([a-z]+):(?://([^/]*))?")


class ScriptResolver:
    """Finds the file or the package that a specifier names."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._packages = NpmPackages(project)
        self._configs = TsConfigs(project, self._packages.places)
        self._link = cache(self._find)

    def resolve(self, path: str, statement: Statement) -> list[Resolved]:
        links = self._links(path, statement)
        if not path.endswith(_TYPESCRIPT):
            return links
        return [link._replace(erased=self._is_erased(path, statement, link)) for link in links]

    def _is_erased(self, path: str, statement: Statement, link: Resolved) -> bool:
        configs = self._configs.of(folder_of(path))
        if statement.used_as_types and not any(config.is_on(name) for config in configs for name in _KEEPING):
            return True
        target = self._project.sources.get(link.target) if link.reach is Reach.INTERNAL else None
        return bool(target and statement.names and all(name in target.types for name, _ in statement.names))

    def _links(self, path: str, statement: Statement) -> list[Resolved]:
        # Bundlers allow loaders before the name, and a query after it.
        specifier = statement.module.rpartition("!")[2].partition("?")[0]
        if statement.module.startswith("("):
            return [to_file(None)]
        folder, typed = folder_of(path), not path.endswith(_JAVASCRIPT)
        link = self._link(folder, specifier, typed)
        if link.reach is Reach.UNRESOLVED:
            variants = (self._link(folder, f"{specifier}.{platform}", typed) for platform in _PLATFORMS)
            return [variant for variant in variants if variant.reach is Reach.INTERNAL] or [link]
        return [link]

    def _find(self, folder: str, specifier: str, typed: bool) -> Resolved:
        if _RELATIVE.match(specifier):
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            spots = self._in_root_folders(folder, join(folder, specifier))
            return to_file(self._file((spot + "/" * is_folder for spot in spots), typed))
        is_alias = False
        for config in self._configs.of(folder):
            pattern, places = config.aliased(specifier)
            if found := self._file(places, typed):
                return to_file(found)
            is_alias |= pattern not in ("", "*") and not any("node_modules" in place for place in places)
        if specifier.startswith("#"):
            return self._private(folder, specifier, typed)
        return self._by_name(folder, specifier, typed, is_alias=is_alias)

    def _by_name(self, folder: str, specifier: str, typed: bool, *, is_alias: bool = False) -> Resolved:
        if scheme := _SCHEME.match(specifier):
            return _by_scheme(specifier, scheme)
        if specifier.startswith(("$app/", "$env/")):
            return to_package("@sveltejs/kit", standard=False)
        name = package_name(specifier)
        if name is None:
            return to_file(self._file(self._usual_aliases(folder, specifier), typed))
        if name in _STANDARD and specifier != name + "/":
            return to_package(name, standard=True)
        if (home := self._packages.folder_named(folder, name)) is not None:
            return to_file(self._source(home, self._packages.places(folder, specifier), typed))
        is_undeclared = self._packages.version_wanted(folder, name) is None
        if is_alias and is_undeclared:
            return to_file(None)
        return to_package(name, standard=False)._replace(undeclared=is_undeclared)

    def _private(self, folder: str, specifier: str, typed: bool) -> Resolved:
        for home in self._packages.around(folder)[:1]:
            targets = self._packages.private_imports(home, specifier)
            if found := self._source(
                home, [join(home, target) for target in targets if target[:1] == "."], typed
            ):
                return to_file(found)
            if names := [target for target in targets if target[:1] != "."]:
                return self._by_name(folder, names[0], typed)
        return to_file(None)

    def _in_root_folders(self, folder: str, place: str) -> Iterator[str]:
        """`rootDirs` makes several folders count as one."""
        yield place
        for config in self._configs.of(folder):
            roots = [root and root + "/" for root in config.folders("rootDirs")]
            for root in filter(place.startswith, roots):
                yield from (other + place.removeprefix(root) for other in roots)

    def _usual_aliases(self, folder: str, specifier: str) -> list[str]:
        alias, _, rest = specifier.partition("/")
        home = next(iter(self._packages.around(folder)), "")
        return [join(home, base, rest) for base in _USUAL_ALIASES.get(alias, () if alias else ("",))]

    def _source(self, home: str, places: list[str], typed: bool) -> str | None:
        """A package's entry points name what is built, which is seldom in the repository."""
        return self._file((source for place in places for source in self._built_from(home, place)), typed)

    def _built_from(self, home: str, place: str) -> Iterator[str]:
        stem = _BUILT_ENDING.sub("", place)
        for config in self._configs.of(home):
            for built in config.folders("outDir"):
                if stem.startswith(built + "/"):
                    roots = config.folders("rootDir") or [join(home, "src"), home]
                    yield from (join(root, stem.removeprefix(built + "/")) for root in roots)
        inside = stem.removeprefix(home and home + "/")
        if usual := _BUILT.match(inside):
            yield from (join(home, top, inside[usual.end() :]) for top in ("src", "src/lib", "source"))
        yield place

    def _file(self, places: Iterable[str], typed: bool) -> str | None:
        return self._project.first(file for place in places for file in self._candidates(place, typed))

    def _candidates(self, place: str, typed: bool) -> Iterator[str]:
        yield from _spellings(place, typed)
        folder = place.rstrip("/")
        for entry in self._packages.entries(folder):
            for source in self._built_from(folder, join(folder, entry)):
                yield from _spellings(source, typed)
                yield from _spellings(join(source, "index"), typed)
        yield from _spellings(join(folder, "index"), typed)


def _spellings(place: str, typed: bool) -> Iterator[str]:
    stem, _, extension = place.rpartition(".")
    sources = [stem + ending for ending in _SOURCES_OF.get(extension, ())]
    if typed:
        yield from (source for source in sources if source.endswith(_TYPESCRIPT) and ".d." not in source[-7:])
    yield place
    yield from sources
    endings = (*_TYPESCRIPT, *_JAVASCRIPT) if typed else (*_JAVASCRIPT, *_TYPESCRIPT)
    yield from (place + ending for ending in (*endings, *_OTHER))


def _by_scheme(specifier: str, scheme: re.Match[str]) -> Resolved:
    """`node:fs`, `npm:chalk@5`, `virtual:icons`, or a URL, which goes by its host."""
    rest = specifier[scheme.end() :]
    if scheme[1] in ("node", "npm", "jsr"):
        name = package_name(re.sub(r"(?<=\w)@[^/]*", "", rest))
        return to_package(name or rest, standard=scheme[1] == "node")
    host = (scheme[2] or "").rpartition("@")[2]
    return to_package(host or specifier, standard=scheme[1] == "bun")
