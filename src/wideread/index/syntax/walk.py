"""A walk that visits only the nodes a language's rules name, and collects definitions from them."""

from collections.abc import Callable, Iterable, Mapping
from operator import itemgetter
from typing import Literal, NamedTuple

from tree_sitter import Node

from wideread.domain.symbols import Symbol
from wideread.index.syntax.kinds import CALLABLE_KINDS, DATA_KINDS, Kind
from wideread.index.syntax.signature import signature

# Each symbol repeats the names around it, so without a bound deep nesting would take quadratic memory.
MAX_QUALIFIED_NAME = 1000

Level = Literal["module", "type", "local"]


class Scope(NamedTuple):
    path: str
    level: Level

    def inside(self, name: str, level: Level = "type") -> "Scope":
        path = f"{self.path}.{name}" if self.path and name else self.path or name
        return Scope(path[: MAX_QUALIFIED_NAME + 1], level)

    def local(self) -> "Scope":
        return Scope(self.path, "local")


Rule = Callable[["Walk", Node, Scope], None]


class Rules(NamedTuple):
    by_node_type: Mapping[str, Rule]
    otherwise: Rule | None = None
    """For the other node types, which are skipped with all they contain if this is None."""
    constructor: str = ""
    """The name that makes a method a constructor."""
    simplify: Callable[[bytes], bytes] | None = None
    """Rewrites what the grammar cannot read, keeping every name and line end at its offset."""
    abridge: Callable[[bytes], bytes] | None = None
    """Leaves out what defines nothing, keeping every line's number. It is not used if that breaks the syntax."""


class Walk:
    """Keeps its own stack, because source can nest deeper than Python can recurse."""

    def __init__(self, source: bytes, rules: Rules) -> None:
        self.source = source
        self._rules = rules
        self._pending: list[tuple[Rule, Node, Scope]] = []
        self._found: list[tuple[int, Symbol]] = []

    def run(self, root: Node) -> list[Symbol]:
        self.enter(root, Scope("", "module"))
        while self._pending:
            rule, node, scope = self._pending.pop()
            rule(self, node, scope)
        self._found.sort(key=itemgetter(0))
        return [symbol for _, symbol in self._found]

    def visit(self, nodes: Iterable[Node], scope: Scope) -> None:
        """Queue the nodes, each for its rule."""
        if len(scope.path) > MAX_QUALIFIED_NAME:
            return
        rule_for, otherwise = self._rules.by_node_type.get, self._rules.otherwise
        for node in nodes:
            if rule := rule_for(node.type, otherwise):
                self._pending.append((rule, node, scope))

    def enter(self, node: Node | None, scope: Scope) -> None:
        """Queue the node's children."""
        if node is not None:
            self.visit(node.named_children, scope)

    def text(self, node: Node | None) -> str:
        """The text of a name, or "" if there is none or it is too long to be one."""
        if node is None or node.end_byte - node.start_byte > MAX_QUALIFIED_NAME:
            return ""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "ignore")

    def define(self, node: Node, name: Node | None, kind: Kind, scope: Scope, spelling: str = "") -> Scope:
        """Record `node` as a definition and return the scope of its body.

        In a type, a function is recorded as a method and a variable as a field. Local variables are
        dropped. `spelling` stands in for the text of `name`.
        """
        spelling = spelling or self.text(name)
        if scope.level == "type":
            kind = self._member_kind(kind, spelling)
        if name is not None and spelling and not (scope.level == "local" and kind == "variable"):
            line = name.start_point.row + 1
            shown = signature(self.source, node, name)
            symbol = Symbol(spelling, kind, line, max(line, _last_line(node)), scope.path, shown)
            self._found.append((name.start_byte, symbol))
        return scope.inside(spelling, _BODY_LEVELS.get(kind, "type"))

    def _member_kind(self, kind: Kind, name: str) -> Kind:
        if kind == "function":
            return "constructor" if name == self._rules.constructor else "method"
        return "field" if kind == "variable" else kind


_BODY_LEVELS: dict[str, Level] = {"module": "module", **dict.fromkeys(CALLABLE_KINDS | DATA_KINDS, "local")}


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else row


def containers(node_types: str) -> dict[str, Rule]:
    """Rules for nodes that define nothing themselves. What error recovery set aside is always one."""
    return dict.fromkeys(["ERROR", *node_types.split()], Walk.enter)


def definition(kind: Kind, name: str = "name") -> Rule:
    """The rule for a node that has its name in a field and may hold more definitions."""

    def read(walk: Walk, node: Node, scope: Scope) -> None:
        walk.enter(node, walk.define(node, node.child_by_field_name(name), kind, scope))

    return read


def child_of_type(node: Node, *node_types: str) -> Node | None:
    return next((child for child in node.children if child.type in node_types), None)
