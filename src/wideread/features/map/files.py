"""The files that `-o` can write besides a report: a picture, or one diagram's source."""

from pathlib import PurePath
from typing import Any

from wideread.domain.errors import Cause, WidereadError
from wideread.features.map.wire import ArchitectureMap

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
