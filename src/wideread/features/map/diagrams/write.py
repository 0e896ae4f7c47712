"""A diagram as text, in any of the formats."""

from dataclasses import asdict

from wideread.domain.markdown import code_block, code_span, escaped, table
from wideread.domain.text import to_json
from wideread.features.map.diagrams import dot, mermaid, plantuml
from wideread.features.map.diagrams.model import (
    ClassDiagram,
    Diagram,
    EmptyDiagram,
    GraphDiagram,
    SequenceDiagram,
    one_line,
)

Drawable = GraphDiagram | ClassDiagram | SequenceDiagram

_WRITERS = {"mermaid": mermaid, "plantuml": plantuml, "dot": dot}


def write(diagram: Diagram, form: str) -> str:
    """Return the diagram's text, which is empty if there is nothing to draw."""
    if isinstance(diagram, EmptyDiagram):
        return ""
    if form == "json":
        return to_json(asdict(diagram, dict_factory=_wire_fields))
    if form == "markdown":
        return f"{code_block(write(diagram, 'mermaid'), 'mermaid')}\n\n{_links(diagram)}".rstrip()
    writer = _WRITERS[form]
    if isinstance(diagram, ClassDiagram):
        return "\n".join(writer.classes(diagram))
    if isinstance(diagram, SequenceDiagram):
        return "\n".join(writer.sequence(diagram))
    return "\n".join(writer.graph(diagram))


def captioned(source: str, form: str, caption: str) -> str:
    """Add a caption to a diagram that stands alone in a file, to say what was left out."""
    return str(_WRITERS[form].captioned(source, caption))


def _wire_fields(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {
        "moreMembers" if name == "more_members" else name: value
        for name, value in fields
        if name != "description" and value not in ("", None)
    }


def _links(diagram: Drawable) -> str:
    """The arrows as a table, for wherever Mermaid is not drawn."""
    if isinstance(diagram, ClassDiagram):
        names = {box.id: box.name for box in diagram.classes}
        links = [(link.source, link.target, f"{link.kind} {link.label}") for link in diagram.relations]
    elif isinstance(diagram, SequenceDiagram):
        names = {actor.id: actor.label for actor in diagram.participants}
        links = [(message.source, message.target, message.label) for message in diagram.messages]
    else:
        names = {node.id: node.label for node in diagram.nodes}
        links = [
            (edge.source, edge.target, edge.label + " (cycle)" * (edge.kind == "cycle"))
            for edge in diagram.edges
        ]
    cells = {key: code_span(one_line(name)) for key, name in names.items()}
    rows = [(cells[source], cells[target], escaped(note)) for source, target, note in links]
    return table(["From", "To", "Note"], rows)
