"""What the syntax around a word in Kotlin says that it is."""

import re

from tree_sitter import Node

from wideread.languages.kotlin.chains import call_of, chain_of, has_arguments, name_of, receiver_of
from wideread.languages.mentions import Mention, Spot, in_import_path
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scopes import BUILTIN, CALLEE, KEYWORDS, OWN_CLASS, SUPER, TYPE, UNKNOWN, then

_LINK = re.compile(r"(?:\[|@(?:see|throws|property|sample) +)((?:\w+\.)*)$")
_UNREAD = [Mention("read", UNKNOWN)]


def mention(spot: Spot) -> list[Mention] | None:
    node, parent = spot.node, spot.parent
    if node.type.endswith("comment"):
        before = (node.text or b"")[: spot.at - node.start_byte][-200:].decode("utf-8", "replace")
        link = _LINK.search(before)
        return [Mention("read", link[1] + spot.word, in_comment=True)] if link else []
    # After a construct that it lacks, the grammar can take any code for a string.
    if spot.inside("ERROR") or (spot.is_quoted and spot.around[-1].has_error):
        return _UNREAD
    if node.type == "string_content":
        is_a_template = spot.at == node.start_byte and text_of(node.prev_sibling).endswith("$")
        return [Mention("read", spot.word)] if is_a_template else []
    if node.type != "identifier":
        # A soft keyword, such as `value` or `data`, is a name too, and the grammar can mistake one for the other.
        return _UNREAD if spot.around[-1].has_error else None
    if text_of(node).strip("`") != spot.word:
        return []
    if statement := spot.inside("import"):
        return [in_import_path(spot, statement)]
    if spot.inside("package_header"):
        return [Mention("read", BUILTIN + "package")]
    found = _as_a_type(spot) if parent.type == "user_type" else _as_a_label(spot) or _as_a_value(spot)
    is_a_reference = text_of(node.prev_sibling) == "::"
    return [found, found._replace(chain=then(found.chain, CALLEE))] if is_a_reference else [found]


def _as_a_type(spot: Spot) -> Mention:
    names = [
        text_of(part)
        for part in parts(spot.parent)
        if part.type == "identifier" and part.start_byte <= spot.at
    ]
    users = [outer.type for outer in spot.around[1:3]]
    is_a_base = "delegation_specifier" in users and spot.parent.children[-1].start_byte <= spot.node.end_byte
    return Mention("extends" if is_a_base else "type", then(*names, TYPE))


def _as_a_label(spot: Spot) -> Mention | None:
    """Read the name of an argument, or a label that repeats the name of a class or a function."""
    if spot.parent.type in ("this_expression", "super_expression") or spot.is_field("label"):
        return Mention("read", spot.word)
    if spot.parent.type != "value_argument" or text_of(spot.node.next_sibling) != "=":
        return None
    return Mention("write", then(callee_of(spot.around[2]) or UNKNOWN, KEYWORDS, spot.word))


def callee_of(call: Node) -> str:
    if call.type == "call_expression":
        return chain_of(call_of(call).callee)
    if call.type == "constructor_invocation":
        return name_of(child_of_type(call, "user_type"))
    return SUPER if child_of_type(call, "super") else OWN_CLASS


def _as_a_value(spot: Spot) -> Mention:
    node, around, chain = spot.node, spot.around, spot.word
    user = around[0]
    if user.type == "infix_expression" and parts(user)[1] == node:
        left = user.children[0]
        receiver = "" if left.type == "unary_expression" else chain_of(left)
        return Mention("call", then(receiver or UNKNOWN, chain, CALLEE), [chain_of(user.children[-1])])
    if user.type == "callable_reference" and user.children[0].type != "::":
        return Mention("read", then(UNKNOWN, chain))
    if user.type == "navigation_expression" and user.children[-1] == node:
        chain = then(receiver_of(user) or UNKNOWN, chain)
        node, around = user, around[1:]
    while around[0].type == "unary_expression" and field_text(around[0], "operator") in ("!", "-"):
        node, around = around[0], around[1:]
    user = around[0]
    if user.type == "call_expression" and user.children[0] == node:
        return Mention("call", then(chain, CALLEE), _arguments(user, around[1:]))
    is_written = (user.type == "assignment" and user.children[0] == node) or (
        user.type == "unary_expression" and field_text(user, "operator") in ("++", "--")
    )
    return Mention("write" if is_written else "read", chain)


def _arguments(node: Node, around: list[Node]) -> list[str] | None:
    """They cannot be counted if the grammar has given a trailing lambda to an expression further out."""
    is_trailed = has_arguments(node) and text_of(node.next_sibling).startswith("{")
    call = call_of(around[0] if is_trailed and around[0].type == "call_expression" else node)
    for outer in around if call.block is None else ():
        if outer.end_byte > node.end_byte:
            break
        if outer.next_sibling and outer.next_sibling.type == "annotated_lambda":
            return None
    chains = ["" if child_of_type(given, "=") else chain_of(given.children[-1]) for given in call.arguments]
    return chains + [""] * (call.block is not None)
