"""The walk that reads a file's scopes, the rules that most languages share, and each one's rules of scope."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tree_sitter import Node

from wideread.languages.chains import chain_of, name_of, type_of
from wideread.languages.nodes import descendants, field_text, line_of, parts, text_of
from wideread.languages.scopes import CALL, ELEMENT, OUTER, RETURNED, CallSite, Scope, then

SKIP = -1
ScopeRule = Callable[["ScopeReader", Node, int], int | None]
"""Given a node and its scope. It returns the scope of the node's children if that is another, or `SKIP`."""

_NOTHING = frozenset({"none", "null", "undefined", "nil", "null_literal"})
_BRANCHES = frozenset(
    "if_statement if_expression for_statement for_in_statement for_expression enhanced_for_statement "
    "for_range_loop while_statement while_expression except_clause catch_clause catch_block switch_statement "
    "switch_expression expression_switch_statement type_switch_statement select_statement match_statement "
    "match_expression when_expression conditional_expression ternary_expression".split()
)
_ALWAYS_RUN = ("condition", "initializer", "right", "value", "subject")
_VARIABLES = frozenset({"identifier", "shorthand_property_identifier_pattern", "shorthand_field_identifier"})


@dataclass(frozen=True, eq=False)
class Scoping:
    """How one language's scopes are read, and where its names are resolved differently from the usual."""

    rules: Mapping[str, ScopeRule]
    reads_calls: bool = True
    implicit_this: bool = False
    """A method can name the members of its class without `this`."""
    class_body_sees_members: bool = False
    super_is_called: bool = False
    two_kinds_of_name: bool = False
    """A variable and a method can have one name."""
    calls_only_methods: bool = False
    """What is called is never a variable."""
    redefines: bool = False
    """A later definition replaces an earlier one, where other languages overload it."""
    has_constructors: bool = True
    """If not, calling a type is a conversion or a literal, and no code runs."""
    structural_types: bool = False
    """A type implements an interface by having its methods, and embeds other types."""
    erases_interfaces: bool = False
    """What a class implements gives it no members."""
    folder_is_package: bool = False
    default_exports: bool = False
    imports_members: bool = False
    """An import gives the full name of a class or of its member, and not that of a module."""
    imports_extensions: bool = False
    """A function that extends a type is imported by its own name, like any other."""
    namespaced: bool = False
    """Files share names without importing each other."""
    flat_namespaces: bool = False
    """A name is not looked for in the namespaces above the one that it is written in."""
    types_are_namespaces: bool = False
    partial_types: bool = False
    """One class can be written in several places."""
    links_by_include: bool = False
    routes_decorate: bool = False
    """A route's handler is the function below it, even if another has the same name."""


class ScopeReader:
    """Collects a tree's scopes. It keeps its own stack, as source can nest deeper than Python can recurse."""

    def __init__(self, rules: Mapping[str, ScopeRule]) -> None:
        self.scopes = [Scope("", "file", 1, -1)]
        self.labels: dict[int, tuple[str, str]] = {}
        """By node, the name and owner that an assignment gives to a function or class."""
        self.namespace = 0
        """The one that a statement has opened for the rest of the file."""
        self.born: dict[tuple[int, str], int] = {}
        """Where a variable starts to hide an outer name that its own value uses."""
        self._rules = rules
        self._declared: set[tuple[int, str]] = set()
        self._unset: set[tuple[int, str]] = set()
        self._sites: list[tuple[int, int, CallSite]] = []
        self._passed: dict[int, int] = {}
        self._conditional = False

    def run(self, root: Node) -> list[Scope]:
        pending = [(root, 0, False)]
        while pending:
            node, scope, conditional = pending.pop()
            kind = node.type
            if rule := self._rules.get(kind):
                self._conditional = conditional
                inner = rule(self, node, scope)
                if inner == SKIP:
                    continue
                if inner is not None:
                    scope, conditional = inner, False
            children = [child for child in reversed(node.named_children) if child.child_count]
            if kind in _BRANCHES and not conditional:
                always = list(map(node.child_by_field_name, _ALWAYS_RUN))
                pending += [(child, scope, child not in always) for child in children]
            else:
                pending += [(child, scope, conditional) for child in children]
        # A call ends after its arguments, as it runs after them.
        for end, scope, site in sorted(self._sites, key=lambda each: each[0]):
            is_early = end <= self.born.get((scope, site.callee.partition(".")[0]), -1)
            self.scopes[scope].sites.append(
                site._replace(callee=then(OUTER, site.callee)) if is_early else site
            )
        return self.scopes

    def open(self, node: Node, scope: int, kind: str, name: str, owner: str = "") -> int:
        line = line_of(node.child_by_field_name("name") or node)
        self.scopes.append(Scope(name, kind, line, scope, owner))
        number = len(self.scopes) - 1
        if kind == "function" and not name:
            self._sites.append(
                (self._passed.get(node.id, node.end_byte), scope, CallSite(f"#{number}", line, 0, True))
            )
        return number

    def open_namespace(self, node: Node, scope: int, name: str) -> int:
        inner = self.open(node, scope, "namespace", name)
        if node.child_by_field_name("body") is None:
            self.namespace = inner
        return inner

    def call(self, node: Node, scope: int, callee: str) -> None:
        if callee:
            given = node.child_by_field_name("arguments")
            # A callback runs after the call that it is passed to.
            self._passed |= {each.id: node.end_byte for each in parts(given)}
            site = CallSite(
                callee, line_of(given or node), len(parts(given)) if given else -1, self._conditional
            )
            self._sites.append((node.end_byte, scope, site))

    def bind(self, scope: int, name: str, chain: str, written_in: int | None = None) -> None:
        """A name that is given two different values has no known one."""
        names = self.scopes[scope].names
        if name and (scope, name) not in self._declared:
            agrees = (scope, name) in self._unset or names.get(name, (chain,))[0] == chain
            self._unset.discard((scope, name))
            names[name] = (chain if agrees else "", scope if written_in is None else written_in)

    def assign(self, scope: int, name: str, value: Node | None, written_in: int | None = None) -> None:
        if value is not None and value.type not in _NOTHING:
            self.bind(scope, name, chain_of(value), written_in)
        elif name and name not in self.scopes[scope].names:
            self.scopes[scope].names[name] = ("", scope)
            self._unset.add((scope, name))

    def declare(self, scope: int, name: str, chain: str) -> None:
        """A declared type holds whatever is assigned."""
        if (scope, name) not in self._declared:
            self.scopes[scope].names.pop(name, None)
        self._declared.discard((scope, name))
        self.bind(scope, name, chain)
        self._declared.add((scope, name))

    def variable(self, scope: int, name: str, declared: Node | None, value: Node | None) -> None:
        if declared is not None and text_of(declared) not in ("var", "auto"):
            self.declare(scope, name, type_of(declared))
        else:
            self.assign(scope, name, value)

    def hide(self, scope: int, pattern: Node | None) -> None:
        """Bind each name in a pattern to nothing known, so that it is not taken for an outer one."""
        for node in descendants(pattern):
            if node.type in _VARIABLES:
                self.bind(scope, text_of(node), "")

    def inherit(self, scope: int, bases: list[Node], relation: str = "extends") -> None:
        self.scopes[scope].bases += [(name, relation) for name in map(name_of, bases) if name]


def call(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.call(node, scope, chain_of(node).removesuffix(f".{CALL}"))


def construction(reader: ScopeReader, node: Node, scope: int) -> None:
    made = node.child_by_field_name("constructor")
    reader.call(node, scope, chain_of(made) if made else name_of(node.child_by_field_name("type")))


def returning(reader: ScopeReader, node: Node, scope: int) -> None:
    reader.assign(scope, RETURNED, next(iter(parts(node)), None))


def hiding(field: str = "") -> ScopeRule:
    """The rule for a node that binds the names in a field, or all that it holds."""
    return lambda reader, node, scope: reader.hide(scope, node.child_by_field_name(field) if field else node)


def loop(variable: str, collection: str) -> ScopeRule:
    def read(reader: ScopeReader, node: Node, scope: int) -> None:
        name = node.child_by_field_name(variable)
        if name is not None and name.type == "identifier" and field_text(node, "operator") != "in":
            reader.bind(scope, text_of(name), then(chain_of(node.child_by_field_name(collection)), ELEMENT))
        else:
            reader.hide(scope, name)

    return read


def closure(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "function", "")
    reader.hide(inner, node.child_by_field_name("parameters"))
    return inner


def constant(reader: ScopeReader, node: Node, scope: int) -> None:
    """A member of an enum."""
    reader.bind(scope, field_text(node, "name"), "")


def skip(reader: ScopeReader, node: Node, scope: int) -> int:
    return SKIP
