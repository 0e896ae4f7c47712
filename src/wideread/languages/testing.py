"""What a language says about tests: how one is known in a file, which framework runs it, and where it goes."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from posixpath import join, splitext
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tree_sitter import Node

from wideread.languages.nodes import parts

if TYPE_CHECKING:
    from wideread.languages.project import Project

_TESTS = ("it", "test", "specify", "example", "scenario", "should")
_GROUPS = ("describe", "context", "suite", "feature")
TEST_CALLEE = re.compile(
    rf"(?:(?:RSpec|Deno|QUnit|t|tap)\.)?(?P<prefix>[xf]?)(?P<word>{'|'.join(_TESTS + _GROUPS)})"
    r"(?P<modifiers>(?:\.(?:only|skip|todo|fixme|ignore|each|for|describe|concurrent|serial|parallel|failing"
    r"|fails|sequential|skipIf|runIf)\b)*)(?:\s*[(\"].*)?",
    re.S,
)
CALLBACKS = ("arrow_function", "function_expression", "generator_function", "anonymous_function")
_SKIP_OPTION = re.compile(r"\b(?:skip|todo|pending|ignore)(?::|\s*=>)\s*(?:true\b|\")\s*(?:[,})]|$)")
_FOCUS_OPTION = re.compile(r"\b(?:only|focus)(?::|\s*=>)\s*true\b")
_BEFORE_A_DEFINITION = ("decorator", "attribute_item", "annotated_expression")
_LONGEST_NAME = 120


class Case(NamedTuple):
    """A test, or a group of them."""

    name: str
    line: int
    node: Node
    body: Node | None
    """None if the test has no body to judge."""
    is_group: bool = False
    is_skipped: bool = False
    is_focused: bool = False


class SourceTree(Protocol):
    """What these rules need of `parse.ParsedFile`, which knows every language and so cannot be named here."""

    source: bytes
    root: Node

    def nodes(self, kind: str) -> list[Node]: ...

    def matching(self, patterns: str) -> list[Node]: ...


class CaseFile:
    """A test file with its comments and strings blanked, so that a pattern matches only code."""

    def __init__(self, path: str, file: SourceTree, rules: "CaseRules") -> None:
        self.path, self.file, self.rules = path, file, rules
        blanked = bytearray(file.source)
        for node in file.matching(rules.strings):
            blanked[node.start_byte : node.end_byte] = b'"'.ljust(node.end_byte - node.start_byte)
        for node in file.nodes("comment"):
            blanked[node.start_byte : node.end_byte] = b" " * (node.end_byte - node.start_byte)
        self._blanked = bytes(blanked)

    def of(self, node: Node | None) -> str:
        """Return a node's text with comments and strings blanked. Of a string, one `"` is left."""
        return self.between(*node.byte_range) if node else ""

    def between(self, start: int, end: int) -> str:
        return self._blanked[start:end].decode(errors="replace")

    def written(self, start: int, end: int) -> str:
        return self.file.source[start:end].decode(errors="replace")

    def title(self, node: Node | None) -> str:
        text = self.written(*node.byte_range) if node else ""
        return " ".join((text[1:-1] if text[:1] in "'\"`" else text).split())[:_LONGEST_NAME]


def head_of(node: Node, body: Node | None) -> tuple[int, int]:
    """The bytes of a definition before its body, with its decorators, attributes and comments."""
    first = node
    while (before := first.prev_named_sibling) and (before.is_extra or before.type in _BEFORE_A_DEFINITION):
        first = before
    return first.start_byte, body.start_byte if body else node.end_byte


def body_of(node: Node) -> Node | None:
    unlabelled = (child for child in node.named_children if child.type in ("function_body", "class_body"))
    return node.child_by_field_name("body") or next(unlabelled, None)


def outwards(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def case_of_call(callee: re.Match[str], name: str, node: Node, body: Node | None, options: str = "") -> Case:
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


def arguments_of(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))


class CaseRules(NamedTuple):
    """How the tests of one language are known, and how they can fail."""

    strings: str
    """The tree-sitter patterns for its strings."""
    asserts: str
    """A pattern for the ways to fail a test that other languages lack."""
    declared: str = ""
    """A pattern for what comes before the body of a function that is a test."""
    skipped: str = ""
    """A pattern for a test that is always skipped. A skip with a condition has another name, such as `skipIf`."""
    marks_in_comments: bool = False
    is_collected: Callable[[CaseFile, Node], bool] = lambda code, function: True
    of_call: Callable[[CaseFile, Node], Case | None] | None = None
    """Reads a test that is a call with a block."""
    of_file: Callable[[CaseFile], Case | None] | None = None
    bare_calls: bool = False
    """A call needs no brackets, so any word may be one."""


class Framework(NamedTuple):
    """A test framework, with the command that measures coverage."""

    name: str
    command: str
    """The command that writes a report where we look for one."""
    folder: str = ""
    """The folder to run the command in."""


class Sign(NamedTuple):
    """A text in a file that shows a framework to be in use."""

    files: str
    """The names of the files that may show it."""
    text: str
    name: str
    command: str


def named(template: str) -> Callable[[str, str, Framework], str]:
    """Return a `new_test` that fills in `{stem}` and `{ending}`, below the framework's folder."""
    return lambda path, stem, framework: join(
        framework.folder, template.format(stem=stem, ending=splitext(path)[1])
    )


@dataclass(frozen=True, eq=False)
class Customs:
    """The test frameworks of the languages that share them, and how those name a test file."""

    usual: Framework | None = None
    signs: tuple[Sign, ...] = ()
    """The first that fits is taken, in the nearest folder where any does."""
    in_tests: Mapping[str, str] = field(default_factory=dict)
    """A pattern for the tests of each framework, for when no manifest tells."""
    tests_name_it: bool = False
    """A manifest tells only the command, so what the tests show names the framework."""
    unmarked: str | None = None
    """The framework to assume if the tests show none."""
    command_for: Callable[[str, "Project"], str | None] = lambda name, project: None
    fixed_test: Callable[[str], str | None] = lambda path: None
    """Where a file's tests must be, whatever the project's other tests are called."""
    new_test: Callable[[str, str, Framework], str] = field(default=named("tests/{stem}Test{ending}"))
    tests_import_code: bool = True
    """False where a test includes a header, and not the code."""


NO_CUSTOMS = Customs()
