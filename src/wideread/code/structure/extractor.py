"""The extractor that reads a file's scopes."""

from typing import TYPE_CHECKING, Any

from wideread.index.extract import Extractor
from wideread.languages import language_of

if TYPE_CHECKING:
    from tree_sitter import Tree


def _read(path: str, text: str, tree: "Tree | None") -> list[list[Any]]:
    from wideread.languages.scope_reader import ScopeReader

    language = language_of(path)
    if language is None or language.scopes is None or tree is None:
        return []
    return [scope.to_json() for scope in ScopeReader(language.scopes().rules).run(tree.root_node)]


SCOPES = Extractor("scopes", _read)
