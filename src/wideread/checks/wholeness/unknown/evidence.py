"""What the checks for unknown names ask of a project: where a word stands, and what could not be read."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, partial
from posixpath import basename, dirname
from typing import TYPE_CHECKING, NamedTuple

from wideread.domain.omission import Omission
from wideread.index.extract import Extractor
from wideread.index.imports.graph import Import
from wideread.index.index import Index
from wideread.index.names.definitions import Definition
from wideread.index.names.extractor import OCCURRENCES_OF, Occurrence
from wideread.index.names.search import may_hold
from wideread.languages import family_of, language_in
from wideread.languages.mentions import Mention, spots_of
from wideread.languages.name_sources import NOTHING, NameSources, is_one
from wideread.languages.scopes import ALIASED, ARITY

if TYPE_CHECKING:
    from tree_sitter import Tree

_STILL_SOURCE = (Omission.GENERATED, Omission.OVERSIZED, Omission.VENDORED)


class Unknown(NamedTuple):
    """A name that nothing is seen to provide."""

    name: str
    line: int
    evidence: str
    doubt: str = ""
    """Where it may come from all the same. It is empty if the name is surely unknown."""
    owner: str = ""
    """The module or the type that lacks it."""
    is_ordinary: bool = False
    """Whether so many right names look the same that it is not worth listing."""


class Word(NamedTuple):
    """One reading of a word in a file."""

    text: str
    place: Occurrence
    mention: Mention
    scope: Definition

    @property
    def steps(self) -> list[str]:
        return self.mention.chain.split(".")

    @property
    def ends_its_chain(self) -> bool:
        """It does not if it is a keyword, a label or a part of an import, whose chains stand for something else."""
        return bool(
            re.search(rf"(?:^|\.){re.escape(self.text)}(?:\^\d+)?(?:\.[@(]\w*)?$", self.mention.chain)
        )

    @property
    def receiver(self) -> str:
        """The chain that it is a member of, which is empty for a bare name."""
        names = [step.partition("^")[0] for step in self.steps]
        return ".".join(self.steps[: len(names) - 1 - names[::-1].index(self.text)])


def name_sources_of(path: str) -> NameSources | None:
    language = language_in(path)
    return language.name_sources() if language and language.name_sources else None


def _uses(word: str, path: str, text: str, tree: "Tree | None") -> list[int]:
    sources = name_sources_of(path)
    spots = spots_of(word, text, tree) if tree else ()
    return [spot.at for spot in spots if sources and len(spot.around) > 1 and sources.is_a_use(spot)]


class Evidence:
    """One index, as the files of one language see it."""

    def __init__(self, index: Index, sources: NameSources) -> None:
        self.index, self.sources = index, sources
        self.resolver = index.names.resolver
        self.uses = cache(self._find_uses)
        self.makes_names = cache(self._makes_names)
        self.has_unseen_members = cache(self._has_unseen_members)
        self.imports_in_force = cache(self._find_imports_in_force)

    def text(self, path: str) -> str:
        return self.index.snapshot.load(path).text

    def text_of(self, definition: Definition) -> str:
        """Return the lines of a definition, with the decorators or attributes above it."""
        lines, first = self.index.snapshot.load(definition.path).lines, definition.scope.line - 1
        while first and re.match(r"\s*(?:[@#)\]]|\w+=)", lines[first - 1]):
            first -= 1
        return "\n".join(lines[first : definition.scope.end_line])

    def places(self, word: str, paths: list[str] | None = None) -> Iterator[tuple[str, Occurrence]]:
        for path, occurrences in self.index.search.find(word, paths).items():
            yield from ((path, occurrence) for occurrence in occurrences)

    def _find_uses(self, path: str, word: str) -> set[int]:
        """Return the positions at which a word can only refer to something, and cannot declare it."""
        extractor = Extractor(f"{OCCURRENCES_OF}uses of {word}", partial(_uses, word), reads_scripts=True)
        return set(self.index.extract([extractor], [path])[extractor].get(path, ()))

    def _makes_names(self, file: Definition, name: str = "") -> str:
        """Return why a file may have names that it is not seen to define, or this one name, or nothing."""
        for part in self.resolver.modules.package_of(file):
            if part.scope.has_errors and name in self.text(part.path):
                return f"{part.path} could not be parsed whole"
            if re.search(self.sources.makes_names, self.text(part.path), re.M):
                return f"{part.path} can make names that it does not spell out"
        return ""

    def _has_unseen_members(self, owner: Definition) -> bool:
        """Return True if a type may have members that no code of the project is seen to declare."""
        hierarchy, scoping = self.resolver.hierarchy, owner.scoping
        for ancestor in hierarchy.ancestors(owner):
            # In Go, `type Copy Original` has the fields of the other.
            if (
                ALIASED in ancestor.scope.names
                or not ancestor.is_type
                or ancestor.in_file[0].scope.has_errors
            ):
                return True
            if re.search(self.sources.makes_members, self.text_of(ancestor)):
                return True
            for base in hierarchy.bases(ancestor):
                is_plain = is_one(
                    self.sources.plain_bases, base.written.partition(ARITY)[0].rpartition(".")[2]
                )
                is_erased = base.relation == "implements" and scoping.erases_interfaces
                if not (base.definition or is_plain or is_erased):
                    return True
        return False

    def is_attached(self, name: str) -> bool:
        """Return True if some line gives a member of this name to an object that may be any, or tests for one."""
        if self.sources.attaches == NOTHING:
            return False
        attaches = re.compile(self.sources.attaches.replace("NAME", re.escape(name)))
        places = (place for path, place in self.places(name) if name_sources_of(path) is self.sources)
        return any(attaches.search(place.text) for place in places)

    def _find_imports_in_force(self, path: str) -> list[Import]:
        """Return a file's imports, with those that C# makes for all files."""
        imports = self.index.imports.imports
        others = (links for other, links in imports.items() if other != path and other.endswith(".cs"))
        shared = (link for links in others for link in links if link.text.startswith("global "))
        return [*imports.get(path, ()), *(shared if path.endswith(".cs") else ())]

    def stars(self, scope: Definition) -> list[Import]:
        """Return the imports of a scope's file that take every name of a module."""
        return [link for link in self.imports_in_force(scope.path) if ("*", "*") in link.names]

    def unread_holder(self, word: str, path: str) -> str:
        """Return a file beside `path` that was not read, and that may define a word."""
        snapshot = self.index.snapshot
        unread = {**dict.fromkeys(self.index.imports.unparsed, Omission.OVERSIZED), **snapshot.omitted}
        # A file that the user keeps from us is not opened, even to look for a word.
        return next(
            (
                other
                for other, why in unread.items()
                if dirname(other) == dirname(path) and family_of(other) == family_of(path)
                if other not in snapshot.files or other in self.index.imports.unparsed
                if why not in _STILL_SOURCE or may_hold(snapshot, other, word)
            ),
            "",
        )

    @cached_property
    def stems(self) -> dict[str, list[str]]:
        """The files and folders that are known of, read or not, by their names up to the first dot."""
        found: dict[str, list[str]] = {}
        for path in (*self.index.snapshot.files, *self.index.snapshot.omitted):
            found.setdefault(basename(path.rstrip("/")).partition(".")[0], []).append(path)
        return found

    @cached_property
    def manifests(self) -> str:
        """The text of all the files that declare packages."""
        paths = (
            path
            for path in self.index.snapshot.files
            if is_one(self.sources.manifests, basename(path)) or is_one(self.sources.manifests, path)
        )
        return "\n".join(map(self.text, paths))

    @cached_property
    def has_pages(self) -> bool:
        return any(path.endswith((".html", ".htm")) for path in self.index.snapshot.files)

    @cached_property
    def is_generating(self) -> bool:
        return bool(re.search(self.sources.generators, self.manifests))
