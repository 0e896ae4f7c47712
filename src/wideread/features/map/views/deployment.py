"""The deployment diagram: what runs, and what each part reaches."""

from collections import Counter
from typing import get_args

from wideread.domain.text import counted, some_of
from wideread.features.map.deployment.find import topology_of
from wideread.features.map.deployment.topology import Topology, UnitRole
from wideread.features.map.diagrams.model import (
    MOST_NODES,
    Edge,
    EmptyDiagram,
    GraphDiagram,
    GraphNode,
    NodeKind,
)
from wideread.features.map.views.names import sentences
from wideread.index.index import Index

_KINDS: dict[UnitRole, NodeKind] = {
    "gateway": "entry",
    "store": "store",
    "volume": "store",
    "image": "package",
    "external": "external",
}
_LONGEST_DETAIL = 48


def deployment_diagram(index: Index, depth: int, include_external: bool) -> GraphDiagram | EmptyDiagram:
    """`depth` has no part in it: a deployment is declared whole, not traversed."""
    topology = topology_of(index.snapshot, include_external)
    problems = list(dict.fromkeys(topology.problems))
    others = [f"{count} {kind}" for kind, count in topology.not_drawn.most_common()]
    notes = sentences(
        f"Kubernetes objects not drawn: {some_of(others)}." * bool(others),
        f"Not read in full: {some_of(problems, 8)}." * bool(problems),
    )
    if not topology.units:
        why = "No Dockerfile, Compose service, Kubernetes workload or Procfile was found to draw from."
        return EmptyDiagram(sentences(why, notes))
    merged = _merge_services(topology) if len(topology.units) > MOST_NODES else 0
    kept = _kept(topology)
    nodes = [
        GraphNode(
            key, unit.name, "\n".join(map(_clipped, unit.details)), _KINDS.get(unit.role, "plain"), unit.group
        )
        for key, unit in topology.units.items()
        if key in kept
    ]
    edges = [
        Edge(source, target, label, "weak" if weak else "plain")
        for (source, target), (label, weak) in topology.links.items()
        if source in kept and target in kept
    ]
    folded = [unit.name for key, unit in topology.units.items() if key not in kept]
    if folded:
        nodes.append(GraphNode("folded", f"{len(folded):,} more", _clipped(some_of(folded, 3)), "folded"))
    description = sentences(
        f"What is declared in {some_of(list(dict.fromkeys(topology.read)))}.",
        "Dashed: what an image is built from, or a service that a variable names."
        * any(edge.kind == "weak" for edge in edges),
        f"{counted(merged, 'Service')} folded into the one workload that each selects." * bool(merged),
        f"Folded, as the least connected: {some_of(folded)}." * bool(folded),
        notes,
    )
    return GraphDiagram(description, nodes, edges)


def _merge_services(topology: Topology) -> int:
    selected: dict[str, list[str]] = {}
    for source, target in topology.links:
        if topology.units[source].role == "service":
            selected.setdefault(source, []).append(target)
    into = {service: targets[0] for service, targets in selected.items() if len(targets) == 1}
    for service, workload in into.items():
        topology.units[workload].details.append(f"Service {topology.units.pop(service).name}")
    links, topology.links = topology.links, {}
    for (source, target), (label, weak) in links.items():
        topology.link(into.get(source, source), into.get(target, target), label, weak=weak)
    return len(into)


def _kept(topology: Topology) -> set[str]:
    degrees = Counter(key for pair in topology.links for key in pair)

    def rank(key: str) -> tuple[bool, int, int]:
        order = get_args(UnitRole).index(topology.units[key].role)
        return topology.units[key].role in ("image", "volume", "external"), -degrees[key], order

    ranked = sorted(topology.units, key=rank)
    return set(ranked if len(ranked) <= MOST_NODES else ranked[: MOST_NODES - 1])


def _clipped(text: str) -> str:
    """An image's name is at its end."""
    return text if len(text) <= _LONGEST_DETAIL else "…" + text[1 - _LONGEST_DETAIL :]
