"""The definitions of JavaScript and TypeScript, where a definition can sit inside any expression."""

import re

from tree_sitter import Node

from wideread.languages.symbols import Nesting, SymbolKind, SymbolRule, SymbolRules, SymbolWalk, definition

_FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_TRANSPARENT = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression"})
_PATTERNS = frozenset({"object_pattern", "array_pattern", "rest_pattern"})
_DOTTED_NAME = re.compile(r"[\w$#.]+")
_GLOBAL_OWNER = re.compile(r"(?:module\.exports|module|exports|window|globalThis|global)(?:\.|$)")
_IMPORT = re.compile(rb"(?:await |__import\w{1,20}\()?(?:require|import)\(")


def _unwrap(node: Node | None) -> Node | None:
    while node is not None and node.type in _TRANSPARENT:
        node = next((child for child in node.named_children if not child.is_extra), None)
    return node


def _kind_of(value: Node | None) -> SymbolKind:
    if value is not None and value.type in _FUNCTIONS:
        return "function"
    return "class" if value is not None and value.type == "class" else "variable"


def _define(walk: SymbolWalk, node: Node, name: Node | None, kind: SymbolKind, scope: Nesting) -> Nesting:
    """A name may be quoted, as in `{"on-click"() {}}` and `declare module "fs"`."""
    return walk.define(node, name, kind, scope, " ".join(walk.text(name).strip("'\"").split()))


def _bind(walk: SymbolWalk, node: Node, name: Node | None, value: Node | None, scope: Nesting) -> None:
    """Define a name as whatever its value is."""
    value = _unwrap(value)
    kind = _kind_of(value)
    inner = _define(walk, node, name, kind, scope)
    if value is None:
        return
    if kind != "variable":
        walk.enter(value.child_by_field_name("body") if kind == "class" else value, inner)
    else:
        walk.visit([value], inner)


def _declarator(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    name, value = node.child(0), node.child_by_field_name("value")
    if value is not None and _IMPORT.match(walk.source, value.start_byte):
        return
    if name.type == "identifier":
        _bind(walk, node, name, value, scope)
        return
    for bound in _pattern_names(name):
        walk.define(node, bound, "variable", scope)
    walk.visit([value] if value else [], scope.local())


def _pattern_names(pattern: Node) -> list[Node]:
    names = []
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            names.append(node)
        elif node.type in _PATTERNS:
            pending.extend(node.named_children)
        elif node.type.endswith("_pattern"):
            pending.extend(node.children_by_field_name("value") or node.children_by_field_name("left"))
    return names


def _assignment(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    target, value = node.child(0), _unwrap(node.child_by_field_name("right"))
    if value is None:
        return
    dotted = walk.text(target)
    if dotted == "module.exports" or not _DOTTED_NAME.fullmatch(dotted):
        walk.visit([value], scope)
        return
    name = target.child_by_field_name("property") or target
    owner = dotted.rpartition(".")[0]
    if _kind_of(value) != "variable" or _exports_data(owner, value, scope):
        _bind(walk, node, name, value, _owner_scope(owner, scope))
    elif value.type == "object":
        walk.visit([value], _owner_scope(dotted, scope).local())
    else:
        walk.visit([value], scope)


def _exports_data(owner: str, value: Node, scope: Nesting) -> bool:
    """`exports.a = a` and the compiler's `exports.a = void 0` only point at a definition elsewhere."""
    forwards = value.type in ("identifier", "assignment_expression", "unary_expression", "member_expression")
    return owner in ("exports", "module.exports") and scope.level == "module" and not forwards


def _owner_scope(owner: str, scope: Nesting) -> Nesting:
    """The scope that assigning to a property of `owner` defines a name in."""
    if prefix := _GLOBAL_OWNER.match(owner):
        owner = owner[prefix.end() :]
    if not owner:
        return scope
    names = [name for name in owner.split(".") if name not in ("prototype", "this")]
    path = ".".join(names)
    if path == scope.path.rpartition(".")[2]:
        path = ""
    if owner == "this" and scope.path.endswith(".constructor"):
        return Nesting(scope.path.removesuffix(".constructor"), "type")
    return scope.inside(path)


def _call(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """A function called on the spot, with those passed to it, wraps a module: its variables are not local."""
    callee = _unwrap(node.child(0))
    if callee is not None and walk.text(callee.child_by_field_name("property")) in ("call", "apply"):
        callee = _unwrap(callee.child(0))
    arguments = node.child_by_field_name("arguments")
    if (
        callee is None
        or arguments is None
        or not (callee.type in _FUNCTIONS or walk.text(callee) == "define")
    ):
        walk.enter(node, scope)
        return
    for part in [callee, *arguments.named_children]:
        value = _unwrap(part) or part
        if value.type in _FUNCTIONS:
            walk.enter(value.child_by_field_name("body"), scope)
        else:
            walk.visit([value], scope)


def _unbound_function(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("name")
    walk.enter(node, walk.define(node, name, "function", scope.local()))


def _method(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    members = Nesting(scope.path, "type")
    inner = _define(walk, node, node.child_by_field_name("name"), "function", members)
    walk.enter(node.child_by_field_name("body"), inner)
    parameters = node.child_by_field_name("parameters")
    if parameters is not None and inner.path.endswith("constructor"):
        for parameter in parameters.named_children:
            if any(part.type in ("accessibility_modifier", "readonly") for part in parameter.children):
                walk.define(parameter, parameter.child_by_field_name("pattern"), "field", members)


def _pair(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    key, value = node.child(0), _unwrap(node.child_by_field_name("value"))
    if value is None:
        return
    if key.type == "computed_property_name":
        walk.visit([value], scope)
    elif _kind_of(value) != "variable":
        _bind(walk, node, key, value, Nesting(scope.path, "type"))
    elif value.type == "object":
        walk.visit([value], scope.inside(walk.text(key).strip("'\""), "local"))
    else:
        walk.visit([value], scope)


def _field(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("name") or node.child_by_field_name("property")
    _bind(walk, node, name, node.child_by_field_name("value"), scope)


def _enum(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    inner = walk.define(node, node.child_by_field_name("name"), "enum", scope)
    body = node.child_by_field_name("body")
    for member in body.named_children if body else []:
        if not member.is_extra:
            _define(walk, member, member.child_by_field_name("name") or member, "field", inner)


def _with_members(kind: SymbolKind, members: str = "body") -> SymbolRule:
    def read(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
        inner = _define(walk, node, node.child_by_field_name("name"), kind, scope)
        body = node.child_by_field_name(members)
        if body is not None and (kind != "type" or body.type == "object_type"):
            walk.enter(body, inner)

    return read


def _block(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    walk.enter(node, scope.local())


def _ambient(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """The block of `declare global { ... }` is not a local scope."""
    for child in node.named_children:
        walk.visit(child.named_children if child.type == "statement_block" else [child], scope)


def _skip(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """For nodes whose insides are not definitions of the file, such as the members of an inline type."""


SYMBOLS = SymbolRules(
    {
        **dict.fromkeys(_FUNCTIONS, _unbound_function),
        **dict.fromkeys(["statement_block", "for_statement", "switch_body"], _block),
        **dict.fromkeys(
            ["object_type", "type_annotation", "formal_parameters", "import_statement", "string"], _skip
        ),
        **dict.fromkeys(
            ["function_declaration", "generator_function_declaration", "function_signature"],
            definition("function"),
        ),
        **dict.fromkeys(["class", "class_declaration", "abstract_class_declaration"], _with_members("class")),
        **dict.fromkeys(["module", "internal_module"], _with_members("module")),
        **dict.fromkeys(["method_definition", "method_signature", "abstract_method_signature"], _method),
        **dict.fromkeys(["field_definition", "public_field_definition", "property_signature"], _field),
        "interface_declaration": _with_members("interface"),
        "type_alias_declaration": _with_members("type", "value"),
        "enum_declaration": _enum,
        "ambient_declaration": _ambient,
        "variable_declarator": _declarator,
        "assignment_expression": _assignment,
        "call_expression": _call,
        "pair": _pair,
    },
    otherwise=SymbolWalk.enter,
    constructor="constructor",
)
