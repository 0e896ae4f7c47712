"""What the analyses look for in Rust: definitions, metrics, entry points, calls and tests."""

from tree_sitter import Node

from wideread.languages.symbols import Nesting, SymbolRules, SymbolWalk, containers, definition
from wideread.languages.tables import (
    AND_OR,
    HTTP_VERBS,
    ROUTE_PATH,
    EntryPatterns,
    MetricNodes,
    ReviewNodes,
    SecurityNodes,
)
from wideread.languages.testing import CaseRules, Customs, Framework, Sign

_COMMAND = "cargo llvm-cov --lcov --output-path lcov.info"


def _impl(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """The parent of the methods in `impl<T> Trait for &a::Type<T>` is `Type`."""
    owner = node
    while inner := owner.child_by_field_name("type") or owner.child_by_field_name("name"):
        owner = inner
    name = " ".join(walk.text(owner).removeprefix("dyn ").split())
    walk.enter(node.child_by_field_name("body"), scope.inside(name))


def _decides(node: Node) -> bool:
    """A match is exhaustive, so its first arm is the path that the function has anyway."""
    if node.type != "match_arm":
        return True
    before = node.prev_named_sibling
    while before is not None and before.type != node.type:
        before = before.prev_named_sibling
    return before is not None


SYMBOLS = SymbolRules(
    {
        **containers("declaration_list field_declaration_list enum_variant_list foreign_mod_item block"),
        **dict.fromkeys(["function_item", "function_signature_item"], definition("function")),
        **dict.fromkeys(["struct_item", "union_item"], definition("struct")),
        **dict.fromkeys(["type_item", "associated_type"], definition("type")),
        **dict.fromkeys(["const_item", "static_item"], definition("variable")),
        **dict.fromkeys(["field_declaration", "enum_variant"], definition("field")),
        "enum_item": definition("enum"),
        "trait_item": definition("trait"),
        "mod_item": definition("module"),
        "macro_definition": definition("macro"),
        "impl_item": _impl,
    }
)
METRICS = MetricNodes(
    function="(function_item)",
    decision="(if_expression) (for_expression) (while_expression) (match_arm) "
    f"(match_pattern condition: (_)) (let_declaration alternative: (_)) {AND_OR}",
    comment="(line_comment) (block_comment)",
    imports="(use_declaration)",
    decides=_decides,
)
REVIEW = ReviewNodes(loop="(for_expression)", call="(call_expression)")
SECURITY = SecurityNodes("rust", call="call_expression", assignment="let_declaration", define="function_item")
ENTRY_POINTS = EntryPatterns(
    [
        ("fn main", "main", r"^(?:pub )?(?:async )?fn (?P<symbol>main)\("),
        ("#[", "route", rf"^#\[(?P<verb>{HTTP_VERBS}){ROUTE_PATH}(?s:.){{0,300}}?\bfn (?P<symbol>\w++)"),
    ]
)
LIBRARIES = (
    "Tokio=tokio, Axum=axum, Actix Web=actix_web actix-web, Rocket=rocket, Serde=serde, clap=clap,"
    "Diesel=diesel, SQLx=sqlx, Bevy=bevy, Tauri=tauri"
)
CASES = CaseRules(
    strings="(string_literal) (raw_string_literal)",
    # A call with types and no arguments is checked by the compiler.
    asserts=r"[{;]\s*\w+::<.*>\(\);|\.unwrap|\?\s*[;.)}]|\bshould_panic\b|\b(?!e?print|vec|format|dbg)\w+!\s*[(\[{]",
    declared=r"#\[(?:\w+::)*(?:test|rstest)\b",
    skipped=r"#\[ignore\b",
)
CUSTOMS = Customs(
    usual=Framework("cargo test", _COMMAND),
    signs=(Sign(r"Cargo\.toml", "", "cargo test", _COMMAND),),
    fixed_test=lambda path: path,
)
