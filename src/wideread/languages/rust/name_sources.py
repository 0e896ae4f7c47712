"""Where Rust uses a name, and where one can come from unseen."""

from wideread.languages.mentions import Spot
from wideread.languages.name_sources import NameSources, in_places, one_of
from wideread.languages.nodes import text_of
from wideread.languages.rust.macros import macro_name
from wideread.languages.rust.standard import PLAIN_MACROS, PRELUDE

_in_an_expression = in_places(
    "abstract_type arguments array_expression array_type assignment_expression await_expression binary_expression "
    "block bounded_type call_expression closure_expression.body compound_assignment_expr const_item.type "
    "const_item.value dynamic_type expression_statement field_declaration.type field_expression.value "
    "field_initializer.value for_expression.value function_item.return_type function_signature_item.return_type "
    "function_type generic_function generic_type generic_type_with_turbofish if_expression impl_item index_expression "
    "let_condition.value let_declaration.type let_declaration.value macro_invocation.macro match_arm.value "
    "match_expression.value ordered_field_declaration_list parameter.type parenthesized_expression range_expression "
    "reference_expression reference_type return_expression scoped_identifier.path scoped_type_identifier.path "
    "scoped_use_list.path shorthand_field_initializer static_item.type static_item.value struct_expression "
    "struct_pattern.type trait_bounds try_expression tuple_expression tuple_struct_pattern.type tuple_type "
    "type_arguments type_cast_expression type_item.type unary_expression while_expression"
)
_STANDARD_DERIVES = "Clone|Copy|Debug|Default|Eq|Hash|Ord|PartialEq|PartialOrd|Serialize|Deserialize|Error"


def _is_a_use(spot: Spot) -> bool:
    if spot.inside("macro_definition", "attribute"):
        return False
    if spot.parent.type != "token_tree":
        return _in_an_expression(spot)
    # Among tokens only the neighbours tell: `name = …` labels an argument, and `inner!(…)` is another macro.
    trees = [node for node in spot.around if node.type == "token_tree"]
    is_nested = any(text_of(tree.prev_sibling) == "!" for tree in trees[:-1])
    invocation = spot.inside("macro_invocation")
    is_plain = invocation is not None and macro_name(invocation) in PLAIN_MACROS
    is_alone = text_of(spot.node.next_sibling) not in ("=", "!", ":", "|")
    return is_plain and is_alone and not is_nested


NAME_SOURCES = NameSources(
    _is_a_use,
    provided=one_of(
        *PRELUDE,
        r"_ self super crate proc_macro test f16 f128 AsyncFn\w* IntoFuture (?:size|align)_of(?:_val)? column "
        r"compile_error debug_assert_\w+ eprint file format_args include(?:_bytes)? line macro_rules module_path "
        "option_env thread_local try",
    ),
    members=one_of(
        "as_mut as_ref borrow borrow_mut clamp clone clone_from clone_into cmp default deserialize drop eq fmt from "
        "from_str ge gt hash into le lt max min ne partial_cmp serialize source to_owned to_string try_from try_into "
        "type_id await cause description Err Error"
    ),
    plain_bases=rf"{_STANDARD_DERIVES}|Display|Drop|From|FromStr|Into|TryFrom|AsRef|AsMut|Send|Sync|Sized",
    unlisted=r"\w+\.@macro",
    makes_names=r"^(?!macro_rules|thread_local|compile_error)[\w:]+!\s*[({]|\b(?:include\w*_proto|include|paste)!"
    rf"|#\[derive\((?:[\w:]+,\s*)*(?!(?:\w+::)*(?:{_STANDARD_DERIVES})\b)\w",
    makes_members=rf"#\[derive\((?:[\w:]+,\s*)*(?!(?:\w+::)*(?:{_STANDARD_DERIVES})\b)\w"
    r"|#\[(?!(?:derive|cfg|doc|allow|repr|serde|non_exhaustive|must_use|error|deprecated|default|from|source)\b)",
    manifests=r"Cargo\.toml",
)
