"""The arguments and the result of `architecture_map`."""

from typing import Literal

from pydantic import Field

from wideread.domain.results import Wire, absent_when_none
from wideread.toolkit.analysis import Analysis
from wideread.toolkit.requests import Modelled

DiagramType = Literal["component", "dependency", "sequence", "class", "flow", "deployment"]
DiagramFormat = Literal["mermaid", "plantuml", "dot", "json", "markdown"]


class MapRequest(Modelled):
    """The arguments of `architecture_map`."""

    output_format: DiagramFormat = Field("mermaid", description="Of the diagrams.")
    diagram_types: list[DiagramType] = Field(
        ["component", "dependency"], description="Also sequence, class, flow, deployment."
    )
    include_external: bool = Field(False, description="Also show what lies outside the target.")
    depth: int = Field(3, ge=1, le=10, description="Imports or calls to follow, 1 to 10.")
    granularity: Literal["auto", "package", "file"] = Field("auto", description="What a component is.")


class WrittenDiagram(Wire):
    """A diagram as text, in the format that was asked for."""

    type: DiagramType
    format: DiagramFormat
    content: str = Field(description="Empty if there is nothing to draw from.")
    description: str = Field(
        description="How to read it, and what was folded or left out; or why it is empty."
    )


class Component(Wire):
    """A file, a folder or an outside package, with what it imports."""

    name: str
    path: str = Field(description="Empty for an external package.")
    type: Literal["file", "package", "group", "test", "external", "outside"] = Field(
        description="A group is files that had no room of their own. Outside is the project beyond the target."
    )
    dependencies: list[str] = Field(description="The components that it imports, in any way.")
    description: str
    description_source: Literal["model"] | None = absent_when_none("Set if a model wrote the description.")


class Layer(Wire):
    """The components at one height of the import graph."""

    name: str
    components: list[str]


class ClosingImport(Wire):
    """An import statement that is one step of a cycle."""

    path: str
    line: int
    target: str
    text: str


class ImportCycle(Wire):
    """Files or components that all reach each other through imports."""

    level: Literal["file", "component"]
    severity: Literal["low", "medium", "high"]
    size: int = Field(description="How many files or components all reach each other.")
    members: list[str] = Field(description="The first 40 of them.")
    length: int = Field(description="How many imports one way round takes.")
    imports: list[ClosingImport] = Field(description="The first 12 of those.")


class DesignFinding(Wire):
    """A fault of design that a model found."""

    type: str
    severity: str
    location: str
    line: int
    title: str
    message: str
    suggestion: str
    source: Literal["model"] = "model"


class ArchitectureMap(Analysis):
    """The result of `architecture_map`."""

    summary: str
    diagrams: list[WrittenDiagram]
    layers: list[Layer] = Field(description="From the top. Tests and unread code are in none.")
    cycles: list[ImportCycle] = Field(description="Without type-only and deferred imports; the worst first.")
    findings: list[DesignFinding] = Field(description="A model's, each checked against the named file.")
    unchecked: list[str] = Field(description="Where a cycle could have been missed.")
    components: list[Component] = Field(
        description="The target's whole graph, whatever a diagram leaves out."
    )
