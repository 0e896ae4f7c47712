"""Every kind of diagram in every format, drawn by the real programs. Each name must come out as it went in."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.features.map.awkward import NAMES, PROJECT, TYPES
from tests.real.conformance_setup import path_with_node
from tests.real.diagrams_setup import MERMAID, PROGRAMS
from wideread.domain.markdown import FENCED_BLOCK
from wideread.features.map.diagrams import model
from wideread.features.map.diagrams.write import captioned, write

FORMATS = ["mermaid", "markdown", "dot", "plantuml"]
NODE_KINDS = ["plain", "package", "entry", "external", "store", "folded"]
EDGE_KINDS = ["plain", "strong", "weak", "cycle"]


@pytest.fixture
def drawn(tmp_path):
    """The text in the picture of each source."""
    environment = {
        "PATH": f"{PROGRAMS}{os.pathsep}{path_with_node()}",
        "HOME": str(tmp_path),
        "LC_ALL": "C.UTF-8",
    }

    def run(*command, cwd=tmp_path, given=""):
        done = subprocess.run(
            command, cwd=cwd, env=environment, input=given, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    def drawn(form, sources):
        if form == "markdown":
            form, sources = (
                "mermaid",
                ["\n".join(FENCED_BLOCK.search(each)[0].split("\n")[1:-1]) for each in sources],
            )
        if form == "mermaid":
            script = Path(__file__).with_name("mermaid_text.mjs").read_text(encoding="utf-8")
            return json.loads(
                run("node", "--input-type=module", "--eval", script, cwd=MERMAID, given=json.dumps(sources))
            )
        names = [f"d{number}" for number in range(len(sources))]
        for name, source in zip(names, sources, strict=True):
            (tmp_path / name).write_text(source, encoding="utf-8")
        run(
            *(["dot", "-O"] if form == "dot" else ["plantuml", "-charset", "UTF-8"]),
            "-tsvg" if form == "plantuml" else "-Tsvg",
            *names,
        )
        pictures = (ElementTree.parse(tmp_path / f"{name}.svg") for name in names)
        return [
            "".join("".join(text.itertext()) for text in each.iterfind(".//{*}text")) for each in pictures
        ]

    return drawn


def with_name_everywhere(name):
    """Each diagram, and how many times it shows the name."""
    nodes = [model.GraphNode(kind, name, name, kind, name * (kind == "store")) for kind in NODE_KINDS]
    edges = [
        model.Edge("plain", target, name, kind)
        for target, kind in zip(NODE_KINDS[1:], EDGE_KINDS, strict=False)
    ]
    classes = [model.ClassBox(name, name, name, [name], [f"{name}()"], 2), model.ClassBox("base", name)]
    relations = [model.Relation(name, "base", kind, name) for kind in ("extends", "implements", "has")]
    participants = [model.Participant(name, name), model.Participant("other", name, external=True)]
    messages = [model.CallArrow(name, "other", name, name), model.CallArrow(name, name, name)]
    return [
        (model.GraphDiagram("", nodes, edges), 17),
        (model.ClassDiagram("", classes, relations), 8),
        (model.SequenceDiagram("", participants, messages), 5),
    ]


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("form", FORMATS)
def test_awkward_names_are_shown_as_they_are(drawn, form):
    cases = [(name, *case) for name in NAMES for case in with_name_everywhere(name)]
    texts = drawn(form, [write(diagram, form) for _, diagram, _ in cases])
    changed = [
        (name, type(diagram).__name__, text)
        for (name, diagram, times), text in zip(cases, texts, strict=True)
        if squeezed(text).count(squeezed(name)) < times
    ]
    assert not changed, "\n".join(map(str, changed))


@pytest.mark.parametrize("form", FORMATS)
def test_every_type_is_drawn_for_a_project(project, drawn, form):
    result = project.write(PROJECT).call(
        "architecture_map", diagramTypes=TYPES, outputFormat=form, includeExternal=True
    )
    texts = dict(zip(TYPES, drawn(form, [each["content"] for each in result["diagrams"]]), strict=True))
    expected = ["[id] (old)/a b#1;.ts", "données.py", "open_shop", "Shop", "open_shop", "postgres"]
    for kind, word in zip(TYPES, expected, strict=True):
        assert squeezed(word) in squeezed(texts[kind]), kind


@pytest.mark.parametrize("form", ["mermaid", "dot", "plantuml"])
def test_a_caption_may_hold_any_name(drawn, form):
    caption = " ".join([*NAMES, '%%{init: {"theme": }}%%', "The end."])
    sources = [captioned(write(diagram, form), form, caption) for diagram, _ in with_name_everywhere("plain")]
    assert all(
        ("plain" if form == "mermaid" else "Theend.") in squeezed(text) for text in drawn(form, sources)
    )


@pytest.mark.parametrize(("name", "mark"), [("map.svg", b"<svg"), ("map.PNG", b"PNG"), ("map.pdf", b"%PDF")])
def test_the_command_draws_a_picture(project, name, mark):
    done = project.write(PROJECT).cli("map", "-o", name, env=os.environ | {"PATH": str(PROGRAMS)})
    assert done.returncode == 0, done.stderr
    assert mark in (project.root / name).read_bytes()[:500]
