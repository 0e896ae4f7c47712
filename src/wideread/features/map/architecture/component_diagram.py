"""The two diagrams of imports: components in layers, and dependencies with their weights and cycles."""

import textwrap
from collections import Counter

from wideread.domain.text import counted
from wideread.features.map.architecture.components import Components
from wideread.features.map.architecture.folding import Selection
from wideread.features.map.architecture.grouping import Part
from wideread.features.map.architecture.ordering import Pair, without_shortcuts
from wideread.features.map.architecture.purposes import main_contents, stated_purpose
from wideread.features.map.diagrams.model import Diagram, Edge, EdgeKind, EmptyDiagram
from wideread.workspace.snapshot import Snapshot

_LINE_WIDTH = 32
_MOST_RED = 3
_MOST_HEAVY = 5
_LEAST_HEAVY = 5
_HEAVY_SHARE = 0.03


def component_diagram(components: Components, snapshot: Snapshot, include_external: bool) -> Diagram:
    """Draw the overview: what the components are, and which rests on which."""
    if not components.source:
        return EmptyDiagram("There is no source code in the target.")
    selection = Selection(components)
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


def _opening(selection: Selection) -> str:
    components = counted(len(selection.names), "component")
    if selection.components.unplaced.issuperset(selection.names):
        return f"{components} in no order: their imports are not read, so what rests on what is unknown."
    return f"{components} in layers: each rests on those that its arrows lead to."


def _edges(selection: Selection, layer: dict[str, int]) -> list[Edge]:
    """Choose the fewest arrows that show the order, and add the heaviest, which a light one could hide."""
    drawn = selection.components
    downward = [pair for pair in drawn.firm if layer[pair[0]] > layer[pair[1]]]
    kinds: dict[Pair, EdgeKind] = dict.fromkeys(without_shortcuts(downward), "plain")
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


def _detail(part: Part, components: Components, snapshot: Snapshot) -> str:
    contents = ", ".join(main_contents(part, components.structure.links)[:4])
    about = stated_purpose(part, snapshot).removesuffix(".") or contents
    lines = textwrap.wrap(about, _LINE_WIDTH, max_lines=3, placeholder=" …")
    return "\n".join([*lines, *([counted(len(part.files), "file")] if part.kind != "file" else [])])
