"""The names that Rust's patterns and `use` trees bind."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from wideread.languages.nodes import field_text, parts, text_of
from wideread.languages.rust.chains import POSITION, path_of
from wideread.languages.scopes import ELEMENT, INSTANCE, OWN_MODULE, PATH, then

_OF_THE_SAME_VALUE = (
    "match_pattern",
    "or_pattern",
    "ref_pattern",
    "mut_pattern",
    "reference_pattern",
    "captured_pattern",
)


def bound_by(pattern: Node | None, value: str) -> Iterator[tuple[Node, str]]:
    """Yield each variable of a pattern with its chain, given the chain of the value that is matched."""
    pending = [(pattern, value)] if pattern else []
    while pending:
        node, chain = pending.pop()
        if node.type in ("identifier", "shorthand_field_identifier"):
            # Under a capital letter it is a constant or a variant.
            if not text_of(node)[:1].isupper():
                yield node, chain
        else:
            pending += reversed(_taken_apart(node, chain))


def _taken_apart(pattern: Node, value: str) -> list[tuple[Node, str]]:
    kind, written = pattern.type, pattern.child_by_field_name("type")
    inside = [
        part for part in parts(pattern) if part not in (written, pattern.child_by_field_name("condition"))
    ]
    if kind in _OF_THE_SAME_VALUE:
        return [(part, value) for part in inside]
    whole = then(path_of(written), INSTANCE) if written else value
    if kind == "struct_pattern":
        fields = [
            (part.child_by_field_name("pattern") or part.child_by_field_name("name"), part) for part in inside
        ]
        return [(bound, then(whole, field_text(field, "name"))) for bound, field in fields if bound]
    if kind == "tuple_struct_pattern" and text_of(written) in ("Some", "Ok"):
        return [(part, then(value, ELEMENT)) for part in inside]
    is_numbered = kind in ("tuple_pattern", "tuple_struct_pattern")
    if is_numbered and not any(part.type == "remaining_field_pattern" for part in inside):
        # The grammar gives `_` no name, but it takes a place.
        commas = [child.start_byte for child in pattern.children if child.type == ","]
        if not commas and not written:
            return [(part, value) for part in inside]
        return [
            (part, then(whole, f"{POSITION}{sum(comma < part.start_byte for comma in commas)}"))
            for part in inside
        ]
    return [(part, "") for part in inside] if is_numbered or kind == "slice_pattern" else []


def used_by(declaration: Node) -> Iterator[tuple[str, str]]:
    """Yield each name that a `use` binds, which is `*` for a glob, with the chain of its path."""
    pending = [(declaration.child_by_field_name("argument"), "")]
    while pending:
        node, prefix = pending.pop()
        if node is None:
            continue
        if node.type == "use_list":
            pending += [(part, prefix) for part in reversed(parts(node))]
        elif node.type == "scoped_use_list":
            pending.append(
                (node.child_by_field_name("list"), _under(prefix, node.child_by_field_name("path")))
            )
        elif node.type == "use_wildcard":
            yield "*", _under(prefix, next(iter(parts(node)), None))
        elif node.type == "use_as_clause":
            yield field_text(node, "alias"), _under(prefix, node.child_by_field_name("path"))
        else:
            chain = _under(prefix, node)
            yield chain.rpartition(".")[2], chain


def path_in_use(path: Node | None, around: Sequence[Node]) -> str:
    """Return the whole chain of a path in a `use`, given the nodes around it, the innermost first."""
    chain = ""
    for node in reversed(around):
        listed = node.child_by_field_name("list") if node.type == "scoped_use_list" else None
        if listed and path and path.start_byte >= listed.start_byte:
            chain = _under(chain, node.child_by_field_name("path"))
    return _under(chain, path)


def _under(prefix: str, path: Node | None) -> str:
    chain = path_of(path)
    if prefix and chain in ("", OWN_MODULE):
        return prefix
    return then(prefix, PATH, chain) if prefix else chain
