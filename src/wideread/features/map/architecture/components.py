"""A target's files and the imports between them, and the components and layers that they form."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from wideread.features.map.architecture import grouping
from wideread.features.map.architecture.grouping import Part
from wideread.features.map.architecture.ordering import Pair, in_cycles, weighted_layers
from wideread.features.map.architecture.structure import Structure, one_for_each_pair
from wideread.features.map.diagrams.model import MOST_NODES
from wideread.index.hints import Role
from wideread.index.imports.graph import Import
from wideread.languages.imports import Reach

Granularity = Literal["auto", "package", "file"]


@dataclass
class Components:
    """A target's components at one granularity, with their dependencies and layers."""

    structure: Structure
    parts: dict[str, Part]
    """The components by name. Each file is in exactly one."""

    @classmethod
    def of(cls, structure: Structure, granularity: Granularity) -> "Components":
        return cls(structure, {part.name: part for part in sorted(_parts(structure, granularity))})

    @cached_property
    def owner(self) -> dict[str, str]:
        return {path: part.name for part in self.parts.values() for path in part.files}

    @cached_property
    def source(self) -> list[str]:
        """The components that hold source."""
        return sorted({self.owner[path] for path in self.structure.source})

    @cached_property
    def unplaced(self) -> set[str]:
        """Return the source components whose imports are not known, and that nothing is known to import."""
        known = {self.owner[path] for path in self.structure.read}
        return set(self.source) - known - {target for _, target in self.every}

    @cached_property
    def firm(self) -> Counter[Pair]:
        return self.weights(self.structure.firm_imports)

    @cached_property
    def every(self) -> Counter[Pair]:
        """Weigh all dependencies, with the type-only and deferred imports that `firm` leaves out."""
        return self.weights(self.structure.source_imports)

    @cached_property
    def layers(self) -> list[list[str]]:
        """Return the components of each layer, from the bottom."""
        # A group is no unit of the design, so it must not tie others into one layer.
        weights = {pair: 2 * weight - self._is_group(pair[1]) for pair, weight in self.firm.items()}
        return weighted_layers((name for name in self.source if name not in self.unplaced), weights)

    @cached_property
    def cyclic(self) -> set[Pair]:
        return set(in_cycles(pair for pair in self.firm if not any(map(self._is_group, pair))))

    @cached_property
    def layer_of(self) -> dict[str, int]:
        return {name: number for number, layer in enumerate(self.layers, 1) for name in layer}

    def weights(self, imports: Iterable[Import]) -> Counter[Pair]:
        """How many pairs of files join each two components."""
        owner = self.owner
        pairs = ((owner.get(edge.path), owner.get(edge.target)) for edge in one_for_each_pair(imports))
        return Counter((source, target) for source, target in pairs if source and target and source != target)

    def beyond(self, paths: Iterable[str]) -> dict[tuple[str, Reach], Counter[str]]:
        """Each package, or part of the project outside the target, and how many files of each component use it."""
        users: dict[tuple[str, Reach], set[str]] = {}
        for path in paths:
            for edge in self.structure.graph.imports.get(path, ()):
                if edge.reach in (Reach.EXTERNAL, Reach.OUTSIDE):
                    name = edge.target if edge.reach is Reach.EXTERNAL else self._outside_part(edge.target)
                    name += f" ({edge.reach})" if name in self.parts else ""
                    users.setdefault((name, edge.reach), set()).add(path)
        return {key: Counter(self.owner[path] for path in sorted(users[key])) for key in sorted(users)}

    def _is_group(self, name: str) -> bool:
        return self.parts[name].kind == "group"

    def _outside_part(self, path: str) -> str:
        return next((folder for folder in grouping.folders_of(path) if folder not in self._folders), path)

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self.structure.roles for folder in grouping.folders_of(path)}


def _parts(structure: Structure, granularity: Granularity) -> list[Part]:
    if granularity == "package":
        return grouping.by_folder(structure.roles)
    if granularity == "file" or structure.start or len(structure.roles) <= MOST_NODES:
        return grouping.by_file(structure.roles)
    source = set(structure.source)
    rest = [path for path in structure.roles if path not in source]
    tests = [path for path in rest if structure.roles[path] is Role.TEST]
    others = [path for path in rest if structure.roles[path] is not Role.TEST]
    return [
        *grouping.by_size(structure.source, structure.links),
        *grouping.beside(tests, source, "(tests)"),
        *grouping.beside(others, source.union(tests), "(other files)"),
    ]
