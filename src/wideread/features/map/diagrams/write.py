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
)
from wideread.features.map.diagrams.text import one_line

Drawable = GraphDiagram | ClassDiagram | SequenceDiagram

_WRITERS = {"mermaid": mermaid, "plantuml": plantuml, "dot": dot}


def write(diagram: Diagram, form: str) -> str:
    """Empty if there is nothing to draw."""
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
    """For a file that stands alone, which must still say what was left out."""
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
        names = {each.id: each.name for each in diagram.classes}
        links = [(each.source, each.target, f"{each.kind} {each.label}") for each in diagram.relations]
    elif isinstance(diagram, SequenceDiagram):
        names = {each.id: each.label for each in diagram.participants}
        links = [(each.source, each.target, each.label) for each in diagram.messages]
    else:
        names = {each.id: each.label for each in diagram.nodes}
        links = [
            (each.source, each.target, each.label + " (cycle)" * (each.kind == "cycle"))
            for each in diagram.edges
        ]
    cells = {key: code_span(one_line(name)) for key, name in names.items()}
    rows = [(cells[source], cells[target], escaped(note)) for source, target, note in links]
    return table(["From", "To", "Note"], rows)
