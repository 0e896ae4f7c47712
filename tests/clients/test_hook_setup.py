"""`wideread setup CLIENT --hook`."""

import json
import re
import shlex
import subprocess

import pytest
from click.testing import CliRunner

from wideread.cli.main import wideread
from wideread.clients.hooks import HOOK_FILES

THEIRS = """{
\t"model": "opus", // theirs
\t"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt 'a"}]}]}
}
"""


@pytest.fixture
def setup(project, tmp_path, monkeypatch):
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ("CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return lambda *arguments: CliRunner().invoke(wideread, ["setup", *arguments], catch_exceptions=False)


def files(project):
    return {
        str(each.relative_to(project.root)): each.read_bytes()
        for each in project.root.rglob("*")
        if each.is_file()
    }


def hooks(project, client):
    return json.loads((project.root / HOOK_FILES[client]).read_bytes())


@pytest.mark.parametrize("client", ["claude-code", "cursor"])
@pytest.mark.posix
def test_the_written_command_works_in_a_shell(project, setup, client):
    project.write({"it's $(x)/a.md": "Orders are stored in MongoDB.\n"})
    assert setup(client, "--hook", "--auto-load", "--pattern", "it's $(x)/*.md").exit_code == 0
    ((entry,),) = hooks(project, client)["hooks"].values()
    command = entry.get("hooks", [entry])[0]["command"]
    event = json.dumps({"tool_input": {"file_path": "it's $(x)/a.md"}})
    ran = subprocess.run(["sh", "-c", command], input=event, capture_output=True, text=True, check=True)
    assert "- mongodb: " in ran.stdout
    assert b'"mongodb"' in files(project)[".cursor/mcp.json" if client == "cursor" else ".mcp.json"]


@pytest.mark.parametrize("pattern", ["rfcs/*.md", "rfcs/"])
def test_a_pattern_that_begins_with_the_root_is_made_relative(project, setup, pattern):
    setup("cursor", "--hook", "--pattern", f"{project.root}/{pattern}")
    assert shlex.split(hooks(project, "cursor")["hooks"]["postToolUse"][0]["command"])[-1] == pattern


@pytest.mark.parametrize("options", [[], ["--auto-load"]])
def test_kiro_prompts_the_agent_on_create_and_save(project, setup, options):
    setup("kiro", "--hook", *options)
    written = hooks(project, "kiro")
    assert written["version"] == "v1"
    assert [each["trigger"] for each in written["hooks"]] == ["PostFileCreate", "PostFileSave"]
    for each in written["hooks"]:
        assert re.search(each["matcher"], r"C:\p\.kiro\specs\a\design.md")
        assert not re.search(each["matcher"], ".kiro/specs/a/tasks.md")
        assert "recommend_servers" in each["action"]["prompt"]
        assert ("only if the user agrees" in each["action"]["prompt"]) == (not options)


@pytest.mark.parametrize("client", HOOK_FILES)
def test_a_hook_is_never_overwritten_and_goes_with_remove(project, setup, client):
    setup(client, "--hook")
    before = files(project)
    assert "already has a design hook" in setup(client, "--hook", "--auto-load").output
    assert files(project) == before
    setup(client, "--remove")
    assert files(project) == {}


def test_other_hooks_survive_and_undo_reverts(project, setup):
    before = files(project.write({".claude/settings.json": THEIRS}))
    undo_id = json.loads(setup("claude-code", "--hook", "--json").stdout)["id"]
    text = (project.root / ".claude/settings.json").read_text()
    assert all(piece in text for piece in ("// theirs", "fmt 'a", "hook claude-code"))
    assert project.command("undo", undo_id).returncode == 0
    assert files(project) == before


def test_remove_takes_only_our_command_from_a_file_that_was_edited_since(project, setup):
    ours, theirs = ({"command": each} for each in ("uvx wideread hook claude-code", "other hook claude-code"))
    groups = [{"hooks": [ours]}, {"hooks": [theirs, ours]}]
    project.write({".claude/settings.json": json.dumps({"hooks": {"PostToolUse": groups}})})
    setup("claude-code", "--remove")
    assert hooks(project, "claude-code") == {"hooks": {"PostToolUse": [{"hooks": [theirs]}]}}


def test_the_users_hook_is_in_the_home_folder(project, setup, tmp_path):
    setup("cursor", "--hook", "--user")
    assert json.loads((tmp_path / "home/.cursor/hooks.json").read_bytes())["version"] == 1
    assert files(project) == {}


def test_a_dry_run_shows_the_hook(project, setup):
    assert '"PostToolUse"' in setup("claude-code", "--hook", "--dry-run").output
    assert files(project) == {}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["claude-code", "--hook"], ".claude/settings.json: hooks.PostToolUse is not a list"),
        (["cursor", "--hook"], ".cursor/hooks.json: it is not valid JSON"),
        (["codex", "--hook"], "no design hook for Codex"),
        (["kiro", "--hook", "--user"], "belong to a project"),
        (["kiro", "--auto-load"], "go with --hook"),
        (["kiro", "--hook", "--pattern", ""], "takes a glob"),
    ],
)
def test_a_refusal_changes_nothing(project, setup, arguments, said):
    project.write({".claude/settings.json": '{"hooks": {"PostToolUse": 1}}', ".cursor/hooks.json": "{"})
    before, ran = files(project), setup(*arguments)
    assert (ran.exit_code, files(project)) == (2, before)
    assert said in ran.output
