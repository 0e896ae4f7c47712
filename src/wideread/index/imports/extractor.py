"""The extractor that reads a file's imports."""

from typing import TYPE_CHECKING

from wideread.index.extract import Extractor
from wideread.languages import LANGUAGES, imports_of
from wideread.languages.imports import FileImports

if TYPE_CHECKING:
    from tree_sitter import Tree

_TEXT_ONLY = (language.name for language in LANGUAGES if language.imports and not language.imports.needs_tree)


def _read(path: str, text: str, tree: "Tree | None") -> FileImports:
    imports = imports_of(path)
    return imports.reader()(path, text, tree) if imports else FileImports([])


IMPORTS = Extractor("imports", _read, frozenset(_TEXT_ONLY), reads_scripts=True)
"""Add it to another `Index.extract` call, and `Index.imports` will have nothing left to parse."""
