"""Expressions and types as chains. The grammars agree enough for one reading to serve them all."""

import re

from tree_sitter import Node

from wideread.languages.nodes import field_text, text_of
from wideread.languages.scopes import CALL, ELEMENT, INSTANCE, MANY, SUPER, TABLE, required, then

_MOST_STEPS = 16
_LONGEST_TYPE = 300
_NAMES = frozenset(
    "identifier type_identifier namespace_identifier this this_expression self crate "
    "shorthand_property_identifier".split()
)
_MEMBERS = frozenset(
    "attribute member_expression selector_expression field_expression field_access scoped_identifier "
    "qualified_identifier navigation_expression".split()
)
_WRAPPERS = frozenset(
    "parenthesized_expression await await_expression non_null_expression satisfies_expression generic_function "
    "template_function".split()
)
_NEW = {
    "new_expression": ("constructor", "type"),
    "object_creation_expression": ("type",),
    "composite_literal": ("type",),
    "struct_expression": ("name",),
    "type_assertion_expression": ("type",),
}
_DECORATION = re.compile(
    r"""^:|&'\w+|["'*&?]|\b(?:mut|dyn|impl|const|struct|enum|readonly|final)\s|@\w+"""
    r"|\|\s*(?:None|null|undefined)\b|\b(?:None|null|undefined)\s*\|"
)
_TYPE = re.compile(r"(?P<name>[\w$.]+)\s*(?:(?P<bracket>[<\[])(?P<arguments>.+)[>\]])?", re.S)
_MODULE = re.compile(r"""\(\s*['"]([^'"]+)['"]\s*\)""")
_SAME = frozenset("Box Rc Arc Promise unique_ptr shared_ptr Final ClassVar Annotated Readonly Mapped".split())
_MANY = frozenset(
    "list List set Set frozenset Sequence Iterable Iterator AsyncIterator Generator Collection deque Array "
    "ReadonlyArray ArrayList MutableList IList IEnumerable ICollection Vec VecDeque HashSet vector Option "
    "Optional Result".split()
)
_TABLES = frozenset(
    "dict Dict Mapping defaultdict Map HashMap BTreeMap MutableMap Dictionary Record map unordered_map Mutex "
    "RwLock RefCell".split()
)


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
    if kind in ("super", "super_expression"):
        return SUPER
    if kind == "call_expression" and (module := _required_module(node)):
        return required(module)
    if kind in _NEW:
        return type_of(next(filter(None, map(node.child_by_field_name, _NEW[kind])), None))
    if kind == "as_expression":
        return type_of(node.named_children[-1])
    if kind == "method_invocation" and node.child_by_field_name("object") is None:
        return then(field_text(node, "name"), CALL)
    return None


def _required_module(call: Node) -> str:
    function = call.child_by_field_name("function")
    if function is None or function.type != "identifier" or function.text != b"require":
        return ""
    found = _MODULE.fullmatch(field_text(call, "arguments"))
    return found[1] if found else ""


def _inwards(node: Node) -> tuple[Node | None, str]:
    """The expression that this one is made from, and the step between them."""
    kind, count = node.type, node.named_child_count
    first = node.named_child(0) if count else None
    if kind in _MEMBERS and count > 1:
        return first, text_of(node.named_child(count - 1)).partition("<")[0]
    if kind in ("call", "call_expression"):
        return first, CALL
    if kind == "method_invocation":
        return node.child_by_field_name("object"), then(field_text(node, "name"), CALL)
    if kind == "try_expression":
        return first, ELEMENT
    if kind in ("unary_expression", "reference_expression") and node.children[0].type == "&":
        return node.named_child(count - 1), ""
    return first if kind in _WRAPPERS else None, ""


def name_of(node: Node | None) -> str:
    """The chain of a type's name, without its arguments."""
    found = _TYPE.match(_plain(node))
    return found["name"] if found else ""


def type_of(node: Node | None) -> str:
    """The chain of a value that has this type."""
    return _typed(_plain(node))


def _plain(node: Node | None) -> str:
    if node is None or node.end_byte - node.start_byte > _LONGEST_TYPE:
        return ""
    return _DECORATION.sub("", text_of(node).replace("::", ".")).strip().lstrip(".")


def _typed(text: str) -> str:
    if text.startswith("[]") or text.endswith("[]"):
        return _holding(text.removeprefix("[]").removesuffix("[]"), MANY)
    if text.startswith("map["):
        return _holding(text.partition("]")[2], TABLE)
    found = _TYPE.fullmatch(text)
    if found is None or (found["arguments"] and re.search(r"[>\]]\s*\|", text)):
        return ""
    last = found["name"].rpartition(".")[2]
    arguments = [each.strip() for each in re.split(r",(?![^<\[]*[>\]])", found["arguments"] or "")]
    if found["bracket"] and (last in _SAME or (last, found["bracket"]) == ("Optional", "[")):
        return _typed(arguments[0])
    if found["bracket"] and (last in _MANY or last in _TABLES):
        return _holding(arguments[0], MANY) if last in _MANY else _holding(arguments[-1], TABLE)
    return then(found["name"], INSTANCE)


def _holding(text: str, holder: str) -> str:
    name, _, step = _typed(text).rpartition(".")
    return then(name, holder if step == INSTANCE else TABLE)
