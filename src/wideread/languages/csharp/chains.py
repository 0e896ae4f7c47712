"""C#'s expressions and types as chains. Its grammar shares few nodes with the others."""

from tree_sitter import Node

from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scopes import (
    ARGUMENT,
    ARITY,
    BUILTIN,
    CALL,
    ELEMENT,
    GENERIC,
    INDEX,
    INSTANCE,
    MANY,
    ROOT,
    SELF,
    SUPER,
    UNKNOWN,
    then,
)

LAMBDAS = ("lambda_expression", "anonymous_method_expression")
_DEEPEST = 40
_KEYWORD_TYPES = {"string": "String", "bool": "boolean", "object": "", "void": ""}
_LITERALS = {
    **dict.fromkeys(
        "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression".split(),
        "String",
    ),
    "boolean_literal": "boolean",
    "character_literal": "char",
    "typeof_expression": "Type",
    "anonymous_object_creation_expression": "anonymous",
}
_OF_A_TYPE = (
    "object_creation_expression",
    "array_creation_expression",
    "cast_expression",
    "default_expression",
)
_WRAPPERS = ("parenthesized_expression", "postfix_unary_expression", "with_expression", "ref_expression")
_TYPED_BY_THEIR_RESULT = ("method_declaration", "local_function_statement", "property_declaration")


def word_of(node: Node | None) -> str:
    """Return a name without its type arguments, or the `@` that escapes a keyword."""
    return text_of(node.named_child(0) if node and node.type == "generic_name" else node).lstrip("@")


def name_of(node: Node | None, depth: int = 0) -> str:
    """Return the chain of the name of a type or a namespace."""
    if node is None or depth > _DEEPEST:
        return ""
    if node.type == "generic_name":
        # `List<>` has no argument to count, so the commas are counted.
        return f"{word_of(node)}{ARITY}{sum(mark.type == ',' for mark in node.children[-1].children) + 1}"
    if node.type in ("qualified_name", "alias_qualified_name"):
        return then(qualifier_of(node, depth + 1), name_of(node.child_by_field_name("name")))
    return word_of(node) if node.type == "identifier" else ""


def qualifier_of(name: Node, depth: int = 0) -> str:
    return ROOT if name.type == "alias_qualified_name" else name_of(name.named_child(0), depth)


def type_of(node: Node | None, depth: int = 0) -> str:
    """Return the chain of a value that has this type."""
    if node is None or depth > _DEEPEST or text_of(node) in ("var", "dynamic"):
        return ""
    if node.type == "predefined_type":
        name = _KEYWORD_TYPES.get(text_of(node), text_of(node))
        return name and BUILTIN + name
    if node.type in ("nullable_type", "ref_type", "scoped_type", "array_type"):
        inner = type_of(node.child_by_field_name("type"), depth + 1)
        return then(inner or UNKNOWN, MANY) if node.type == "array_type" else inner
    last = node.child_by_field_name("name") or node
    if last.type != "generic_name":
        return then(name_of(node), INSTANCE)
    arguments = parts(last.children[-1]) or [last.children[-1]]
    held = type_of(arguments[-1 if word_of(last).endswith("Dictionary") else 0], depth + 1)
    is_transparent = word_of(last) in ("Nullable", "Expression")
    return held if is_transparent else then(held or UNKNOWN, GENERIC + name_of(node).replace(".", "/"))


def chain_of(node: Node | None) -> str:
    steps: list[str] = []
    for _ in range(_DEEPEST):
        if node is None:
            break
        if (head := _head(node)) is not None:
            return then(head, *filter(None, reversed(steps)))
        node, step = _inwards(node)
        steps.append(step)
    return ""


def _head(node: Node) -> str | None:
    kind = node.type
    if kind in ("identifier", "generic_name", "qualified_name", "alias_qualified_name"):
        return name_of(node)
    if kind in _LITERALS:
        return BUILTIN + _LITERALS[kind]
    if kind == "integer_literal":
        return BUILTIN + "int" if text_of(node).isdigit() and text_of(node) != "0" else ""
    if kind in _OF_A_TYPE or kind == "as_expression":
        return type_of(node.child_by_field_name("right" if kind == "as_expression" else "type"))
    if kind == "predefined_type":
        return type_of(node)
    if kind == "invocation_expression" and node.children[0].text == b"nameof":
        return BUILTIN + "String"
    return {"this": SELF, "this_expression": SELF, "base": SUPER, "base_expression": SUPER}.get(kind)


def _inwards(node: Node) -> tuple[Node | None, str]:
    """Return the expression that this one is made from, and the step between them."""
    kind = node.type
    if kind in ("member_access_expression", "member_binding_expression"):
        return receiver_of(node), name_of(node.child_by_field_name("name"))
    if kind in ("element_access_expression", "element_binding_expression"):
        is_a_range = ".." in text_of(node.child_by_field_name("subscript") or node)
        return receiver_of(node), "" if is_a_range else INDEX
    if kind == "invocation_expression":
        return node.child_by_field_name("function"), CALL
    if kind == "await_expression":
        return node.children[-1], INDEX
    if kind == "conditional_access_expression":
        return node.children[-1], ""
    return (next(iter(parts(node)), None) if kind in _WRAPPERS else None), ""


def receiver_of(access: Node) -> Node | None:
    """The receiver of `?.name` is written before the `?`, in a node that is further out."""
    if not access.type.endswith("binding_expression"):
        return access.child_by_field_name("expression")
    around = access.parent
    while around and not (
        around.type == "conditional_access_expression" and around.start_byte < access.start_byte
    ):
        around = around.parent
    return around and around.child_by_field_name("condition")


def callee_of(call: Node) -> str:
    """Return the chain of what a list of arguments is given to, from the node that holds the list."""
    if call.type == "invocation_expression":
        return chain_of(call.child_by_field_name("function"))
    if call.type == "constructor_initializer":
        return SUPER if child_of_type(call, "base") else ""
    return name_of(call.child_by_field_name("type"))


def expected_of(value: Node, depth: int = 0) -> str:
    """Return the chain of the type that its place gives to `new()`, a lambda or an initialiser."""
    place = value.parent
    if place is None or place.parent is None or depth > _DEEPEST:
        return ""
    if place.type == "variable_declarator":
        return type_of(place.parent.child_by_field_name("type"))
    if place.type == "assignment_expression":
        return assigned_by(place, depth + 1)
    if place.type == "argument" and place.parent.parent and not field_text(place, "name"):
        return then(callee_of(place.parent.parent), f"{ARGUMENT}{parts(place.parent).index(place)}")
    if place.type == "initializer_expression":
        return then(initialised_by(place, depth + 1), ELEMENT)
    if place.type not in ("return_statement", "arrow_expression_clause", "property_declaration"):
        return ""
    function: Node | None = place
    while function and function.type not in (*_TYPED_BY_THEIR_RESULT, *LAMBDAS):
        function = function.parent
    if function is None:
        return ""
    is_async = any(part.text == b"async" for part in parts(function)[:5])
    return then(returned_by(function), INDEX) if is_async else returned_by(function)


def returned_by(function: Node) -> str:
    return type_of(function.child_by_field_name("returns") or function.child_by_field_name("type"))


def assigned_by(assignment: Node, depth: int = 0) -> str:
    """In an initialiser, a bare name on the left is a member of what is made."""
    left, around = assignment.child_by_field_name("left"), assignment.parent
    if left and around and around.type == "initializer_expression":
        return then(initialised_by(around, depth), word_of(left)) if left.type == "identifier" else ""
    return chain_of(left)


def initialised_by(initialiser: Node, depth: int = 0) -> str:
    made = initialiser.parent
    if made and made.type in _OF_A_TYPE:
        return chain_of(made)
    is_new = made and made.type == "implicit_object_creation_expression"
    return expected_of(made if made and is_new else initialiser, depth)
