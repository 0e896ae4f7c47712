"""Rust's paths, types and expressions as chains."""

from tree_sitter import Node

from wideread.languages.nodes import field_text, parts, text_of
from wideread.languages.rust.standard import HOLDER_TYPES
from wideread.languages.scopes import (
    BUILTIN,
    CALL,
    ELEMENT,
    GENERIC,
    INDEX,
    INSTANCE,
    MANY,
    OWN_MODULE,
    PATH,
    UNKNOWN,
    WRITTEN,
    then,
)

SCOPED = ("scoped_identifier", "scoped_type_identifier")
POSITION = "@field "
"""Before a number: that field of a tuple, or of such a struct or variant."""
_MOST_STEPS = 40
_NAMES = ("identifier", "type_identifier", "primitive_type", "crate", "super")
_WITH_ARGUMENTS = {
    "generic_type": "type",
    "generic_type_with_turbofish": "type",
    "generic_function": "function",
    "higher_ranked_trait_bound": "type",
}
_SEEN_THROUGH = {
    "reference_type": "type",
    "pointer_type": "type",
    "dynamic_type": "trait",
    "abstract_type": "trait",
    "type_binding": "type",
}
_TEXT, _LIST = BUILTIN + "String", then(UNKNOWN, MANY)
_LITERALS = dict.fromkeys(["string_literal", "raw_string_literal"], _TEXT) | {
    "integer_literal": BUILTIN + "int",
    "char_literal": BUILTIN + "char",
    "array_expression": _LIST,
    "range_expression": _LIST,
}
_MADE = {"format": _TEXT, "vec": _LIST, "String::new": _TEXT, "Vec::new": _LIST, "Vec::with_capacity": _LIST}
_WRAPPING = {
    **dict.fromkeys(["Box::new", "Rc::new", "Arc::new", "Box::pin", "Rc::clone", "Arc::clone"], ""),
    **dict.fromkeys(["Some", "Ok"], MANY),
}


def path_of(node: Node | None) -> str:
    """Return the chain of a path, without the arguments of its types."""
    names: list[str] = []
    while node is not None and len(names) < _MOST_STEPS:
        if node.type in _NAMES or node.type == "self":
            names.append(OWN_MODULE if node.type == "self" else text_of(node))
            return joined(names[::-1])
        if node.type in SCOPED:
            names.append(field_text(node, "name"))
            if (node := node.child_by_field_name("path")) is None:
                return joined(names[::-1])
        elif node.type in _WITH_ARGUMENTS:
            node = node.child_by_field_name(_WITH_ARGUMENTS[node.type])
        elif node.type == "bracketed_type":
            node = node.named_child(0)
        else:
            # `<Type as Trait>::name` names the trait's member.
            node = node.child_by_field_name("alias") if node.type == "qualified_type" else None
    return joined([UNKNOWN, *names[::-1]]) if names else ""


def joined(names: list[str]) -> str:
    return f".{PATH}.".join(names)


def name_of(node: Node | None) -> str:
    """Return a type's name with dots between its parts, whether or not it is behind a reference."""
    return path_of(_bare(node)).replace(f".{PATH}", "")


def _bare(node: Node | None) -> Node | None:
    while node is not None and (node.type in _SEEN_THROUGH or node.type == "bounded_type"):
        node = (
            node.child_by_field_name(_SEEN_THROUGH[node.type])
            if node.type in _SEEN_THROUGH
            else parts(node)[0]
        )
    return node


def type_of(node: Node | None) -> str:
    """Return the chain of a value that has this type."""
    steps: list[str] = []
    while (node := _bare(node)) is not None and len(steps) < _MOST_STEPS:
        if node.type == "array_type":
            steps.append(MANY)
            node = node.child_by_field_name("element")
        elif node.type == "generic_type":
            name = path_of(node)
            steps.append(GENERIC + name.replace(".", "/"))
            given = [
                part for part in parts(node.child_by_field_name("type_arguments")) if part.type != "lifetime"
            ]
            node = given[-1 if name.endswith("Map") else 0] if given else None
        else:
            break
    held = _of_a_tuple(node) if node and node.type == "tuple_type" else then(path_of(node), INSTANCE)
    return then(held or UNKNOWN, *reversed(steps)) if steps else held


def _of_a_tuple(node: Node) -> str:
    return then(f"{WRITTEN}{node.start_byte}", INSTANCE)


def chain_of(node: Node | None) -> str:
    steps: list[str] = []
    while node is not None and len(steps) < _MOST_STEPS:
        if (head := _head(node)) is not None:
            chain = then(head, *filter(None, reversed(steps)))
            # Some libraries' locks give no `Result`, so only this pair of calls is known to give what is held.
            return chain.replace(".lock.().unwrap.()", ".borrow.()")
        node, step = _inwards(node)
        steps.append(step)
    return ""


def _head(node: Node) -> str | None:
    kind = node.type
    if kind in ("self", "identifier"):
        return text_of(node)
    if kind in SCOPED:
        return path_of(node)
    if kind == "tuple_expression":
        return _of_a_tuple(node)
    if kind == "struct_expression":
        return type_of(node.child_by_field_name("name"))
    if kind == "type_cast_expression":
        return type_of(node.child_by_field_name("type"))
    if kind == "macro_invocation":
        return _MADE.get(field_text(node, "macro"), "")
    function = node.child_by_field_name("function") if kind == "call_expression" else None
    if function is None or function.type != "scoped_identifier":
        return _LITERALS.get(kind)
    # These mostly come from a derived or a standard trait, which no `impl` shows.
    owner, is_converted = (
        function.child_by_field_name("path"),
        field_text(function, "name") in ("default", "from"),
    )
    last = name_of(owner).rpartition(".")[2]
    if is_converted and last[:1].isupper() and last not in ("Default", "From", *HOLDER_TYPES):
        return type_of(owner)
    return _MADE.get(text_of(function))


def _inwards(node: Node) -> tuple[Node | None, str]:
    """Return the expression that this one is made from, and the step between them."""
    kind, inside = node.type, parts(node)
    if not inside:
        return None, ""
    if kind == "field_expression":
        name = field_text(node, "field")
        return inside[0], POSITION + name if name.isdigit() else name
    if kind == "call_expression":
        return _of_a_call(inside[0], arguments_of(node))
    if kind == "index_expression":
        return inside[0], "" if inside[-1].type == "range_expression" else INDEX
    if kind == "try_expression":
        return inside[0], ELEMENT
    if kind == "reference_expression" or (kind == "unary_expression" and node.children[0].type == "*"):
        return inside[-1], ""
    is_the_same = kind in ("parenthesized_expression", "await_expression", "generic_function")
    return inside[0] if is_the_same else None, ""


def _of_a_call(function: Node, arguments: list[Node]) -> tuple[Node | None, str]:
    if function.type == "field_expression":
        name, given = field_text(function, "field"), [argument.type for argument in arguments]
        if name == "clone" and not given:
            return function.child_by_field_name("value"), ""
        if name in ("get", "get_mut") and given == ["range_expression"]:
            return function.child_by_field_name("value"), MANY
    elif len(arguments) == 1 and function.type != "call_expression" and text_of(function) in _WRAPPING:
        return arguments[0], _WRAPPING[text_of(function)]
    return function, CALL


def callee_of(call: Node) -> str:
    return chain_of(call.child_by_field_name("function"))


def arguments_of(call: Node) -> list[Node]:
    return [part for part in parts(call.child_by_field_name("arguments")) if part.type != "attribute_item"]
