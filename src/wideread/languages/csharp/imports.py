"""C#: the usings, the types that a file declares, and the names that it uses as if they were types.

A using names a namespace and no file, so it is the names in the code that join files.
"""

from tree_sitter import Node, Tree

from wideread.languages.csharp.chains import name_of, word_of
from wideread.languages.csharp.mentions import is_written_as_type
from wideread.languages.csharp.scopes import KINDS, modifiers_of
from wideread.languages.imports import FileImports, Statement, one_line
from wideread.languages.nodes import child_of_type, field_text, line_of, parts, text_of
from wideread.languages.scopes import ARITY, ROOT

CALLED = "()"
"""Ends the name of a method. An extension is defined under its namespace, and any other under `METHODS`."""
METHODS = "@methods"
_TYPES = frozenset({*KINDS, "delegate_declaration"})
_NAMES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")
_ACCESSES = ("member_access_expression", "member_binding_expression")
_VALUES = ("property_declaration", "variable_declarator", "parameter", "event_declaration")


def read(path: str, text: str, tree: Tree | None) -> FileImports:
    return _Reader().run(tree.root_node) if tree else FileImports([])


class _Reader:
    """One walk over a file."""

    def __init__(self) -> None:
        self._usings: list[Statement] = []
        self._defines: set[str] = set()
        self._uses: dict[tuple[str, str], int] = {}
        """The first line of each name, in each namespace."""
        self._uses_as_values: dict[tuple[str, str], int] = {}
        self._values: set[str] = set()
        self._inner_types: set[str] = set()
        self._namespace = ""
        """The one that a statement has opened for the rest of the file."""

    def run(self, root: Node) -> FileImports:
        pending = [(node, root, "") for node in reversed(root.named_children)]
        while pending:
            node, user, namespace = pending.pop()
            namespace = self._read(node, user, namespace or self._namespace)
            if node.child_count and node.type != "using_directive":
                pending += [(child, node, namespace) for child in reversed(node.named_children)]
        # `Logger.Write` names no type where `Logger` is a property.
        static = {
            use: line for use, line in self._uses_as_values.items() if _head(use[0]) not in self._values
        }
        uses = [
            Statement(name, line, name.partition(ARITY)[0], form="implicit", scope=namespace)
            for (name, namespace), line in (static | self._uses).items()
            if _head(name) not in self._inner_types
        ]
        return FileImports(self._usings + uses, self._namespace, sorted(self._defines))

    def _read(self, node: Node, user: Node, namespace: str) -> str:
        """Return the namespace of the node's children."""
        kind = node.type
        if kind in _NAMES:
            self._name(node, user, namespace)
        elif kind in _ACCESSES:
            self._access(node, user, namespace)
        elif kind in _VALUES:
            self._values.add(field_text(node, "name"))
        elif kind == "using_directive" and (name := name_of(node.named_children[-1]) if parts(node) else ""):
            name, alias = name.removeprefix(f"{ROOT}."), field_text(node, "name")
            names = [(name.rpartition(".")[2].partition(ARITY)[0], alias)] if alias else []
            self._usings.append(
                Statement(name, line_of(node), one_line(text_of(node)), names, scope=namespace)
            )
        elif kind in _TYPES or kind == "type_parameter":
            self._type(node, user, namespace)
        elif kind == "method_declaration":
            first = next(iter(parts(node.child_by_field_name("parameters"))), None)
            holder = namespace if first and "this" in modifiers_of(first) else METHODS
            self._defines.add(within(holder, field_text(node, "name") + CALLED))
        elif kind.endswith("namespace_declaration"):
            namespace = within(namespace, name_of(node.child_by_field_name("name")))
            self._namespace = self._namespace if node.child_by_field_name("body") else namespace
        return namespace

    def _type(self, node: Node, user: Node, namespace: str) -> None:
        name, count = field_text(node, "name"), len(parts(child_of_type(node, "type_parameter_list")))
        name += f"{ARITY}{count}" if count else ""
        is_nested = user.type == "declaration_list" and user.parent and user.parent.type in _TYPES
        if is_nested or node.type == "type_parameter" or "file" in modifiers_of(node):
            self._inner_types.add(name)
        else:
            self._defines.add(within(namespace, name))

    def _name(self, node: Node, user: Node, namespace: str) -> None:
        if user.type in _NAMES or user.type.endswith("namespace_declaration"):
            return
        if user.type == "attribute":
            self._uses.setdefault(
                (name_of(node).removesuffix("Attribute") + "Attribute", namespace), line_of(node)
            )
        elif is_written_as_type(node, user):
            self._uses.setdefault((name_of(node), namespace), line_of(node))
        elif user.type == "constant_pattern":
            self._uses_as_values.setdefault((name_of(node), namespace), line_of(node))

    def _access(self, node: Node, user: Node, namespace: str) -> None:
        if user.type == "invocation_expression":
            self._uses.setdefault(
                (word_of(node.child_by_field_name("name")) + CALLED, namespace), line_of(node)
            )
        if user.type in _ACCESSES:
            return
        steps: list[str] = []
        head: Node | None = node
        while head and head.type in _ACCESSES:
            steps.append(name_of(head.child_by_field_name("name")))
            head = head.child_by_field_name("expression")
        if (first := name_of(head)) and not first[0].islower():
            self._uses_as_values.setdefault((".".join([first, *steps[:0:-1]]), namespace), line_of(node))


def within(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


def _head(name: str) -> str:
    return name.partition(".")[0]
