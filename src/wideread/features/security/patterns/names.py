"""What a name stands for at a place in a file: an import, an assigned value, or nothing that is known."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from wideread.features.security.patterns.grammars import field_of, parts_of, sides_of
from wideread.languages.nodes import text_of

_OF_THE_OBJECT = ("self.", "this.", "$this->", "@")


@dataclass
class Enclosure:
    """A file, a class or a function, with the assignments that are made in it."""

    node: Node
    outer: "Enclosure | None"
    is_function: bool
    assignments: dict[str, list[Node]] = field(default_factory=dict)

    @cached_property
    def parameters(self) -> set[str]:
        listed = field_of(self.node, "parameters", "parameter")
        nodes = (parts_of(listed) or [listed]) if listed else []
        names = (text_of(field_of(node, "name", "pattern", "left") or node) for node in nodes)
        return {word for name in names for word in re.findall(r"[\w$]+", name.partition(":")[0])}

    def outwards(self) -> Iterator["Enclosure"]:
        scope: Enclosure | None = self
        while scope:
            yield scope
            scope = scope.outer


class Bindings:
    """The imports and assignments of one file, by scope."""

    def __init__(self, root: Node, captures: dict[str, list[Node]]) -> None:
        self.imports = dict(pair for node in captures.get("imports", ()) for pair in _imported(node))
        self._module = Enclosure(root, None, False)
        self._scopes: list[Enclosure] = []
        self._starts: list[int] = []
        functions = set(captures.get("define", ()))
        for node in sorted([*functions, *captures.get("scope", ())], key=lambda node: node.start_byte):
            self._scopes.append(Enclosure(node, self.scope_at(node), node in functions))
            self._starts.append(node.start_byte)
        for node in sorted(captures.get("assignment", ()), key=lambda node: node.end_byte):
            self._bind(node)

    def scope_at(self, node: Node) -> Enclosure:
        start = node.start_byte
        at = bisect_right(self._starts, start)
        scope = self._scopes[at - 1] if at else self._module
        while scope.outer and scope.node.end_byte <= start:
            scope = scope.outer
        return scope

    def assignment_of(self, name: str, use: Node) -> Node | None:
        """Return the last assignment before the use. An outer scope has run by then, so there it is the last of all."""
        innermost = self.scope_at(use)
        for scope in innermost.outwards():
            if found := scope.assignments.get(name):
                if scope is not innermost:
                    return found[-1]
                if before := bisect_right(found, use.start_byte, key=lambda assignment: assignment.end_byte):
                    return found[before - 1]
            if scope.is_function and name in scope.parameters:
                break
        return None

    def is_parameter(self, name: str, use: Node) -> bool:
        return any(scope.is_function and name in scope.parameters for scope in self.scope_at(use).outwards())

    def _bind(self, node: Node) -> None:
        if not (sides := sides_of(node)):
            return
        target, value = sides
        if target.type == "object_pattern":
            self.imports.update(_destructured(target, required(value) or self._known(text_of(value))))
            return
        name, scope = text_of(target), self.scope_at(node)
        if name.startswith(_OF_THE_OBJECT):
            scope = next(outer for outer in scope.outwards() if not outer.is_function)
        scope.assignments.setdefault(name, []).append(node)

    def _known(self, name: str) -> str:
        return self.imports.get(name, name if name.isidentifier() else "")


def required(node: Node) -> str:
    """The module that a `require()` or an `import()` names."""
    found = re.fullmatch(r"""(?:await )?(?:require|import)\((['"][^'"]+['"])\)""", text_of(node))
    return _module(found[1]) if found else ""


def _module(quoted: str) -> str:
    return quoted.strip("'\"`").removeprefix("node:")


def _destructured(pattern: Node, module: str) -> Iterator[tuple[str, str]]:
    for part in parts_of(pattern) if module else ():
        key, alias = sides_of(part) or (part, part)
        yield text_of(alias), f"{module}.{text_of(key)}"


def _imported(node: Node) -> Iterator[tuple[str, str]]:
    """Yield each local name with its full name. `from module import *` has the local name `*module`."""
    if node.type == "import_spec":
        path = re.sub(r"/v\d+$", "", _module(text_of(field_of(node, "path"))))
        yield text_of(field_of(node, "name")) or path.rpartition("/")[2], path
    elif node.type == "import_declaration":
        path = "".join(text_of(part) for part in parts_of(node))
        yield path.rpartition(".")[2], path
    elif field_of(node, "name", "module_name"):
        yield from _python_imports(node)
    elif clause := next(iter(parts_of(node)), None):
        source = field_of(node, "source") or field_of(clause, "source")
        yield from _script_imports(clause, _module(text_of(source)))


def _python_imports(node: Node) -> Iterator[tuple[str, str]]:
    module = text_of(field_of(node, "module_name"))
    if parts_of(node)[-1].type == "wildcard_import":
        yield f"*{module}", module
    for part in node.children_by_field_name("name"):
        name = text_of(field_of(part, "name") or part)
        yield text_of(field_of(part, "alias")) or name, f"{module}.{name}" if module else name


def _script_imports(node: Node, module: str) -> Iterator[tuple[str, str]]:
    if node.type == "identifier":
        yield text_of(node), module
    elif node.type == "import_specifier":
        name = text_of(field_of(node, "name"))
        yield text_of(field_of(node, "alias")) or name, module if name == "default" else f"{module}.{name}"
    else:
        for part in parts_of(node):
            yield from _script_imports(part, module)
