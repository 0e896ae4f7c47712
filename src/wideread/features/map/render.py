"""An architecture map as Markdown."""

from wideread.domain.markdown import code_block, code_span, escaped, table
from wideread.domain.text import counted, some_of
from wideread.features.map.wire import ArchitectureMap, ImportCycle, WrittenDiagram

_MOST_COMPONENTS = 40
_MOST_CYCLES = 10


def render(result: ArchitectureMap) -> str:
    return _document(result, _MOST_COMPONENTS, _MOST_CYCLES)


def report(result: ArchitectureMap) -> str:
    return _document(result, len(result.components), len(result.cycles))


def _document(result: ArchitectureMap, most_components: int, most_cycles: int) -> str:
    cycles = [*map(_cycle, result.cycles[:most_cycles]), *_more(len(result.cycles) - most_cycles, "cycle")]
    findings = [
        f"- **{escaped(finding.title)}** ({finding.severity}), {code_span(f'{finding.location}:{finding.line}')}: "
        f"{escaped(finding.message)} {escaped(finding.suggestion)}"
        for finding in result.findings
    ]
    sections = [
        ("The model's explanation", [result.explanation or ""]),
        *((f"{diagram.type.capitalize()} diagram", _diagram(diagram)) for diagram in result.diagrams),
        ("Components", _components(result, most_components)),
        ("Cycles", cycles),
        ("The model's findings", ["\n".join(findings)]),
    ]
    blocks = [block for title, body in sections if any(body) for block in (f"## {title}", *body) if block]
    return "\n\n".join(["# Architecture", escaped(result.summary), *blocks])


def _diagram(diagram: WrittenDiagram) -> list[str]:
    is_bare = diagram.format == "markdown" or not diagram.content
    return [
        escaped(diagram.description),
        diagram.content if is_bare else code_block(diagram.content, diagram.format),
    ]


def _components(result: ArchitectureMap, most: int) -> list[str]:
    layer_of = {
        name: number for number, layer in enumerate(result.layers[::-1], 1) for name in layer.components
    }
    rows = [
        (
            layer_of.get(component.name),
            code_span(component.name),
            len(component.dependencies) if component.dependencies or component.name in layer_of else None,
            escaped(component.description) + " *(model)*" * bool(component.description_source),
        )
        for component in result.components[:most]
    ]
    return [
        table(["Layer", "Component", "Imports", "About"], rows),
        *_more(len(result.components) - most, "component"),
    ]


def _cycle(cycle: ImportCycle) -> str:
    members = some_of(list(map(code_span, cycle.members[:4])))
    members += f" and {cycle.size - 4:,} more" * (cycle.size > 4)
    steps = [f"- {code_span(f'{step.path}:{step.line}')}: {code_span(step.text)}" for step in cycle.imports]
    steps += [f"- and {cycle.length - len(steps):,} more"] * (cycle.length > len(steps))
    return "\n".join(
        [f"**{counted(cycle.size, cycle.level)}** ({cycle.severity}): {members}. One way round:", "", *steps]
    )


def _more(count: int, noun: str) -> list[str]:
    return [f"Not shown: {counted(count, noun)}. `--format markdown` lists all."] if count > 0 else []
