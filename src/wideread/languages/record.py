"""The record that describes a language. It names each aspect, and imports one only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Tree

    from wideread.languages.imports import FileImports, ImportResolver
    from wideread.languages.name_sources import NameSources
    from wideread.languages.naming import Naming
    from wideread.languages.project import Project
    from wideread.languages.scope_reader import Scoping
    from wideread.languages.signatures import SignatureRules
    from wideread.languages.symbols import SymbolRules
    from wideread.languages.tables import Builtins, EntryPatterns, MetricNodes, ReviewNodes, SecurityNodes
    from wideread.languages.testing import CaseRules, Customs


def lazy(place: str) -> Callable[[], Any]:
    """Return a function that imports and returns what a place such as `go.tables:SYMBOLS` names."""
    return cache(partial(resolve_name, f"wideread.languages.{place}"))


class Comments(NamedTuple):
    """The marks that start a comment, by which the lines of a file are counted when it has no tree."""

    line: tuple[str, ...]
    blocks: tuple[tuple[str, str], ...] = ()
    docstrings: bool = False


SLASHES = Comments(("//",), (("/*", "*/"),))
HASH = Comments(("#",))


class Imports(NamedTuple):
    """How the imports of a family of languages, whose files can import each other, are read and resolved."""

    family: str
    reader: Callable[[], Callable[[str, str, Tree | None], FileImports]]
    resolver: Callable[[], Callable[[Project], ImportResolver]]
    needs_tree: bool = False
    run_on_load: bool = False
    """Importing a file runs it, so a cycle can leave a name undefined."""
    whole_folders: bool = False
    """An import names a folder, and so loads every file in it."""
    autoloads: bool = False
    """A framework can load a file by its class's name, so one that nothing imports may be in use."""


class Language(NamedTuple):
    """A language that has a grammar. The tools report a file as not covered if it lacks an optional aspect."""

    name: str
    title: str
    files: tuple[str, ...]
    """Extensions, with their dot, and whole file names."""
    grammar: str
    """The function that returns the tree-sitter grammar, as `module:function`."""
    symbols: Callable[[], SymbolRules]
    metrics: Callable[[], MetricNodes]
    builtins: Callable[[], Builtins]
    comments: Comments = SLASHES
    imports: Imports | None = None
    scopes: Callable[[], Scoping] | None = None
    signatures: Callable[[], SignatureRules] | None = None
    naming: Callable[[], Naming] | None = None
    name_sources: Callable[[], NameSources] | None = None
    entry_points: Callable[[], EntryPatterns] | None = None
    review: Callable[[], ReviewNodes] | None = None
    security: Callable[[], SecurityNodes] | None = None
    test_cases: Callable[[], CaseRules] | None = None
    test_customs: Callable[[], Customs] | None = None
    inline_tests: Callable[[], Callable[[str], set[int]]] | None = None
    """Finds the lines, counted from 1, of the tests that are kept in a source file."""
    libraries: Callable[[], str] | None = None
    """Well-known frameworks, as `Title=import import, ...`, by the start of what is imported."""
    grammar_gaps: tuple[tuple[str, str], ...] = ()
    """Patterns for valid code that the grammar rejects, each with code that it accepts in that place."""
    variant: Callable[[str, str], Language | None] | None = None
    """Given a path and its text, it returns the language that the file is really in, if that is another."""


class Scripts(NamedTuple):
    """The scripts that the files of another language embed."""

    language: Language
    finder: Callable[[], Callable[[str, bytes], tuple[Language, bytes]]]
    """Given a path and its source, it returns the dialect of the scripts, and the source with all else blanked."""


class PlainLanguage(NamedTuple):
    """A language that has no grammar here. Its files are counted, and searched as text."""

    title: str
    extensions: str
    comments: Comments
    is_source: bool = True
    scripts: Scripts | None = None
