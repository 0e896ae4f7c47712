"""What the analyses look for in Kotlin: definitions, metrics, entry points, calls and tests."""

from tree_sitter import Node

from wideread.languages.java.tables import JVM_ASSERTS, JVM_SKIP, JVM_TEST, SPRING_ROUTE
from wideread.languages.nodes import child_of_type
from wideread.languages.symbols import Nesting, SymbolKind, SymbolRules, SymbolWalk, containers, definition
from wideread.languages.tables import EntryPatterns, MetricNodes, ReviewNodes, SecurityNodes, unless_it_starts
from wideread.languages.testing import TEST_CALLEE, Case, CaseFile, CaseRules, case_of_call


def _class(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    kind: SymbolKind = "interface" if child_of_type(node, "interface") else "class"
    modifiers = child_of_type(node, "modifiers")
    if modifiers is not None and any(walk.text(modifier) == "enum" for modifier in modifiers.children):
        kind = "enum"
    walk.enter(node, walk.define(node, node.child_by_field_name("name"), kind, scope))


def _constructor(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    walk.define(node, child_of_type(node, "constructor"), "constructor", scope)


def _class_parameter(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    if child_of_type(node, "val", "var"):
        walk.define(node, child_of_type(node, "identifier"), "field", scope)


def _enum_entry(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    inner = walk.define(node, child_of_type(node, "identifier"), "field", scope)
    walk.enter(node, Nesting(inner.path, "type"))


def _property(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    holder = child_of_type(node, "multi_variable_declaration") or node
    for variable in holder.named_children:
        if variable.type == "variable_declaration":
            walk.define(node, child_of_type(variable, "identifier"), "variable", scope)


def _kotest(code: CaseFile, node: Node) -> Case | None:
    head, block = node.named_children[0], node.named_children[-1]
    if block.type != "annotated_lambda":
        return None
    if head.type == "string_literal":
        case = Case(code.title(head), node.start_point.row + 1, node, block)
    elif head.type == "call_expression" and (callee := TEST_CALLEE.fullmatch(code.of(head))):
        case = case_of_call(callee, code.title(head.named_children[-1].named_child(0)), node, block)
    else:
        return None
    return case._replace(
        is_skipped=case.is_skipped or case.name.startswith("!"),
        is_focused=case.is_focused or case.name.startswith("f:"),
    )


SYMBOLS = SymbolRules(
    {
        # The members of a companion object are listed under its class, which is how callers name them.
        **containers("class_body enum_class_body companion_object primary_constructor class_parameters"),
        **dict.fromkeys(
            ["function_body", "block"], lambda walk, node, scope: walk.enter(node, scope.local())
        ),
        "class_declaration": _class,
        "object_declaration": definition("object"),
        "function_declaration": definition("function"),
        "type_alias": definition("type", name="type"),
        "secondary_constructor": _constructor,
        "class_parameter": _class_parameter,
        "enum_entry": _enum_entry,
        "property_declaration": _property,
    }
)
METRICS = MetricNodes(
    function="(function_declaration (function_body)) (secondary_constructor) (anonymous_initializer) "
    "(getter (function_body)) (setter (function_body))",
    decision="(if_expression) (for_statement) (while_statement) (do_while_statement) (when_entry) "
    '(catch_block) (binary_expression operator: ["&&" "||" "?:"])',
    comment="(line_comment) (block_comment)",
    imports="(import)",
    decides=unless_it_starts("when_entry", "else"),
    accessors={"getter": "get", "setter": "set", "anonymous_initializer": "init"},
)
REVIEW = ReviewNodes(loop="(for_statement)", call="(call_expression)", detail="(catch_block)")
SECURITY = SecurityNodes(
    "kotlin",
    call="call_expression",
    assignment="property_declaration assignment",
    define="function_declaration",
    scope="class_declaration",
)
ENTRY_POINTS = EntryPatterns(
    [
        ("fun main", "main", r"^[ \t]*+(?:@JvmStatic )?(?:suspend )?fun (?P<symbol>main)\("),
        ("Mapping", "route", SPRING_ROUTE),
    ]
)
CASES = CaseRules(
    strings="(string_literal) (multiline_string_literal)",
    asserts=JVM_ASSERTS + r"|\berror\(|\brequire\w*\(",
    declared=JVM_TEST,
    skipped=JVM_SKIP,
    of_call=_kotest,
)
