"""The two diagrams of imports: components in layers, and dependencies with their weights and cycles."""

import textwrap
from collections import Counter
from itertools import product

from wideread.code.architecture.components import Components
from wideread.code.architecture.grouping import FileSet, main_contents, stated_purpose
from wideread.code.architecture.ordering import NodePair, successors, without_shortcuts
from wideread.code.graphs import distances
from wideread.domain.text import counted
from wideread.features.map.architecture.folding import DrawnComponents
from wideread.features.map.diagrams.model import Diagram, Edge, EdgeKind, EmptyDiagram
from wideread.workspace.snapshot import Snapshot

_LINE_WIDTH = 32
_MOST_RED = 3
_MOST_HEAVY = 5
_LEAST_HEAVY = 5
_HEAVY_SHARE = 0.03
_MOST_EDGES = 36
_MOST_RED_EDGES = 4
_HUB_SHARE = 0.5
_STRONG_SHARE = 0.5


def component_diagram(components: Components, snapshot: Snapshot, include_external: bool) -> Diagram:
    """Draw the overview: what the components are, and which rests on which."""
    if not components.source:
        return EmptyDiagram("There is no source code in the target.")
    selection = DrawnComponents(components)
    selection.fold_into_folders()
    selection.drop_unconnected()
    selection.fold_the_rest()
    drawn = selection.components
    layer = selection.rows()
    nodes = [
        selection.node(name, _detail(drawn.parts[name], drawn, snapshot), layer[name])
        for name in sorted(selection.names, key=lambda name: -layer[name])
    ]
    return selection.diagram(_opening(selection), nodes, _edges(selection, layer), include_external)


def _opening(selection: DrawnComponents) -> str:
    components = counted(len(selection.names), "component")
    if selection.components.unplaced.issuperset(selection.names):
        return f"{components} in no order: their imports are not read, so what rests on what is unknown."
    return f"{components} in layers: each rests on those that its arrows lead to."


def _edges(selection: DrawnComponents, layer: dict[str, int]) -> list[Edge]:
    """Choose the fewest arrows that show the order, and add the heaviest, which a light one could hide."""
    drawn = selection.components
    downward = [pair for pair in drawn.firm if layer[pair[0]] > layer[pair[1]]]
    kinds: dict[NodePair, EdgeKind] = dict.fromkeys(without_shortcuts(downward), "plain")
    kinds |= dict.fromkeys(selection.closing(layer)[:_MOST_RED], "cycle")
    least = max(_LEAST_HEAVY, _HEAVY_SHARE * drawn.firm.total())
    for pair, weight in drawn.firm.most_common(_MOST_HEAVY):
        if weight >= least and pair in downward:
            kinds[pair] = "strong"
    # What is reached only by deferred imports would otherwise seem to be unused.
    joined = {name for pair in drawn.firm for name in pair}
    for pair, _ in drawn.every.most_common():
        if not joined.issuperset(pair):
            joined.update(pair)
            kinds[pair] = "weak"
    selection.explain(kinds.values())
    hidden = Counter(
        "type-only or deferred"
        if pair not in drawn.firm
        else "implied by a longer path"
        if pair in downward
        else "against the layers"
        for pair in drawn.every
        if pair not in kinds
    )
    if hidden:
        selection.notes.append(
            f"Arrows not drawn: {', '.join(f'{count} {why}' for why, count in hidden.most_common())}."
        )
    return [Edge(*pair, kind=kind) for pair, kind in kinds.items()]


def _detail(part: FileSet, components: Components, snapshot: Snapshot) -> str:
    contents = ", ".join(main_contents(part, components.structure.links)[:4])
    about = stated_purpose(part, snapshot).removesuffix(".") or contents
    lines = textwrap.wrap(about, _LINE_WIDTH, max_lines=3, placeholder=" …")
    return "\n".join([*lines, *([counted(len(part.files), "file")] if part.kind != "file" else [])])


def dependency_diagram(components: Components, depth: int, include_external: bool) -> Diagram:
    """Draw which components import which, how heavily, and where that runs in a circle."""
    if not components.structure.read:
        return EmptyDiagram("The target has no source whose imports can be read.")
    selection = DrawnComponents(components)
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

    def edge(pair: NodePair) -> Edge:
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


def _hubs(weights: Counter[NodePair], nodes: int) -> dict[str, int]:
    """Count the users of what most others import. In a crowded diagram that says more than arrows."""
    users = Counter(target for _, target in weights)
    is_crowded = len(weights) > _MOST_EDGES
    return {name: count for name, count in users.items() if is_crowded and count > _HUB_SHARE * nodes}


def _thinned(
    weights: Counter[NodePair],
    red: list[NodePair],
    hubs: dict[str, int],
    layer: dict[str, int],
    selection: DrawnComponents,
) -> list[NodePair]:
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
