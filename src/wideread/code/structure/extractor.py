"""The extractor that reads a file's scopes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wideread.index.extract import Extractor
from wideread.index.syntax.languages import language_of

if TYPE_CHECKING:
    from tree_sitter import Tree


def _read(path: str, text: str, tree: "Tree | None") -> list[list[Any]]:
    from wideread.code.structure.read.reader import Reader

    language = language_of(path)
    if language is None or tree is None:
        return []
    rules = import_module(f"{__package__}.read.{language.rules}").RULES
    return [scope.to_json() for scope in Reader(rules).run(tree.root_node)]


SCOPES = Extractor("scopes", _read)
