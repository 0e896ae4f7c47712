"""The definitions in a source file."""

from importlib import import_module

from wideread.domain.symbols import Symbol
from wideread.index.syntax.kinds import CALLABLE_KINDS, DATA_KINDS, KINDS
from wideread.index.syntax.parse import parse_source, source_of
from wideread.index.syntax.walk import Rules, Walk

__all__ = ["CALLABLE_KINDS", "DATA_KINDS", "KINDS", "find_symbols"]


def find_symbols(path: str, text: str) -> list[Symbol]:
    """The definitions in file order, or none if the file cannot be parsed. Lines must end in LF."""
    found = source_of(path, text)
    if found is None:
        return []
    language, source = found
    rules: Rules = import_module(f"wideread.index.syntax.rules.{language.rules}").RULES
    if rules.abridge and (abridged := rules.abridge(source)) != source:
        root = parse_source(language, abridged).root_node
        if not root.has_error:
            return Walk(abridged, rules).run(root)
    tree = parse_source(language, rules.simplify(source) if rules.simplify else source)
    return Walk(source, rules).run(tree.root_node)
