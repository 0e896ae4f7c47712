"""One call of `architecture_map`: compute the components, cycles and diagrams, then ask a model's opinion."""

from wideread.checks.findings import Opinion, ReplyForm
from wideread.code.architecture.components import Components, Structure
from wideread.features.map import describe
from wideread.features.map.architecture.cycles import SEVERITIES, Cycle, find_cycles
from wideread.features.map.architecture.import_diagrams import component_diagram, dependency_diagram
from wideread.features.map.diagrams.model import Diagram
from wideread.features.map.diagrams.write import write
from wideread.features.map.wire import (
    ArchitectureMap,
    ClosingImport,
    Component,
    DesignFinding,
    DiagramType,
    ImportCycle,
    MapRequest,
    WrittenDiagram,
)
from wideread.index.index import Index
from wideread.languages import has_scopes
from wideread.toolkit.analysis import Interpreter
from wideread.toolkit.call import Call
from wideread.toolkit.interpreting import Brief
from wideread.workspace.roots import Target

_MOST_MEMBERS = 40
_MOST_IMPORTS = 12
_MOST_SUBJECTS = 40
_MOST_PREFERRED_FILES = 200
_JOB = (
    "Explain this project's architecture to a newcomer: what it does and how its components work together. "
    "Describe each component listed in the facts. Report only faults of design: code in the wrong component, "
    "a layer that is bypassed, or coupling that imports do not show."
)


def architecture_map(request: MapRequest, call: Call) -> ArchitectureMap:
    interpreter = Interpreter(request, call)
    around_file, followed = _around_file(request, call) if call.target.path.is_file() else (None, {})
    with call.read(request) as index:
        structure = around_file if around_file and index.snapshot.files else Structure.of(index)
        components = Components.of(structure, request.granularity)
        cycles = find_cycles(components)
        summary = describe.summary(components, cycles)
        diagrams = [
            _written(kind, followed.get(kind) or _diagram(kind, request, components, index), request)
            for kind in dict.fromkeys(request.diagram_types)
        ]
        listed = describe.components(components, index.snapshot, request.include_external)
        interpretation = interpreter.run(index, _brief(summary, components, cycles, listed, index))
    opinion = interpretation.opinion
    return ArchitectureMap.model_validate(
        {
            "summary": summary,
            "diagrams": diagrams,
            "layers": describe.layers(components),
            "cycles": list(map(_cycle, cycles)),
            "findings": _findings(opinion),
            "unchecked": describe.unchecked(structure),
            "components": [_with_comment(component, opinion) for component in listed],
            **interpretation.shared_fields,
        }
    )


def _around_file(request: MapRequest, call: Call) -> tuple[Structure | None, dict[str, Diagram]]:
    """One file has no graph of its own, so its imports and its calls are followed through the root."""
    root, start = call.target.root, call.target.name
    with call.aside(Target(root, root)).read(request) as whole:
        graph = whole.imports
        if start not in graph.imports:
            return None, {}
        kinds = [kind for kind in ("sequence", "flow") if kind in request.diagram_types and has_scopes(start)]
        followed: dict[str, Diagram] = {kind: _calls(kind, request, whole, start) for kind in kinds}
    call.notes.append("The target's imports were followed through the rest of the root.")
    return Structure.reached_from(start, graph, request.depth), followed


def _written(kind: DiagramType, diagram: Diagram, request: MapRequest) -> WrittenDiagram:
    form = request.output_format
    return WrittenDiagram(
        type=kind, format=form, content=write(diagram, form), description=diagram.description
    )


def _diagram(kind: DiagramType, request: MapRequest, components: Components, index: Index) -> Diagram:
    if kind == "component":
        return component_diagram(components, index.snapshot, request.include_external)
    if kind == "dependency":
        return dependency_diagram(components, request.depth, request.include_external)
    if kind in ("sequence", "flow"):
        return _calls(kind, request, index)
    from wideread.features.map import views  # The default diagrams need none of its parsers.

    make = views.class_diagram if kind == "class" else views.deployment_diagram
    return make(index, request.depth, request.include_external)


def _calls(kind: str, request: MapRequest, index: Index, start: str = "") -> Diagram:
    from wideread.features.map import views

    make = views.sequence_diagram if kind == "sequence" else views.flow_diagram
    return make(index, request.depth, request.include_external, start)


def _cycle(cycle: Cycle) -> ImportCycle:
    return ImportCycle(
        level=cycle.level,
        severity=cycle.severity,
        size=len(cycle.members),
        members=cycle.members[:_MOST_MEMBERS],
        length=len(cycle.imports),
        imports=[
            ClosingImport(path=edge.path, line=edge.line, target=edge.target, text=edge.text)
            for edge in cycle.imports[:_MOST_IMPORTS]
        ],
    )


def _brief(
    summary: str, components: Components, cycles: list[Cycle], listed: list[Component], index: Index
) -> Brief:
    links, layer = components.structure.links, components.layer_of
    # The best file of each component comes before the second best of any.
    ranked = {
        name: sorted(components.parts[name].files, key=lambda path: -links[path])
        for name in components.source
    }
    subjects = sorted(ranked, key=lambda name: -links[ranked[name][0]])[:_MOST_SUBJECTS]
    places = sorted((place, path) for name in subjects for place, path in enumerate(ranked[name]))
    facts = [
        summary,
        *(
            f"Component {part.name} (layer {layer[part.name]}) imports: {', '.join(part.dependencies) or 'nothing'}"
            if part.name in layer
            else f"Component {part.name}: its imports were not read"
            for part in listed
            if part.name in subjects
        ),
        *(f"Cycle: {' -> '.join(edge.path for edge in cycle.imports[:_MOST_IMPORTS])}" for cycle in cycles),
    ]
    form = ReplyForm(
        ("layering", "coupling", "cohesion"),
        SEVERITIES,
        {},
        "what that component is for, in a sentence",
        subjects,
    )
    paths = [path for _, path in places if path in index.snapshot.files]
    return Brief(_JOB, "\n".join(facts), form, paths[:_MOST_PREFERRED_FILES])


def _with_comment(component: Component, opinion: Opinion) -> Component:
    if comment := opinion.comments.get(component.name):
        return component.model_copy(update={"description": comment, "description_source": "model"})
    return component


def _findings(opinion: Opinion) -> list[DesignFinding]:
    return [
        DesignFinding(
            type=finding.type,
            severity=finding.severity,
            location=finding.place.path,
            line=finding.place.line,
            title=finding.title,
            message=finding.message,
            suggestion=finding.suggestion,
        )
        for finding in opinion.findings
    ]
