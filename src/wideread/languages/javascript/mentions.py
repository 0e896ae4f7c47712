"""The places for a name that are particular to JavaScript and TypeScript: keys, patterns, exports and JSX."""

import re

from tree_sitter import Node

from wideread.languages.chains import chain_of, type_of
from wideread.languages.mentions import Mention, Spot, in_import, usual_mention
from wideread.languages.nodes import field_text, parts, text_of
from wideread.languages.scopes import ARGUMENT, BUILTIN, CALL, CALLEE, ELEMENT, INDEX, UNKNOWN, WRITTEN, then

_ELEMENTS = ("jsx_opening_element", "jsx_self_closing_element", "jsx_closing_element")
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_TRANSPARENT = ("parenthesized_expression", "ternary_expression", "jsx_expression", "binary_expression")
_DOC_LINK = re.compile(r"(?:(?:\{@link(?:code|plain)?|@see)\s+|@\w+ \{[^{}\n]*?)((?:[\w$]+[.#])*)$")
_MOST_LEVELS = 12


def is_import(value: Node | None) -> bool:
    """Return True for a value that `require` or `import()` gives. The import graph knows what those bind."""
    while value and value.type in ("member_expression", "await_expression"):
        value = value.named_child(0)
    callee = value.child(0) if value and value.type == "call_expression" else None
    return callee is not None and callee.child_count <= 1 and text_of(callee) in ("require", "import")


def expected_of(node: Node) -> str:
    """Return the chain of what its place expects an expression to be, or of what a pattern takes apart."""
    steps: list[str] = []
    while (parent := node.parent) and len(steps) < _MOST_LEVELS:
        if parent.type in ("pair", "pair_pattern"):
            steps.insert(0, field_text(parent, "key").strip("'\"").replace(".", "/"))
            parent = parent.parent or parent
        elif parent.type in ("array", "array_pattern"):
            steps.insert(0, INDEX)
        elif parent.type not in _TRANSPARENT:
            return then(_expected_by(parent, node), *steps)
        node = parent
    return ""


def _expected_by(parent: Node, node: Node) -> str:
    kind = parent.type
    if kind == "arguments" and (call := parent.parent):
        callee = call.child_by_field_name("function") or call.child_by_field_name("constructor")
        return then(chain_of(callee), f"{ARGUMENT}{parts(parent).index(node)}")
    if kind == "jsx_attribute" and (element := parent.parent):
        return then(_properties(element), text_of(parent.named_child(0)))
    if kind in ("as_expression", "satisfies_expression"):
        return chain_of(parent) if parent.named_child_count > 1 else ""
    if declared := parent.child_by_field_name("type"):
        return type_of(declared)
    if kind == "variable_declarator" and node.type.endswith("pattern"):
        return chain_of(parent.child_by_field_name("value"))
    if kind == "for_in_statement":
        return then(chain_of(parent.child_by_field_name("right")), ELEMENT)
    if kind == "assignment_expression" and node.type != "object_pattern":
        return chain_of(parent.child_by_field_name("left"))
    return _by_function(parent, node)


def _by_function(parent: Node, node: Node) -> str:
    """Return what the function around `node` takes there, or returns."""
    if parent.type not in ("return_statement", "arrow_function", "required_parameter", "formal_parameters"):
        return ""
    function: Node | None = parent
    while function and function.type not in _FUNCTIONS:
        function = function.parent
    if function is None:
        return ""
    if node.type.endswith("pattern"):
        listed = parts(function.child_by_field_name("parameters"))
        number = next((at for at, part in enumerate(listed) if part in (node, parent)), 0)
        return f"{WRITTEN}{function.start_byte}.{ARGUMENT}{number}"
    return type_of(function.child_by_field_name("return_type")) or then(expected_of(function), CALL)


def _properties(element: Node) -> str:
    name = chain_of(element.child_by_field_name("name"))
    return then(name, f"{ARGUMENT}0") if "." in name or name[:1].isupper() else BUILTIN + "element"


def mention(spot: Spot) -> list[Mention] | None:
    node, parent = spot.node, spot.parent
    if spot.is_quoted:
        return _quoted(spot)
    if not node.is_named or text_of(node) != spot.word:
        return None
    if parent.type == "export_specifier":
        statement = spot.around[2]
        is_passed_on = statement.child_by_field_name("source")
        return [in_import(statement) if is_passed_on else Mention("import", field_text(parent, "name"))]
    declarator = spot.inside("variable_declarator")
    if (
        declarator
        and is_import(declarator.child_by_field_name("value"))
        and not spot.inside("member_expression")
    ):
        return [in_import(declarator)]
    if parent.type in _ELEMENTS and spot.is_field("name"):
        return [Mention("call", then(spot.word, CALLEE) if spot.word[:1].isupper() else BUILTIN + "element")]
    if parent.type == "jsx_attribute":
        return [Mention("write", then(_properties(spot.around[1]) or UNKNOWN, spot.word))]
    return _key(spot)


def _key(spot: Spot) -> list[Mention] | None:
    """Read a name that is a key of an object or of a pattern. A shorthand is a variable too."""
    kind = spot.node.type
    is_key = spot.parent.type in ("pair", "pair_pattern") and spot.is_field("key")
    is_method = spot.parent.type == "method_definition" and spot.around[1].type == "object"
    if kind == "statement_identifier" or (spot.parent.type == "index_signature" and spot.is_field("name")):
        return [Mention("read", BUILTIN + "label")]
    if not (is_key or is_method or kind.startswith("shorthand")):
        return None
    holder = spot.inside("object", "object_pattern") or spot.parent
    as_key = Mention(
        "write" if holder.type == "object" else "read",
        then(expected_of(holder) or UNKNOWN, spot.word),
        is_shorthand=kind.startswith("shorthand"),
    )
    return [as_key, usual_mention(spot)] if kind == "shorthand_property_identifier" else [as_key]


def _quoted(spot: Spot) -> list[Mention] | None:
    """Read `a["name"]`, `Type["name"]`, a key in quotes, and a link or a type in a documentation comment."""
    if spot.node.type == "comment":
        before = (spot.node.text or b"")[: spot.at - spot.node.start_byte].decode("utf-8", "replace")
        link = _DOC_LINK.search(before[-200:])
        return [Mention("read", link[1].replace("#", ".") + spot.word, in_comment=True)] if link else None
    if spot.node.type != "string_fragment" or text_of(spot.node) != spot.word or len(spot.around) < 4:
        return None
    string, holder, outer = spot.around[:3]
    if holder.type == "subscript_expression":
        return [Mention("read", then(chain_of(holder.named_child(0)) or UNKNOWN, spot.word))]
    if holder.type == "pair" and holder.child_by_field_name("key") == string:
        return [Mention("write", then(expected_of(outer) or UNKNOWN, spot.word))]
    if holder.type == "literal_type" and outer.type == "lookup_type":
        return [Mention("type", then(type_of(outer.named_child(0)) or UNKNOWN, spot.word))]
    return None
