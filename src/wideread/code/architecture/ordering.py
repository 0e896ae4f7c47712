"""Putting a tangled graph in order, and finding which of its edges say nothing new."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby

from wideread.code.graphs import layers, strongly_connected

NodePair = tuple[str, str]


def successors(pairs: Iterable[NodePair], nodes: Iterable[str] = ()) -> dict[str, list[str]]:
    graph: dict[str, list[str]] = {node: [] for node in nodes}
    for source, target in pairs:
        graph.setdefault(source, []).append(target)
    return graph


def in_cycles(pairs: Iterable[NodePair]) -> list[NodePair]:
    pairs = list(pairs)
    groups = strongly_connected(successors(pairs))
    group_of = {node: number for number, group in enumerate(groups) for node in group}
    return [pair for pair in pairs if group_of[pair[0]] == group_of[pair[1]]]


def weighted_layers(nodes: Iterable[str], weights: Mapping[NodePair, int]) -> list[list[str]]:
    """Return the layers from the bottom. Heavier edges overrule one that opposes them; a tie shares a layer.

    Without that, a few stray imports would put all of a large project in one layer.
    """
    heaviest_first = sorted(in_cycles(weights), key=lambda pair: -weights[pair])
    kept: list[NodePair] = []
    for _, equals in groupby(heaviest_first, weights.__getitem__):
        reach = Reachability(kept)
        kept += [(source, target) for source, target in equals if not reach.leads(target, source)]
    overruled = set(heaviest_first).difference(kept)
    graph = successors((pair for pair in weights if pair not in overruled), nodes)
    return [sorted(layer) for layer in layers(graph)]


def untied(weights: Mapping[NodePair, int]) -> dict[NodePair, int]:
    """Weights in the same order, but all different. A tie goes to the edge from a user to a provider."""
    balance: Counter[str] = Counter()
    for source, target in weights:
        balance[source] += 1
        balance[target] -= 1
    ranked = sorted(weights, key=lambda pair: (weights[pair], balance[pair[0]] - balance[pair[1]]))
    return {pair: rank for rank, pair in enumerate(ranked)}


def without_shortcuts(pairs: Iterable[NodePair]) -> list[NodePair]:
    """The transitive reduction of a graph that has no cycle."""
    pairs = list(pairs)
    graph, reach = successors(pairs), Reachability(pairs)
    return [
        (source, target)
        for source, target in pairs
        if not any(other != target and reach.leads(other, target) for other in graph[source])
    ]


class Reachability:
    """A graph that tells quickly whether one node leads to another."""

    def __init__(self, pairs: Iterable[NodePair]) -> None:
        graph = successors(pairs)
        self._group: dict[str, int] = {}
        self._reached: dict[str, int] = {}
        for number, group in enumerate(strongly_connected(graph)):
            bits = 1 << number
            for successor in (target for node in group for target in graph.get(node, ())):
                bits |= self._reached.get(successor, 0)
            self._group |= dict.fromkeys(group, number)
            self._reached |= dict.fromkeys(group, bits)

    def leads(self, source: str, target: str) -> bool:
        return target in self._group and bool(self._reached.get(source, 0) >> self._group[target] & 1)
