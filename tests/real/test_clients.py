"""The real Claude Code, Codex and Gemini CLI read what `setup` writes."""

import json
import re

import pytest

from tests.fake_secrets import made_up
from tests.project import COMMAND
from tests.real import clients_setup, gemini_cli_setup
from tests.real.machine import DEADLINE, Machine
from tests.real.writing_model import WritingModel

SCOPES = pytest.mark.parametrize("scope", [[], ["--user"]], ids=["project", "user"])


@pytest.fixture
def machine(project, tmp_path):
    return Machine(project.write({"app.py": "print(1)\n"}).commit(), tmp_path / "home")


@SCOPES
def test_claude_code_connects(machine, scope):
    # What its user answers when asked about the folder, and about the project's server.
    approval = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["wideread"]}
    machine.write(".claude.json", json.dumps({"projects": {str(machine.project.root): approval}}))
    machine.run(COMMAND, "setup", "claude-code", *scope)
    listing = machine.run(clients_setup.claude(), "mcp", "list").stdout
    assert re.search(r"^wideread: .* serve.* Connected$", listing, re.M), listing

    machine.run(COMMAND, "setup", "claude-code", "--remove", *scope)
    assert "wideread:" not in machine.run(clients_setup.claude(), "mcp", "list").stdout


def test_claude_codes_model_hears_the_hook(machine):
    design = machine.project.root / ".kiro/specs/orders/design.md"
    machine.run(COMMAND, "setup", "claude-code", "--hook")
    with WritingModel(design, "Orders are stored in MongoDB.\n") as model:
        machine.variables |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "made-up"}
        machine.run(clients_setup.claude(), "--print", "Write the design.", "--allowedTools", "Write")
    assert design.exists()
    assert any("- mongodb: " in request for request in model.requests)


@SCOPES
def test_codex_lists_it(machine, scope):
    """Its list command starts no server."""
    machine.write(".codex/config.toml", f'[projects."{machine.project.root}"]\ntrust_level = "trusted"\n')
    machine.run(COMMAND, "setup", "codex", *scope)
    (server,) = json.loads(machine.run(clients_setup.CODEX, "mcp", "list", "--json").stdout)
    assert (server["name"], server["enabled"]) == ("wideread", True)
    assert (server["transport"]["command"], server["transport"]["args"][0]) == (COMMAND, "serve")
    assert "GEMINI_API_KEY" in server["transport"]["env_vars"]

    machine.run(COMMAND, "setup", "codex", "--remove", *scope)
    assert json.loads(machine.run(clients_setup.CODEX, "mcp", "list", "--json").stdout) == []


@SCOPES
def test_gemini_cli_connects(machine, scope):
    machine.write(".gemini/trustedFolders.json", json.dumps({str(machine.project.root): "TRUST_FOLDER"}))
    machine.variables |= {"GEMINI_API_KEY": made_up("google"), "GOOGLE_GEMINI_BASE_URL": "http://127.0.0.1:9"}
    machine.run(COMMAND, "setup", "gemini-cli", *scope)
    # `mcp list` gives a server 5 s unless its entry says otherwise: too little on a busy machine.
    file = (machine.home if scope else machine.project.root) / ".gemini/settings.json"
    settings = json.loads(file.read_bytes())
    settings["mcpServers"]["wideread"]["timeout"] = DEADLINE * 1000 // 2
    file.write_text(json.dumps(settings), encoding="utf-8")
    ran = machine.run(gemini_cli_setup.BIN / "gemini", "mcp", "list")
    assert re.search(r"wideread: .* serve.* - Connected", ran.stdout + ran.stderr), ran.stdout + ran.stderr
