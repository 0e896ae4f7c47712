"""The headers and calls of the files that a check asks about, joined to the index of names."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from wideread.index.extract import Extractor
from wideread.index.names.definitions import Definition
from wideread.index.names.search import Extract
from wideread.languages import language_in
from wideread.languages.mentions import mentions_at, spot_at
from wideread.languages.signatures import (
    Arguments,
    Excuse,
    Handover,
    Header,
    Invocation,
    Mark,
    Parameter,
    Passed,
    facts_in,
)

if TYPE_CHECKING:
    from tree_sitter import Tree


class FileSignatures(NamedTuple):
    """What one file says about calling."""

    headers: dict[tuple[int, int], Header]
    calls: list[Invocation]
    handovers: list[Handover]
    excuses: list[Excuse]
    is_enforced: bool = True
    """Whether a wrong number of arguments is an error, which it is not in plain JavaScript."""

    def excuses_line(self, line: int) -> bool:
        return any(first <= line <= last for first, last in self.excuses)


class Headers:
    """Reads each file once, when it is first asked about."""

    def __init__(self, extract: Extract) -> None:
        self._extract = extract
        self._files: dict[str, FileSignatures] = {}

    def read(self, paths: Collection[str]) -> None:
        """Read several files together, which is quicker than one by one."""
        if unread := [path for path in paths if path not in self._files]:
            rows = self._extract([_SIGNATURES], unread)[_SIGNATURES]
            self._files |= {path: _decoded(*rows.get(path, _NOTHING)) for path in unread}

    def in_file(self, path: str) -> FileSignatures:
        self.read([path])
        return self._files[path]

    def of(self, definition: Definition) -> Header | None:
        if definition.bindings or definition.kind in ("type parameter", "alias"):
            return None
        return self.in_file(definition.path).headers.get((definition.scope.start, definition.scope.end))

    def marks(self, definition: Definition) -> Mark:
        return found.marks if (found := self.of(definition)) else Mark.NONE


def _signatures(path: str, text: str, tree: "Tree | None") -> list[Any]:
    language = language_in(path)
    if language is None or language.signatures is None or language.scopes is None or tree is None:
        return _NOTHING
    rules, special = language.signatures(), language.scopes().mention
    found: dict[type, list[Any]] = {Header: [], Invocation: [], Handover: [], Excuse: []}
    for fact in facts_in(tree.root_node, rules.rules):
        if isinstance(fact, Invocation) and not fact.chain:
            mentions = mentions_at(spot_at(fact.word, fact.at, tree), special)
            found[Invocation] += [fact._replace(chain=mention.chain) for mention in mentions[:1]]
        else:
            found[type(fact)].append(fact)
    return [*found.values(), rules.is_enforced is None or rules.is_enforced(path, text)]


def _decoded(
    headers: list[Any], calls: list[Any], handovers: list[Any], excuses: list[Any], is_enforced: bool
) -> FileSignatures:
    return FileSignatures(
        {
            (start, end): Header(start, end, _parameters(listed), Mark(marks), properties)
            for start, end, listed, marks, properties in headers
        },
        [Invocation(word, at, line, Arguments(*given), chain) for word, at, line, given, chain in calls],
        list(map(Handover._make, handovers)),
        list(map(Excuse._make, excuses)),
        is_enforced,
    )


def _parameters(rows: list[Any] | None) -> list[Parameter] | None:
    return rows and [Parameter(name, Passed(passed), has_default) for name, passed, has_default in rows]


_NOTHING: list[Any] = [[], [], [], [], True]
_SIGNATURES = Extractor("signatures", _signatures, reads_scripts=True)
