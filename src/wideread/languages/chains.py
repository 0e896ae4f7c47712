"""Expressions and types as chains. The grammars agree enough for one reading to serve them all."""

import re

from tree_sitter import Node

from wideread.languages.nodes import child_of_type, descendants, field_text, parts, text_of
from wideread.languages.scopes import (
    BUILTIN,
    CALL,
    GENERIC,
    INDEX,
    INSTANCE,
    MANY,
    NOTHING,
    SUPER,
    TABLE,
    UNKNOWN,
    WRITTEN,
    required,
    then,
)

MEMBERS = frozenset(
    "attribute member_expression selector_expression field_expression field_access scoped_identifier "
    "qualified_identifier navigation_expression qualified_type nested_type_identifier nested_identifier "
    "scoped_type_identifier method_reference".split()
)
"""The nodes whose last part is a member of their first."""
CALLS = frozenset({"call", "call_expression"})
_MOST_STEPS = 40
_LONGEST_TYPE = 300
_NAMES = frozenset(
    "identifier type_identifier namespace_identifier package_identifier this this_expression self "
    "shorthand_property_identifier".split()
)
_NOTHING = frozenset({"none", "null", "undefined", "nil", "null_literal"})
_WRAPPERS = frozenset(
    "parenthesized_expression await await_expression non_null_expression generic_function slice_expression "
    "template_function generic_type instantiation_expression".split()
)
_INDEXING = frozenset({"subscript", "subscript_expression", "index_expression", "array_access"})
_OF_A_TYPE = frozenset(
    "object_creation_expression composite_literal type_assertion_expression cast_expression "
    "type_conversion_expression".split()
)
_LITERALS = {
    node: kind
    for kind, nodes in {
        "String": "string concatenated_string template_string string_literal interpreted_string_literal "
        "raw_string_literal",
        "int": "integer number int_literal integer_literal decimal_integer_literal hex_integer_literal",
        "double": "float float_literal decimal_floating_point_literal",
        "boolean": "true false boolean_literal not_operator comparison_operator",
        "char": "character_literal char_literal rune_literal",
        "Class": "class_literal",
        "RegExp": "regex",
    }.items()
    for node in nodes.split()
}
_COLLECTIONS = dict.fromkeys(["list", "array", "set", "tuple", "list_comprehension"], MANY) | dict.fromkeys(
    ["dictionary", "dictionary_comprehension"], TABLE
)
_PLAIN_VALUES = frozenset({*_NOTHING, *_LITERALS, *_COLLECTIONS, "object"})
_NAMELESS_VALUES = frozenset({"object", "arrow_function", "function_expression", "func_literal", "lambda"})
_NAMELESS_TYPES = frozenset({"object_type", "struct_type", "interface_type", "function_type"})
# In Python or Go, each gives what its first argument holds, or is.
_PASSING = frozenset({"sorted", "reversed", "list", "tuple", "iter", "copy.copy", "copy.deepcopy", "append"})
_DECORATION = re.compile(
    r"""^:|&'\w+|["'*&?]|\b(?:mut|dyn|impl|const|struct|enum|readonly|final|extends)\s|@\w+"""
    r"|\|\s*(?:None|null|undefined|void)\b|\b(?:None|null|undefined|void)\s*\|"
)
_TYPE = re.compile(r"(?P<name>[\w$.%]+)\s*(?:(?P<bracket>[<\[])(?P<arguments>.*)[>\]])?", re.S)
_GO_HOLDER = re.compile(r"\[[\w +*.]*\]|\.\.\.|(?:<-)?chan(?:<-)?\s")
_MODULE = re.compile(r"""\(\s*['"]([^'"]+)['"]\s*\)""")
_ANYTHING = frozenset({"any", "Any", "unknown", "never", "dynamic", "var"})
_BY_LAST_ARGUMENT = re.compile(r"(?i:dict|map|mapping|dictionary)$|^Record$")


def chain_of(node: Node | None) -> str:
    steps: list[str] = []
    while node is not None and len(steps) < _MOST_STEPS:
        if (head := _head(node)) is not None:
            return then(head, *filter(None, reversed(steps)))
        node, step = _inwards(node)
        steps.append(step)
    return ""


def _head(node: Node) -> str | None:
    kind = node.type
    if kind in _NAMES:
        return text_of(node)
    if kind in _LITERALS:
        return BUILTIN + _LITERALS[kind]
    if kind in _NOTHING:
        return NOTHING
    if kind in _COLLECTIONS:
        return then(UNKNOWN, _COLLECTIONS[kind])
    if kind in _NAMELESS_VALUES:
        return f"{WRITTEN}{node.start_byte}"
    if kind in ("super", "super_expression"):
        return SUPER
    if kind == "method_invocation" and node.child_by_field_name("object") is None:
        return then(field_text(node, "name"), CALL)
    return _of_a_special_call(node) if kind in CALLS else _of_a_stated_type(node)


def _of_a_stated_type(node: Node) -> str | None:
    kind = node.type
    if kind == "object_creation_expression" and (body := child_of_type(node, "class_body")):
        return then(f"{WRITTEN}{body.start_byte}", INSTANCE)
    if kind in _OF_A_TYPE:
        return type_of(node.child_by_field_name("type"))
    if kind == "new_expression":
        made = next(filter(None, map(node.child_by_field_name, ("constructor", "type", "name"))), None)
        return type_of(made, node.child_by_field_name("type_arguments"))
    if kind in ("as_expression", "satisfies_expression") and node.named_child_count > 1:
        return type_of(node.named_children[-1])
    return None


def _of_a_special_call(call: Node) -> str | None:
    function = call.child_by_field_name("function")
    name = text_of(function) if function and function.end_byte - function.start_byte < 12 else ""
    if name == "require" and (module := _MODULE.fullmatch(field_text(call, "arguments"))):
        return required(module[1])
    listed = call.child_by_field_name("arguments")
    is_go = listed and (call.type, listed.type) == ("call_expression", "argument_list")
    if name in (
        ("make", "new") if is_go else ("cast", "typing.cast", "t.cast") if call.type == "call" else ()
    ):
        return type_of(next(iter(parts(listed)), None))
    return None


def _inwards(node: Node) -> tuple[Node | None, str]:
    """Return the expression that this one is made from, and the step between them."""
    kind, count = node.type, node.named_child_count
    first = node.named_child(0) if count else None
    if kind in MEMBERS and count > 1:
        return first, text_of(node.named_child(count - 1)).partition("<")[0]
    if kind in CALLS:
        is_passing = first and first.end_byte - first.start_byte < 16 and text_of(first) in _PASSING
        listed = node.child_by_field_name("arguments") if is_passing else None
        given = parts(listed) if listed and listed.type == "argument_list" else []
        return (given[0], "") if given else (first, CALL)
    if kind == "method_invocation":
        return node.child_by_field_name("object"), then(field_text(node, "name"), CALL)
    if kind in _INDEXING:
        return first, "" if child_of_type(node, "slice") else INDEX
    if kind == "unary_expression" and node.children[0].type in ("&", "*"):
        return node.named_child(count - 1), ""
    if kind == "conditional_expression" and len(branches := parts(node)[::2]) == 2:
        # Python's `a if test else b` is known if both are calls of one thing.
        callees = {field_text(branch, "function") if branch.type == "call" else "" for branch in branches}
        return first if len(callees) == 1 and callees.isdisjoint(("", "cast", *_PASSING)) else None, ""
    if kind in ("as_expression", "boolean_operator", "binary_expression"):
        # `a or b` and `a ?? b` stand for `a` only if `b` cannot be an object of another of our classes.
        operator, fallback = field_text(node, "operator"), node.child_by_field_name("right")
        is_plain = fallback and fallback.type in _PLAIN_VALUES
        return first if not operator or (operator in ("or", "??") and is_plain) else None, ""
    return first if kind in _WRAPPERS else None, ""


def name_of(node: Node | None) -> str:
    """Return the chain of a type's name, without its arguments."""
    found = _TYPE.match(_plain(node))
    return found["name"] if found else ""


def type_of(node: Node | None, arguments: Node | None = None) -> str:
    """Return the chain of a value that has this type."""
    return chain_of_type(_plain(node) + _plain(arguments))


def _plain(node: Node | None) -> str:
    if node is None:
        return ""
    text = text_of(node)
    if "[" in text and any(part.type == "lookup_type" for part in descendants(node)):
        return ""  # `Request["body"]` is the type of a member, and not a `Request`.
    if "{" in text or "(" in text:
        text = _with_nameless_types_numbered(node)
    if len(text) > _LONGEST_TYPE:
        # The name still tells much, although its arguments are lost.
        return found[1] if (found := re.fullmatch(r"[:\s]*([\w$.]+)<[^|&]*>", text)) else ""
    if re.search(r"\s&\s", text):
        return ""
    return _DECORATION.sub("", text.replace("::", ".")).strip().lstrip("|").strip()


def _with_nameless_types_numbered(node: Node) -> str:
    source, pieces, done = node.text or b"", [], 0
    pending = [node]
    while pending:
        part = pending.pop()
        if part.type in _NAMELESS_TYPES:
            pieces += [
                source[done : part.start_byte - node.start_byte],
                f"{WRITTEN}{part.start_byte}".encode(),
            ]
            done = part.end_byte - node.start_byte
        else:
            pending += reversed(part.named_children)
    return b"".join([*pieces, source[done:]]).decode("utf-8", "replace")


def chain_of_type(text: str) -> str:
    """Return the chain of a value whose type is written so."""
    text = text.strip()
    if holder := _GO_HOLDER.match(text):
        return then(chain_of_type(text[holder.end() :]) or UNKNOWN, MANY)
    if text.startswith("map["):
        return then(chain_of_type(text.partition("]")[2]) or UNKNOWN, TABLE)
    if text.startswith("(") and text.endswith(")"):
        return chain_of_type(text[1:-1])
    if text.endswith("[]") and len(_split(text, "|")) == 1:
        return then(chain_of_type(text[:-2]) or UNKNOWN, MANY)
    if text.startswith("typeof ") and _TYPE.fullmatch(text[7:]):
        return text[7:].partition("<")[0].partition("[")[0]
    found = _TYPE.fullmatch(text.lstrip("."))
    if found is None or len(_split(text, "|")) > 1 or found["name"].rpartition(".")[2] in _ANYTHING:
        return ""
    return (
        _of_generic(found["name"], found["arguments"])
        if found["arguments"]
        else then(found["name"], INSTANCE)
    )


def _of_generic(name: str, written: str) -> str:
    last, arguments = name.rpartition(".")[2], _split(written, ",")
    if last == "Union":
        return chain_of_type("|".join(argument for argument in arguments if argument.strip() != "None"))
    is_mixed = last.lower() == "tuple" and arguments[-1].strip() != "..."
    held = "" if is_mixed else chain_of_type(arguments[-1 if _BY_LAST_ARGUMENT.search(last) else 0])
    return then(held or UNKNOWN, GENERIC + name.replace(".", "/"))


def _split(text: str, separator: str) -> list[str]:
    """Split `text` where it is outside all brackets."""
    pieces, depth = [""], 0
    for character in text if separator in text else [text]:
        if character == separator and not depth:
            pieces.append("")
        else:
            depth += (character in ("<", "[", "(")) - (character in (">", "]", ")"))
            pieces[-1] += character
    return pieces
