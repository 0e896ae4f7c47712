"""The functions of a parsed file, with their length and cyclomatic complexity."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from wideread.domain.symbols import ANONYMOUS, Function
from wideread.languages.parse import ParsedFile
from wideread.languages.symbols import CALLABLE_KINDS, MAX_QUALIFIED_NAME, Nesting, SymbolKind, SymbolWalk


class _Name(NamedTuple):
    """A function's name, the names around it, and the row where it is named."""

    name: str
    parent: str
    row: int


class _Names(SymbolWalk):
    """Names functions as the index does, so that every tool spells them alike."""

    def __init__(self, file: ParsedFile) -> None:
        super().__init__(file.source, file.rules)
        self._accessors = file.language.metrics().accessors
        self._by_node: dict[int, _Name] = {}
        self._by_end: dict[int, _Name] = {}
        self.run(file.root)

    def define(
        self, node: Node, name: Node | None, kind: SymbolKind, scope: Nesting, spelling: str = ""
    ) -> Nesting:
        spelling = spelling or self.text(name)
        if name is not None and spelling:
            self._by_node[node.id] = found = _Name(spelling, scope.path, name.start_point.row)
            if kind in CALLABLE_KINDS:
                self._by_end.setdefault(node.end_byte, found)
        # With no name, nothing is recorded: only the scope is wanted.
        return super().define(node, None, kind, scope, spelling)

    def of(self, node: Node, around: str) -> _Name:
        # In `const f = () => {}` the name is not the function's, but that of a node which ends with it.
        bound = self._by_end.pop(node.end_byte, None)
        if found := self._by_node.get(node.id) or bound:
            return found
        name = self._accessors.get(node.type) or self.text(node.child_by_field_name("name")) or ANONYMOUS
        if node.type in self._accessors:
            around = self._owner(node) or around
        return _Name(name, around, node.start_point.row)

    def _owner(self, node: Node) -> str:
        while node.parent is not None:
            node = node.parent
            if found := self._by_node.get(node.id):
                return f"{found.parent}.{found.name}".lstrip(".")
        return ""


@dataclass
class _Tally:
    """A function whose length and complexity are being counted."""

    node: Node
    name: _Name
    end_row: int
    length: int
    complexity: int = 1


def find_functions(file: ParsedFile) -> list[Function]:
    nodes = file.nodes("function")
    if not nodes:
        return []
    tallies = _nested(nodes, file)
    decides = file.language.metrics().decides
    _count_decisions(tallies, [node.start_byte for node in file.nodes("decision") if decides(node)])
    return [
        Function(
            tally.name.name,
            tally.name.parent,
            tally.name.row + 1,
            tally.end_row + 1,
            max(1, tally.length),
            tally.complexity,
            tally.name.row in file.test_rows,
        )
        for tally in tallies
        # Valid C is full of macros that the grammar takes for small errors.
        if file.rules.simplify or not tally.node.has_error
    ]


def _nested(nodes: list[Node], file: ParsedFile) -> list[_Tally]:
    names, code = _Names(file), file.code_lines
    code_before = [0, *accumulate(map(bool, code))]
    tallies: list[_Tally] = []
    around: list[_Tally] = []
    for node in nodes:
        while around and around[-1].node.end_byte <= node.start_byte:
            around.pop()
        name = names.of(node, _path_of(around[-1].name) if around else "")
        end_row = node.end_point.row
        while end_row > name.row and not code[end_row]:
            end_row -= 1
        tally = _Tally(node, name, end_row, code_before[end_row + 1] - code_before[name.row])
        if around:
            around[-1].length -= max(0, tally.length - 1)
        around.append(tally)
        tallies.append(tally)
    return tallies


def _path_of(name: _Name) -> str:
    path = name.parent if name.name == ANONYMOUS else f"{name.parent}.{name.name}".lstrip(".")
    return path[:MAX_QUALIFIED_NAME]


def _count_decisions(tallies: list[_Tally], starts: list[int]) -> None:
    """Add each decision to the complexity of the innermost function around it."""
    waiting = tallies[::-1]
    around: list[_Tally] = []
    for start in starts:
        while waiting and waiting[-1].node.start_byte <= start:
            around.append(waiting.pop())
        while around and around[-1].node.end_byte <= start:
            around.pop()
        if around:
            around[-1].complexity += 1
