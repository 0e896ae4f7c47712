"""What the analyses look for in Ruby: definitions, metrics, entry points, calls and tests."""

import re
from posixpath import join

from tree_sitter import Node

from wideread.languages.symbols import (
    Nesting,
    SymbolKind,
    SymbolRule,
    SymbolRules,
    SymbolWalk,
    containers,
    definition,
)
from wideread.languages.tables import EntryPatterns, MetricNodes, ReviewNodes, SecurityNodes
from wideread.languages.testing import (
    TEST_CALLEE,
    Case,
    CaseFile,
    CaseRules,
    Customs,
    Framework,
    Sign,
    arguments_of,
    case_of_call,
)

_ATTRIBUTE_CALLS = frozenset({"attr", "attr_reader", "attr_writer", "attr_accessor"})
_METHOD_CALLS = frozenset({"define_method", "define_singleton_method", "alias_method"})
_CLASS_FACTORIES = (b"Struct.new", b"Class.new", b"Data.define")

_SIMPLECOV = "# after starting SimpleCov, with simplecov-cobertura's formatter, in the test helper"


def _namespace(kind: SymbolKind) -> SymbolRule:
    def read(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
        name = node.child_by_field_name("name")
        if name is not None and name.type == "scope_resolution":
            scope = scope.inside(walk.text(name.child_by_field_name("scope")).strip(":").replace("::", "."))
            name = name.child_by_field_name("name")
        # A module's functions are methods, as a class's are.
        walk.enter(node, Nesting(walk.define(node, name, kind, scope).path, "type"))

    return read


def _assignment(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    name, value = node.child(0), node.child_by_field_name("right")
    if value is None or name.type not in ("constant", "global_variable", "class_variable"):
        return
    if walk.source.startswith(_CLASS_FACTORIES, value.start_byte):
        walk.enter(value, walk.define(node, name, "class", scope))
    else:
        walk.define(node, name, "variable", scope)


def _call(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    method = walk.text(node.child_by_field_name("method"))
    arguments = node.child_by_field_name("arguments")
    if arguments is not None and method in _ATTRIBUTE_CALLS:
        _define_symbols(walk, node, arguments.named_children, "field", scope)
    elif arguments is not None and method in _METHOD_CALLS:
        _define_symbols(walk, node, arguments.named_children[:1], "method", scope)
    else:
        walk.enter(node, scope)


def _define_symbols(
    walk: SymbolWalk, call: Node, arguments: list[Node], kind: SymbolKind, scope: Nesting
) -> None:
    for argument in arguments:
        if argument.type == "simple_symbol":
            walk.define(call, argument, kind, scope, walk.text(argument).removeprefix(":"))


def _alias(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    name = node.child_by_field_name("name")
    walk.define(node, name, "function", scope, walk.text(name).removeprefix(":"))


def _case_of(code: CaseFile, node: Node) -> Case | None:
    method = node.child_by_field_name("method")
    callee = TEST_CALLEE.fullmatch(code.between(node.start_byte, method.end_byte)) if method else None
    if not callee or (callee["word"] == "should" and not node.child_by_field_name("block")):
        return None
    arguments, block = arguments_of(node), node.child_by_field_name("block")
    if not block and not (callee[0] in ("it", "xit") and arguments):
        return None
    # `:focus` is short for `focus: true`.
    options = ",".join(re.sub(r"^:(\w+)$", r"\1: true", code.of(argument)) for argument in arguments)
    case = case_of_call(callee, code.title(arguments[0]) if arguments else "", node, block, options)
    return case if block else case._replace(is_skipped=True)


def _new_test(path: str, stem: str, framework: Framework) -> str:
    name = f"spec/{stem}_spec.rb" if framework.name == "RSpec" else f"test/{stem}_test.rb"
    return join(framework.folder, name)


SYMBOLS = SymbolRules(
    {
        **containers(
            "body_statement singleton_class argument_list do_block block block_body begin rescue ensure "
            "if unless elsif else then case when if_modifier unless_modifier"
        ),
        **dict.fromkeys(["method", "singleton_method"], definition("function")),
        "class": _namespace("class"),
        "module": _namespace("module"),
        "assignment": _assignment,
        "call": _call,
        "alias": _alias,
    },
    constructor="initialize",
)
METRICS = MetricNodes(
    function="(method) (singleton_method)",
    decision="(if) (elsif) (unless) (while) (until) (for) (when) (in_clause) (rescue) (conditional) "
    "(if_modifier) (unless_modifier) (while_modifier) (until_modifier) (rescue_modifier) "
    '(binary operator: ["&&" "||" "and" "or"])',
    comment="(comment)",
    imports="",
)
REVIEW = ReviewNodes(loop="(for)", call="(call)")
SECURITY = SecurityNodes(
    "ruby",
    call="call subshell",
    assignment="assignment operator_assignment",
    pair="pair",
    define="method singleton_method",
    scope="class",
    compare="binary",
    catch="rescue",
)
ENTRY_POINTS = EntryPatterns(
    [("__FILE__", "main", r"^if (?:__FILE__ == \$(?:0|PROGRAM_NAME)|\$(?:0|PROGRAM_NAME) == __FILE__)")]
)
CASES = CaseRules(
    strings="(string) (heredoc_body)",
    asserts=r"\b(?:is_expected|are_expected|should\w*|expects?\w*|refute\w*|must_\w+|wont_\w+|flunk|verify\w*)\b",
    declared=r"\bdef\s+test_",
    of_call=_case_of,
    bare_calls=True,
)
CUSTOMS = Customs(
    usual=Framework("Minitest", f"bundle exec rake test {_SIMPLECOV}"),
    signs=(
        Sign(r"Gemfile|.*\.gemspec", "rspec", "RSpec", f"bundle exec rspec {_SIMPLECOV}"),
        Sign(r"\.rspec", "", "RSpec", f"bundle exec rspec {_SIMPLECOV}"),
    ),
    in_tests={"RSpec": r"RSpec|spec_helper", "Minitest": "[Mm]initest"},
    new_test=_new_test,
)
