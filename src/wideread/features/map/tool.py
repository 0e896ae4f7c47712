"""`architecture_map`: components, layers, cycles and diagrams, computed from the code."""

from pathlib import PurePath
from typing import Any

from wideread.domain.errors import Cause, WidereadError
from wideread.features.map.render import render, report
from wideread.features.map.wire import ArchitectureMap, MapRequest
from wideread.index.hints import Role, hinted_role
from wideread.toolkit.call import Call
from wideread.toolkit.record import Report, Tool

_PICTURES = ("svg", "png", "pdf")
_FORMATS = dict.fromkeys([*_PICTURES, "dot", "gv"], "dot") | {"mmd": "mermaid", "puml": "plantuml"}


def arguments_for_file(file: str) -> dict[str, Any]:
    """Return the arguments that `-o` implies if it names a picture or a diagram's source."""
    from wideread.features.map.diagrams.picture import graphviz

    kind = _kind(file)
    if kind in _PICTURES:
        graphviz()  # Its absence should be told before the work, which may cost a model's tokens.
    return {"outputFormat": _FORMATS[kind], "diagramTypes": ["component"]} if kind in _FORMATS else {}


def export(result: ArchitectureMap, file: str) -> bytes:
    """Return the result's one diagram as a picture or as source, as the file's name asks."""
    from wideread.features.map.diagrams.picture import draw
    from wideread.features.map.diagrams.write import captioned

    kind = _kind(file)
    if len(result.diagrams) != 1:
        message = f"A .{kind} file holds one diagram. Give --diagram-types once, or name a .md file."
        raise WidereadError(Cause.INVALID_ARGUMENT, message)
    [diagram] = result.diagrams
    if diagram.format != _FORMATS[kind]:
        message = f"A .{kind} file cannot be made from {diagram.format}. Leave out --output-format."
        raise WidereadError(Cause.INVALID_ARGUMENT, message)
    if not diagram.content:
        raise WidereadError(Cause.INVALID_TARGET, f"There is nothing to draw. {diagram.description}")
    source = captioned(diagram.content, diagram.format, diagram.description)
    return draw(source, kind) if kind in _PICTURES else f"{source}\n".encode()


def _kind(file: str) -> str:
    return PurePath(file).suffix.lower().removeprefix(".")


def _run(request: MapRequest, call: Call) -> ArchitectureMap:
    from wideread.features.map.run import architecture_map

    return architecture_map(request, call)


TOOL = Tool(
    name="architecture_map",
    command="map",
    summary="Map the components, layers and import cycles, with diagrams. Computed: needs no model.",
    request=MapRequest,
    result=ArchitectureMap,
    run=_run,
    render=render,
    main_argument="target",
    level=2,
    relevant=lambda survey: survey.has(lambda path: hinted_role(path) in (Role.SOURCE, Role.TEST)),
    keywords=(
        "architect*",
        "diagram*",
        "structure*",
        "component*",
        "module*",
        "dependenc*",
        "layer*",
        "design*",
        "cycle*",
        "circular",
    ),
    report=Report(
        severities=("low", "medium", "high"),
        found=lambda result: [cycle.severity for cycle in result.cycles],
        unchecked=lambda result: result.unchecked,
        markdown=report,
        output_help="A .svg, .png or .pdf is drawn by Graphviz; a .mmd, .dot or .puml holds the diagram alone.",
        arguments_for_file=arguments_for_file,
        export=export,
    ),
)
