"""Finding the tests that check less than they seem to: those that are focused, skipped or assert nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from tree_sitter import Node, Tree

from wideread.code.graphs import distances
from wideread.features.coverage.testing.frameworks import grouped
from wideread.features.coverage.wire import Flaw, GapPriority
from wideread.index.extract import Extractor
from wideread.index.index import Index
from wideread.languages import language_of
from wideread.languages.parse import parsed
from wideread.languages.testing import Case, CaseFile, body_of, head_of, outwards

_ANYWHERE = re.compile(
    r"[aA]ssert|\b(?:raise|throw|panic)\b|\.should\b"
    # The start of a word in the name of something that is called.
    r"|(?:(?<![a-zA-Z])(?:expect(?!ed)|should|must|verify|check|ensure|refute|fail|raises|warns|snapshot"
    r"|compare|comparison|approve|deprecated_call|benchmark|fnmatch_lines|match_lines)"
    r"|Expect|Should|Must|Verif|Check|Ensure|Fail|Throws|Snapshot|Compare|Approv|Received|DidNotReceive)"
    r"\w*+\s*+[(.<{!]"
)
# A name or a comment may say that running without an error is the whole point, or that a compiler checks it.
_ON_PURPOSE = re.compile(
    r"(?:(?<![a-z])(?:no|not|never|without)|n'?t|cannot)[\W_]*(?:[a-z]+[\W_]+){0,3}?"
    r"(?:rais|throw|crash|panic|error|exception|fail|warn|hang|deadlock|leak|blow|break|segfault|explode)"
    r"|smoke|compiles|expect-?(?:type|error)|(?:expected|Perform)(?:Exception|Assertions)|(?<![a-z])races?(?![a-z])",
    re.I,
)
_CALLED = re.compile(r"\b(\w++)\s*+(?:[(<{]|::<)|@(\w+)")
_WORD = re.compile(r"\b[^\W\d]\w*")
_CONDITIONS = frozenset(
    "if_statement ternary_expression switch_case catch_clause if unless if_modifier unless_modifier "
    "if_expression".split()
)
_CLASSES = ("class_definition", "class_declaration")
_SKIPS = re.compile(
    r"(?:(?:pytest|this|t|ctx|context)\.skip|self\.skipTest|t\.Skip(?:f|Now)?|Assert\.(?:Ignore|Skip)"
    r"|(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete))\(\s*(?:\w+=)?[\")]"
    r"|raise\s+(?:unittest\.)?SkipTest|(?:skip|pending)(?:\s*$|[ (]\s*\"\s*\)?$)"
)
_HOLDS_STATEMENTS = ("statement_list", "body_statement", "block_body", "block")
_NOTHING = re.compile(r"(?>(?:[\s{};.]|\b(?:pass|do|end)\b)*)")


FaultOfTest = Literal["focused-test", "empty-test", "no-assertion", "skipped-test"]
_FAULTS: dict[FaultOfTest, tuple[GapPriority, str]] = {
    "focused-test": ("high", "It is focused, so other tests do not run."),
    "empty-test": ("medium", "It is empty, and passes whatever the code does."),
    "no-assertion": ("medium", "It asserts nothing, so it fails only if the code raises an error."),
    "skipped-test": ("low", "It is always skipped."),
}


class SuspectTest(NamedTuple):
    """A test that may check less than it seems to."""

    fault: FaultOfTest
    name: str
    line: int
    calls: Sequence[str] = ()
    """What a test with no assertion calls. One of these may assert, in another file."""


class Cases(NamedTuple):
    """The facts that are stored about one test file."""

    tests: int
    suspects: list[SuspectTest]
    asserting: list[str]
    """The names of the functions that assert."""
    delegating: dict[str, list[str]]
    """What each of the other functions calls."""

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> "Cases":
        return cls(data[0], [SuspectTest(*stored) for stored in data[1]], data[2], data[3])


def _judge(code: CaseFile) -> Cases:
    cases = [*_declared_cases(code), *_block_cases(code)]
    functions = list(_functions(code))
    direct = {name for name, text in functions if _asserts(code, text)}
    others = [(name, text) for name, text in functions if name not in direct]
    # Within a file, a helper counts even if it is only passed along, as to a thread.
    asserting = with_callers(direct, {name: _words_in(text) for name, text in others})
    skipped = [case.node for case in cases if case.is_skipped]
    suspects = (_suspect(code, case, asserting) for case in cases if not _is_inside(case.node, skipped))
    return Cases(
        sum(not case.is_group for case in cases),
        sorted(filter(None, suspects), key=lambda suspect: suspect.line),
        sorted(name for name in asserting if not name.startswith("test_")),
        {name: sorted(_calls_in(code, text)) for name, text in others if name not in asserting},
    )


def with_callers(names: Set[str], calls: Mapping[str, Set[str]]) -> set[str]:
    """Return these functions, and all that call one of them directly or indirectly."""
    callers = grouped((name, caller) for caller, called in calls.items() for name in called)
    return set(distances(callers, names))


def _functions(code: CaseFile) -> Iterator[tuple[str, str]]:
    for node in code.file.nodes("function"):
        holder = node if node.child_by_field_name("name") or node.parent is None else node.parent
        name = next(filter(None, map(holder.child_by_field_name, ("name", "key", "left"))), None)
        if name is not None:
            yield code.of(name).rpartition(".")[2], code.of(body_of(node))


def _suspect(code: CaseFile, case: Case, asserting: set[str]) -> SuspectTest | None:
    if case.is_focused:
        return SuspectTest("focused-test", case.name, case.line)
    if case.is_skipped or (case.body and _always_skips(code, case.body)):
        return SuspectTest("skipped-test", case.name, case.line)
    if case.is_group or case.body is None or case.node.has_error:
        return None
    start, body = head_of(case.node, case.body)[0], code.of(case.body)
    # A test's own name, such as `test_check_fails`, asserts nothing.
    name = case.node.child_by_field_name("name")
    name_start, name_end = name.byte_range if name else (start, start)
    whole = code.between(start, name_start) + code.between(name_end, case.body.end_byte)
    if _asserts(code, whole) or not asserting.isdisjoint(_words_in(whole)):
        return None
    if _only_has_to_run(code.written(start, case.node.end_byte)):
        return None
    if _NOTHING.fullmatch(body):
        return SuspectTest("empty-test", case.name, case.line)
    return SuspectTest("no-assertion", case.name, case.line, sorted(_calls_in(code, whole)))


def _always_skips(code: CaseFile, body: Node) -> bool:
    """A skip under an `if`, or after a way out, has a condition."""
    while inner := next((child for child in body.named_children if child.type in _HOLDS_STATEMENTS), None):
        body = inner
    skip = next((child for child in body.named_children if _SKIPS.match(code.of(child))), None)
    return skip is not None and not re.search(r"\breturn\b", code.between(body.start_byte, skip.start_byte))


def _is_inside(node: Node, others: list[Node]) -> bool:
    return any(
        other != node and other.start_byte <= node.start_byte and node.end_byte <= other.end_byte
        for other in others
    )


def _declared_cases(code: CaseFile) -> Iterator[Case]:
    """Yield the tests that are functions or methods, known by their name or an annotation."""
    if code.rules.of_file and (whole := code.rules.of_file(code)):
        yield whole
    classes: dict[int, Node] = {}
    for node in code.file.nodes("function") if code.rules.declared else ():
        span = head_of(node, body_of(node))
        head = code.written(*span) if code.rules.marks_in_comments else code.between(*span)
        if re.search(code.rules.declared, head) and code.rules.is_collected(code, node):
            classes |= {outer.id: outer for outer in outwards(node) if outer.type in _CLASSES}
            yield _case(code, node)
    for node in classes.values():
        yield _case(code, node)._replace(is_group=True)


def _case(code: CaseFile, node: Node) -> Case:
    name, body = node.child_by_field_name("name"), body_of(node)
    skip = code.rules.skipped
    is_skipped = bool(skip and re.search(skip, code.between(*head_of(node, body))))
    return Case(code.title(name), (name or node).start_point.row + 1, node, body, is_skipped=is_skipped)


def _block_cases(code: CaseFile) -> Iterator[Case]:
    """Yield the tests that are calls with a block, as in Jest and RSpec."""
    if read := code.rules.of_call:
        for node in code.file.nodes("call"):
            if case := read(code, node):
                is_conditional = case.is_skipped and any(
                    outer.type in _CONDITIONS for outer in outwards(node)
                )
                yield case._replace(is_skipped=False, body=None) if is_conditional else case


def _asserts(code: CaseFile, text: str) -> bool:
    """Return True if the text can fail a test. In doubt it can: a false alarm costs more than a miss."""
    return bool(_ANYWHERE.search(text) or re.search(code.rules.asserts, text))


def _only_has_to_run(written: str) -> bool:
    return bool(_ON_PURPOSE.search(re.sub(r"(?<=[a-z])(?=[A-Z]o)", " ", written)))


def _words_in(code: str) -> set[str]:
    return set(_WORD.findall(code))


def _calls_in(code: CaseFile, text: str) -> set[str]:
    if code.rules.bare_calls:
        return _words_in(text)
    return {called or decorator for called, decorator in _CALLED.findall(text)}


def _read(path: str, text: str, tree: Tree | None) -> Cases:
    if tree is None:
        return Cases(0, [], [], {})
    file = parsed(path, text, tree)
    assert file.language.test_cases is not None
    return _judge(CaseFile(path, file, file.language.test_cases()))


CASES = Extractor("test cases", _read)


@dataclass(frozen=True)
class Quality:
    """How many tests were judged, and what is wrong with them."""

    tests: int
    flaws: list[Flaw]
    """The worst kind first."""
    unparsed: list[str]
    unsupported: list[str]
    """Test files in a language whose tests we cannot recognise."""


def judge_tests(index: Index, paths: Iterable[str], judged: Set[str]) -> Quality:
    """Find the faulty tests in the files in `judged`. The rest of `paths` are read for their helpers."""
    known = {path: (found := language_of(path)) and found.test_cases for path in paths}
    extracted = index.extract([CASES], [path for path in known if known[path]])
    files = {path: Cases.from_json(data) for path, data in extracted[CASES].items()}
    asserting = _asserting_helpers(files.values())
    flaws = [
        _flaw(path, suspect)
        for path, file in files.items()
        for suspect in file.suspects
        if path in judged and asserting.isdisjoint(suspect.calls)
    ]
    return Quality(
        sum(file.tests for path, file in files.items() if path in judged),
        sorted(flaws, key=lambda flaw: get_args(FaultOfTest).index(flaw.type)),
        [path for path in extracted.unparsed if path in judged],
        [path for path in known if not known[path] and path in judged],
    )


def _flaw(path: str, test: SuspectTest) -> Flaw:
    severity, message = _FAULTS[test.fault]
    return Flaw(
        type=test.fault,
        severity=severity,
        location=path,
        line=test.line,
        test=test.name,
        message=message,
        source="rule",
        quote=None,
    )


def _asserting_helpers(files: Iterable[Cases]) -> set[str]:
    """Name the helpers that assert. They may be inherited or injected, so most namesakes decide."""
    votes: Counter[str] = Counter()
    calls: dict[str, set[str]] = {}
    for file in files:
        votes.update(file.asserting)
        votes.subtract(file.delegating.keys())
        for name, called in file.delegating.items():
            calls.setdefault(name, set()).update(called)
    direct = {name for name, lead in votes.items() if lead >= 0}
    return with_callers(direct, {name: called for name, called in calls.items() if votes[name] == -1})
