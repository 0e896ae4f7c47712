"""What is kept of each test file."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from wideread.index.extract import Extractor

if TYPE_CHECKING:
    from tree_sitter import Tree

LANGUAGES = frozenset("python javascript typescript go java kotlin rust ruby php csharp".split())

Fault = Literal["focused-test", "empty-test", "no-assertion", "skipped-test"]


class Suspect(NamedTuple):
    fault: Fault
    name: str
    line: int
    calls: Sequence[str] = ()
    """Of a test that asserts nothing itself. One of them may do it, in another file."""


class Cases(NamedTuple):
    tests: int
    suspects: list[Suspect]
    asserting: list[str]
    """The names of the functions that assert."""
    delegating: dict[str, list[str]]
    """What each of the other functions calls."""

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> "Cases":
        return cls(data[0], [Suspect(*each) for each in data[1]], data[2], data[3])


def _read(path: str, text: str, tree: "Tree | None") -> Cases:
    if tree is None:
        return Cases(0, [], [], {})
    from wideread.features.coverage.testing.cases.code import Code
    from wideread.features.coverage.testing.cases.judge import judge

    return judge(Code(path, text, tree))


CASES = Extractor("test cases", _read)
