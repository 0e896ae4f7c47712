"""Diagrams in Mermaid's syntax."""

import re

from wideread.features.map.diagrams.model import (
    ClassBox,
    ClassDiagram,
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

# Labels are read as Markdown and as HTML, and `direction TB` is obeyed even between quotes.
_SPECIAL = re.compile(
    r"[^\w ./,()…-]|(?<![^\W_])_|_(?![^\W_])|^-|(?<=\d)[.)](?= )|(?<=direction) |(?<=www)\."
)
_SHAPES = {"entry": "([{}])", "store": "[({})]", "folded": "[[{}]]", "external": "{{{{{}}}}}"}
_ARROWS = {"plain": "-->", "strong": "==>", "weak": "-.->", "cycle": "-->"}
_RELATIONS = {"extends": "<|--", "implements": "<|..", "has": "-->"}


def graph(diagram: GraphDiagram) -> list[str]:
    ids, lines = short_ids(node.id for node in diagram.nodes), []
    for number, (group, nodes) in enumerate(by_group(diagram.nodes).items()):
        boxes = [ids[node.id] + _box(node) for node in nodes]
        lines += [f'subgraph g{number}["{_text(group)}"]', *indented(boxes), "end"] if group else boxes
    for edge in diagram.edges:
        label = f'|"{_text(edge.label)}"|' if edge.label else ""
        lines.append(f"{ids[edge.source]} {_ARROWS[edge.kind]}{label} {ids[edge.target]}")
    if red := [str(number) for number, edge in enumerate(diagram.edges) if edge.kind == "cycle"]:
        lines.append(f"linkStyle {','.join(red)} stroke:red")
    return [f"flowchart {'TD' if diagram.direction == 'down' else 'LR'}", *indented(lines)]


def classes(diagram: ClassDiagram) -> list[str]:
    ids = short_ids(item.id for item in diagram.classes)
    lines = [line for item in diagram.classes for line in _class(ids[item.id], item)]
    for relation in diagram.relations:
        upper, lower = (ids[end] for end in relation.ends)
        label = f" : {_text(relation.label)}" if relation.label else ""
        lines.append(f"{upper} {_RELATIONS[relation.kind]} {lower}{label}")
    return ["classDiagram", *indented(lines)]


def sequence(diagram: SequenceDiagram) -> list[str]:
    ids = short_ids(actor.id for actor in diagram.participants)
    lines = [f"participant {ids[actor.id]} as {_text(actor.label)}" for actor in diagram.participants]
    for message in diagram.messages:
        if message.section:
            lines.append(f"Note over n1,n{len(ids)}: {_text(message.section)}")
        lines.append(f"{ids[message.source]}->>{ids[message.target]}: {_text(message.label)}")
    return ["sequenceDiagram", *indented(lines)]


def captioned(source: str, caption: str) -> str:
    """As comments, in which only a `%%{` directive has a meaning."""
    return "\n".join(
        [source, *(f"%% {one_line(line).replace('%{', '% {')}" for line in caption_lines(caption))]
    )


def _box(node: GraphNode) -> str:
    label = "<br/>".join(map(_text, [node.label, *detail_lines(node)]))
    return _SHAPES.get(node.kind, "[{}]").format(f'"{label}"')


def _class(name: str, item: ClassBox) -> list[str]:
    # Brackets are what tells a method from a field.
    body = [
        *([f"<<{_text(item.stereotype)}>>"] if item.stereotype else []),
        *(_text(line).replace("(", "#40;").replace(")", "#41;") for line in field_lines(item)),
        *map(_text, method_lines(item)),
    ]
    head = f'class {name}["{_text(item.name)}"]'
    return [f"{head} {{", *indented(body), "}"] if body else [head]


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda found: f"#{ord(found[0])};", one_line(text))
