"""Which module reads and resolves each language, and the extractor that runs the readers."""

from importlib import import_module
from typing import TYPE_CHECKING

from wideread.index.extract import Extractor
from wideread.index.imports.statements import Source
from wideread.index.syntax.languages import language_of

if TYPE_CHECKING:
    from tree_sitter import Tree

_FAMILIES = {
    "python": "python",
    "javascript": "javascript",
    "typescript": "javascript",
    "go": "go",
    "rust": "rust",
    "java": "jvm",
    "kotlin": "jvm",
    "c": "c",
    "cpp": "c",
}


def family_of(path: str) -> str | None:
    """The name of its module in `read/` and in `resolve/`."""
    if language := language_of(path):
        return _FAMILIES.get(language.name)
    return "javascript" if path.endswith((".vue", ".svelte")) else None


def _read(path: str, text: str, tree: "Tree | None") -> Source:
    family = family_of(path)
    if family is None:
        return Source([])
    source: Source = import_module(f"{__package__}.read.{family}").read(path, text, tree)
    return source


IMPORTS = Extractor("imports", _read, text_only=frozenset({"python", "rust", "java", "kotlin", "c", "cpp"}))
"""Add it to another `Index.extract` call, and `Index.imports` will have nothing left to parse."""
