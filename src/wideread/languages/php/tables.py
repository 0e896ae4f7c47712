"""What the analyses look for in PHP: definitions, metrics, calls and tests."""

import re

from tree_sitter import Node

from wideread.languages.nodes import child_of_type
from wideread.languages.symbols import Nesting, SymbolRules, SymbolWalk, containers, definition
from wideread.languages.tables import C_FLOW, MetricNodes, ReviewNodes, SecurityNodes
from wideread.languages.testing import (
    CALLBACKS,
    TEST_CALLEE,
    Case,
    CaseFile,
    CaseRules,
    Customs,
    Framework,
    Sign,
    arguments_of,
    body_of,
    case_of_call,
)


def _constant(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    walk.define(node, child_of_type(node, "name"), "variable", scope)


def _property(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("name")
    walk.define(node, name, "field", scope, walk.text(name).lstrip("&$"))


def _method(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    walk.define(node, node.child_by_field_name("name"), "function", scope)
    parameters = node.child_by_field_name("parameters")
    for parameter in parameters.named_children if parameters else []:
        if parameter.type == "property_promotion_parameter":
            _property(walk, parameter, scope)


def _call(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """`define("NAME", value)` makes a constant."""
    arguments = node.child_by_field_name("arguments")
    if arguments is None or walk.text(node.child(0)).lstrip("\\") != "define":
        return
    name = child_of_type(arguments, "argument")
    spelling = walk.text(name)
    if spelling.startswith(("'", '"')) and spelling[1:-1].isidentifier():
        walk.define(node, name, "variable", scope, spelling[1:-1])


def _pest(code: CaseFile, node: Node) -> Case | None:
    callee = TEST_CALLEE.fullmatch(code.of(node.child_by_field_name("function")))
    arguments = [argument.named_children[-1] for argument in arguments_of(node) if argument.named_children]
    if not callee or callee["prefix"] or len(arguments) != 2 or arguments[1].type not in CALLBACKS:
        return None
    whole = node
    while whole.parent is not None and whole.parent.type == "member_call_expression":
        whole = whole.parent
    chained = code.between(node.end_byte, whole.end_byte)
    case = case_of_call(callee, code.title(arguments[0]), node, body_of(arguments[1]))
    return case._replace(
        body=None if re.search(r"->(?:throws|fails)", chained) else case.body,
        is_skipped=bool(re.search(r'->(?:skip|todo)\(\s*"?\s*\)', chained)),
        is_focused="->only()" in chained,
    )


SYMBOLS = SymbolRules(
    {
        **containers(
            "compound_statement declaration_list enum_declaration_list const_declaration "
            "property_declaration if_statement else_clause else_if_clause colon_block expression_statement"
        ),
        "namespace_definition": definition("module"),
        "class_declaration": definition("class"),
        "interface_declaration": definition("interface"),
        "trait_declaration": definition("trait"),
        "enum_declaration": definition("enum"),
        "enum_case": definition("field"),
        "function_definition": definition("function"),
        "method_declaration": _method,
        "const_element": _constant,
        "property_element": _property,
        "function_call_expression": _call,
    },
    constructor="__construct",
)
METRICS = MetricNodes(
    function="(function_definition) (method_declaration body: (_)) (anonymous_function)",
    decision=f"{C_FLOW} (else_if_clause) (foreach_statement) (case_statement) (catch_clause) "
    "(conditional_expression) (match_conditional_expression) "
    '(binary_expression operator: ["&&" "||" "??" "and" "or"])',
    comment="(comment)",
    imports="(namespace_use_declaration)",
)
REVIEW = ReviewNodes(
    loop="(for_statement) (foreach_statement)",
    call="(function_call_expression) (member_call_expression) (scoped_call_expression)",
    detail="(catch_clause)",
)
SECURITY = SecurityNodes(
    "php",
    call="function_call_expression member_call_expression nullsafe_member_call_expression "
    "scoped_call_expression object_creation_expression echo_statement print_intrinsic exit_statement "
    "include_expression include_once_expression require_expression require_once_expression "
    "shell_command_expression expression_statement",
    assignment="assignment_expression augmented_assignment_expression const_element property_element",
    pair="array_element_initializer",
    define="function_definition method_declaration anonymous_function",
    scope="class_declaration",
    catch="catch_clause",
    joiner=".",
)
CASES = CaseRules(
    strings="(string) (encapsed_string) (heredoc) (nowdoc)",
    asserts=r"\bexpectException|\bprophesize\b",
    declared=r"(?<!private )(?<!protected )(?<!static )\bfunction\s+test|@test\b|#\[(?:[\w\\]+\\)?Test\]",
    of_call=_pest,
    marks_in_comments=True,
)
CUSTOMS = Customs(
    usual=Framework("PHPUnit", "vendor/bin/phpunit --coverage-clover clover.xml"),
    signs=(Sign(r"composer\.json", "pestphp", "Pest", "vendor/bin/pest --coverage-clover clover.xml"),),
)
