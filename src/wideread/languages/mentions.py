"""Each place where a word stands in a file, and what the syntax around it says that it is."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Tree

from wideread.languages.chains import CALLS, MEMBERS, chain_of
from wideread.languages.nodes import ancestors, line_of, parts, text_of
from wideread.languages.scopes import BUILTIN, CALLEE, TYPE, UNKNOWN, then

IMPORTED = "@import "
"""Before the first and the last line of an import statement, as the chain of a name in it."""
_IMPORTS = frozenset(
    "import_statement import_from_statement import_declaration use_declaration import package_declaration "
    "package_clause".split()
)
_HERITAGE = frozenset(
    "class_heritage extends_clause implements_clause extends_type_clause superclass super_interfaces "
    "extends_interfaces base_list delegation_specifier".split()
)
_CONSTRUCTIONS = frozenset({"new_expression", "object_creation_expression"})
_WITH_ARGUMENTS = frozenset({"generic_type", "generic_function", "instantiation_expression", "type_list"})
_WRITES = re.compile(r"assignment|^(?:update_expression|inc_statement|dec_statement)$")
_LISTS = frozenset({"expression_list", "pattern_list", "tuple_pattern"})
_QUOTED = re.compile(r"string|comment|text|regex|char|heredoc|escape|shebang|hash_bang|symbol")


class Mention(NamedTuple):
    """One reading of a word in the code. A shorthand such as `{name}` has two."""

    kind: str
    """`call`, `import`, `extends`, `type`, `read` or `write`."""
    chain: str
    arguments: list[str] | None = None
    """The chain of each, if it is called and they can be counted."""
    in_comment: bool = False
    """Whether it is a link in a comment, which is only text unless it is certain."""
    qualifies: str = ""
    """The member that is taken from it, where a property that is named for its type may mean either."""
    is_shorthand: bool = False
    """Whether it is the key of a shorthand, in which the one word is a variable too."""
    lends_its_name: bool = False
    """Whether a member of a nameless type is named for it, as in `new { card.Total }`."""


class Spot(NamedTuple):
    """A word in a syntax tree."""

    word: str
    at: int
    node: Node
    around: list[Node]
    """The nodes around `node`, the innermost first."""

    @property
    def parent(self) -> Node:
        return self.around[0]

    @property
    def is_quoted(self) -> bool:
        return not self.node.type.endswith("identifier") and bool(_QUOTED.search(self.node.type))

    def inside(self, *types: str) -> Node | None:
        return next((node for node in self.around if node.type in types), None)

    def is_field(self, name: str) -> bool:
        return self.parent.child_by_field_name(name) == self.node


@cache
def whole_word(word: str) -> re.Pattern[str]:
    """Return a pattern for `word` where no letter, digit or underscore touches it."""
    # The word comes first, as the engine then finds it by a quick search for its text.
    return re.compile(rf"{re.escape(word)}(?!\w)(?<!\w{re.escape(word)})")


def spots_of(word: str, text: str, tree: Tree) -> Iterator[Spot]:
    done = at = 0
    for found in whole_word(word).finditer(text):
        at += len(text[done : found.start()].encode("utf-8", "replace"))
        done = found.start()
        yield spot_at(word, at, tree)


def spot_at(word: str, at: int, tree: Tree) -> Spot:
    node = tree.root_node.descendant_for_byte_range(at, at + len(word.encode())) or tree.root_node
    return Spot(word, at, node, ancestors(node, tree)[::-1] or [node])


def mentions_at(spot: Spot, special: Callable[[Spot], list[Mention] | None] | None) -> list[Mention]:
    """Return the readings of a word. It has none if it is only text, as in a string or a comment."""
    if special and (found := special(spot)) is not None:
        return found
    if spot.is_quoted or (spot.node.child_count and not spot.node.is_error and spot.node.is_named):
        return []
    if spot.parent == spot.node and not spot.node.is_error:
        return []  # The tree is empty, as that of a template with no script is.
    if spot.node.is_error or spot.parent.is_error:
        return [Mention("read", UNKNOWN)]
    if not spot.node.is_named or text_of(spot.node) != spot.word:
        # It is a keyword, or part of a longer name such as `$word`.
        return [Mention("read", BUILTIN + "keyword")]
    if statement := spot.inside(*_IMPORTS):
        return [in_import_path(spot, statement)]
    return [usual_mention(spot)]


def in_import(statement: Node) -> Mention:
    return Mention("import", f"{IMPORTED}{line_of(statement)} {statement.end_point.row + 1}")


def in_import_path(spot: Spot, statement: Node) -> Mention:
    """A module or a package may be named for what is imported from it, as in `from fetch import fetch`."""
    module, end = statement.child_by_field_name("module_name"), spot.node.end_byte
    goes_on = (statement.text or b"")[end - statement.start_byte :].startswith(b".")
    is_a_module = end <= module.end_byte if module else goes_on and spot.word[0].islower()
    return Mention("import", BUILTIN + "module") if is_a_module else in_import(statement)


def usual_mention(spot: Spot) -> Mention:
    """Read a name that stands alone, or that is a member of what precedes it."""
    node, chain, around = spot.node, spot.word, spot.around
    if around[0].type in MEMBERS and around[0].named_child_count > 1 and parts(around[0])[-1] == node:
        chain = then(chain_of(around[0].named_child(0)) or UNKNOWN, spot.word)
        node, around = around[0], around[1:]
    while len(around) > 1 and around[0].type in _WITH_ARGUMENTS | _LISTS:
        node, around = around[0], around[1:]
    user = around[0] if around else node
    is_type = spot.node.type == "type_identifier"
    if user.type in CALLS and user.named_child(0) == node:
        return called(chain, user)
    if user.type in _CONSTRUCTIONS and node in map(user.child_by_field_name, ("constructor", "type")):
        return Mention("call", then(chain, TYPE) if is_type else chain)
    if is_type or user.type in _HERITAGE:
        return Mention(
            "extends" if user.type in _HERITAGE else "type", then(chain, TYPE) if is_type else chain
        )
    is_written = _WRITES.search(user.type) and node == (
        user.child_by_field_name("left") or user.named_child(0)
    )
    return Mention("write" if is_written else "read", chain)


def called(chain: str, call: Node) -> Mention:
    listed = call.child_by_field_name("arguments")
    return Mention("call", then(chain, CALLEE), list(map(chain_of, parts(listed))) if listed else None)
