"""What a name in Rust's code is, by the syntax around it: also in a macro, a format string or a doc link."""

import re

from tree_sitter import Node

from wideread.languages.mentions import Mention, Spot
from wideread.languages.nodes import field_text, text_of
from wideread.languages.rust.chains import SCOPED, arguments_of, chain_of, joined, path_of
from wideread.languages.rust.macros import code_in, macro_name
from wideread.languages.rust.patterns import path_in_use
from wideread.languages.rust.standard import PLAIN_MACROS
from wideread.languages.scopes import (
    BUILTIN,
    CALLEE,
    INSTANCE,
    MACRO,
    OWN_MODULE,
    PATH,
    TYPE,
    UNKNOWN,
    WHATEVER,
    then,
)

_ANYTHING = Mention("read", UNKNOWN)
_NO_NAME = Mention("read", BUILTIN + "keyword")
_GENERIC = ("generic_type", "generic_function", "generic_type_with_turbofish")
_ASSIGNMENTS = ("assignment_expression", "compound_assignment_expr")
_TOKEN_TREES = ("token_tree", "token_repetition", "token_tree_pattern", "token_repetition_pattern")
_MOST_NESTED_MACROS = 16
_REACH = 200
"""How far the text before and after a word is looked at, in bytes."""
_PATH_BEFORE = re.compile(r"(?<![\w$])(?:\$?\w+\s*::\s*)*(?:\.\s*)?$")
_LINK_BEFORE = re.compile(r"(?:\[`?|\]\(`?|\]:\s+)(?:\w+@)?(?P<path>(?:\w+::)*)$")
_LINK_AFTER = re.compile(r"(?P<more>(?:::\w+)*)(?:\(\)|!|<[^<>]*>)?`?(?:\](?![(\[:])|\)|\s*$)")


def mention(spot: Spot) -> list[Mention]:
    is_plain = True
    for _ in range(_MOST_NESTED_MACROS):
        invocation = spot.inside("macro_invocation") if spot.inside(*_TOKEN_TREES) else None
        if invocation is None or (code := code_in(invocation)) is None:
            break
        is_plain &= macro_name(invocation) in PLAIN_MACROS
        spot = _within(spot, code, invocation)
    if spot.is_quoted:
        return _in_doc_link(spot) if spot.node.type == "doc_comment" else _in_format_string(spot)
    if spot.node.type == "metavariable" or spot.parent.type in ("lifetime", "label"):
        return [_NO_NAME]
    if spot.inside(*_TOKEN_TREES):
        return _among_tokens(spot)
    if any(node.is_error for node in (spot.node, *spot.around[:2])) or text_of(spot.node) != spot.word:
        return [_ANYTHING]
    found = _in_code(spot)
    # Another macro may put a bare name to any use, such as that of a field.
    is_bare = found[0].chain.removesuffix(f".{CALLEE}") == spot.word and not spot.inside("closure_expression")
    return [*found, _ANYTHING] if is_bare and not is_plain else found


def _within(spot: Spot, code: Node, invocation: Node) -> Spot:
    """Return the same word in the code that a macro's arguments parse as."""
    node = code.descendant_for_byte_range(spot.at, spot.at + len(spot.word.encode())) or code
    around, outer = [], code
    while outer != node:
        around.append(outer)
        outer = outer.child_with_descendant(node) or node
    return spot._replace(node=node, around=[*reversed(around), *spot.around[spot.around.index(invocation) :]])


def _in_code(spot: Spot) -> list[Mention]:
    node, parent, word = spot.node, spot.parent, spot.word
    if spot.inside("use_declaration", "extern_crate_declaration", "visibility_modifier"):
        return [_in_use(spot)]
    if parent.type == "field_expression" and spot.is_field("field"):
        chain = then(chain_of(parent.child_by_field_name("value")) or UNKNOWN, word)
        return [_as_used(chain, parent, spot.around[1:])]
    if parent.type == "shorthand_field_initializer":
        key = Mention("write", _field_of(spot.around[2], "name", word), is_shorthand=True)
        return [key, Mention("read", word)]
    if parent.type == "field_initializer" and spot.is_field("field"):
        return [Mention("write", _field_of(spot.around[2], "name", word))]
    if parent.type == "field_pattern" and spot.is_field("name"):
        is_shorthand = node.type == "shorthand_field_identifier"
        return [Mention("read", _field_of(spot.around[1], "type", word), is_shorthand=is_shorthand)]
    if parent.type == "type_binding" and spot.is_field("name"):
        return [Mention("type", then(path_of(spot.around[2]) or UNKNOWN, PATH, word, TYPE))]
    if parent.type in SCOPED and spot.is_field("name"):
        return [_as_used(path_of(parent), parent, spot.around[1:])]
    return [_as_used(word, node, spot.around)]


def _field_of(whole: Node, field: str, name: str) -> str:
    return then(then(path_of(whole.child_by_field_name(field)), INSTANCE) or UNKNOWN, name)


def _as_used(chain: str, node: Node, around: list[Node]) -> Mention:
    """Read a path or a member by what the node around it does with it."""
    is_a_type = node.type.endswith(("type_identifier", "primitive_type"))
    if around[0].type in _GENERIC and len(around) > 1:
        node, around = around[0], around[1:]
    user = around[0]
    if user.type in SCOPED:
        return Mention("type", then(chain, PATH))
    if user.type == "macro_invocation":
        return Mention("call", then(chain, MACRO))
    if user.type == "call_expression":
        return Mention("call", then(chain, CALLEE), list(map(chain_of, arguments_of(user))))
    if user.type in ("struct_expression", "struct_pattern"):
        # It can name a variant, which is no type.
        return Mention("call" if user.type == "struct_expression" else "read", chain)
    if is_a_type:
        is_implemented = user.type == "impl_item" and user.child_by_field_name("trait") == node
        is_extended = user.type == "trait_bounds" and around[1].type == "trait_item"
        return Mention("extends" if is_implemented or is_extended else "type", then(chain, TYPE))
    is_written = user.type in _ASSIGNMENTS and user.child_by_field_name("left") == node
    return Mention("write" if is_written else "read", chain)


def _in_use(spot: Spot) -> Mention:
    path: Node | None = spot.node
    user = spot.parent
    if spot.is_field("alias"):
        path = user.child_by_field_name("path") or user.child_by_field_name("name")
    elif user.type in SCOPED and spot.is_field("name"):
        path, user = user, spot.around[1]
    goes_on = user.type in (*SCOPED, "scoped_use_list", "use_wildcard", "visibility_modifier")
    return Mention("import", then(path_in_use(path, spot.around) or UNKNOWN, PATH if goes_on else WHATEVER))


def _text_around(spot: Spot, node: Node) -> tuple[str, str]:
    source, start = node.text or b"", spot.at - node.start_byte
    end = start + len(spot.word.encode())
    before, after = source[max(0, start - _REACH) : start], source[end : end + _REACH]
    return before.decode("utf-8", "replace"), after.decode("utf-8", "replace")


def _chain_from(written: str, word: str) -> str:
    names = [*re.findall(r"\$?\w+", written), word]
    first = {"$crate": "crate", "self": OWN_MODULE}.get(names[0], names[0])
    return joined([UNKNOWN if first.startswith("$") else first, *names[1:]])


def _among_tokens(spot: Spot) -> list[Mention]:
    """Read a word that no syntax explains. It is certain only as part of a path, or where it is called."""
    before, after = _text_around(spot, spot.parent)
    written, after = (found[0] if (found := _PATH_BEFORE.search(before)) else ""), after.lstrip()
    is_called = after.startswith(("(", "::<"))
    kind = "call" if is_called else "read"
    if "." in written:
        member = Mention(kind, then(UNKNOWN, spot.word, CALLEE) if is_called else then(UNKNOWN, spot.word))
        is_a_range = before.rstrip().endswith("..")
        return [_ANYTHING] if is_a_range else [member] if is_called else [member, _ANYTHING]
    chain = _chain_from(written, spot.word)
    if re.match(r"!\s*[(\[{]", after):
        return [Mention("call", then(chain, MACRO))]
    is_whole = not re.search(
        r"(?:::|\b(?:fn|struct|enum|trait|type|mod|const|static))\s*$", before.removesuffix(written)
    )
    if not is_whole or not (written or is_called or spot.word[0].isupper() or after.startswith("::")):
        return [_ANYTHING._replace(kind=kind)]
    path = Mention("type", then(chain, PATH)) if re.match(r"::(?!<)", after) else Mention(kind, chain)
    # A macro's own text is resolved where the macro is used, which can be in another module.
    is_settled = written and (not spot.inside("macro_definition") or written.startswith("$crate"))
    return [path] if is_settled else [path, _ANYTHING._replace(kind=kind)]


def _in_format_string(spot: Spot) -> list[Mention]:
    """`{name}` and `{:name$}` read a variable, and an attribute's string can be a path, as serde's are."""
    if "string" not in spot.node.type:
        return []
    before, after = _text_around(spot, spot.node)
    if spot.inside("attribute"):
        is_a_path = re.fullmatch(r"(?:\w+::)*", before) and re.fullmatch(r"(?:::\w+)*", after)
        is_a_field = before.endswith("{") and after.startswith(("}", ":"))
        is_a_setting = field_text(spot.inside("attribute") or spot.node, "value") or re.search(
            r"\b(?:feature|rename|alias|target_\w+)\s*=\s*\"$", _text_around(spot, spot.around[1])[0]
        )
        return [_ANYTHING] if (is_a_path or is_a_field) and not is_a_setting else []
    is_opened = (len(before) - len(before.rstrip("{"))) % 2 == 1
    is_captured = (is_opened and after.startswith(("}", ":"))) or (
        after.startswith("$") and re.search(r"\{\w*:[^{}]*$", before)
    )
    invocation = spot.inside("macro_invocation", "macro_definition")
    if not is_captured or invocation is None:
        return []
    is_named = re.search(rf"\b{spot.word}\s*=(?!=)", _text_around(spot, invocation)[1])
    return [_ANYTHING if is_named else Mention("read", spot.word)]


def _in_doc_link(spot: Spot) -> list[Mention]:
    before, after = _text_around(spot, spot.node)
    opening, closing = _LINK_BEFORE.search(before), _LINK_AFTER.match(after)
    if opening is None or closing is None:
        return []
    chain = _chain_from(opening["path"], spot.word)
    chains = [then(chain, PATH if closing["more"] else WHATEVER)]
    if opening["path"] and not closing["more"]:
        owner = chain.removesuffix(f".{PATH}.{spot.word}")
        chains.append(then(owner, INSTANCE, spot.word))
    return [Mention("read", chain, in_comment=True) for chain in chains]
