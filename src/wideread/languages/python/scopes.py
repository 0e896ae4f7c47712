"""The scopes of Python: classes, functions and assignments."""

import re

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import chain_of, type_of
from wideread.languages.mentions import Mention, Spot, usual_mention
from wideread.languages.nodes import field_text, parts, text_of
from wideread.languages.scope_reader import ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import (
    CALL,
    ELEMENT,
    ENTERED,
    FIXTURE,
    INDEX,
    INSTANCE,
    KEYWORDS,
    MANY,
    OWN_CLASS,
    RETURNED,
    SELF,
    TABLE,
    UNKNOWN,
    Mode,
    then,
)

_KINDS = {"Protocol": "interface", **dict.fromkeys(["Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"], "enum")}
_TYPES = ("class", "interface", "enum")
_SPLATS = {"list_splat_pattern": MANY, "dictionary_splat_pattern": TABLE}
# Any other decorator may return something else than its function does.
_KEEP_THE_RESULT = frozenset(
    "staticmethod classmethod abstractmethod overload override final setter deleter cache lru_cache wraps "
    "deprecated fixture contextmanager asynccontextmanager".split()
)
# Each must be given the name of the variable that holds it, as in `T = TypeVar("T")`.
_TOLD_THEIR_NAME = frozenset(
    "TypeVar ParamSpec TypeVarTuple NewType NamedTuple namedtuple TypedDict Enum".split()
)
_DOTTED_BEFORE = re.compile(r"(?:\w+\.)*$")


def _class(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "class", node.child_by_field_name("name"))
    for base in parts(node.child_by_field_name("superclasses")):
        if base.type != "keyword_argument":
            name = chain_of(base.child_by_field_name("value") if base.type == "subscript" else base)
            reader.scopes[inner].bases.append((name, "extends"))
            reader.scopes[inner].kind = _KINDS.get(name.rpartition(".")[2], reader.scopes[inner].kind)
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    name, decorators = field_text(node, "name"), _decorators(node)
    is_property = any(decorator.endswith("property") for decorator in decorators)
    kind = "constructor" if name == "__init__" else "property" if is_property else "function"
    is_secondary = decorators & {"overload", "setter", "deleter"}
    inner = reader.open(node, scope, "prototype" if is_secondary else kind, node.child_by_field_name("name"))
    reader.scopes[inner].signature = FIXTURE if "fixture" in decorators else ""
    parameters = parts(node.child_by_field_name("parameters"))
    own_type = ""
    is_method = reader.scopes[scope].kind in _TYPES and "staticmethod" not in decorators
    if is_method and parameters and (first := _name_in(parameters[0])).type == "identifier":
        is_of_class = "classmethod" in decorators or name in ("__new__", "__init_subclass__")
        reader.declare(inner, first, OWN_CLASS if is_of_class else SELF)
        own_type = "" if is_of_class else field_text(parameters[0], "type")
        del parameters[0]
    for parameter in parameters:
        _parameter(reader, parameter, inner)
    if any(found not in _KEEP_THE_RESULT and not found.endswith("property") for found in decorators):
        reader.declare(inner, RETURNED, "")
    elif returned := node.child_by_field_name("return_type"):
        is_self = text_of(returned).strip("'\"").rpartition(".")[2] == "Self" or text_of(returned) == own_type
        reader.declare(inner, RETURNED, SELF if is_self else type_of(returned))
    elif "contextmanager" in decorators:
        reader.declare(inner, RETURNED, "")
    return inner


def _name_in(parameter: Node) -> Node:
    return parameter if parameter.type in _SPLATS else next(iter(parts(parameter)), parameter)


def _parameter(reader: ScopeReader, parameter: Node, scope: int) -> None:
    name, declared = _name_in(parameter), parameter.child_by_field_name("type")
    if name.type in _SPLATS:
        reader.declare(scope, name.named_child(0), then(type_of(declared) or UNKNOWN, _SPLATS[name.type]))
    elif name.type == "identifier":
        reader.bind(scope, name, type_of(declared), Mode.TYPED if type_of(declared) else Mode.INFERRED)


def _decorators(node: Node) -> set[str]:
    found = set()
    before = node.prev_named_sibling
    while before is not None and before.type in ("decorator", "comment"):
        if before.type == "decorator":
            found.add(re.split(r"[(#]", text_of(before).lstrip("@"))[0].rpartition(".")[2].strip())
        before = before.prev_named_sibling
    return found


def _assignment(reader: ScopeReader, node: Node, scope: int) -> None:
    left, declared, value = map(node.child_by_field_name, ("left", "type", "right"))
    while value and value.type == "assignment":
        value = value.child_by_field_name("right")
    if left and declared and text_of(declared).rpartition(".")[2] not in ("Final", "ClassVar", "TypeAlias"):
        _bind(reader, scope, left, type_of(declared), Mode.ANNOTATED, node)
    elif left and value and value.type == "expression_list" and len(parts(value)) == len(parts(left)) > 1:
        for target, given in zip(parts(left), parts(value), strict=True):
            _bind(reader, scope, target, chain_of(given), Mode.ASSIGNED, node)
    elif left:
        _bind(reader, scope, left, chain_of(value), Mode.ASSIGNED, node)


def _bind(reader: ScopeReader, scope: int, target: Node, chain: str, mode: Mode, after: Node | None) -> None:
    """Bind whatever can be assigned to: a name, an attribute of `self`, or a pattern of those."""
    if target.type == "identifier":
        reader.bind(scope, target, chain, mode, after=after)
    elif target.type == "attribute":
        holder = reader.scopes[scope].names.get(field_text(target, "object"))
        if holder and holder[0].chain in (SELF, OWN_CLASS):
            owner, name = reader.scopes[scope].parent, target.child_by_field_name("attribute")
            reader.bind(owner, name, chain, mode, after=after, written_in=scope)
    elif target.type != "subscript":
        for part in parts(target):
            _bind(reader, scope, part, "", mode, after)


def _loop(reader: ScopeReader, node: Node, scope: int) -> None:
    left, source = node.child_by_field_name("left"), node.child_by_field_name("right")
    # Only the variable of a comprehension is a new one.
    mode, after = (Mode.INFERRED, None) if node.type == "for_in_clause" else (Mode.ASSIGNED, source)
    chain, pair = chain_of(source), parts(left)
    if source and len(pair) == 2 and chain in (f"enumerate.{CALL}", *_ending(chain, f".items.{CALL}")):
        counted = next(iter(parts(source.child_by_field_name("arguments"))), None)
        second = then(chain_of(counted), ELEMENT) if counted else then(chain.rsplit(".", 2)[0], INDEX)
        _bind(reader, scope, pair[0], "", mode, after)
        _bind(reader, scope, pair[1], second, mode, after)
    elif left and left.type == "identifier" and after is None:
        # In `[x for x in x]`, the last is the outer one.
        reader.bind(scope, left, then(chain, ELEMENT), mode, unseen_in=source)
    elif left:
        _bind(reader, scope, left, then(chain, ELEMENT), mode, after)


def _ending(chain: str, end: str) -> list[str]:
    return [chain] if chain.endswith(end) else []


def _alias(reader: ScopeReader, node: Node, scope: int) -> None:
    alias, around = node.child_by_field_name("alias") or parts(node)[-1], node.parent
    step = {"with_item": ENTERED, "except_clause": INSTANCE}.get(around.type if around else "", "")
    for target in parts(alias) or [alias]:
        _bind(reader, scope, target, then(chain_of(node.named_child(0)), step), Mode.ASSIGNED, node)


def _walrus(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.assign(scope, node.child_by_field_name("name"), node.child_by_field_name("value"))


def _capture(reader: ScopeReader, node: Node, scope: int) -> None:
    """A pattern's bare name is bound, but one with a dot, or before brackets, is only read."""
    for part in parts(node):
        if part.type in ("dotted_name", "splat_pattern") and part.named_child_count == 1:
            is_class = node.type == "class_pattern" and part == node.named_child(0)
            reader.hide(scope, None if is_class else part, Mode.ASSIGNED)


def _outer(reader: ScopeReader, node: Node, scope: int) -> None:
    holder = 0 if node.type == "global_statement" else max(0, reader.scopes[scope].parent)
    reader.outer_names |= {(scope, text_of(name)): holder for name in parts(node)}


def _mention(spot: Spot) -> list[Mention] | None:
    if spot.is_quoted:
        return _quoted(spot)
    parent = spot.parent
    if parent.type in ("keyword_argument", "keyword_pattern") and parent.named_child(0) == spot.node:
        call = spot.around[2] if parent.type == "keyword_argument" else spot.inside("class_pattern")
        callee = chain_of(call and call.named_child(0)) if call and call.type == "call" else UNKNOWN
        return [Mention("write", then(callee or UNKNOWN, KEYWORDS, spot.word))]
    if parent.type == "dotted_name" and spot.inside("case_pattern"):
        return [Mention("read", text_of(parent)[: spot.node.end_byte - parent.start_byte])]
    if spot.node.type != "identifier" or spot.inside("import_statement", "import_from_statement"):
        return None
    usual = usual_mention(spot)
    owner = next((node for node in spot.around if node.type not in ("attribute", "argument_list")), parent)
    if usual.kind == "read" and owner.type == "class_definition":
        return [usual._replace(kind="extends")]
    return [usual._replace(kind="type") if usual.kind == "read" and spot.inside("type") else usual]


def _quoted(spot: Spot) -> list[Mention] | None:
    """Read a name in `__all__`, or in a type that is written as a string."""
    if spot.node.type != "string_content":
        return None
    assignment = spot.inside("assignment", "augmented_assignment")
    if assignment and field_text(assignment, "left") == "__all__" and text_of(spot.node) == spot.word:
        return [Mention("import", spot.word)]
    holder = spot.around[1]
    callee = field_text(spot.around[2], "function") if holder.type == "argument_list" else ""
    called = callee.rpartition(".")[2] if holder.named_child(0) == spot.parent else ""
    if called in _TOLD_THEIR_NAME and assignment and field_text(assignment, "left") == text_of(spot.node):
        return [Mention("read", spot.word)]
    is_cast = called == "cast"
    annotation = spot.inside("type")
    generic = spot.inside("subscript", "generic_type")
    is_literal = generic and re.match(r"[\w.]*\b(?:Literal|Annotated)\b", text_of(generic))
    is_alias = generic and re.match(
        r"[\w.]*\b(?:Union|Optional|List|Type|Callable|Iterable)\[", text_of(generic)
    )
    if is_literal or not (annotation or is_cast or is_alias or field_text(holder, "name") == "bound"):
        return None
    before = (spot.node.text or b"")[: spot.at - spot.node.start_byte].decode("utf-8", "replace")
    return [Mention("type", (found[0] if (found := _DOTTED_BEFORE.search(before)) else "") + spot.word)]


_RULES: dict[str, ScopeRule] = {
    "class_definition": _class,
    "function_definition": _function,
    "lambda": shared.closure,
    "assignment": _assignment,
    "as_pattern": _alias,
    "named_expression": _walrus,
    "call": shared.call,
    "return_statement": shared.returning,
    **dict.fromkeys(["case_pattern", "keyword_pattern", "union_pattern"], _capture),
    **dict.fromkeys(["global_statement", "nonlocal_statement"], _outer),
    **dict.fromkeys(["for_statement", "for_in_clause"], _loop),
    **dict.fromkeys(
        ["decorator", "parameters", "import_statement", "import_from_statement", "type"], shared.skip
    ),
}
SCOPING = Scoping(
    _RULES,
    family="python",
    mention=_mention,
    unit="file",
    calls_classes=True,
    hoists=True,
    dynamic=True,
    types_apart=False,
    class_body_sees_members=True,
    super_is_called=True,
    redefines=True,
    routes_decorate=True,
)
