"""Algorithms on directed graphs. None recurses, as a chain of imports can be thousands long."""

from collections import deque
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)
Successors = Mapping[N, Iterable[N]]
"""A node that has none may be left out of the keys. Results follow the order given, so sort for stable ones."""


def strongly_connected(graph: Successors[N]) -> list[list[N]]:
    """Return the groups whose nodes all reach each other, each after the groups that it reaches (Tarjan)."""
    number: dict[N, int] = {}
    lowest: dict[N, int] = {}  # Holds only the nodes that are not yet in a group.
    waiting: list[N] = []
    groups: list[list[N]] = []
    for root in graph:
        if root in number:
            continue
        number[root] = lowest[root] = len(number)
        waiting.append(root)
        path = [(root, iter(graph[root]), 0)]
        while path:
            node, successors, place = path[-1]
            for successor in successors:
                if successor not in number:
                    number[successor] = lowest[successor] = len(number)
                    path.append((successor, iter(graph.get(successor, ())), len(waiting)))
                    waiting.append(successor)
                    break
                if successor in lowest:
                    lowest[node] = min(lowest[node], number[successor])
            else:
                path.pop()
                if lowest[node] < number[node]:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
                    continue
                groups.append(waiting[place:])
                del waiting[place:]
                for member in groups[-1]:
                    del lowest[member]
    return groups


def shortest_cycle(graph: Successors[N], start: N, within: Collection[N] | None = None) -> list[N]:
    """Return the nodes of the shortest cycle through `start`, or nothing. Give `within` as a set."""
    came_from: dict[N, N] = {}
    pending = deque([start])
    while pending:
        node = pending.popleft()
        for successor in graph.get(node, ()):
            if successor == start:
                cycle = [node]
                while cycle[-1] != start:
                    cycle.append(came_from[cycle[-1]])
                return cycle[::-1]
            if successor not in came_from and (within is None or successor in within):
                came_from[successor] = node
                pending.append(successor)
    return []


def layers(graph: Successors[N]) -> list[list[N]]:
    """Return the layers from the bottom up. A node is just above the highest that it reaches; a cycle shares one."""
    height: dict[N, int] = {}
    found: list[list[N]] = []
    for group in strongly_connected(graph):
        below = (
            height[successor] for node in group for successor in graph.get(node, ()) if successor in height
        )
        level = max(below, default=-1) + 1
        height |= dict.fromkeys(group, level)
        if level == len(found):
            found.append([])
        found[level] += group
    return found


def distances(graph: Successors[N], starts: Iterable[N]) -> dict[N, int]:
    """The fewest steps to each node that can be reached, nearest first."""
    steps = dict.fromkeys(starts, 0)
    pending = deque(steps)
    while pending:
        node = pending.popleft()
        for successor in graph.get(node, ()):
            if successor not in steps:
                steps[successor] = steps[node] + 1
                pending.append(successor)
    return steps
