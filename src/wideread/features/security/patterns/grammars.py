"""What each grammar calls the things that rules are about."""

from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Query


class Grammar(NamedTuple):
    """Each field lists node types, and is the name of their capture."""

    call: str
    assignment: str
    pair: str
    define: str
    scope: str
    compare: str = "binary_expression"
    catch: str = ""
    imports: str = ""
    prose: str = "comment line_comment block_comment"


_GRAMMARS = {
    "python": Grammar(
        call="call decorator return_statement assert_statement",
        assignment="assignment augmented_assignment as_pattern",
        pair="pair keyword_argument",
        define="function_definition lambda",
        scope="class_definition",
        compare="comparison_operator",
        catch="except_clause",
        imports="import_statement import_from_statement",
        prose="comment expression_statement(string)",
    ),
    "javascript": Grammar(
        call="call_expression new_expression",
        assignment="variable_declarator assignment_expression augmented_assignment_expression "
        "field_definition public_field_definition",
        pair="pair",
        define="function_declaration function_expression arrow_function method_definition "
        "generator_function_declaration",
        scope="class_declaration",
        catch="catch_clause",
        imports="import_statement",
    ),
    "go": Grammar(
        call="call_expression composite_literal",
        assignment="short_var_declaration assignment_statement var_spec const_spec",
        pair="keyed_element",
        define="function_declaration method_declaration func_literal",
        scope="",
        imports="import_spec",
    ),
    "java": Grammar(
        call="method_invocation object_creation_expression annotation",
        assignment="variable_declarator assignment_expression",
        pair="",
        define="method_declaration constructor_declaration lambda_expression",
        scope="class_declaration",
        catch="catch_clause",
        imports="import_declaration",
    ),
    "php": Grammar(
        call="function_call_expression member_call_expression nullsafe_member_call_expression "
        "scoped_call_expression object_creation_expression echo_statement print_intrinsic exit_statement "
        "include_expression include_once_expression require_expression require_once_expression "
        "shell_command_expression expression_statement",
        assignment="assignment_expression augmented_assignment_expression const_element property_element",
        pair="array_element_initializer",
        define="function_definition method_declaration anonymous_function",
        scope="class_declaration",
        catch="catch_clause",
    ),
    "ruby": Grammar(
        call="call subshell",
        assignment="assignment operator_assignment",
        pair="pair",
        define="method singleton_method",
        scope="class",
        compare="binary",
        catch="rescue",
    ),
    "c": Grammar(call="call_expression", assignment="", pair="", define="function_definition", scope=""),
    "csharp": Grammar(
        call="invocation_expression object_creation_expression",
        assignment="variable_declarator assignment_expression",
        pair="",
        define="method_declaration constructor_declaration",
        scope="class_declaration",
    ),
    "kotlin": Grammar(
        call="call_expression",
        assignment="property_declaration assignment",
        pair="",
        define="function_declaration",
        scope="class_declaration",
    ),
    "rust": Grammar(
        call="call_expression", assignment="let_declaration", pair="", define="function_item", scope=""
    ),
}

_SIDES = (("left", "right"), ("name", "value"), ("key", "value"), ("property", "value"), ("pattern", "value"))


@cache
def query_of(book: str, language: Language) -> Query:
    # JavaScript and TypeScript share a table, though each lacks a type or two of the other's.
    return Query(
        language,
        " ".join(
            f"({kind}) @{capture}"
            for capture, kinds in _GRAMMARS[book]._asdict().items()
            for kind in kinds.split()
            if language.id_for_node_kind(kind.partition("(")[0], True)
        ),
    )


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def field_of(node: Node, *names: str) -> Node | None:
    for name in names:
        if child := node.child_by_field_name(name):
            return child
    return None


def parts_of(node: Node) -> list[Node]:
    return [
        child
        for child in node.named_children
        if "comment" not in child.type and child.type != "interpolation_brace"
    ]


def sides_of(node: Node) -> tuple[Node, Node] | None:
    """The target and the value of an assignment, or the key and the value of a pair."""
    for first, second in _SIDES:
        if (target := node.child_by_field_name(first)) and (value := node.child_by_field_name(second)):
            return target, value
    if alias := node.child_by_field_name("alias"):
        return alias, node.children[0]
    is_unlabelled = node.type in (
        "array_element_initializer",
        "const_element",
        "property_element",
        "argument",
        "variable_declarator",
        "property_declaration",
    )
    if is_unlabelled and len(parts := parts_of(node)) == 2 and not field_of(node, "type", "dimensions"):
        return parts[0], parts[1]
    return None
