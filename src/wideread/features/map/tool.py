"""`architecture_map`: components, layers, cycles and diagrams, computed from the code."""

from wideread.features.map.files import arguments_for_file, export
from wideread.features.map.render import render, report
from wideread.features.map.wire import ArchitectureMap, MapRequest
from wideread.index.hints import Role, hinted_role
from wideread.toolkit.call import Call
from wideread.toolkit.record import Report, Tool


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
