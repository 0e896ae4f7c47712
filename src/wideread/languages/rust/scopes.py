"""The scopes of Rust: modules, types, traits, `impl` blocks, functions and variables."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.rust import standard
from wideread.languages.rust.chains import POSITION, callee_of, chain_of, name_of, path_of, type_of
from wideread.languages.rust.macros import code_in
from wideread.languages.rust.mentions import mention
from wideread.languages.rust.patterns import bound_by, used_by
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import (
    ALIASED,
    ELEMENT,
    INSTANCE,
    OWN_CLASS,
    RETURNED,
    SELF,
    TYPE,
    USED,
    WRITTEN,
    then,
)

_KINDS = {"struct_item": "struct", "union_item": "struct", "enum_item": "enum", "trait_item": "trait"}


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, _KINDS[node.type], node.child_by_field_name("name"))
    reader.scopes[inner].bases = _traits_in([node])
    reader.declare(inner, OWN_CLASS, OWN_CLASS)
    _parameters(reader, node, inner)
    return inner


def _traits_in(bounded: list[Node]) -> list[tuple[str, str]]:
    names = (name_of(bound) for node in bounded for bound in parts(node.child_by_field_name("bounds")))
    return [(name, "extends") for name in names if name]


def _variant(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "variant", node.child_by_field_name("name"))
    reader.declare(inner, RETURNED, SELF)
    return inner


def _tuple_fields(reader: ScopeReader, node: Node, scope: int) -> None:
    chains = list(map(type_of, node.children_by_field_name("type")))
    reader.takes(scope, chains)
    for number, chain in enumerate(chains):
        reader.declare(scope, f"{POSITION}{number}", chain)


def _tuple(reader: ScopeReader, node: Node, scope: int) -> None:
    """A tuple is a nameless struct. It spans nothing, as what is written in it belongs to the scope around it."""
    if all(part.type.endswith("_literal") for part in parts(node)):
        return  # It leads to no name, and a table may have a hundred thousand such rows.
    inner = reader.alias(node, scope, "", "", "tuple")
    reader.scopes[inner].end = node.start_byte
    read = type_of if node.type == "tuple_type" else chain_of
    for number, part in enumerate(parts(node)):
        reader.bind(inner, f"{POSITION}{number}", read(part), after=part)


def _implementation(reader: ScopeReader, node: Node, scope: int) -> int:
    # `impl Trait for Box<T>` adds nothing to `T`, and `impl<T> Trait for T` adds to no one type.
    implemented = node.child_by_field_name("type")
    owner = name_of(implemented)
    is_any = any(
        field_text(part, "name") == owner for part in parts(node.child_by_field_name("type_parameters"))
    )
    inner = reader.open(node, scope, "impl", "", "" if is_any else owner)
    if (trait := name_of(node.child_by_field_name("trait"))) and not child_of_type(node, "!"):
        reader.scopes[inner].bases.append((trait, "implements"))
    reader.declare(inner, OWN_CLASS, then(path_of(implemented) or owner, TYPE))
    _parameters(reader, node, inner)
    return inner


def _parameters(reader: ScopeReader, item: Node, scope: int) -> None:
    """Read an item's type parameters, whose bounds can also be in its `where` clause."""
    predicates = parts(child_of_type(item, "where_clause"))
    for parameter in parts(item.child_by_field_name("type_parameters")):
        if parameter.type in ("type_parameter", "const_parameter"):
            name = field_text(parameter, "name")
            more = [predicate for predicate in predicates if field_text(predicate, "left") == name]
            _bounded(reader, [parameter, *more], scope, "type parameter")


def _bounded(reader: ScopeReader, bounded: list[Node], scope: int, kind: str) -> None:
    """A type that is known only by its bounds stands for a nameless trait that extends them all."""
    node, traits = bounded[0], _traits_in(bounded)
    chain = then(f"{WRITTEN}{node.start_byte}", INSTANCE) if traits else ""
    inner = reader.alias(node, scope, node.child_by_field_name("name"), chain, kind)
    if traits:
        nameless = reader.scopes[reader.alias(node, inner, "", "", "trait")]
        nameless.bases, nameless.end = traits, nameless.start


def _associated_type(reader: ScopeReader, node: Node, scope: int) -> int:
    _bounded(reader, [node], scope, "alias")
    return SKIP


def _alias(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "alias", node.child_by_field_name("name"))
    reader.declare(inner, ALIASED, type_of(node.child_by_field_name("type")))
    _parameters(reader, node, inner)
    return inner


def _module(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "module", node.child_by_field_name("name"))
    before = node.prev_named_sibling
    is_marked = before is not None and before.type == "attribute_item"
    reader.scopes[inner].for_tests = is_marked and "(test" in text_of(before)
    return inner


def _use(reader: ScopeReader, node: Node, scope: int) -> int:
    for name, chain in used_by(node):
        reader.declare(scope, USED + name, chain)
    return SKIP


def _crate(reader: ScopeReader, node: Node, scope: int) -> None:
    name = field_text(node, "name")
    reader.declare(scope, USED + (field_text(node, "alias") or name), "crate" if name == "self" else name)


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    """In a trait, a function with no body is one that each implementation must give."""
    around = reader.scopes[scope]
    is_required = around.kind == "trait" and node.child_by_field_name("body") is None
    inner = reader.open(
        node, scope, "prototype" if is_required else "function", node.child_by_field_name("name")
    )
    function = reader.scopes[inner]
    is_inherent = around.kind != "trait" and not around.bases
    function.private = is_inherent and not child_of_type(node, "visibility_modifier")
    listed = [part for part in parts(node.child_by_field_name("parameters")) if part.type != "attribute_item"]
    if listed and (listed[0].type == "self_parameter" or field_text(listed[0], "pattern") == "self"):
        function.takes_self, listed = True, listed[1:]
        reader.declare(inner, "self", then("Self", INSTANCE))
    chains = [type_of(parameter.child_by_field_name("type")) for parameter in listed]
    reader.takes(inner, chains, variadic=any(parameter.type == "variadic_parameter" for parameter in listed))
    for parameter, chain in zip(listed, chains, strict=True):
        _bind(reader, inner, parameter.child_by_field_name("pattern"), chain, after=parameter)
    reader.declare(inner, RETURNED, type_of(node.child_by_field_name("return_type")))
    _parameters(reader, node, inner)
    return inner


def _closure(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "function", "")
    for number, parameter in enumerate(parts(node.child_by_field_name("parameters"))):
        is_typed = parameter.type == "parameter"
        chain = type_of(parameter.child_by_field_name("type")) if is_typed else reader.given_to(node, number)
        pattern = parameter.child_by_field_name("pattern") if is_typed else parameter
        _bind(reader, inner, pattern, chain, after=parameter)
    return inner


def _bind(
    reader: ScopeReader,
    scope: int,
    pattern: Node | None,
    value: str,
    after: Node | None,
    until: Node | None = None,
) -> None:
    for name, chain in bound_by(pattern, value):
        reader.bind(scope, name, chain, after=after, until=until)


def _let(reader: ScopeReader, node: Node, scope: int) -> None:
    chain = type_of(node.child_by_field_name("type")) or chain_of(node.child_by_field_name("value"))
    _bind(reader, scope, node.child_by_field_name("pattern"), chain, after=node)


def _declared(reader: ScopeReader, node: Node, scope: int) -> None:
    """A field, a constant or a static."""
    reader.declare(scope, node.child_by_field_name("name"), type_of(node.child_by_field_name("type")))


def _conditional(reader: ScopeReader, node: Node, scope: int) -> None:
    """What `if let` binds is not seen in its `else`."""
    until = node.child_by_field_name("consequence") or node
    _conditions(reader, scope, node.child_by_field_name("condition"), until)


def _conditions(reader: ScopeReader, scope: int, condition: Node | None, until: Node) -> None:
    for part in [condition, *parts(condition)] if condition else ():
        if part.type == "let_condition":
            value = chain_of(part.child_by_field_name("value"))
            _bind(reader, scope, part.child_by_field_name("pattern"), value, part, until)


def _match(reader: ScopeReader, node: Node, scope: int) -> None:
    value = chain_of(node.child_by_field_name("value"))
    for arm in parts(node.child_by_field_name("body")):
        if pattern := arm.child_by_field_name("pattern"):
            _bind(reader, scope, pattern, value, pattern.child(0), arm)
            _conditions(reader, scope, pattern.child_by_field_name("condition"), arm)


def _loop(reader: ScopeReader, node: Node, scope: int) -> None:
    source = node.child_by_field_name("value")
    _bind(reader, scope, node.child_by_field_name("pattern"), then(chain_of(source), ELEMENT), after=source)


def _call(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.call(node, scope, callee_of(node))


def _macro(reader: ScopeReader, node: Node, scope: int) -> int:
    reader.alias(node, scope, node.child_by_field_name("name"), "", "macro")
    return SKIP


def _invocation(reader: ScopeReader, node: Node, scope: int) -> int | None:
    """The items in a macro's braces belong to the scope around it."""
    if not (inside := parts(code_in(node))):
        return SKIP
    reader.embedded[node.id] = inside
    return None


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(_KINDS, _type),
    **dict.fromkeys(["function_item", "function_signature_item"], _function),
    **dict.fromkeys(["field_declaration", "const_item", "static_item"], _declared),
    **dict.fromkeys(["if_expression", "while_expression"], _conditional),
    **dict.fromkeys(["tuple_type", "tuple_expression"], _tuple),
    "enum_variant": _variant,
    "ordered_field_declaration_list": _tuple_fields,
    "impl_item": _implementation,
    "associated_type": _associated_type,
    "type_item": _alias,
    "mod_item": _module,
    "use_declaration": _use,
    "extern_crate_declaration": _crate,
    "closure_expression": _closure,
    "let_declaration": _let,
    "match_expression": _match,
    "for_expression": _loop,
    "call_expression": _call,
    "macro_definition": _macro,
    "macro_invocation": _invocation,
    "token_tree": shared.skip,
}
SCOPING = Scoping(
    _RULES,
    family="rust",
    mention=mention,
    has_constructors=False,
    module_tree=True,
    shadows=True,
    prelude=standard.PRELUDE,
    holder_types=standard.HOLDER_TYPES,
    holder_methods=standard.HOLDER_METHODS,
)
