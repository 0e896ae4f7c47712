import pytest
from mcp import Client

from tests.features.edits.killing import files, kill_at
from tests.features.edits.test_applying import AFTER, BEFORE, REPLY


@pytest.fixture
def proposal(project, propose):
    project.write(BEFORE)
    return propose(REPLY)["id"]


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("tools", "guarded", "expected"),
    [
        ("all", False, BEFORE),
        ("all", True, AFTER),
        ("all,apply_edits", True, AFTER),
        ("all,undo_edits", True, BEFORE),
    ],
)
async def test_an_agent_undoes_where_it_may_write(project, proposal, tools, guarded, expected):
    applied = project.call("apply_edits", id=proposal)["id"]
    async with Client(project.server(tools, guarded=guarded)) as client:
        result = await client.call_tool("undo_edits", {"id": applied})
    assert (result.is_error, files(project)) == (expected == AFTER, expected)


def test_it_reverts_an_interrupted_apply(project, proposal):
    kill_at(project, 3, "apply", proposal)
    assert project.call("undo_edits", id=proposal)["left"] == []
    assert files(project) == BEFORE


def test_a_file_that_has_been_hidden_is_left_to_the_user(project, proposal):
    project.call("apply_edits", id=proposal)
    error = project.write({".aiexclude": "c.txt"}).error("undo_edits", id=proposal)
    assert "now hides c.txt" in error["message"]
    assert files(project) == AFTER | {".aiexclude": "c.txt"}
    assert project.command("undo", proposal).returncode == 0


def test_other_writes_are_left_to_the_user(project):
    saved = project.call("create_analysis_mode", expertiseHint="Look at fruit.", withAi=False, saveAs="fruit")
    set_up = project.command("setup", "claude-code").stdout.split()[-1]
    for undo_id in (saved["id"], set_up):
        assert project.error("undo_edits", id=undo_id)["type"] == "NOT_ALLOWED"
        assert project.command("undo", undo_id).returncode == 0


@pytest.mark.anyio
async def test_help_leads_an_agent_to_it(project):
    async with Client(project.server("lean")) as client:
        result = await client.call_tool("help", {"query": "undo"})
    assert [tool["name"] for tool in result.structured_content["tools"]] == ["undo_edits"]
