"""Finding the files, and the components, that import each other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from wideread.code.architecture.components import Components, one_for_each_pair
from wideread.code.architecture.ordering import NodePair, successors
from wideread.code.graphs import shortest_cycle, strongly_connected
from wideread.index.imports.graph import Import

SEVERITIES = ("low", "medium", "high")


@dataclass(frozen=True)
class Cycle:
    """Files or components that all reach each other through imports."""

    level: Literal["file", "component"]
    severity: Literal["low", "medium", "high"]
    members: list[str]
    imports: list[Import]
    """One way round. The first is of the lightest link, so it is the likeliest to be the mistake."""


def find_cycles(components: Components) -> list[Cycle]:
    """Return the cycles among files and among components, the worst first."""
    structure = components.structure
    at_once = one_for_each_pair(edge for edge in structure.source_imports if edge.runs_at_once)
    cycles = [Cycle("file", "high", members, imports) for members, imports in _tangles(at_once, {})]
    on_load = [cycle.members for cycle in cycles]
    cycles += [
        Cycle("file", "low", members, imports)
        for members, imports in _tangles(structure.firm_imports, {})
        if members not in on_load
    ]
    # A group is no unit of the design, so its files stand for themselves.
    packages = {
        path: part.name for part in components.parts.values() if part.kind == "package" for path in part.files
    }
    if packages:
        cycles += [
            Cycle("component", "medium", members, imports)
            for members, imports in _tangles(structure.firm_imports, packages)
            if not all(member in structure.roles for member in members)
        ]
    return sorted(
        cycles, key=lambda cycle: (-SEVERITIES.index(cycle.severity), -len(cycle.members), cycle.members)
    )


def _tangles(imports: list[Import], owner: Mapping[str, str]) -> Iterator[tuple[list[str], list[Import]]]:
    links: dict[NodePair, list[Import]] = {}
    for edge in imports:
        source, target = owner.get(edge.path, edge.path), owner.get(edge.target, edge.target)
        if source != target:
            links.setdefault((source, target), []).append(edge)
    graph = successors(links)
    for group in strongly_connected(graph):
        if len(group) > 1:
            ring = shortest_cycle(graph, min(group, key=lambda node: (-len(graph[node]), node)), set(group))
            steps = [links[pair] for pair in zip(ring, [*ring[1:], ring[0]], strict=True)]
            first = min(range(len(steps)), key=lambda at: len(steps[at]))
            yield sorted(group), [step[0] for step in steps[first:] + steps[:first]]
