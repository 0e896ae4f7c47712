"""What is read from one file: its scopes, with the names that each binds and the calls that it makes.

A value is written as a chain of steps with dots between them, such as `self.store.open.()`. An empty
chain is a value that cannot be told without running the code.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

CALL = "()"
CALLEE = "("
"""Ends a chain whose value is wanted for calling it."""
INSTANCE = "!"
MANY = "[]"
"""A collection or an option that holds the type before it."""
TABLE = "{}"
"""A mapping, or another holder whose elements cannot be reached by a loop."""
ELEMENT = "*"
ENTERED = "@with"
SELF, OWN_CLASS, SUPER, ROOT = "@self", "@class", "@super", "@root"
"""These start a chain. So does `#3`, which is the file's scope of that number."""
OUTER = "@outer"
"""Starts a chain that is meant as in the scope around this one."""
RETURNED = "@return"
EXPORT = "@export "
"""Before the name that a JavaScript module exports something by."""

TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "trait", "record", "type", "mixin"})
CALLABLE_KINDS = frozenset({"function", "constructor", "property"})


class CallSite(NamedTuple):
    """A call as it is written."""

    callee: str
    line: int
    arguments: int
    conditional: bool
    """In a branch, a loop, a handler or a callback."""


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
    parameters: int = -1
    """How many, where that chooses between overloads."""
    signature: str = ""
    """In Go, where signatures decide what implements an interface."""
    private: bool = False
    names: dict[str, tuple[str, int]] = field(default_factory=dict)
    """Each variable's or field's value, and the scope in which that is written."""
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
