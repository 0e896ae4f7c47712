"""The traffic: which components import which, how heavily, and where that runs in a circle."""

from collections import Counter
from itertools import product

from wideread.code.graphs import distances
from wideread.domain.text import counted
from wideread.features.map.architecture.components import Components
from wideread.features.map.architecture.folding import Selection
from wideread.features.map.architecture.ordering import Pair, successors
from wideread.features.map.diagrams.model import Diagram, Edge, EdgeKind, EmptyDiagram

_MOST_EDGES = 36
_MOST_RED_EDGES = 4
_HUB_SHARE = 0.5
_STRONG_SHARE = 0.5


def dependency_diagram(components: Components, depth: int, include_external: bool) -> Diagram:
    """Draw which components import which, how heavily, and where that runs in a circle."""
    if not components.structure.read:
        return EmptyDiagram("The target has no source whose imports can be read.")
    selection = Selection(components)
    selection.drop_unconnected()
    selection.keep(
        _within(components, depth), f"as more than {counted(depth, 'import')} from the top (depth)"
    )
    selection.keep_most_connected()
    names = set(selection.names)
    weights = Counter({pair: weight for pair, weight in components.every.items() if names.issuperset(pair)})
    layer = selection.rows()
    red = selection.closing(layer)
    hubs = _hubs(weights, len(names))
    pairs = _thinned(weights, red, hubs, layer, selection)
    nodes = [
        selection.node(name, f"imported by {hubs[name]} of these" if name in hubs else "", layer[name])
        for name in sorted(selection.names, key=lambda name: -layer[name])
    ]
    heaviest = max((weights[pair] for pair in pairs), default=0)

    def edge(pair: Pair) -> Edge:
        is_strong = weights[pair] > max(1, _STRONG_SHARE * heaviest)
        kind: EdgeKind = "weak" if pair not in components.firm else "strong" if is_strong else "plain"
        return Edge(*pair, str(weights[pair]) if heaviest > 1 else "", "cycle" if pair in red else kind)

    edges = list(map(edge, pairs))
    selection.explain({arrow.kind for arrow in edges})
    opening = (
        f"An arrow leads to what is imported{'; its number counts the pairs of files' * (heaviest > 1)}."
    )
    return selection.diagram(opening, nodes, edges, include_external)


def _within(components: Components, depth: int) -> list[str]:
    """Return the components within `depth` of the top: the target file, or what no higher layer imports."""
    if components.structure.start:
        return components.source  # It was read to that depth.
    graph, layer = successors(components.every, components.source), components.layer_of
    imported = {target for source, target in components.every if layer[source] > layer[target]}
    tops = [name for name in graph if name not in imported]
    return [name for name, steps in distances(graph, tops).items() if steps <= depth]


def _hubs(weights: Counter[Pair], nodes: int) -> dict[str, int]:
    """Count the users of what most others import. In a crowded diagram that says more than arrows."""
    users = Counter(target for _, target in weights)
    is_crowded = len(weights) > _MOST_EDGES
    return {name: count for name, count in users.items() if is_crowded and count > _HUB_SHARE * nodes}


def _thinned(
    weights: Counter[Pair], red: list[Pair], hubs: dict[str, int], layer: dict[str, int], selection: Selection
) -> list[Pair]:
    if len(weights) <= _MOST_EDGES:
        return list(weights)
    # Among equals, a short arrow crosses fewer others.
    ranked = sorted(weights, key=lambda pair: (-weights[pair], abs(layer[pair[0]] - layer[pair[1]])))
    ordinary = [pair for pair in ranked if pair not in red and pair[1] not in hubs]
    kept = dict.fromkeys([pair for pair in ranked if pair in red][:_MOST_RED_EDGES])
    kept |= dict.fromkeys(pair for pair in ranked if pair[0] == selection.components.structure.start)
    downward = [pair for pair in (*ordinary, *ranked) if layer[pair[0]] > layer[pair[1]]]
    # Each keeps its main dependency and its main user.
    for end, name in product((0, 1), selection.names):
        kept |= dict.fromkeys([pair for pair in downward if pair[end] == name][:1])
    for name in selection.names:
        if not any(name in pair for pair in kept):
            kept |= dict.fromkeys([pair for pair in (*ordinary, *ranked) if name in pair][:1])
    for pair in ordinary:
        if len(kept) < _MOST_EDGES:
            kept[pair] = None
    hidden = sum(pair not in kept for pair in red)
    selection.notes.append(
        f"Drawn: {len(kept)} of {counted(len(weights), 'arrow')}, chiefly the heaviest"
        + (f"; {hidden} of the others would be red." if hidden else ".")
        + " What most of the others import has a count in place of most arrows." * bool(hubs)
    )
    return [pair for pair in ranked if pair in kept]
