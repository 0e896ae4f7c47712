"""Where Go uses a name, and where one can come from unseen."""

from wideread.languages.mentions import Spot
from wideread.languages.name_sources import NameSources, in_places

_in_an_expression = in_places(
    "argument_list array_type binary_expression call_expression channel_type composite_literal const_spec.type "
    "dec_statement expression_list expression_switch_statement field_declaration.type func_literal.result "
    "function_declaration.result function_type.result generic_type if_statement inc_statement index_expression "
    "literal_element map_type method_declaration.result method_elem.result parameter_declaration.type "
    "parenthesized_expression pointer_type qualified_type.package range_clause.right selector_expression.operand "
    "send_statement slice_expression slice_type type_assertion_expression type_case type_conversion_expression "
    "type_elem type_spec.type unary_expression var_spec.type variadic_argument variadic_parameter_declaration.type"
)


def _is_a_use(spot: Spot) -> bool:
    # A receiver such as `List[T]` declares the names in its brackets.
    method = spot.inside("method_declaration") if spot.inside("type_arguments") else None
    return _in_an_expression(spot) and not (method and method.child_by_field_name("receiver") in spot.around)


NAME_SOURCES = NameSources(
    _is_a_use,
    provided="_|iota|nil|true|false",
    members="Error",
    plain_bases="error",
    makes_names=r"^//go:generate\b",
    manifests=r"go\.(?:mod|work)",
)
