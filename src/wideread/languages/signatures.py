"""What a file says about calling: the parameters that it declares, and the arguments that it gives."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum, IntFlag, auto
from typing import NamedTuple

from tree_sitter import Node

from wideread.languages.nodes import line_of, text_of


class Passed(IntEnum):
    """How a parameter gets its argument."""

    BY_POSITION = auto()
    EITHER_WAY = auto()
    BY_NAME = auto()
    OTHER_POSITIONS = auto()
    OTHER_NAMES = auto()


class Parameter(NamedTuple):
    """One parameter of a function, or a field that a generated constructor takes."""

    name: str
    passed: Passed = Passed.BY_POSITION
    has_default: bool = False

    @property
    def is_required(self) -> bool:
        return not self.has_default and self.passed not in (Passed.OTHER_POSITIONS, Passed.OTHER_NAMES)


class Mark(IntFlag):
    """What a header says of its function or type, apart from the parameters."""

    NONE = 0
    ABSTRACT = auto()
    """A method that others must implement, or a type that need not implement any."""
    OVERRIDES = auto()
    """The compiler insists that a base has this method."""
    RECEIVER = auto()
    """Its first parameter is what stands before the dot, unless it is called through its type."""
    BOUND = auto()
    """Its first parameter is never given by the caller."""
    REWRITTEN = auto()
    """A decorator, a macro or a generator may give it other parameters, or more members."""
    FIELDS = auto()
    """The parameters of this type are its fields, which follow those of its bases."""


class Header(NamedTuple):
    """The parameters and marks of the scope that spans these bytes."""

    start: int
    end: int
    parameters: Sequence[Parameter] | None
    """Of a type, those of the constructor that the language writes for it, if it writes one."""
    marks: Mark = Mark.NONE
    properties: Sequence[str] = ()
    """Of a type, the members other than methods that an implementation must have."""


class Arguments(NamedTuple):
    """What a call gives."""

    positional: int = 0
    names: Sequence[str] = ()
    spreads: bool = False
    """Whether it may give any number of further arguments by position."""
    spreads_names: bool = False
    has_block: bool = False
    """Whether a lambda after the brackets is for the last parameter."""
    leading: int = 0
    """How many of those by position come before the first that has a name."""

    @classmethod
    def labelled(cls, labels: Sequence[str]) -> "Arguments":
        """Return the arguments that have these names, of which an empty one is given by position."""
        names = [label for label in labels if label]
        return cls(len(labels) - len(names), names, leading=labels.index(names[0]) if names else len(labels))


class Invocation(NamedTuple):
    """A call, at the position of the word that names what is called."""

    word: str
    at: int
    line: int
    arguments: Arguments
    chain: str = ""
    """A rule leaves it empty where the index of names can read the word."""


class Handover(NamedTuple):
    """A place where a value must be of some type, in a language whose types do not say what they implement."""

    given: str
    expected: str
    at: int
    line: int


class Excuse(NamedTuple):
    """Lines whose author expects them to be wrong, as in a test of the error."""

    first: int
    last: int


Fact = Header | Invocation | Handover | Excuse
Rule = Callable[[Node], Iterable[Fact | Node]]
"""Reads one type of node. A node that it yields is of another tree, and is read in turn."""


class SignatureRules(NamedTuple):
    """How one language's headers and calls are read."""

    rules: Mapping[str, Rule]
    universal: frozenset[str] = frozenset()
    """The methods that a type can have although no base of it declares them."""
    is_enforced: Callable[[str, str], bool] | None = None
    """Given a path and its text, it tells whether a wrong number of arguments is an error there."""


def facts_in(root: Node, rules: Mapping[str, Rule]) -> Iterator[Fact]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error:
            continue
        for found in rule(node) if (rule := rules.get(node.type)) else ():
            if isinstance(found, Node):
                pending.append(found)
            else:
                yield found
        pending += reversed(node.named_children)


def header(
    node: Node, parameters: Sequence[Parameter] | None, marks: int = 0, properties: Sequence[str] = ()
) -> Header:
    """What the grammar could not read in full may hold more than we see."""
    body = node.child_by_field_name("body")
    is_misread = node.has_error and (
        parameters is None or not body or any(part.has_error for part in node.children if part != body)
    )
    return Header(*node.byte_range, parameters, Mark(marks | Mark.REWRITTEN * is_misread), properties)


def invocation(call: Node, name: Node | None, arguments: Arguments, chain: str = "") -> Iterator[Invocation]:
    if name is not None and not call.has_error:
        yield Invocation(text_of(name), name.start_byte, line_of(name), arguments, chain)


def last_name(callee: Node | None) -> Node | None:
    """Return the word that an expression such as `a.b.c<T>` ends in, if it is a name or a member."""
    while callee is not None and not (callee.type.endswith("identifier") and callee.child_count == 0):
        if callee.type.startswith("generic_"):
            callee = callee.named_child(0)
        elif callee.type in _QUALIFIED:
            callee = callee.named_children[-1]
        else:
            return None
    return callee


_QUALIFIED = frozenset(
    "attribute member_expression selector_expression field_expression scoped_identifier navigation_expression "
    "scoped_type_identifier member_access_expression member_binding_expression qualified_name user_type".split()
)
