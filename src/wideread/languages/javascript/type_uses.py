"""Which names are only types. The compiler erases an import of those, whether or not it says `type`."""

import re

from tree_sitter import Tree

from wideread.languages.imports import Statement
from wideread.languages.nodes import ancestors, field_text, nodes_at, text_of

_DECLARING_TYPES = ("interface_declaration", "type_alias_declaration")
_VALUES = ("identifier", "shorthand_property_identifier")
# A plain identifier in these is part of a type, as in `typeof x` and `space.Name`.
_WITHIN_TYPES = frozenset({"type_query", "nested_type_identifier", "type_annotation", *_DECLARING_TYPES})


def declared_types(tree: Tree) -> list[str]:
    """A name can be a type and a value at once, and is then not among them."""
    types, values = set(), set()
    for statement in tree.root_node.named_children:
        node = statement.child_by_field_name("declaration") or statement
        if node.type in _DECLARING_TYPES:
            types.add(field_text(node, "name"))
        else:
            values |= {field_text(each, "name") for each in (node, *node.named_children)}
    return sorted(types - values)


def with_type_uses(statements: list[Statement], text: str, tree: Tree) -> list[Statement]:
    open_ones = [each for each in statements if each.text.startswith("import") and each.form == "import"]
    names = {local for each in open_ones if not each.type_only for _, local in each.names if local}
    if not names or tree.root_node.has_error:
        return statements
    types, values = _uses(names, text, tree)

    def marked(statement: Statement) -> Statement:
        own = {local for _, local in statement.names}
        return statement._replace(used_as_types=bool(own & types) and not own & values)

    return list(map(marked, statements))


def _uses(names: set[str], text: str, tree: Tree) -> tuple[set[str], set[str]]:
    """Those used as types, and those used as values."""
    words = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, names))})(?![\w$])".encode())
    types: set[str] = set()
    values: set[str] = set()
    for node in nodes_at(words, text, tree):
        if node.type == "type_identifier":
            types.add(text_of(node))
        elif node.type in _VALUES and text_of(node) not in values:
            around = {each.type for each in ancestors(node, tree)}
            if "import_statement" not in around:
                (types if around & _WITHIN_TYPES else values).add(text_of(node))
    return types, values
