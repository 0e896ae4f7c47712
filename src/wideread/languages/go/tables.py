"""What the analyses look for in Go: definitions, metrics, entry points, calls and tests."""

import re

from tree_sitter import Node

from wideread.languages.symbols import Nesting, SymbolKind, SymbolRules, SymbolWalk, containers, definition
from wideread.languages.tables import (
    AND_OR,
    HTTP_VERBS,
    ROUTE_HANDLER,
    ROUTE_PATH,
    EntryPatterns,
    MetricNodes,
    ReviewNodes,
    SecurityNodes,
)
from wideread.languages.testing import CaseRules, Customs, Framework, Sign

_TYPE_KINDS: dict[str, SymbolKind] = {"struct_type": "struct", "interface_type": "interface"}

_COMMAND = "go test -coverprofile=coverage.out ./..."


def _method(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    receiver = walk.text(node.child_by_field_name("receiver"))
    words = re.findall(r"\w+", receiver.partition("[")[0])
    walk.define(node, node.child_by_field_name("name"), "method", scope.inside(words[-1] if words else ""))


def _type(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    value = node.child_by_field_name("type")
    kind = _TYPE_KINDS.get(value.type if value else "", "type")
    walk.enter(value, walk.define(node, node.child_by_field_name("name"), kind, scope))


def _variables(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    for name in node.children_by_field_name("name"):
        if name.is_named and walk.text(name) != "_":
            walk.define(node, name, "variable", scope)


SYMBOLS = SymbolRules(
    {
        **containers(
            "type_declaration const_declaration var_declaration var_spec_list field_declaration_list"
        ),
        **dict.fromkeys(["const_spec", "var_spec", "field_declaration"], _variables),
        **dict.fromkeys(["function_declaration", "method_elem"], definition("function")),
        **dict.fromkeys(["type_spec", "type_alias"], _type),
        "method_declaration": _method,
    }
)
METRICS = MetricNodes(
    function="(function_declaration body: (_)) (method_declaration body: (_)) (func_literal)",
    decision=f"(if_statement) (for_statement) (expression_case) (type_case) (communication_case) {AND_OR}",
    comment="(comment)",
    imports="(import_declaration)",
)
REVIEW = ReviewNodes(
    loop="(for_statement (range_clause)) (for_statement (for_clause))",
    call="(call_expression)",
    detail="(keyed_element (literal_element (true)))",
)
SECURITY = SecurityNodes(
    "go",
    call="call_expression composite_literal",
    assignment="short_var_declaration assignment_statement var_spec const_spec",
    pair="keyed_element",
    define="function_declaration method_declaration func_literal",
    imports="import_spec",
)
ENTRY_POINTS = EntryPatterns(
    [
        ("package main", "main", r"^func (?P<symbol>main)\(\)"),
        (
            "",
            "route",
            rf"^[ \t]*+[\w.]+\.(?P<verb>HandleFunc|(?i:{HTTP_VERBS})){ROUTE_PATH}\s*+,{ROUTE_HANDLER}",
        ),
    ]
)
LIBRARIES = (
    "Gin=github.com/gin-gonic/gin, Echo=github.com/labstack/echo, Fiber=github.com/gofiber/fiber,"
    "chi=github.com/go-chi/chi, Cobra=github.com/spf13/cobra, GORM=gorm.io, gRPC=google.golang.org/grpc,"
    "Kubernetes=k8s.io, Testify=github.com/stretchr/testify"
)
CASES = CaseRules(
    strings="(interpreted_string_literal) (raw_string_literal)",
    # Whatever is given `t` can fail the test with it.
    asserts=r"\.(?:Error|Fatal|Panic|Exit)\w*\(|(?:[(,{:=&]\s*)\bt\s*[,)}\n]|\brequire\.|Ω\("
    r"|\b(?:s|suite)\.\w+\(|\bt\.Run\([^\n]*,\s*(?!func\b)[\w.]+(?:\([^\n]*\))?\)\n",
    declared=r"\bfunc\s+Test(?![a-z])\w*\(\w+ \*testing\.T\)|\bfunc\s*\(\w+ \*?\w*Suite\)\s*Test\w*\(\)",
)
CUSTOMS = Customs(
    usual=Framework("go test", _COMMAND),
    signs=(Sign(r"go\.mod", "", "go test", _COMMAND),),
    fixed_test=lambda path: path.removesuffix(".go") + "_test.go",
)
