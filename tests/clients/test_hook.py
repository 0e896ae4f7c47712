"""`wideread hook`, as a client runs it."""

import json
import subprocess
import sys

import pytest

from tests import processes
from tests.fake_secrets import made_up
from tests.project import COMMAND
from wideread.domain.design_pattern import DEFAULT_PATTERN, is_design

DESIGN = ".kiro/specs/billing/design.md"
TEXT = "# Billing\n\nInvoices are stored in PostgreSQL, and errors go to Sentry. We will not use Redis.\n"
PROGRAM = [sys.executable, "-m", "wideread"]


@pytest.fixture(autouse=True)
def outside_claude_code(monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)


def written(project, path=DESIGN):
    return {"cwd": str(project.root), "tool_input": {"file_path": str(project.root / path)}}


def run(project, event, *arguments, program=None):
    data = event if isinstance(event, bytes) else json.dumps(event).encode()
    words, folder = ["hook", *(arguments or ["claude-code"])], project.root.parent
    if program:
        return subprocess.run([*program, *words], input=data, cwd=folder, capture_output=True, check=False)
    return processes.run(words, input=data, cwd=folder, text=False)


def heard(ran):
    assert (ran.returncode, ran.stderr) == (0, b"")
    reply = json.loads(ran.stdout)["hookSpecificOutput"]
    assert reply["hookEventName"] == "PostToolUse"
    return reply["additionalContext"]


def test_a_design_brings_recommendations_with_no_model_and_no_write(project, gemini):
    key = made_up("github")
    project.write({DESIGN: f"{TEXT}The PostgreSQL job has the token {key}\n"})
    advice = heard(run(project, written(project), program=PROGRAM))
    assert "- postgres: " in advice
    assert "- sentry: " in advice
    assert "- redis" not in advice
    assert key not in advice
    assert gemini.requests == gemini.lookups == []
    assert [each.name for each in project.root.iterdir()] == [".kiro"]


def test_cursor_is_answered_in_its_own_form_for_the_root_that_has_the_file(project, tmp_path):
    project.write({DESIGN: TEXT})
    event = {
        "workspace_roots": [str(tmp_path / "other"), str(project.root)],
        "tool_input": json.dumps({"file_path": str(project.root / DESIGN)}),
    }
    ran = run(project, json.dumps(event).encode("utf-16"), "cursor")
    assert "- postgres: " in json.loads(ran.stdout)["additional_context"]


def test_auto_load_loads_into_the_project_once(project, monkeypatch):
    project.write({DESIGN: TEXT})
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    event = written(project) | {"cwd": str(project.root / ".kiro")}
    assert "wideread undo" in heard(run(project, event, "claude-code", "--auto-load"))
    assert json.loads((project.root / ".mcp.json").read_text())["mcpServers"].keys() == {"postgres", "sentry"}
    assert run(project, event, "claude-code", "--auto-load").stdout == b""


def test_a_failure_to_load_still_brings_the_recommendations(project):
    project.write({DESIGN: TEXT, ".mcp.json": "{broken"})
    advice = heard(run(project, written(project), "claude-code", "--auto-load"))
    assert "- postgres: " in advice
    assert "could not be loaded. Cannot use .mcp.json" in advice
    assert (project.root / ".mcp.json").read_text() == "{broken"


def test_a_design_is_known_through_a_link(project):
    project.write({"docs/billing/design.md": TEXT, ".kiro/steering.md": ""})
    (project.root / ".kiro/specs").symlink_to("../docs")
    assert "- postgres: " in heard(run(project, written(project)))


def test_a_design_that_links_out_of_the_project_is_not_read(project, tmp_path):
    (tmp_path / "elsewhere.md").write_text(TEXT)
    (project.root / DESIGN).parent.mkdir(parents=True)
    (project.root / DESIGN).symlink_to(tmp_path / "elsewhere.md")
    advice = heard(run(project, written(project)))
    assert ("is outside the root" in advice, "postgres" in advice) == (True, False)


def test_the_agent_hears_why_a_design_could_not_be_read(project):
    assert "is empty" in heard(run(project.write({DESIGN: ""}), written(project)))


@pytest.mark.parametrize("options", [["--pattern", "rfcs/*.md"], ["--pattern=rfcs/*.md"]])
def test_the_pattern_can_be_set(project, options):
    project.write({"rfcs/1.md": TEXT, DESIGN: TEXT})
    assert "rfcs/1.md" in heard(run(project, written(project, "rfcs/1.md"), "claude-code", *options))
    assert run(project, written(project), "claude-code", *options).stdout == b""


@pytest.mark.parametrize("path", ["src/app.py", f"../{DESIGN}"])
def test_any_other_file_costs_no_heavy_import(project, path):
    ran = run(project, written(project, path), program=[sys.executable, "-X", "importtime", *PROGRAM[1:]])
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.decode().splitlines()}
    assert (ran.returncode, ran.stdout) == (0, b"")
    assert "wideread.domain.design_pattern" in imported
    assert not imported & {"pydantic", "dataclasses", "wideread.features", "wideread.cli.hook_advice"}


@pytest.mark.parametrize(
    "event",
    [b"", b"\xff{", b"[]", b"[" * 100_000, {"file_path": "a\0"}, {"file_path": "a", "workspace_roots": [1]}],
    ids=["empty", "damaged", "list", "deep", "nul", "root"],
)
def test_a_bad_event_is_reported_and_never_blocks(project, event):
    ran = run(project, event)
    assert (ran.returncode, ran.stdout) == (0, b"")
    assert ran.stderr.startswith(b"wideread hook: ")


def test_a_root_that_is_no_path_is_named(project):
    assert b"workspace_roots must be" in run(project, {"file_path": "a", "workspace_roots": [{}]}).stderr


def test_bad_arguments_never_give_the_status_that_blocks(project):
    ran = run(project, {}, "claude-code", "--unheard-of", program=[COMMAND])
    assert ran.returncode == 1
    assert b"--unheard-of" in ran.stderr


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        (DEFAULT_PATTERN, DESIGN, True),
        (DEFAULT_PATTERN, f"apps/web/{DESIGN}", True),
        (DEFAULT_PATTERN, r"C:\code\.kiro\specs\é x\design.md", True),
        (DEFAULT_PATTERN, ".kiro/specs/a/b/design.md", False),
        (DEFAULT_PATTERN, "x.kiro/specs/a/design.md", False),
        (DEFAULT_PATTERN, f"{DESIGN}.bak", False),
        ("./docs/**/*.{md,rst}", "docs/a.rst", True),
        ("docs/**/*.{md,rst}", "docs/a/b/c.md", True),
        ("docs/**/*.{md,rst}", "docs/a.txt", False),
        ("rfcs/", "rfcs/a/b.md", True),
        ("(c++)/[id]/rfc-?.md", "(c++)/[id]/rfc-1.md", True),
    ],
)
def test_patterns(pattern, path, expected):
    assert is_design(path, pattern) is expected
