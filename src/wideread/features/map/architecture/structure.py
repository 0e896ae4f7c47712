"""The files of a target and the imports between them, sorted by what they say about its design."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from wideread.code.graphs import distances
from wideread.domain.omission import Omission
from wideread.features.map.architecture.ordering import successors
from wideread.index.hints import Role
from wideread.index.imports.graph import Import, ImportGraph
from wideread.index.index import Index
from wideread.languages import family_of
from wideread.languages.imports import Reach

_FAILURES = (Omission.OVERSIZED, Omission.UNREADABLE, Omission.NUL_BYTES)


@dataclass
class Structure:
    """The files of code in a target, their roles, and the imports between them."""

    graph: ImportGraph
    roles: dict[str, Role]
    """The role of every file of code."""
    start: str = ""
    """The target, if that is one file."""
    unopened: tuple[str, ...] = ()
    """Source files that should have been read, and could not be."""

    @classmethod
    def of(cls, index: Index) -> "Structure":
        roles = {path: index.roles[path] for path in index.snapshot.files}
        known = index.imports.imports
        return cls(
            index.imports,
            {path: role for path, role in roles.items() if path in known or role is Role.SOURCE},
            unopened=tuple(
                path
                for path, why in index.snapshot.omitted.items()
                if why in _FAILURES and index.roles[path] is Role.SOURCE and family_of(path)
            ),
        )

    @classmethod
    def reached_from(cls, start: str, whole: ImportGraph, depth: int) -> "Structure":
        steps = distances(successors((edge.path, edge.target) for edge in whole.edges), [start])
        near = {path for path, count in steps.items() if count <= depth}

        imports = {
            path: [
                edge
                for edge in whole.imports.get(path, [])
                if edge.reach is not Reach.INTERNAL or edge.target in near
            ]
            for path in sorted(near)
        }
        unparsed = {path: why for path, why in whole.unparsed.items() if path in near}
        return cls(ImportGraph(imports, {}, unparsed), dict.fromkeys(imports, Role.SOURCE), start)

    @cached_property
    def source(self) -> list[str]:
        """Return the files that are drawn: the source, or everything if the target holds only tests."""
        return [path for path, role in self.roles.items() if role is Role.SOURCE] or list(self.roles)

    @cached_property
    def read(self) -> set[str]:
        """The source files whose imports are known."""
        return {
            path for path in self.source if path in self.graph.imports and path not in self.graph.unparsed
        }

    @cached_property
    def source_imports(self) -> list[Import]:
        source = set(self.source)
        return [edge for edge in self.graph.edges if edge.path in source and edge.target in source]

    @cached_property
    def firm_imports(self) -> list[Import]:
        """Return one import for each pair of files, leaving out type-only and deferred ones."""
        return one_for_each_pair(found for found in self.source_imports if found.is_firm)

    @cached_property
    def links(self) -> Counter[str]:
        """How many others each file imports or is imported by."""
        return Counter(
            path for edge in one_for_each_pair(self.source_imports) for path in (edge.path, edge.target)
        )


def one_for_each_pair(imports: Iterable[Import]) -> list[Import]:
    first: dict[tuple[str, str], Import] = {}
    for edge in imports:
        first.setdefault((edge.path, edge.target), edge)
    return list(first.values())
