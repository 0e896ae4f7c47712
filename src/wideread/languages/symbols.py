"""The definitions in a source file, found by a walk that visits only the nodes that a language's rules name."""

from collections.abc import Callable, Iterable, Mapping
from operator import itemgetter
from typing import Literal, NamedTuple

from tree_sitter import Node

from wideread.domain.symbols import Symbol

# Each symbol repeats the names around it, so without a bound deep nesting would take quadratic memory.
MAX_QUALIFIED_NAME = 1000
MAX_SIGNATURE_CHARS = 160
_MAX_SIGNATURE_BYTES = 4 * MAX_SIGNATURE_CHARS

SymbolKind = Literal[
    "function",
    "method",
    "constructor",
    "class",
    "interface",
    "struct",
    "enum",
    "trait",
    "type",
    "record",
    "object",
    "module",
    "macro",
    "variable",
    "field",
]

CALLABLE_KINDS = frozenset({"function", "method", "constructor"})
DATA_KINDS = frozenset({"variable", "field"})
Level = Literal["module", "type", "local"]


class Nesting(NamedTuple):
    """The dotted names of the definitions around a node, and what the innermost of them is."""

    path: str
    level: Level

    def inside(self, name: str, level: Level = "type") -> "Nesting":
        path = f"{self.path}.{name}" if self.path and name else self.path or name
        return Nesting(path[: MAX_QUALIFIED_NAME + 1], level)

    def local(self) -> "Nesting":
        return Nesting(self.path, "local")


SymbolRule = Callable[["SymbolWalk", Node, Nesting], None]


class SymbolRules(NamedTuple):
    """What counts as a definition in one language: what the walk does with each type of node."""

    by_node_type: Mapping[str, SymbolRule]
    otherwise: SymbolRule | None = None
    """For the other node types, which are skipped with all they contain if this is None."""
    constructor: str = ""
    """The name that makes a method a constructor."""
    simplify: Callable[[bytes], bytes] | None = None
    """Rewrites what the grammar cannot read, keeping every name and line end at its offset."""
    abridge: Callable[[bytes], bytes] | None = None
    """Leaves out what defines nothing, keeping every line's number. It is not used if that breaks the syntax."""


class SymbolWalk:
    """Collects a tree's definitions. It keeps its own stack, as source can nest deeper than Python can recurse."""

    def __init__(self, source: bytes, rules: SymbolRules) -> None:
        self.source = source
        self._rules = rules
        self._pending: list[tuple[SymbolRule, Node, Nesting]] = []
        self._found: list[tuple[int, Symbol]] = []

    def run(self, root: Node) -> list[Symbol]:
        self.enter(root, Nesting("", "module"))
        while self._pending:
            rule, node, scope = self._pending.pop()
            rule(self, node, scope)
        self._found.sort(key=itemgetter(0))
        return [symbol for _, symbol in self._found]

    def visit(self, nodes: Iterable[Node], scope: Nesting) -> None:
        """Queue the nodes, each for its rule."""
        if len(scope.path) > MAX_QUALIFIED_NAME:
            return
        rule_for, otherwise = self._rules.by_node_type.get, self._rules.otherwise
        for node in nodes:
            if rule := rule_for(node.type, otherwise):
                self._pending.append((rule, node, scope))

    def enter(self, node: Node | None, scope: Nesting) -> None:
        """Queue the node's children."""
        if node is not None:
            self.visit(node.named_children, scope)

    def text(self, node: Node | None) -> str:
        """The text of a name, or "" if there is none or it is too long to be one."""
        if node is None or node.end_byte - node.start_byte > MAX_QUALIFIED_NAME:
            return ""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "ignore")

    def define(
        self, node: Node, name: Node | None, kind: SymbolKind, scope: Nesting, spelling: str = ""
    ) -> Nesting:
        """Record `node` as a definition and return the scope of its body.

        In a type, a function is recorded as a method and a variable as a field. Local variables are
        dropped. `spelling` stands in for the text of `name`.
        """
        spelling = spelling or self.text(name)
        if scope.level == "type":
            kind = self._member_kind(kind, spelling)
        if name is not None and spelling and not (scope.level == "local" and kind == "variable"):
            line = name.start_point.row + 1
            shown = _signature(self.source, node, name)
            symbol = Symbol(spelling, kind, line, max(line, _last_line(node)), scope.path, shown)
            self._found.append((name.start_byte, symbol))
        return scope.inside(spelling, _BODY_LEVELS.get(kind, "type"))

    def _member_kind(self, kind: SymbolKind, name: str) -> SymbolKind:
        if kind == "function":
            return "constructor" if name == self._rules.constructor else "method"
        return "field" if kind == "variable" else kind


_BODY_LEVELS: dict[str, Level] = {"module": "module", **dict.fromkeys(CALLABLE_KINDS | DATA_KINDS, "local")}


def _last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else row


def containers(node_types: str) -> dict[str, SymbolRule]:
    """Rules for nodes that define nothing themselves. What error recovery set aside is always one."""
    return dict.fromkeys(["ERROR", *node_types.split()], SymbolWalk.enter)


def definition(kind: SymbolKind, name: str = "name") -> SymbolRule:
    """The rule for a node that has its name in a field and may hold more definitions."""

    def read(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
        walk.enter(node, walk.define(node, node.child_by_field_name(name), kind, scope))

    return read


def _signature(source: bytes, definition: Node, name: Node) -> str:
    """Start where the name's line does or, if that would cut off the name, at the definition or the name.

    Only a bounded slice is read, which keeps a minified file from taking quadratic time.
    """
    line_start = name.start_byte - name.start_point.column
    earliest = name.end_byte - MAX_SIGNATURE_CHARS
    if line_start >= earliest:
        start = line_start
    elif definition.start_byte >= earliest:
        start = definition.start_byte
    else:
        start = name.start_byte
    end = source.find(b"\n", start, start + _MAX_SIGNATURE_BYTES)
    piece = source[start : end if end >= 0 else start + _MAX_SIGNATURE_BYTES]
    return piece.decode("utf-8", "ignore").strip()[:MAX_SIGNATURE_CHARS].rstrip()
