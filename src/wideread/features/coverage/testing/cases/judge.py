"""The tests of one file that are focused, skipped or assert nothing."""

import re
from collections.abc import Iterator, Mapping, Set

from tree_sitter import Node

from wideread.features.coverage.testing.cases.assertions import asserts, calls_in, only_has_to_run, words_in
from wideread.features.coverage.testing.cases.blocks import block_cases
from wideread.features.coverage.testing.cases.code import Case, Code, body_of, head_of
from wideread.features.coverage.testing.cases.declared import declared_cases
from wideread.features.coverage.testing.cases.extractor import Cases, Suspect

_SKIPS = re.compile(
    r"(?:(?:pytest|this|t|ctx|context)\.skip|self\.skipTest|t\.Skip(?:f|Now)?|Assert\.(?:Ignore|Skip)"
    r"|(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete))\(\s*(?:\w+=)?[\")]"
    r"|raise\s+(?:unittest\.)?SkipTest|(?:skip|pending)(?:\s*$|[ (]\s*\"\s*\)?$)"
)
_HOLDS_STATEMENTS = ("statement_list", "body_statement", "block_body", "block")
_NOTHING = re.compile(r"(?:[\s{};.]|\b(?:pass|do|end)\b)*+")


def judge(code: Code) -> Cases:
    cases = [*declared_cases(code), *block_cases(code)]
    functions = list(_functions(code))
    direct = {name for name, text in functions if asserts(text, code.language)}
    others = [(name, text) for name, text in functions if name not in direct]
    # Within a file, a helper counts even if it is only passed along, as to a thread.
    asserting = with_callers(direct, {name: words_in(text) for name, text in others})
    skipped = [each.node for each in cases if each.is_skipped]
    suspects = (_suspect(code, each, asserting) for each in cases if not _is_inside(each.node, skipped))
    return Cases(
        sum(not each.is_group for each in cases),
        sorted(filter(None, suspects), key=lambda each: each.line),
        sorted(name for name in asserting if not name.startswith("test_")),
        {name: sorted(calls_in(text, code.language)) for name, text in others if name not in asserting},
    )


def with_callers(names: Set[str], calls: Mapping[str, Set[str]]) -> set[str]:
    """These functions, and all that reach one of them."""
    callers: dict[str, list[str]] = {}
    for caller, called in calls.items():
        for name in called:
            callers.setdefault(name, []).append(caller)
    found, pending = set(names), list(names)
    while pending:
        new = set(callers.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found


def _functions(code: Code) -> Iterator[tuple[str, str]]:
    for node in code.file.nodes("function"):
        holder = node if node.child_by_field_name("name") or node.parent is None else node.parent
        name = next(filter(None, map(holder.child_by_field_name, ("name", "key", "left"))), None)
        if name is not None:
            yield code.of(name).rpartition(".")[2], code.of(body_of(node))


def _suspect(code: Code, case: Case, asserting: set[str]) -> Suspect | None:
    if case.is_focused:
        return Suspect("focused-test", case.name, case.line)
    if case.is_skipped or (case.body and _always_skips(code, case.body)):
        return Suspect("skipped-test", case.name, case.line)
    if case.is_group or case.body is None or case.node.has_error:
        return None
    start, body = head_of(case.node, case.body)[0], code.of(case.body)
    # A test's own name, such as `test_check_fails`, asserts nothing.
    name = case.node.child_by_field_name("name")
    name_start, name_end = name.byte_range if name else (start, start)
    whole = code.between(start, name_start) + code.between(name_end, case.body.end_byte)
    if asserts(whole, code.language) or not asserting.isdisjoint(words_in(whole)):
        return None
    if only_has_to_run(code.written(start, case.node.end_byte)):
        return None
    if _NOTHING.fullmatch(body):
        return Suspect("empty-test", case.name, case.line)
    return Suspect("no-assertion", case.name, case.line, sorted(calls_in(whole, code.language)))


def _always_skips(code: Code, body: Node) -> bool:
    """A skip under an `if`, or after a way out, has a condition."""
    while inner := next((each for each in body.named_children if each.type in _HOLDS_STATEMENTS), None):
        body = inner
    skip = next((each for each in body.named_children if _SKIPS.match(code.of(each))), None)
    return skip is not None and not re.search(r"\breturn\b", code.between(body.start_byte, skip.start_byte))


def _is_inside(node: Node, others: list[Node]) -> bool:
    return any(
        other != node and other.start_byte <= node.start_byte and node.end_byte <= other.end_byte
        for other in others
    )
