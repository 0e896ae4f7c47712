"""The scopes of Python: classes, functions and assignments."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.chains import chain_of, type_of
from wideread.languages.nodes import field_text, parts, text_of
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import ENTERED, OWN_CLASS, RETURNED, SELF, then

_KINDS = {"Protocol": "interface", **dict.fromkeys(["Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"], "enum")}


def _class(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "class", field_text(node, "name"))
    for base in parts(node.child_by_field_name("superclasses")):
        if base.type != "keyword_argument":
            name = chain_of(base.child_by_field_name("value") if base.type == "subscript" else base)
            reader.scopes[inner].bases.append((name, "extends"))
            reader.scopes[inner].kind = _KINDS.get(name.rpartition(".")[2], reader.scopes[inner].kind)
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    name, decorators = field_text(node, "name"), _decorators(node)
    if decorators & {"overload", "setter", "deleter"}:
        return SKIP
    is_property = any(each.endswith("property") for each in decorators)
    kind = "constructor" if name == "__init__" else "property" if is_property else "function"
    inner = reader.open(node, scope, kind, name)
    parameters = parts(node.child_by_field_name("parameters"))
    is_method = (
        reader.scopes[scope].kind in ("class", "interface", "enum") and "staticmethod" not in decorators
    )
    if is_method and parameters and parameters[0].type == "identifier":
        is_of_class = "classmethod" in decorators or name == "__new__"
        reader.declare(inner, text_of(parameters.pop(0)), OWN_CLASS if is_of_class else SELF)
    for parameter in parameters:
        variable = next(iter(parts(parameter)), parameter)
        if variable.type == "identifier" and (declared := parameter.child_by_field_name("type")):
            reader.declare(inner, text_of(variable), type_of(declared))
        else:
            reader.hide(inner, variable)
    if returned := node.child_by_field_name("return_type"):
        reader.declare(inner, RETURNED, SELF if text_of(returned) == "Self" else type_of(returned))
    return inner


def _decorators(node: Node) -> set[str]:
    found = set()
    before = node.prev_named_sibling
    while before is not None and before.type in ("decorator", "comment"):
        found.add(text_of(before).lstrip("@").rpartition(".")[2].strip())
        before = before.prev_named_sibling
    return found


def _assignment(reader: ScopeReader, node: Node, scope: int) -> None:
    left, declared, value = map(node.child_by_field_name, ("left", "type", "right"))
    if left is None or left.type == "subscript":
        return
    if left.type == "identifier":
        reader.variable(scope, text_of(left), declared, value)
    elif left.type != "attribute":
        for each in parts(left):
            if each.type not in ("attribute", "subscript"):
                reader.hide(scope, each)
    elif reader.scopes[scope].names.get(field_text(left, "object"), ("",))[0] == SELF:
        owner, name = reader.scopes[scope].parent, field_text(left, "attribute")
        if declared:
            reader.declare(owner, name, type_of(declared))
        else:
            reader.assign(owner, name, value, written_in=scope)


def _alias(reader: ScopeReader, node: Node, scope: int) -> None:
    alias = node.child_by_field_name("alias") or parts(node)[-1]
    if node.parent and node.parent.type == "with_item" and text_of(alias).isidentifier():
        reader.bind(scope, text_of(alias), then(chain_of(node.named_child(0)), ENTERED))
    else:
        reader.hide(scope, alias)


_RULES: dict[str, ScopeRule] = {
    "class_definition": _class,
    "function_definition": _function,
    "lambda": shared.closure,
    "assignment": _assignment,
    "as_pattern": _alias,
    "named_expression": shared.hiding("name"),
    "case_pattern": shared.hiding(),
    "call": shared.call,
    "return_statement": shared.returning,
    **dict.fromkeys(["for_statement", "for_in_clause"], shared.loop("left", "right")),
    **dict.fromkeys(
        ["decorator", "parameters", "import_statement", "import_from_statement", "type"], shared.skip
    ),
}
SCOPING = Scoping(
    _RULES, class_body_sees_members=True, super_is_called=True, redefines=True, routes_decorate=True
)
