"""The scopes of C#: namespaces and what they open, types, members and variables."""

from tree_sitter import Node

from wideread.languages import scope_reader as shared
from wideread.languages.csharp.chains import (
    LAMBDAS,
    callee_of,
    chain_of,
    expected_of,
    name_of,
    returned_by,
    type_of,
    word_of,
)
from wideread.languages.csharp.mentions import mention, other_names
from wideread.languages.nodes import child_of_type, field_text, parts, text_of
from wideread.languages.scope_reader import SKIP, ScopeReader, ScopeRule, Scoping
from wideread.languages.scopes import (
    ARGUMENT,
    CONVERTS,
    ELEMENT,
    RENAMED,
    RETURNED,
    ROOT,
    UNKNOWN,
    WHOLE,
    Mode,
    then,
)

KINDS = {f"{kind}_declaration": kind for kind in ("class", "interface", "struct", "enum", "record")}
_NAMELESS = (
    "operator_declaration conversion_operator_declaration indexer_declaration destructor_declaration "
    "accessor_declaration query_expression"
).split()
# What a pattern or an `out` argument declares lives as long as the nearest of these.
_LIFETIMES = frozenset(
    "block switch_section switch_expression_arm while_statement for_statement foreach_statement catch_clause "
    "using_statement arrow_expression_clause lambda_expression query_expression field_declaration "
    "constructor_declaration compilation_unit".split()
)


def modifiers_of(node: Node) -> set[str]:
    return {text_of(part) for part in node.children if part.type == "modifier"}


def _namespace(reader: ScopeReader, node: Node, scope: int) -> int:
    return reader.open_namespace(node, scope, name_of(node.child_by_field_name("name")))


def _using(reader: ScopeReader, node: Node, scope: int) -> int:
    holder = (
        reader.open(node, scope, "global", "") if child_of_type(node, "global") else scope or reader.namespace
    )
    name = name_of(parts(node)[-1]) if parts(node) else ""
    if alias := field_text(node, "name"):
        reader.declare(holder, RENAMED + alias, name)
    elif name:
        reader.scopes[holder].bases.append((name.removeprefix(f"{ROOT}."), "using"))
    return SKIP


def _type(reader: ScopeReader, node: Node, scope: int) -> int:
    name = node.child_by_field_name("name")
    inner = reader.open(node, scope or reader.namespace, KINDS.get(node.type, "type"), name)
    reader.scopes[inner].signature = "" if "partial" in modifiers_of(node) else WHOLE
    _bounds(reader, node)
    for base in parts(child_of_type(node, "base_list")) if node.type != "enum_declaration" else []:
        if written := name_of(base.child_by_field_name("type") or base):
            reader.scopes[inner].bases.append((written, "extends"))
    if listed := child_of_type(node, "parameter_list"):
        is_a_delegate = node.type == "delegate_declaration"
        function = reader.open(listed, inner, "prototype" if is_a_delegate else "constructor", word_of(name))
        # The parameters of a record are its properties, and a class keeps its own as fields.
        mode = Mode.ANNOTATED if node.type == "record_declaration" else Mode.TYPED
        _parameters(reader, listed, function, function if is_a_delegate else inner, mode)
    return inner


def _parameters(reader: ScopeReader, listed: Node | None, function: int, holder: int, mode: Mode) -> None:
    declared = [part for part in parts(listed) if part.type == "parameter"]
    # The grammar gives a `params` parameter no node of its own.
    variadic = [listed] if listed and listed.child_by_field_name("name") else []
    chains = [type_of(parameter.child_by_field_name("type")) for parameter in declared + variadic]
    for parameter, chain in zip(declared + variadic, chains, strict=True):
        name = parameter.child_by_field_name("name")
        reader.bind(holder, name, chain, mode, written_in=function)
    if declared and "this" in modifiers_of(declared[0]):
        reader.scopes[function].receiver = chains.pop(0) or UNKNOWN
    optional = sum(child_of_type(parameter, "=") is not None for parameter in declared)
    reader.takes(function, chains, optional, variadic=bool(variadic))


def _function(reader: ScopeReader, node: Node, scope: int) -> int:
    kind = "constructor" if node.type == "constructor_declaration" else "function"
    inner = reader.open(node, scope, kind, node.child_by_field_name("name"))
    function, listed = reader.scopes[inner], node.child_by_field_name("parameters")
    # A constructor's parameters are in scope before its body, in `: base(…)`.
    function.body = listed.end_byte if listed else function.body
    modifiers = modifiers_of(node)
    is_implied = reader.scopes[scope].kind != "interface" and not modifiers & {
        "public",
        "protected",
        "internal",
    }
    function.private = is_implied and child_of_type(node, "explicit_interface_specifier") is None
    _parameters(reader, listed, inner, inner, Mode.TYPED)
    reader.declare(inner, RETURNED, returned_by(node))
    _bounds(reader, node)
    return inner


def _bounds(reader: ScopeReader, node: Node) -> None:
    """Note the bound of each type parameter that has only one. With several, a member could be any's."""
    for clause in parts(node):
        if clause.type == "type_parameter_constraints_clause":
            bounds = [bound for part in parts(clause) if (bound := part.child_by_field_name("type"))]
            for parameter in parts(child_of_type(node, "type_parameter_list")):
                if len(bounds) == 1 and field_text(parameter, "name") == text_of(clause.named_child(0)):
                    reader.labels[parameter.id] = (None, type_of(bounds[0]))


def _type_parameter(reader: ScopeReader, node: Node, scope: int) -> int:
    bound = reader.labels.get(node.id, (None, ""))[1]
    reader.alias(node, scope, node.child_by_field_name("name"), bound, "type parameter")
    return SKIP


def _nameless(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "function", "")
    _parameters(reader, node.child_by_field_name("parameters"), inner, inner, Mode.TYPED)
    if node.type == "conversion_operator_declaration":
        reader.declare(scope, CONVERTS, "")
    elif node.type == "accessor_declaration" and field_text(node, "name") != "get":
        member = node.parent and node.parent.parent
        reader.declare(inner, "value", returned_by(member) if member else "")
    return inner


def _lambda(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "function", "")
    listed, expected = node.child_by_field_name("parameters"), expected_of(node)
    for number, parameter in enumerate(
        [listed] if listed and listed.type == "implicit_parameter" else parts(listed)
    ):
        declared = parameter.child_by_field_name("type")
        chain = type_of(declared) if declared else then(expected, f"{ARGUMENT}{number}")
        reader.bind(inner, parameter.child_by_field_name("name") or parameter, chain, written_in=scope)
    return inner


def _property(reader: ScopeReader, node: Node, scope: int) -> int:
    reader.bind(scope, node.child_by_field_name("name"), returned_by(node), Mode.ANNOTATED)
    return reader.open(node, scope, "function", "")


def _variables(reader: ScopeReader, node: Node, scope: int) -> None:
    declared, statement = node.child_by_field_name("type"), node.parent or node
    is_an_event = statement.type == "event_field_declaration"
    until = statement if statement.type in ("using_statement", "fixed_statement") else None
    for variable in parts(node):
        if variable.type == "variable_declarator" and (name := variable.child_by_field_name("name")):
            chain = chain_of(variable.children[-1]) if text_of(declared) == "var" else type_of(declared)
            reader.bind(scope, name, chain, Mode.ANNOTATED if is_an_event else Mode.TYPED, until=until)


def _designation(reader: ScopeReader, node: Node, scope: int) -> None:
    """The variables of a pattern, an `out` argument, a handler or a query."""
    until = node.parent
    while until and until.type not in _LIFETIMES:
        until = until.parent
    chain = type_of(node.child_by_field_name("type"))
    if node.type == "from_clause" and not chain:
        chain = then(chain_of(node.children[-1]), ELEMENT)
    for name in node.children_by_field_name("name"):
        reader.bind(scope, name, chain, Mode.TYPED, until=until)


def _foreach(reader: ScopeReader, node: Node, scope: int) -> None:
    name, source = node.child_by_field_name("left"), node.child_by_field_name("right")
    if name and name.type == "identifier":
        is_inferred = field_text(node, "type") == "var"
        chain = then(chain_of(source), ELEMENT) if is_inferred else type_of(node.child_by_field_name("type"))
        reader.bind(scope, name, chain, Mode.TYPED, after=source, until=node)


def _call(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.call(node, scope, callee_of(node))


_RULES: dict[str, ScopeRule] = {
    **dict.fromkeys([*KINDS, "delegate_declaration"], _type),
    **dict.fromkeys(["namespace_declaration", "file_scoped_namespace_declaration"], _namespace),
    **dict.fromkeys(["method_declaration", "constructor_declaration", "local_function_statement"], _function),
    **dict.fromkeys(_NAMELESS, _nameless),
    **dict.fromkeys(LAMBDAS, _lambda),
    **dict.fromkeys(["property_declaration", "event_declaration"], _property),
    **dict.fromkeys(
        "declaration_expression declaration_pattern recursive_pattern var_pattern list_pattern tuple_pattern "
        "parenthesized_variable_designation catch_declaration from_clause let_clause join_clause "
        "join_into_clause".split(),
        _designation,
    ),
    **dict.fromkeys(["invocation_expression", "object_creation_expression"], _call),
    "variable_declaration": _variables,
    "foreach_statement": _foreach,
    "type_parameter": _type_parameter,
    "using_directive": _using,
    "enum_member_declaration": shared.constant,
}
SCOPING = Scoping(
    _RULES,
    family="dotnet",
    mention=mention,
    other_names=other_names,
    private_to="file",
    implicit_this=True,
    overloads=True,
    converts_implicitly=True,
    imports_extensions=True,
    namespaced=True,
    has_usings=True,
    partial_types=True,
)
