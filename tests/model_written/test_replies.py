"""Model-written replies, kept as they came. A model (not Gemini) was given only the rendered prompts for `project/`."""

from pathlib import Path

import pytest

from tests.features.edits.replies import format_a

HERE = Path(__file__).parent


def reply(name):
    return (HERE / "replies" / f"{name}.txt").read_text(encoding="utf-8")


@pytest.fixture
def code(project):
    return project.write({file.stem: file.read_bytes() for file in (HERE / "project").iterdir()})


@pytest.mark.parametrize(("name", "count"), [("ask", 11), ("merge", 2)])
def test_every_citation_is_verified(code, gemini, name, count):
    gemini.replies(reply(name))
    assert [each["status"] for each in code.ask()["citations"]] == ["verified"] * count


@pytest.mark.parametrize(
    ("script", "path", "written"),
    [
        ([reply("edit")], "locks.py", "def __exit__"),
        (
            [format_a("output.py", "random_name(6)", "random_name(8)"), reply("edit-repair")],
            "output.py",
            "token_hex(8)",
        ),
    ],
)
def test_the_edits_apply(code, gemini, script, path, written):
    gemini.replies(*script)
    code.call("apply_edits", id=code.call("propose_edits", request="Change it.")["id"])
    assert written in (code.root / path).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("script", "count"), [([reply("analyze")], 7), (["{'findings': [}", reply("json-repair")], 1)]
)
def test_every_finding_is_kept(code, gemini, script, count):
    gemini.replies(*script)
    result = code.call("codebase_analyze")
    assert (sum(each["source"] == "model" for each in result["findings"]), result["droppedFindings"]) == (
        count,
        0,
    )
