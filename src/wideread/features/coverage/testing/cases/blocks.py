"""Tests that are calls with a block: Jest and its kin, RSpec, Minitest's specs, Pest and Kotest."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from wideread.features.coverage.testing.cases.code import Case, Code, ancestors, body_of

_TESTS = ("it", "test", "specify", "example", "scenario", "should")
_GROUPS = ("describe", "context", "suite", "feature")
_CALLEE = re.compile(
    rf"(?:(?:RSpec|Deno|QUnit|t|tap)\.)?(?P<prefix>[xf]?)(?P<word>{'|'.join(_TESTS + _GROUPS)})"
    r"(?P<modifiers>(?:\.(?:only|skip|todo|fixme|ignore|each|for|describe|concurrent|serial|parallel|failing"
    r"|fails|sequential|skipIf|runIf)\b)*)(?:\s*[(\"].*)?",
    re.S,
)
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function", "anonymous_function")
_CONDITIONS = frozenset(
    "if_statement ternary_expression switch_case catch_clause if unless if_modifier unless_modifier "
    "if_expression".split()
)
_SKIP_OPTION = re.compile(r"\b(?:skip|todo|pending|ignore)(?::|\s*=>)\s*(?:true\b|\")\s*(?:[,})]|$)")
_FOCUS_OPTION = re.compile(r"\b(?:only|focus)(?::|\s*=>)\s*true\b")


def block_cases(code: Code) -> Iterator[Case]:
    if read := _READERS.get(code.language):
        for node in code.file.nodes("call"):
            if case := read(code, node):
                is_conditional = case.is_skipped and any(each.type in _CONDITIONS for each in ancestors(node))
                yield case._replace(is_skipped=False, body=None) if is_conditional else case


def _case(callee: re.Match[str], name: str, node: Node, body: Node | None, options: str = "") -> Case:
    words = {callee["word"], *callee["modifiers"].split(".")}
    return Case(
        name or callee["word"],
        node.start_point.row + 1,
        node,
        body,
        is_group=not words.isdisjoint(_GROUPS),
        is_skipped=callee["prefix"] == "x"
        or not words.isdisjoint(("skip", "todo", "fixme", "ignore"))
        or bool(_SKIP_OPTION.search(options)),
        is_focused=callee["prefix"] == "f" or "only" in words or bool(_FOCUS_OPTION.search(options)),
    )


def _javascript(code: Code, node: Node) -> Case | None:
    callee = _CALLEE.fullmatch(code.of(node.child_by_field_name("function")))
    arguments = _arguments(node) if callee else []
    if not callee or not arguments or _is_called(node):
        return None
    function = next((each for each in arguments[1:] if each.type in _FUNCTIONS), None)
    has_title = code.of(arguments[0]).startswith('"')
    # Playwright's `test.skip(isMobile, "why")` is a condition, and a lone `fit("x")` is no test.
    if not function and not (has_title and (len(arguments) > 1 or callee["modifiers"] or callee[0] == "it")):
        return None
    options = " ".join(code.of(each) for each in arguments if each.type == "object")
    case = _case(callee, code.title(arguments[0]), node, body_of(function) if function else None, options)
    return case._replace(is_skipped=True) if len(arguments) == 1 and not case.is_group else case


def _is_called(node: Node) -> bool:
    """As `it.each(table)` is."""
    return node.parent is not None and node.parent.child_by_field_name("function") == node


def _ruby(code: Code, node: Node) -> Case | None:
    method = node.child_by_field_name("method")
    callee = _CALLEE.fullmatch(code.between(node.start_byte, method.end_byte)) if method else None
    if not callee or (callee["word"] == "should" and not node.child_by_field_name("block")):
        return None
    arguments, block = _arguments(node), node.child_by_field_name("block")
    if not block and not (callee[0] in ("it", "xit") and arguments):
        return None
    # `:focus` is short for `focus: true`.
    options = ",".join(re.sub(r"^:(\w+)$", r"\1: true", code.of(each)) for each in arguments)
    case = _case(callee, code.title(arguments[0]) if arguments else "", node, block, options)
    return case if block else case._replace(is_skipped=True)


def _pest(code: Code, node: Node) -> Case | None:
    callee = _CALLEE.fullmatch(code.of(node.child_by_field_name("function")))
    arguments = [each.named_children[-1] for each in _arguments(node) if each.named_children]
    if not callee or callee["prefix"] or len(arguments) != 2 or arguments[1].type not in _FUNCTIONS:
        return None
    whole = node
    while whole.parent is not None and whole.parent.type == "member_call_expression":
        whole = whole.parent
    chained = code.between(node.end_byte, whole.end_byte)
    case = _case(callee, code.title(arguments[0]), node, body_of(arguments[1]))
    return case._replace(
        body=None if re.search(r"->(?:throws|fails)", chained) else case.body,
        is_skipped=bool(re.search(r'->(?:skip|todo)\(\s*"?\s*\)', chained)),
        is_focused="->only()" in chained,
    )


def _kotest(code: Code, node: Node) -> Case | None:
    head, block = node.named_children[0], node.named_children[-1]
    if block.type != "annotated_lambda":
        return None
    if head.type == "string_literal":
        case = Case(code.title(head), node.start_point.row + 1, node, block)
    elif head.type == "call_expression" and (callee := _CALLEE.fullmatch(code.of(head))):
        case = _case(callee, code.title(head.named_children[-1].named_child(0)), node, block)
    else:
        return None
    return case._replace(
        is_skipped=case.is_skipped or case.name.startswith("!"),
        is_focused=case.is_focused or case.name.startswith("f:"),
    )


def _arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return [each for each in listed.named_children if not each.is_extra] if listed else []


_READERS: dict[str, Callable[[Code, Node], Case | None]] = {
    "javascript": _javascript,
    "typescript": _javascript,
    "ruby": _ruby,
    "php": _pest,
    "kotlin": _kotest,
}
