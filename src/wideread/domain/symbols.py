"""The definitions in a source file."""

from typing import NamedTuple

ANONYMOUS = "(anonymous)"


class Symbol(NamedTuple):
    """A definition, such as a class, a function or a field."""

    name: str
    kind: str
    line: int
    """Counted from 1. It is the line of `signature`, below any decorators."""
    end_line: int
    parent: str
    """The dotted names of the definitions around it, or "" at the top level."""
    signature: str
    """The line that declares it, as the file has it, stripped and cut to a bounded length."""

    @property
    def qualified_name(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name


class Function(NamedTuple):
    """A function with its length and its complexity."""

    name: str
    parent: str
    """The dotted names of the definitions around it."""
    line: int
    """The line of its name, below any decorators."""
    end_line: int
    length: int
    """Lines of code. Those of a function inside it count there alone, as its decisions do."""
    complexity: int
    is_test: bool
    """Whether it is one of the tests that Rust keeps in source files."""

    @property
    def qualified_name(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name
