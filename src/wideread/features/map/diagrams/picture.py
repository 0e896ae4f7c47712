"""Drawing DOT with the user's Graphviz."""

import os
import tempfile
from pathlib import Path

from wideread.domain.errors import Cause, WidereadError
from wideread.process import find_program, output_of

MOST_SECONDS = 60


def graphviz() -> str:
    if program := find_program("dot"):
        return program
    raise WidereadError(
        Cause.CLI_NOT_INSTALLED,
        "A picture is drawn by Graphviz, and its `dot` program is not on PATH.",
        suggestion="Install Graphviz, or write the diagram as text: name a .mmd, .dot, .puml or .md file.",
    )


def draw(source: str, kind: str) -> bytes:
    """`kind` is svg, png or pdf."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "diagram.dot").write_text(source, encoding="utf-8")
        command = [graphviz(), f"-T{kind}", "diagram.dot"]
        picture = output_of(command, cwd=Path(folder), env=os.environ, timeout=MOST_SECONDS)
    if not picture:
        raise WidereadError(
            Cause.WRITE_FAILED,
            f"Graphviz could not draw the diagram as {kind.upper()}.",
            suggestion=f"Write a .dot file and run `dot -T{kind}` on it to see why.",
        )
    return picture
