"""What each grammar calls the things that are measured, as tree-sitter patterns."""

from typing import NamedTuple


class Grammar(NamedTuple):
    """Each field is captured under its own name."""

    function: str
    """A lambda that is not listed counts as part of the function around it."""
    decision: str
    """Each adds one to cyclomatic complexity."""
    comment: str
    imports: str
    loop: str
    """Over a collection or a range. A `while` loop mostly polls, retries or pages, so it is left out."""
    call: str
    detail: str = ""
    """Other nodes that a rule looks at."""


_BOTH = '(binary_expression operator: ["&&" "||"])'
_C_FLOW = "(if_statement) (for_statement) (while_statement) (do_statement)"
_C = Grammar(
    function="(function_definition body: (_))",
    decision=f"{_C_FLOW} {_BOTH} (case_statement value: (_)) (conditional_expression)",
    comment="(comment)",
    imports="(preproc_include)",
    loop="(for_statement)",
    call="(call_expression)",
)
_JAVASCRIPT = Grammar(
    function="(function_declaration) (function_expression) (generator_function) (arrow_function) "
    "(generator_function_declaration) (method_definition)",
    decision=f"{_C_FLOW} (for_in_statement) (switch_case) (catch_clause) (ternary_expression) "
    '(binary_expression operator: ["&&" "||" "??"])',
    comment="(comment)",
    imports="(import_statement) (export_statement source: (_))",
    loop="(for_statement) (for_in_statement)",
    call="(call_expression) (new_expression)",
    detail="(catch_clause) (assignment_expression) (pair value: (false))",
)

GRAMMARS = {
    "python": Grammar(
        function="(function_definition)",
        decision='"if" "elif" "for" "while" "and" "or" (except_clause) (case_clause)',
        comment="(comment) (expression_statement . (string) .)",
        imports="(import_statement) (import_from_statement)",
        loop="(for_statement) (list_comprehension) (set_comprehension) (dictionary_comprehension) "
        "(generator_expression)",
        call="(call)",
        detail="(except_clause) (default_parameter) (typed_default_parameter)",
    ),
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "go": Grammar(
        function="(function_declaration body: (_)) (method_declaration body: (_)) (func_literal)",
        decision=f"(if_statement) (for_statement) (expression_case) (type_case) (communication_case) {_BOTH}",
        comment="(comment)",
        imports="(import_declaration)",
        loop="(for_statement (range_clause)) (for_statement (for_clause))",
        call="(call_expression)",
        detail="(keyed_element (literal_element (true)))",
    ),
    "rust": Grammar(
        function="(function_item)",
        decision="(if_expression) (for_expression) (while_expression) (match_arm) "
        f"(match_pattern condition: (_)) (let_declaration alternative: (_)) {_BOTH}",
        comment="(line_comment) (block_comment)",
        imports="(use_declaration)",
        loop="(for_expression)",
        call="(call_expression)",
    ),
    "java": Grammar(
        function="(method_declaration body: (_)) (constructor_declaration) (compact_constructor_declaration)",
        decision=f'{_C_FLOW} (enhanced_for_statement) "case" (catch_clause) (ternary_expression) {_BOTH}',
        comment="(line_comment) (block_comment)",
        imports="(import_declaration)",
        loop="(for_statement) (enhanced_for_statement)",
        call="(method_invocation)",
        detail='(catch_clause) (assignment_expression operator: "+=")',
    ),
    "c": _C,
    "cpp": _C._replace(
        decision=f'{_C.decision} (for_range_loop) (catch_clause) (binary_expression operator: ["and" "or"])',
        loop="(for_statement) (for_range_loop)",
        detail="(catch_clause)",
    ),
    "csharp": Grammar(
        function="(method_declaration body: (_)) (constructor_declaration) (destructor_declaration) "
        "(local_function_statement) (operator_declaration) (conversion_operator_declaration) "
        "(accessor_declaration body: (_)) (property_declaration (arrow_expression_clause))",
        decision=f'{_C_FLOW} (foreach_statement) "case" (switch_expression_arm) (catch_clause) (when_clause) '
        '(conditional_expression) (binary_expression operator: ["&&" "||" "??"])',
        comment="(comment)",
        imports="(using_directive)",
        loop="(for_statement) (foreach_statement)",
        call="(invocation_expression) (object_creation_expression)",
        detail='(catch_clause) (assignment_expression operator: "+=")',
    ),
    "ruby": Grammar(
        function="(method) (singleton_method)",
        decision="(if) (elsif) (unless) (while) (until) (for) (when) (in_clause) (rescue) (conditional) "
        "(if_modifier) (unless_modifier) (while_modifier) (until_modifier) (rescue_modifier) "
        '(binary operator: ["&&" "||" "and" "or"])',
        comment="(comment)",
        imports="",
        loop="(for)",
        call="(call)",
    ),
    "php": Grammar(
        function="(function_definition) (method_declaration body: (_)) (anonymous_function)",
        decision=f"{_C_FLOW} (else_if_clause) (foreach_statement) (case_statement) (catch_clause) "
        "(conditional_expression) (match_conditional_expression) "
        '(binary_expression operator: ["&&" "||" "??" "and" "or"])',
        comment="(comment)",
        imports="(namespace_use_declaration)",
        loop="(for_statement) (foreach_statement)",
        call="(function_call_expression) (member_call_expression) (scoped_call_expression)",
        detail="(catch_clause)",
    ),
    "kotlin": Grammar(
        function="(function_declaration (function_body)) (secondary_constructor) (anonymous_initializer) "
        "(getter (function_body)) (setter (function_body))",
        decision="(if_expression) (for_statement) (while_statement) (do_while_statement) (when_entry) "
        '(catch_block) (binary_expression operator: ["&&" "||" "?:"])',
        comment="(line_comment) (block_comment)",
        imports="(import)",
        loop="(for_statement)",
        call="(call_expression)",
        detail="(catch_block)",
    ),
}
