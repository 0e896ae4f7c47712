"""Diagrams in Graphviz's DOT."""

import html
from collections.abc import Iterable

from wideread.features.map.diagrams.model import (
    ClassBox,
    ClassDiagram,
    Edge,
    GraphDiagram,
    GraphNode,
    SequenceDiagram,
    by_group,
    caption_lines,
    detail_lines,
    field_lines,
    indented,
    method_lines,
    one_line,
    short_ids,
)

_STYLE = [
    'graph [fontname="Helvetica" fontsize=11 nodesep=0.3 ranksep=0.4 pad=0.2 newrank=true]',
    'node [fontname="Helvetica" fontsize=12 shape=box style="rounded,filled" color="#64748b" fillcolor="#f8fafc"]',
    'edge [fontname="Helvetica" fontsize=10 color="#64748b" arrowsize=0.7]',
]
_NODES = {
    "package": ' fillcolor="#dbeafe"',
    "entry": ' fillcolor="#dcfce7"',
    "external": ' style="rounded,dashed"',
    "store": ' shape=cylinder style=filled fillcolor="#fef9c3"',
    "folded": " shape=box3d style=filled",
}
_EDGES = {
    "plain": "",
    "strong": "penwidth=2.2",
    "weak": "style=dashed",
    "cycle": 'color="#dc2626" fontcolor="#dc2626"',
}
_RELATIONS = {
    "extends": "dir=back arrowtail=empty",
    "implements": "dir=back arrowtail=empty style=dashed",
    "has": "arrowhead=vee",
}
_INCHES_PER_LETTER = 0.085
_INCHES_PER_MESSAGE = 0.36


def graph(diagram: GraphDiagram) -> list[str]:
    ids = short_ids(node.id for node in diagram.nodes)
    lines = ["rankdir=LR"] if diagram.direction == "right" else []
    for number, (group, nodes) in enumerate(by_group(diagram.nodes).items()):
        boxes = [f"{ids[node.id]} [{_box(node)}]" for node in nodes]
        frame = [f"subgraph cluster{number} {{", f'  label={_label(group)} color="#cbd5e1"']
        lines += [*frame, *indented(boxes), "}"] if group else boxes
    for layer in sorted({node.layer for node in diagram.nodes if node.layer}):
        lines.append(
            f"{{rank=same {' '.join(ids[node.id] for node in diagram.nodes if node.layer == layer)}}}"
        )
    layers = {node.id: node.layer for node in diagram.nodes}
    lines += [_arrow(edge, ids, layers) for edge in diagram.edges]
    return _document(lines)


def classes(diagram: ClassDiagram) -> list[str]:
    ids = short_ids(item.id for item in diagram.classes)
    lines = ["rankdir=LR", 'node [shape=plain style=""]']
    lines += [f"{ids[item.id]} [label=<{_class(item)}>]" for item in diagram.classes]
    for relation in diagram.relations:
        first, second = (ids[end] for end in relation.ends)
        label = f" label={_label(relation.label)}" if relation.label else ""
        lines.append(f"{first} -> {second} [{_RELATIONS[relation.kind]}{label}]")
    return _document(lines)


def sequence(diagram: SequenceDiagram) -> list[str]:
    """DOT has no such diagram, so every point is pinned to a grid."""
    labels = [
        *(actor.label for actor in diagram.participants),
        *(message.label for message in diagram.messages),
    ]
    width = 0.5 + _INCHES_PER_LETTER * max(len(one_line(label)) for label in labels)
    column = {actor.id: number * width for number, actor in enumerate(diagram.participants)}
    lines, row = ["layout=neato", "splines=line"], 0.5
    for number, message in enumerate(diagram.messages):
        if message.section:
            row += 1.2
            lines.append(_pinned_text(f"s{number}", f"<<b>{_text(message.section)}</b>>", 0, row))
        row += 1
        start, end = column[message.source], column[message.target]
        lines += _message(f"m{number}", start, end, row)
        middle = start + width / 2 * (1 if end >= start else -1)
        lines.append(_pinned_text(f"m{number}", _label(message.label), middle, row - 0.35))
    for number, actor in enumerate(diagram.participants):
        style = _NODES["external" if actor.external else "package"]
        lines.append(f"n{number} [label={_label(actor.label)}{style} {_at(column[actor.id], 0)}]")
        lines.append(_point(f"e{number}", column[actor.id], row + 1))
        lines.append(f"n{number} -> e{number} [dir=none style=dotted]")
    return _document(lines)


def _message(name: str, start: float, end: float, row: float) -> list[str]:
    """A call to oneself is a loop."""
    if start == end:
        return [_point(f"{name}a", start, row - 0.2), f"{name}a -> {name}a"]
    return [_point(f"{name}a", start, row), _point(f"{name}b", end, row), f"{name}a -> {name}b"]


def _point(name: str, x: float, row: float) -> str:
    return f"{name} [shape=point width=0.01 {_at(x, row)}]"


def _pinned_text(name: str, label: str, x: float, row: float) -> str:
    return f"{name} [shape=plain style=filled fillcolor=white fontsize=10 label={label} {_at(x, row)}]"


def _at(x: float, row: float) -> str:
    return f'pos="{x:.2f},{-row * _INCHES_PER_MESSAGE:.2f}!"'


def captioned(source: str, caption: str) -> str:
    text = "<br/>".join(map(_text, caption_lines(caption)))
    return f'{source.removesuffix("}")}  label=<<br/><br/>{text}> fontsize=10 fontcolor="#475569"\n}}'


def _document(lines: list[str]) -> list[str]:
    return ["digraph {", *indented([*_STYLE, *lines]), "}"]


def _box(node: GraphNode) -> str:
    rows = [f"<b>{_text(node.label)}</b>"]
    if detail := "<br/>".join(map(_text, detail_lines(node))):
        rows.append(f'<font point-size="9">{detail}</font>')
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    return f'label=<<table border="0" cellspacing="0">{cells}</table>>{_NODES.get(node.kind, "")}'


def _arrow(edge: Edge, ids: dict[str, str], layers: dict[str, int | None]) -> str:
    """One that points up is written from its head, as Graphviz would otherwise reorder the layers."""
    start, end = layers[edge.source], layers[edge.target]
    points_up = start < end if start and end else edge.kind == "cycle"
    first, second = (edge.target, edge.source) if points_up else (edge.source, edge.target)
    # With no space, its first letter lies on the arrow.
    label = edge.label and f"label=< {_text(edge.label)}>"
    options = ["dir=back" * points_up, _EDGES[edge.kind], label]
    style = " ".join(filter(None, options))
    return f"{ids[first]} -> {ids[second]}" + (f" [{style}]" if style else "")


def _class(item: ClassBox) -> str:
    stereotype = f"«{_text(item.stereotype)}»<br/>" if item.stereotype else ""
    cells = [f'<td bgcolor="#dbeafe">{stereotype}<b>{_text(item.name)}</b></td>']
    cells += [_members(lines) for lines in (field_lines(item), method_lines(item)) if lines]
    rows = "".join(f"<tr>{cell}</tr>" for cell in cells)
    return f'<table border="0" cellborder="1" cellspacing="0" cellpadding="4">{rows}</table>'


def _members(lines: Iterable[str]) -> str:
    text = "<br/>".join(map(_text, lines))
    return f'<td align="left" balign="left"><font point-size="10">{text}</font></td>'


def _label(text: str) -> str:
    return f"<{_text(text)}>"


def _text(text: str) -> str:
    """Even in an HTML label, Graphviz expands escapes such as `\\N`."""
    return html.escape(one_line(text), quote=False).replace("\\", "\\\\").replace("]", "&#93;")
