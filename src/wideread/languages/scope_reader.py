"""The walk that reads a file's scopes, the rules that most languages share, and each one's rules of scope."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from wideread.languages.chains import chain_of, name_of, type_of
from wideread.languages.mentions import Mention, Spot
from wideread.languages.nodes import descendants, field_text, line_of, parts, text_of
from wideread.languages.scopes import (
    ALIASED,
    ANY_NUMBER,
    ARGUMENT,
    CALL,
    CALLABLE_KINDS,
    ELEMENT,
    NOTHING,
    RETURNED,
    SELF,
    Binding,
    CallSite,
    Mode,
    Scope,
    then,
)

SKIP = -1
ScopeRule = Callable[["ScopeReader", Node, int], int | None]
"""Given a node and its scope. It returns the scope of the node's children if that is another, or `SKIP`."""

Name = Node | str | None
"""A name in the source, or one that stands in no place there, such as `this`."""

_BRANCHES = frozenset(
    "if_statement if_expression for_statement for_in_statement for_expression enhanced_for_statement "
    "for_range_loop while_statement while_expression except_clause catch_clause catch_block switch_statement "
    "switch_expression expression_switch_statement type_switch_statement select_statement match_statement "
    "match_expression when_expression foreach_statement conditional_expression ternary_expression".split()
)
_BLOCKS = _BRANCHES - {"conditional_expression", "ternary_expression"} | frozenset(
    "block statement_block compound_statement expression_case type_case default_case communication_case "
    "try_with_resources_statement match_arm list_comprehension set_comprehension dictionary_comprehension "
    "generator_expression".split()
)
_LOOPS = frozenset(
    "for_statement for_in_statement while_statement do_statement enhanced_for_statement foreach_statement".split()
)
_ALWAYS_RUN = ("condition", "initializer", "right", "value", "subject")
_VARIABLES = frozenset({"identifier", "shorthand_property_identifier_pattern", "shorthand_field_identifier"})


@dataclass(frozen=True, eq=False)
class Scoping:
    """How one language's scopes are read, and where its names are resolved differently from the usual."""

    rules: Mapping[str, ScopeRule]
    family: str = ""
    """Languages of one family can use each other's names. It is empty if usages are not resolved."""
    mention: Callable[[Spot], list[Mention] | None] | None = None
    """Reads a name in a place that is particular to the language. It returns None for any other place."""
    other_names: Callable[[str], list[str]] | None = None
    """Gives the other words by which code can refer to a definition of this name, with no import to say so."""
    unit: Literal["file", "folder", "language"] = "language"
    """The files that must be read together, as they share names or add to each other's types."""
    reads_calls: bool = True
    loses_its_place: bool = False
    """After an error, the grammar can take members out of their class, so such a file rules nothing out."""
    hoists: bool = False
    """A variable's name means it in the whole of its block, even above the line that makes it."""
    dynamic: bool = False
    """No compiler checks a member against its receiver, and a module is a value like any other."""
    types_apart: bool = True
    """A variable never hides a type."""
    private_to: Literal["file", "folder", ""] = ""
    implicit_this: bool = False
    """A method can name the members of its class without `this`."""
    implicit_receivers: bool = False
    """So can a lambda or an extension name those of its receiver."""
    class_body_sees_members: bool = False
    super_is_called: bool = False
    two_kinds_of_name: bool = False
    """A variable and a method can have one name."""
    calls_only_methods: bool = False
    """What is called is never a variable."""
    calls_classes: bool = False
    """An instance is made by calling its class, with no `new`."""
    overloads: bool = False
    """Methods of one name, inherited ones too, are told apart by their arguments."""
    converts_implicitly: bool = False
    """An argument can become a value of a type that it does not extend."""
    redefines: bool = False
    """A later definition replaces an earlier one, where other languages overload it."""
    has_constructors: bool = True
    """If not, calling a type is a conversion or a literal, and no code runs."""
    structural_types: bool = False
    """A type implements an interface by having its methods, and embeds other types."""
    erases_interfaces: bool = False
    """What a class implements gives it no members."""
    default_exports: bool = False
    imports_members: bool = False
    """An import gives the full name of a class or of its member, and not that of a module."""
    imports_extensions: bool = False
    """A function can extend a type that is declared elsewhere, for the files that can see that function."""
    namespaced: bool = False
    """Files share names without importing each other."""
    has_usings: bool = False
    """A name is found through the namespaces that are opened around it, and never through the import graph."""
    flat_namespaces: bool = False
    """A name is not looked for in the namespaces above the one that it is written in."""
    types_are_namespaces: bool = False
    partial_types: bool = False
    """One class can be written in several places."""
    links_by_include: bool = False
    module_tree: bool = False
    """Names are reached by paths through nested modules, and members are added to types by `impl` blocks."""
    shadows: bool = False
    """Each binding makes a new variable, even in a block that has one of its name."""
    prelude: frozenset[str] = frozenset()
    """In such a tree, the standard names that need no import."""
    holder_types: Mapping[str, str] | None = None
    """For each standard generic type, the steps that lead from its argument to a value of it."""
    holder_methods: Mapping[str, str] | None = None
    """For each method of those types, the steps that lead from the holder to the result."""
    routes_decorate: bool = False
    """A route's handler is the function below it, even if another has the same name."""


class ScopeReader:
    """Collects a tree's scopes. It keeps its own stack, as source can nest deeper than Python can recurse."""

    def __init__(self, scoping: Scoping) -> None:
        self.scopes = [Scope("", "file", 1, -1)]
        self.labels: dict[int, tuple[Name, str]] = {}
        """By node, the name and owner that an assignment gives to a function or class."""
        self.namespace = 0
        """The one that a statement has opened for the rest of the file."""
        self.outer_names: dict[tuple[int, str], int] = {}
        """For a name that a scope says is not its own, the scope that holds it."""
        self.embedded: dict[int, list[Node]] = {}
        """By node, the nodes of another tree that are read in place of its children."""
        self.constructors: dict[int, int] = {}
        """For a class, the constructor that its initialisers are a part of."""
        self._scoping = scoping
        self._sites: list[tuple[int, int, CallSite]] = []
        self._passed: dict[int, tuple[int, str]] = {}
        """For each argument, the end of its call and the chain of what is expected there."""
        self._conditional = False
        self._block = (0, 0)
        self._loops: dict[int, tuple[int, int]] = {}
        """By scope, the latest of its outermost loops."""

    def run(self, root: Node) -> list[Scope]:
        self.scopes[0].end, self.scopes[0].end_line = root.end_byte + 1, root.end_point.row + 1
        self.scopes[0].has_errors = root.has_error
        rules, pending = self._scoping.rules, [(root, 0, False, (0, root.end_byte + 1))]
        while pending:
            node, scope, conditional, block = pending.pop()
            kind = node.type
            if kind in _BLOCKS:
                block = node.byte_range
            if kind in _LOOPS and node.start_byte >= self._loops.get(scope, (0, 0))[1]:
                self._loops[scope] = node.byte_range
            if rule := rules.get(kind):
                self._conditional, self._block = conditional, block
                inner = rule(self, node, scope)
                if inner == SKIP:
                    continue
                if inner is not None:
                    scope, conditional, block = inner, False, node.byte_range
            inside = self.embedded.get(node.id) or node.named_children
            children = [child for child in reversed(inside) if child.child_count]
            if kind in _BRANCHES and not conditional:
                always = list(map(node.child_by_field_name, _ALWAYS_RUN))
                pending += [(child, scope, child not in always, block) for child in children]
            else:
                pending += [(child, scope, conditional, block) for child in children]
        # A call ends after its arguments, as it runs after them.
        for _, scope, site in sorted(self._sites, key=lambda entry: entry[0]):
            self.scopes[scope].sites.append(site)
        return self.scopes

    def open(self, node: Node, scope: int, kind: str, name: Name, owner: str = "") -> int:
        named = name if isinstance(name, Node) else node.child_by_field_name("name")
        opened = Scope(_text(name), kind, line_of(named or node), scope, owner)
        opened.at = named.start_byte if named and text_of(named) == opened.name else -1
        opened.start, opened.end, opened.end_line = *node.byte_range, node.end_point.row + 1
        opened.body = (node.child_by_field_name("body") or node).start_byte
        self.scopes.append(opened)
        number, self._block = len(self.scopes) - 1, node.byte_range
        if kind == "function" and not opened.name:
            end = self._passed.get(node.id, (node.end_byte,))[0]
            self._sites.append((end, scope, CallSite(f"#{number}", opened.line, 0, True, opened.start)))
        return number

    def open_namespace(self, node: Node, scope: int, name: str) -> int:
        inner = self.open(node, scope, "namespace", name)
        if node.child_by_field_name("body") is None:
            self.namespace, self.scopes[inner].end = inner, self.scopes[0].end
        return inner

    def alias(self, node: Node, scope: int, name: Name, chain: str, kind: str = "alias") -> int:
        block, inner = self._block, self.open(node, scope, kind, name)
        self.declare(inner, ALIASED, chain)
        self._block = block
        return inner

    def call(self, node: Node, scope: int, callee: str) -> None:
        if callee:
            given = node.child_by_field_name("arguments")
            arguments = parts(given)
            for number, argument in enumerate(arguments):
                # A callback runs after the call that it is passed to.
                self._passed[argument.id] = (node.end_byte, then(callee, f"{ARGUMENT}{number}"))
            count = len(arguments) if given else -1
            site = CallSite(callee, line_of(given or node), count, self._conditional, node.start_byte)
            self._sites.append((node.end_byte, scope, site))

    def given_to(self, function: Node, number: int) -> str:
        """Return the chain of a parameter of a function that is itself an argument."""
        return then(self._passed.get(function.id, (0, ""))[1], f"{ARGUMENT}{number}")

    def bind(
        self,
        scope: int,
        name: Name,
        chain: str,
        mode: Mode = Mode.INFERRED,
        *,
        after: Node | None = None,
        until: Node | None = None,
        unseen_in: Node | None = None,
        written_in: int | None = None,
    ) -> None:
        """Bind `name` from the end of `after`, or from its own, to the end of `until`, or of the block."""
        if not (text := _text(name)):
            return
        written_in = scope if written_in is None else written_in
        holder = self.scopes[self.outer_names.get((scope, text), scope)]
        node = name if isinstance(name, Node) else None
        at = node.start_byte if node else after.start_byte if after else self._block[0]
        holds_from = last.end_byte if (last := after or node) else at
        visible_from = self._block[0] if self._scoping.hoists else holds_from
        if holder.kind in CALLABLE_KINDS and node:
            # A parameter does not hide the type that it is declared with.
            visible_from = max(visible_from, holder.body)
        line = line_of(node) if node else holder.line
        is_of_the_scope = mode != Mode.ASSIGNED and (written_in != scope or text.startswith("@"))
        block_end = holder.end if is_of_the_scope else until.end_byte if until else self._block[1]
        start, end = self._loops.get(scope, (0, 0))
        loop_start = start if at < end else -1
        binding = Binding(chain, mode, at, line, written_in, visible_from, holds_from, block_end, loop_start)
        if unseen_in:
            binding = binding._replace(gap=unseen_in.byte_range)
        holder.names.setdefault(text, []).append(binding)

    def assign(self, scope: int, name: Name, value: Node | None, written_in: int | None = None) -> None:
        chain = chain_of(value) if value else NOTHING
        self.bind(scope, name, chain, Mode.ASSIGNED, after=value, written_in=written_in)

    def declare(self, scope: int, name: Name, chain: str) -> None:
        self.bind(scope, name, chain, Mode.TYPED)

    def variable(self, scope: int, name: Name, declared: Node | None, value: Node | None) -> None:
        if declared is not None and text_of(declared) not in ("var", "auto"):
            self.bind(scope, name, type_of(declared), Mode.TYPED, after=value)
        else:
            self.bind(scope, name, chain_of(value) if value else NOTHING, after=value)

    def hide(self, scope: int, pattern: Node | None, mode: Mode = Mode.INFERRED) -> None:
        """Bind each name in a pattern to nothing known, so that it is not taken for an outer one."""
        for node in descendants(pattern):
            if node.type in _VARIABLES:
                self.bind(scope, node, "", mode)

    def inherit(self, scope: int, bases: list[Node], relation: str = "extends") -> None:
        self.scopes[scope].bases += [(name, relation) for name in map(name_of, bases) if name]

    def takes(self, scope: int, chains: Sequence[str], optional: int = 0, *, variadic: bool = False) -> None:
        """Record a function's parameters, of which the last few may be `optional`."""
        function = self.scopes[scope]
        function.takes, function.least = list(chains), len(chains) - optional - variadic
        function.most = ANY_NUMBER if variadic else len(chains)


def _text(name: Name) -> str:
    return name if isinstance(name, str) else text_of(name)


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
        source = node.child_by_field_name(collection)
        if name is not None and name.type == "identifier" and field_text(node, "operator") != "in":
            reader.bind(scope, name, then(chain_of(source), ELEMENT), after=source)
        else:
            reader.hide(scope, name)

    return read


def closure(reader: ScopeReader, node: Node, scope: int) -> int:
    inner = reader.open(node, scope, "function", "")
    listed = node.child_by_field_name("parameters")
    for number, parameter in enumerate([listed] if listed and listed.type == "identifier" else parts(listed)):
        if parameter.type == "identifier":
            reader.bind(inner, parameter, reader.given_to(node, number))
        elif parameter.child_by_field_name("type") is None:
            reader.hide(inner, parameter.child_by_field_name("name") or parameter)
    return inner


def type_parameter(reader: ScopeReader, node: Node, scope: int) -> int:
    names = [part for part in parts(node) if part.type.endswith("identifier")]
    bound = next((part for part in parts(node) if part.type in ("constraint", "type_bound")), None)
    for name in node.children_by_field_name("name") or names[:1]:
        reader.alias(node, scope, name, type_of(bound), "type parameter")
    return SKIP


def constant(reader: ScopeReader, node: Node, scope: int) -> None:
    """A member of an enum."""
    reader.declare(scope, node.child_by_field_name("name"), SELF)


def skip(reader: ScopeReader, node: Node, scope: int) -> int:
    return SKIP
