"""The walk over a tree: which rule lowers a node, what each name refers to, and what is hoisted."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tree_sitter import Node as Syntax

from wideread.features.security.flow.ir import NONE, UNKNOWN, Node
from wideread.features.security.flow.lower_javascript.responses import Responses
from wideread.languages.nodes import line_of, text_of

ExpressionRule = Callable[["Lowering", Syntax], Node]
StatementRule = Callable[["Lowering", Syntax], list[Node]]

WRAPPERS = frozenset(
    "parenthesized_expression await_expression as_expression satisfies_expression non_null_expression "
    "type_assertion instantiation_expression jsx_expression computed_property_name".split()
)
_HOISTED = frozenset({"import_statement", "function_declaration", "generator_function_declaration"})
_NAMED = frozenset({"class_declaration", "abstract_class_declaration", "enum_declaration"}) | _HOISTED


@dataclass(eq=False)
class OpenFunction:
    """A function that is being lowered."""

    blocks: list[dict[str, str]] = field(default_factory=lambda: [{}])
    """For each open block, its variables as written and as lowered."""
    words: set[str] = field(default_factory=set)
    outer: set[str] = field(default_factory=set)
    shared: set[str] = field(default_factory=set)
    """Its variables that inner functions assign."""


class Lowering:
    """The walk over one file, which hands each node to its rule and keeps track of variables."""

    def __init__(self, expressions: dict[str, ExpressionRule], statements: dict[str, StatementRule]) -> None:
        self._expressions, self._statements = expressions, statements
        self._frames: list[OpenFunction] = []
        self._made = 0
        self.responses = Responses()

    def value(self, node: Syntax | None) -> Node:
        node = unwrapped(node)
        if node is None:
            return NONE
        rule = self._expressions.get(node.type)
        return rule(self, node) if rule else UNKNOWN

    def field(self, node: Syntax, name: str) -> Node:
        return self.value(node.child_by_field_name(name))

    def statement(self, node: Syntax | None) -> list[Node]:
        if node is None:
            return []
        if rule := self._statements.get(node.type):
            return rule(self, node)
        return [["do", line_of(node), self.value(node)]] if node.type in self._expressions else []

    def sequence(self, nodes: list[Syntax]) -> list[Node]:
        """Lower the statements of the block that is open, the hoisted ones first."""
        self.declare_all(nodes)
        ordered = sorted(nodes, key=lambda node: declaration_in(node).type not in _HOISTED)
        return [lowered for node in ordered for lowered in self.statement(node)]

    @contextmanager
    def function(self) -> Iterator[OpenFunction]:
        frame = OpenFunction()
        self._frames.append(frame)
        yield frame
        self._frames.pop()
        if self._frames:
            self._frames[-1].words |= frame.words

    @contextmanager
    def block(self) -> Iterator[None]:
        self._frames[-1].blocks.append({})
        yield
        self._frames[-1].blocks.pop()

    def declare_all(self, statements: Iterable[Syntax]) -> None:
        for node in map(declaration_in, statements):
            if node.type in _NAMED:
                self.declare(node.child_by_field_name("name"))
            elif node.type in ("lexical_declaration", "variable_declaration"):
                for declarator in parts(node):
                    self.declare(declarator.child_by_field_name("name"), hoisted=node.type[0] == "v")

    def declare(self, pattern: Syntax | None, *, hoisted: bool = False) -> None:
        for name in _bound_by(pattern):
            self.declare_name(name, hoisted=hoisted)

    def declare_name(self, name: str, *, hoisted: bool = False) -> None:
        blocks = self._frames[-1].blocks
        block = blocks[0 if hoisted else -1]
        if name not in block:
            shadows = block is not blocks[0] and self._find(name) is not None
            block[name] = self.fresh(name)[1] if shadows else name

    def fresh(self, stem: str = "") -> Node:
        self._made += 1
        return ["name", f"{stem}#{self._made}"]

    def variable(self, name: str, *, assigned: bool = False) -> Node:
        frame, lowered = self._find(self.word(name)) or (self._frames[-1], name)
        if assigned and frame is not self._frames[-1]:
            self._frames[-1].outer.add(lowered)
            frame.shared.add(lowered)
        return ["name", lowered]

    def root_of(self, value: Node) -> tuple[OpenFunction, str] | None:
        """The variable at the start of a chain of members and calls."""
        while value[0] in ("attr", "call"):
            value = value[1]
        return self._find(value[1].partition("#")[0]) if value[0] == "name" else None

    def word(self, word: str) -> str:
        self._frames[-1].words.add(word)
        return word

    def special(self, name: str) -> Node:
        """A name that only the rules know, such as `<next>.page`."""
        first, *rest = name.split(".")
        node: Node = ["name", self.word(first)]
        for attribute in rest:
            node = ["attr", node, attribute]
        return node

    def call(self, name: str, arguments: list[Node], at: Syntax) -> Node:
        return ["call", self.special(name), arguments, [], line_of(at)]

    def _find(self, name: str) -> tuple[OpenFunction, str] | None:
        for frame in reversed(self._frames):
            for block in reversed(frame.blocks):
                if name in block:
                    return frame, block[name]
        return None


def parts(node: Syntax | None) -> list[Syntax]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def first_part(node: Syntax | None) -> Syntax | None:
    return next(iter(parts(node)), None)


def unwrapped(node: Syntax | None) -> Syntax | None:
    """Return the node without the brackets, casts and `await` around it."""
    while node is not None and node.type in WRAPPERS:
        node = next((part for part in parts(node) if part.type != "type_arguments"), None)
    return node


def declaration_in(node: Syntax) -> Syntax:
    return (node.child_by_field_name("declaration") or node) if node.type == "export_statement" else node


def _bound_by(pattern: Syntax | None) -> Iterator[str]:
    if pattern is None:
        return
    if pattern.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
        yield text_of(pattern)
    elif pattern.type in ("object_pattern", "array_pattern", "rest_pattern"):
        for part in parts(pattern):
            yield from _bound_by(part)
    elif pattern.type.endswith("_pattern"):
        yield from _bound_by(pattern.child_by_field_name("value") or pattern.child_by_field_name("left"))
