"""The scopes of Kotlin: classes, functions and properties. Its grammar names few fields, so nodes go by their type."""

from tree_sitter import Node

from wideread.languages.java.scopes import accessor_names
from wideread.languages.kotlin.chains import TYPES, call_of, chain_of, has_arguments, name_of, type_of
from wideread.languages.kotlin.lambdas import function_type, lambda_literal
from wideread.languages.kotlin.mentions import callee_of, mention
from wideread.languages.nodes import child_of_type, parts, text_of
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import (
    COMPANION,
    ELEMENT,
    INSTANCE,
    PER_PLATFORM,
    RETURNED,
    SELF,
    UNKNOWN,
    WRITTEN,
    Mode,
    Scope,
    then,
)

_CLASS_BODIES = ("class_body", "enum_class_body")


def _modifiers(node: Node) -> list[str]:
    return text_of(child_of_type(node, "modifiers")).split()


def _mark(scope: Scope, node: Node) -> None:
    modifiers = _modifiers(node)
    scope.private = "private" in modifiers
    scope.signature = PER_PLATFORM if "expect" in modifiers or "actual" in modifiers else ""


def _header(reader: ScopeReader, node: Node, scope: int) -> int:
    """A file sees the top-level names of its package, and those that it imports."""
    name = name_of(child_of_type(node, "qualified_identifier"))
    if node.type == "package_header":
        reader.scopes[0].package = name
    elif not child_of_type(node, "as"):
        reader.scopes[0].bases.append((name, "using"))
    return SKIP


def _class(reader: ScopeReader, node: Node, scope: int) -> int:
    kind = (
        "interface" if child_of_type(node, "interface") else "enum" if "enum" in _modifiers(node) else "class"
    )
    name = None if node.type == "companion_object" else node.child_by_field_name("name")
    inner = reader.open(node, scope, kind, name)
    _mark(reader.scopes[inner], node)
    reader.declare(inner, "this", SELF)
    if "data" in _modifiers(node):
        # It is called as the constructor is.
        reader.alias(node.children[0], inner, "copy", SELF)
    for base in parts(child_of_type(node, "delegation_specifiers")):
        holder = child_of_type(base, "constructor_invocation", "explicit_delegation") or base
        relation = (
            "extends" if kind == "interface" or holder.type == "constructor_invocation" else "implements"
        )
        if written := name_of(child_of_type(holder, "user_type")):
            reader.scopes[inner].bases.append((written, relation))
    # A member of the superclass comes before one of an interface, in whatever order they are written.
    reader.scopes[inner].bases.sort(key=lambda base: base[1])
    return inner


def _companion(reader: ScopeReader, node: Node, scope: int) -> int | None:
    """Its members are its class's, which is how callers name them, unless it has bases of its own."""
    if name := node.child_by_field_name("name"):
        reader.alias(name, scope, name, then(reader.scopes[scope].name, INSTANCE))
    if child_of_type(node, "delegation_specifiers") is None:
        return None
    reader.declare(scope, COMPANION, then(f"{WRITTEN}{node.start_byte}", INSTANCE))
    return _class(reader, node, scope)


def _entry(reader: ScopeReader, node: Node, scope: int) -> int | None:
    reader.declare(scope, child_of_type(node, "identifier"), SELF)
    if body := child_of_type(node, "class_body"):
        inner = reader.open(body, scope, "class", "")
        reader.scopes[inner].bases.append((reader.scopes[scope].name, "extends"))
        reader.declare(inner, "this", SELF)
        return inner
    return None


def _parameters(reader: ScopeReader, listed: Node | None, function: int) -> None:
    chains, optional, is_variadic = [], 0, False
    for parameter in parts(listed):
        if parameter.type in ("parameter", "class_parameter"):
            is_many = "vararg" in [*_modifiers(parameter), *text_of(parameter.prev_sibling).split()]
            chains.append("" if is_many else type_of(child_of_type(parameter, *TYPES)))
            has_default = child_of_type(parameter, "=") or text_of(parameter.next_sibling) == "="
            optional, is_variadic = optional + bool(has_default and not is_many), is_variadic or is_many
            name = child_of_type(parameter, "identifier")
            if child_of_type(parameter, "val", "var"):
                owner = reader.scopes[function].parent
                reader.bind(owner, name, chains[-1], _mode(parameter), written_in=function)
            else:
                reader.declare(function, name, chains[-1])
    reader.takes(function, chains, optional, variadic=is_variadic)
    # It is set last, so that a default value can name the parameters before it.
    reader.scopes[function].body = listed.end_byte - 1 if listed else reader.scopes[function].body


def _mode(member: Node) -> Mode:
    return Mode.TYPED if "private" in _modifiers(member) else Mode.ANNOTATED


def _constructor(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "constructor", reader.scopes[scope].name)
    _parameters(reader, child_of_type(node, "class_parameters", "function_value_parameters"), inner)
    if node.type == "primary_constructor":
        reader.constructors[scope] = inner
    return inner


def _initialiser(reader: ScopeReader, node: Node, scope: int) -> int:
    """It runs as a part of the primary constructor, and sees that one's parameters."""
    return reader.open(node, reader.constructors.get(scope, scope), "function", "")


def _open_callable(reader: ScopeReader, node: Node, scope: int, kind: str, name: Node | None) -> int:
    listed = child_of_type(node, "function_value_parameters", "variable_declaration") or node
    receiver = next(
        (part for part in parts(node) if part.type in TYPES and part.end_byte <= listed.start_byte), None
    )
    plain = receiver and (child_of_type(receiver, "user_type") or receiver)
    inner = reader.open(node, scope, kind, name, name_of(plain) if name else "")
    _mark(reader.scopes[inner], node)
    reader.scopes[inner].receiver = (type_of(receiver) or UNKNOWN) if receiver else ""
    return inner


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = _open_callable(reader, node, scope, "function", node.child_by_field_name("name"))
    listed, body = child_of_type(node, "function_value_parameters"), child_of_type(node, "function_body")
    _parameters(reader, listed, inner)
    result = next(
        (part for part in parts(node) if part.type in TYPES and part.start_byte > reader.scopes[inner].body),
        None,
    )
    chain = type_of(result) if result else chain_of(body and body.children[-1])
    reader.bind(inner, RETURNED, chain, Mode.TYPED, after=None if result else body)
    return inner


def _property(reader: ScopeReader, node: Node, scope: int) -> int | None:
    variable = child_of_type(node, "variable_declaration")
    if variable is None:
        return None
    name, declared = child_of_type(variable, "identifier"), child_of_type(variable, *TYPES)
    chain = type_of(declared) if declared else chain_of(_value_of(node))
    if child_of_type(node, *TYPES):
        inner = _open_callable(reader, node, scope, "property", name)
        reader.declare(inner, RETURNED, chain)
        return inner
    if not (node.parent and node.parent.type in _CLASS_BODIES):
        reader.bind(scope, name, chain, Mode.TYPED, after=node.children[-1])
        return None
    # An accessor runs after the constructor, and cannot see its parameters.
    has_accessors = child_of_type(node, "getter", "setter")
    inner = reader.open(node, scope, "function", "") if has_accessors else _initialiser(reader, node, scope)
    reader.bind(scope, name, chain, _mode(node), written_in=inner)
    return inner


def _value_of(declaration: Node) -> Node | None:
    if delegate := child_of_type(declaration, "property_delegate"):
        call = call_of(delegate.children[-1]) if delegate.children[-1].type == "call_expression" else None
        statements = parts(call.block) if call and call.name == "lazy" else []
        return statements[0] if len(statements) == 1 else None
    equals = child_of_type(declaration, "=")
    return equals and equals.next_named_sibling


def _setter(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "function", "")
    reader.bind(inner, child_of_type(node, "identifier"), "")
    return inner


def _loop(reader: ScopeReader, node: Node, scope: int) -> None:
    variable, word = child_of_type(node, "variable_declaration"), child_of_type(node, "in")
    if variable and word and (source := word.next_named_sibling):
        reader.bind(
            scope, child_of_type(variable, "identifier"), then(chain_of(source), ELEMENT), after=source
        )


def _destructuring(reader: ScopeReader, node: Node, scope: int) -> int:
    after = node.parent if node.parent and node.parent.type == "property_declaration" else None
    for variable in parts(node):
        chain = type_of(child_of_type(variable, *TYPES))
        reader.bind(scope, child_of_type(variable, "identifier"), chain, after=after)
    return SKIP


def _handler(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.declare(scope, child_of_type(node, "identifier"), type_of(child_of_type(node, *TYPES)))


def _type_name(reader: ScopeReader, node: Node, scope: int) -> int:
    kind = "alias" if node.type == "type_alias" else "type parameter"
    # A `where` clause can add bounds, in which case none is enough.
    is_bounded_twice = (
        node.parent and node.parent.parent and child_of_type(node.parent.parent, "type_constraints")
    )
    chain = "" if is_bounded_twice else type_of(child_of_type(node, *TYPES))
    return reader.alias(node, scope, child_of_type(node, "identifier"), chain, kind)


def _call(reader: ScopeReader, node: Node, scope: int) -> None:
    if not (has_arguments(node) and node.next_sibling and node.next_sibling.type == "annotated_lambda"):
        reader.call(node, scope, callee_of(node))


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys(["package_header", "import"], _header),
    **dict.fromkeys(["class_declaration", "object_declaration", "object_literal"], _class),
    **dict.fromkeys(["primary_constructor", "secondary_constructor"], _constructor),
    **dict.fromkeys(["anonymous_initializer", "delegation_specifiers"], _initialiser),
    **dict.fromkeys(["function_declaration", "anonymous_function"], _function),
    **dict.fromkeys(["property_declaration", "when_subject"], _property),
    **dict.fromkeys(["type_alias", "type_parameter"], _type_name),
    "companion_object": _companion,
    "enum_entry": _entry,
    "setter": _setter,
    "for_statement": _loop,
    "multi_variable_declaration": _destructuring,
    "catch_block": _handler,
    "function_type": function_type,
    "lambda_literal": lambda_literal,
    "call_expression": _call,
}
SCOPING = Scoping(
    _RULES,
    family="jvm",
    mention=mention,
    other_names=accessor_names,
    loses_its_place=True,
    private_to="file",
    implicit_this=True,
    implicit_receivers=True,
    two_kinds_of_name=True,
    calls_classes=True,
    overloads=True,
    imports_members=True,
    imports_extensions=True,
)
