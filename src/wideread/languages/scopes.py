"""What is read from one file: its scopes, with the names that each binds and the calls that it makes.

A value is written as a chain of steps with dots between them, such as `self.store.open.()`. An empty
chain is a value that cannot be told without running the code. Positions are offsets in bytes.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

# These start a chain.
SELF, OWN_CLASS, SUPER, ROOT = "@self", "@class", "@super", "@root"
OWN_MODULE = "@module"
UNKNOWN = "@unknown"
NOTHING = "@nothing"
"""A null, which says nothing of what else a variable may hold."""
BUILTIN = "@builtin "
"""Before the name of a type of the language's own, for a value of that type."""
WRITTEN = "%"
"""Before the position at which a nameless type, object or function starts."""

# These are steps.
CALL = "()"
CALLEE = "("
"""Ends a chain whose value is wanted for calling it."""
RESULT = "@result "
"""Before a number: a call that gives several values, and the one that is taken."""
INSTANCE = "!"
TYPE = "@type"
"""Ends a chain that is written where a type must be."""
PATH = "@path"
"""After a name that a path goes on from, which is so a module or a type, and never a value."""
MACRO = "@macro"
"""Ends a chain that names a macro."""
WHATEVER = "@whatever"
"""Ends a chain that an import takes, whichever kinds of thing have that name."""
MANY = "[]"
"""A collection or an option that holds the value before it."""
TABLE = "{}"
"""A mapping, or another holder whose elements cannot be reached by a loop."""
GENERIC = "<"
"""Before a type's name, with `/` for its dots: that type, given the value before it as its argument."""
ARITY = "^"
"""Between a name and the number of type arguments that it is given, where that tells two types apart."""
ELEMENT = "*"
"""What a loop gives."""
INDEX = "[*]"
ENTERED = "@with"
ARGUMENT = "@argument "
"""Before a number: what a function expects as that argument. The last is -1."""
KEYWORDS = "@keywords"
"""The names by which a function or a class can be given its arguments."""

# These are names in a scope.
RETURNED = "@return"
ALIASED = "@aliased"
"""The type that an alias stands for, or that bounds a type parameter."""
RENAMED = "@renamed "
"""Before the name that a using gives to a type or a namespace."""
COMPANION = "@companion"
"""The object whose members can be reached through a class."""
CONVERTS = "@converts"
"""A type has this name if it declares a conversion to another type, or from one."""
EXPORT = "@export "
"""Before the name that a JavaScript module exports something by."""
USED = "@use "
"""Before a name that an import binds in a tree of modules, or before `*`."""
OWN_NAME = "@own "
"""Before the name of a function or class expression, which only its own code can use."""
OPTIONAL = "@optional "
"""Before a member that a value of an interface need not have."""
ACCESSOR = "@accessor "
"""Before the name of a getter or a setter that the build generates. Its chain is the field's name."""

WHOLE = "whole"
"""The signature of a type that is not partial, in a language where others can be."""
PER_PLATFORM = "per platform"
"""The signature of what each platform declares again under the same name."""
FIXTURE = "fixture"
"""The signature of a function whose result a test runner passes to each parameter of its name."""

TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "record", "type", "mixin"})
ALIAS_KINDS = frozenset({"alias", "type parameter"})
CALLABLE_KINDS = frozenset({"function", "constructor", "property"})
ANY_NUMBER = 10_000


class CallSite(NamedTuple):
    """A call as it is written."""

    callee: str
    """A chain, or `#3` for the nameless function that is the file's scope of that number."""
    line: int
    arguments: int
    conditional: bool
    """In a branch, a loop, a handler or a callback."""
    at: int


class Mode(IntEnum):
    """How a binding relates to the others of its name."""

    ASSIGNED = 0
    """It gives a new value to a variable, which it makes only if there is none."""
    INFERRED = 1
    """It makes a variable, whose type is that of its values."""
    TYPED = 2
    """It makes a variable of a declared type, whatever is assigned later."""
    ANNOTATED = 3
    """It declares a variable that belongs to the whole of its scope, or a property that can be overridden."""


class Binding(NamedTuple):
    """One place where a variable or a field is made, or given a value."""

    chain: str
    mode: int
    at: int
    """The position of its name."""
    line: int
    written_in: int
    """The scope in which the chain is written, which for `self.x = ...` is not the one that holds it."""
    visible_from: int
    holds_from: int
    block_end: int
    loop_start: int
    """The start of the outermost loop that it is in, or -1. From there on, its value may be left from the last turn."""
    gap: tuple[int, int] = (0, 0)
    """The start and the end of a stretch of its block in which it is not seen."""


@dataclass
class Scope:
    """A file, a namespace, a type or a function, with the names that it binds and the calls that it makes."""

    name: str
    """Empty for the file, and for a function that has none."""
    kind: str
    line: int
    parent: int
    owner: str = ""
    """The type that it adds to, if it is written outside that type."""
    at: int = -1
    """The position of its name."""
    start: int = 0
    body: int = 0
    end: int = 0
    end_line: int = 0
    takes: list[str] = field(default_factory=list)
    """The value of each parameter."""
    least: int = 0
    most: int = ANY_NUMBER
    """The least and the most arguments that a call may give."""
    takes_self: bool = False
    """Whether it has a receiver, which `takes` leaves out, and a call by its path gives as one more argument."""
    signature: str = ""
    """In Go, where signatures decide what implements an interface."""
    private: bool = False
    for_tests: bool = False
    """Of a module, whether it is compiled only for tests."""
    receiver: str = ""
    """The value that an extension extends, which `takes` leaves out. Of a lambda, its receiver or its function type."""
    package: str = ""
    """Of a file, the package that shares its top-level names."""
    has_errors: bool = False
    """Of a file, whether the grammar could read only parts of it."""
    names: dict[str, list[Binding]] = field(default_factory=dict)
    bases: list[tuple[str, str]] = field(default_factory=list)
    """Each with `extends`, `implements`, or `using` for a namespace that is opened."""
    sites: list[CallSite] = field(default_factory=list)

    def to_json(self) -> list[Any]:
        return list(vars(self).values())


def required(module: str) -> str:
    """The name that stands for a `require(…)` which no variable holds. A dot would end the step."""
    return "require " + module.replace(".", "\\")


def then(chain: str, *steps: str) -> str:
    return ".".join([chain, *steps]) if chain and all(steps) else ""
