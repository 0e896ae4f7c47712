"""Files that import each other as they load. Only in Python and JavaScript can that leave a name undefined."""

from collections.abc import Iterable, Iterator

from wideread.code.graphs import shortest_cycle, strongly_connected
from wideread.features.analyze.codebase import Codebase
from wideread.features.analyze.findings.kinds import Finding, Kind, at
from wideread.index.imports.graph import Import
from wideread.languages import runs_on_load

CYCLE = Kind(
    "import-cycle",
    "patterns",
    "Move what they share to a module that imports neither.",
    "Break the import cycles",
    "medium",
)
_STEPS_SHOWN = 5

_Graph = dict[str, dict[str, Import]]


def find_cycles(codebase: Codebase) -> Iterator[Finding]:
    """The map rates these high."""
    graph = _graph(filter(_is_run_at_once, codebase.edges))
    for group in _tangles(graph):
        cycle = shortest_cycle(graph, min(group), set(group))
        steps = " → ".join([*cycle[:_STEPS_SHOWN], *["..."] * (len(cycle) > _STEPS_SHOWN), cycle[0]])
        message = f"{len(group):,} files import each other as they load: {steps}."
        yield Finding(CYCLE, "error", at(cycle[0], graph[cycle[0]][cycle[1]].line), message)


def _is_run_at_once(each: Import) -> bool:
    is_run = not each.path.endswith((".pyi", ".d.ts"))
    return each.is_firm and is_run and runs_on_load(each.path)


def _graph(imports: Iterable[Import]) -> _Graph:
    graph: _Graph = {}
    for each in imports:
        graph.setdefault(each.path, {}).setdefault(each.target, each)
    return graph


def _tangles(graph: _Graph) -> list[list[str]]:
    groups = (group for group in strongly_connected(graph) if len(group) > 1)
    return sorted(groups, key=lambda group: (-len(group), min(group)))
