"""Where Go uses a name, and where one can come from unseen."""

from wideread.languages.name_sources import NameSources, in_places

NAME_SOURCES = NameSources(
    in_places(
        "argument_list array_type binary_expression call_expression channel_type composite_literal const_spec.type "
        "dec_statement expression_list expression_switch_statement field_declaration.type func_literal.result "
        "function_declaration.result function_type.result generic_type if_statement inc_statement index_expression "
        "literal_element map_type method_declaration.result method_elem.result parameter_declaration.type "
        "parenthesized_expression pointer_type qualified_type.package range_clause.right selector_expression.operand "
        "send_statement slice_expression slice_type type_assertion_expression type_case type_conversion_expression "
        "type_elem type_spec.type unary_expression var_spec.type variadic_argument variadic_parameter_declaration.type"
    ),
    provided="_|iota|nil|true|false",
    members="Error",
    plain_bases="error",
    makes_names=r"^//go:generate\b",
    manifests=r"go\.(?:mod|work)",
)
