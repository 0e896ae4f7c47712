"""What the syntax around a word in C# says that it is."""

import re

from tree_sitter import Node

from wideread.languages.csharp.chains import (
    assigned_by,
    callee_of,
    chain_of,
    name_of,
    qualifier_of,
    receiver_of,
    type_of,
    word_of,
)
from wideread.languages.mentions import Mention, Spot
from wideread.languages.nodes import field_text, parts, text_of
from wideread.languages.scopes import ARITY, BUILTIN, CALLEE, INSTANCE, KEYWORDS, ROOT, TYPE, UNKNOWN, then

_ATTRIBUTE = "Attribute"
_ACCESSES = ("member_access_expression", "member_binding_expression")
_QUALIFIED = ("qualified_name", "alias_qualified_name")
_HOLDS_TYPES = frozenset(
    "type_argument_list base_list explicit_interface_specifier type_parameter_constraints_clause qualified_name "
    "destructor_declaration using_directive namespace_declaration file_scoped_namespace_declaration".split()
)
_CREF = re.compile(r"""\bcref\s*=\s*["'](?:\w:|global::)?((?:\w+(?:\{[^{}]*\})?\.)*|[^"']*[({,] *)$""")
_NOT_OURS = [Mention("read", BUILTIN + "name")]
"""A label, or a member of a tuple or an anonymous type."""


def is_written_as_type(node: Node, user: Node) -> bool:
    fields = ("right",) if user.type in ("as_expression", "is_expression") else ("type", "returns")
    return user.type in _HOLDS_TYPES or node in map(user.child_by_field_name, fields)


def other_names(name: str) -> list[str]:
    """`[Foo]` means the class `FooAttribute`."""
    return [name.removesuffix(_ATTRIBUTE)] if name.endswith(_ATTRIBUTE) and name != _ATTRIBUTE else []


def mention(spot: Spot) -> list[Mention] | None:
    if spot.node.type.endswith("comment"):
        return _in_comment(spot)
    if spot.node.type != "identifier" or word_of(spot.node) != spot.word or spot.parent.is_error:
        return None
    node, around = spot.node, spot.around
    if around[0].type == "generic_name":
        node, around = around[0], around[1:]
    chain = name_of(node)
    if around[0].type in _ACCESSES + _QUALIFIED and around[0].child_by_field_name("name") == node:
        node, around = around[0], around[1:]
        before = qualifier_of(node) if node.type in _QUALIFIED else chain_of(receiver_of(node))
        chain = then(before or UNKNOWN, chain)
    while around[0].type == "conditional_access_expression" and around[0].children[-1] == node:
        node, around = around[0], around[1:]
    if spot.inside("using_directive") and not spot.inside("type_argument_list"):
        return (
            _NOT_OURS if spot.is_field("name") and spot.parent.type == "using_directive" else _imported(chain)
        )
    return (
        _as_a_type(node, around[0], chain)
        or _as_a_label(node, around, chain)
        or _as_a_value(node, around, chain)
    )


def _imported(chain: str) -> list[Mention]:
    return [Mention("import", then(chain, TYPE))]


def _as_a_type(node: Node, user: Node, chain: str) -> list[Mention]:
    if user.type in ("namespace_declaration", "file_scoped_namespace_declaration"):
        return _NOT_OURS
    if user.type == "attribute" and not chain.endswith(_ATTRIBUTE):
        # An attribute's class need not end in that word, although nearly all do.
        return [Mention("type", then(chain + _ATTRIBUTE, TYPE)), Mention("type", then(UNKNOWN, chain, TYPE))]
    if user.type != "attribute" and not is_written_as_type(node, user):
        return []
    is_a_base = user.type in ("base_list", "primary_constructor_base_type")
    kind = "extends" if is_a_base else "call" if user.type == "object_creation_expression" else "type"
    return [Mention(kind, then(chain, TYPE))]


def _as_a_label(node: Node, around: list[Node], chain: str) -> list[Mention]:
    """Read a name that is not looked for in the scopes around it, as before the `=` in an initialiser."""
    user, follows = around[0], text_of(node.next_sibling) if len(around) > 2 else ""
    if user.type in ("labeled_statement", "tuple_element") or (
        user.type == "anonymous_object_creation_expression" and follows == "="
    ):
        return _NOT_OURS
    if user.type == "argument" and follows == ":":
        is_a_tuple = around[1].type == "tuple_expression"
        return (
            _NOT_OURS
            if is_a_tuple
            else [Mention("write", then(callee_of(around[2]) or UNKNOWN, KEYWORDS, chain))]
        )
    if user.type == "attribute_argument" and follows in ("=", ":"):
        name = name_of(around[2].child_by_field_name("name")).removesuffix(_ATTRIBUTE) + _ATTRIBUTE
        return [Mention("write", then(name, INSTANCE if follows == "=" else KEYWORDS, chain))]
    if user.type == "with_initializer" and follows == "=":
        return [Mention("write", then(chain_of(around[1].named_child(0)) or UNKNOWN, chain))]
    if user.type == "assignment_expression" and follows == "=" and around[1].type == "initializer_expression":
        return [Mention("write", assigned_by(user) or then(UNKNOWN, chain))]
    pattern = next((number for number, outer in enumerate(around) if outer.type not in _ACCESSES), 0)
    if around[pattern].type == "subpattern" and text_of([node, *around][pattern].next_sibling) == ":":
        return [Mention("read", then(_matched_by(around[pattern + 2]) or UNKNOWN, chain))]
    return []


def _matched_by(pattern: Node) -> str:
    test = pattern.parent
    subject = (
        test.child_by_field_name("expression") if test and test.type == "is_pattern_expression" else None
    )
    declared = pattern.child_by_field_name("type")
    return type_of(declared) if declared else chain_of(subject)


def _as_a_value(node: Node, around: list[Node], chain: str) -> list[Mention]:
    user = around[0]
    if user.type == "invocation_expression":
        given = parts(user.child_by_field_name("arguments"))
        arguments = ["" if field_text(part, "name") else chain_of(part.children[-1]) for part in given]
        return [Mention("call", then(chain, CALLEE), arguments)]
    if user.type == "constant_pattern":
        return [Mention("read", chain), Mention("type", then(chain, TYPE))]
    if user.type == "member_access_expression" and "." not in chain:
        return [Mention("read", chain, qualifies=word_of(user.child_by_field_name("name")))]
    is_written = (
        user.child_by_field_name("left") == node
        if user.type == "assignment_expression"
        else user.type.endswith("unary_expression")
        and any(part.type in ("++", "--") for part in user.children)
    )
    is_projected = user.type == "anonymous_object_creation_expression" and text_of(node.prev_sibling) != "="
    return [Mention("write" if is_written else "read", chain, lends_its_name=is_projected)]


def _in_comment(spot: Spot) -> list[Mention]:
    text, offset = spot.node.text or b"", spot.at - spot.node.start_byte
    link = _CREF.search(text[max(0, offset - 300) : offset].decode("utf-8", "replace"))
    if link is None:
        return []
    written = (link[1] if link[1].endswith(".") else "") + spot.word
    after = re.match(rb"\{[^{}]*\}", text[offset + len(spot.word.encode()) :])
    written += after[0].decode("utf-8", "replace") if after else ""
    chain = re.sub(r"\{[^{}]*\}", lambda arguments: f"{ARITY}{arguments[0].count(',') + 1}", written)
    return [Mention("read", then(ROOT, chain) if "global::" in link[0] else chain, in_comment=True)]
