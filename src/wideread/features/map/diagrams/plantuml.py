"""Diagrams in PlantUML's syntax."""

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

# A doubled sign is markup, and a leading one a list, a rule or a member's visibility.
_SPECIAL = re.compile(r"[^\w ./,()…-]|([_./-])(?=\1)|^[-.(]")
_SHAPES = {
    "package": "component",
    "entry": "card",
    "external": "cloud",
    "store": "database",
    "folded": "collections",
}
_ARROWS = {"plain": "-->", "strong": "-[bold]->", "weak": "..>", "cycle": "-[#red,norank]->"}
_RELATIONS = {"extends": "<|--", "implements": "<|..", "has": "-->"}


def graph(diagram: GraphDiagram) -> list[str]:
    ids = short_ids(node.id for node in diagram.nodes)
    lines = ["left to right direction"] if diagram.direction == "right" else []
    for number, (group, nodes) in enumerate(by_group(diagram.nodes).items()):
        boxes = [f"{_box(node)} as {ids[node.id]}" for node in nodes]
        lines += [f'frame "{_text(group)}" as g{number} {{', *indented(boxes), "}"] if group else boxes
    for edge in diagram.edges:
        lines.append(f"{ids[edge.source]} {_ARROWS[edge.kind]} {ids[edge.target]}{_label(edge.label)}")
    return _document(lines)


def classes(diagram: ClassDiagram) -> list[str]:
    ids = short_ids(item.id for item in diagram.classes)
    lines = ["hide empty members", *(line for item in diagram.classes for line in _class(ids[item.id], item))]
    for relation in diagram.relations:
        upper, lower = (ids[end] for end in relation.ends)
        lines.append(f"{upper} {_RELATIONS[relation.kind]} {lower}{_label(relation.label)}")
    return _document(lines)


def sequence(diagram: SequenceDiagram) -> list[str]:
    ids = short_ids(actor.id for actor in diagram.participants)
    lines = [f'participant "{_text(actor.label)}" as {ids[actor.id]}' for actor in diagram.participants]
    for message in diagram.messages:
        if message.section:
            lines.append(f"== {_text(message.section)} ==")
        lines.append(f"{ids[message.source]} -> {ids[message.target]}{_label(message.label)}")
    return _document(lines)


def captioned(source: str, caption: str) -> str:
    text = "\\n".join(map(_text, caption_lines(caption)))
    return f"{source.removesuffix('@enduml')}caption {text}\n@enduml"


def _document(lines: list[str]) -> list[str]:
    return ["@startuml", *lines, "@enduml"]


def _box(node: GraphNode) -> str:
    label = "\\n".join(map(_text, [node.label, *detail_lines(node)]))
    return f'{_SHAPES.get(node.kind, "rectangle")} "{label}"'


def _class(name: str, item: ClassBox) -> list[str]:
    # As PlantUML's own stereotypes cannot hold an escape, it goes in the title.
    stereotype = f"«{_text(item.stereotype)}»\\n" if item.stereotype else ""
    # An escape at the very end would be taken for type parameters.
    title = re.sub(">$", "> ", stereotype + _text(item.name))
    body = [
        *(f"{{field}} {_text(line)}" for line in field_lines(item)),
        *(f"{{method}} {_text(line)}" for line in method_lines(item)),
    ]
    return [f'class "{title}" as {name} {{', *indented(body), "}"]


def _label(text: str) -> str:
    return f" : {_text(text)}" if text else ""


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda found: f"<U+{ord(found[0]):04X}>", one_line(text))
