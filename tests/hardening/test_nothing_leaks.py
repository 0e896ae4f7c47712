"""Planted secrets and hidden files, through both front doors, at the most talkative log level."""

import json
import os
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.fake_secrets import made_up
from tests.project import COMMAND, stored_bytes
from wideread import logs
from wideread.catalog import COMMAND_LINE_TOOLS as TOOLS

SECRETS = {kind: made_up(kind) for kind in ("github", "google", "aws", "stripe", "password", "pem")}
IN_QUESTION = made_up("github", seed=1)
FILES = {
    "settings.py": 'DB_PASSWORD = "{password}"\npay({stripe}, {aws})\nKEY = """{pem}"""\n'
    "visible_marker = 1\n",
    "deploy.yml": "settings:\n  url: https://maps.example/?key={google}&x=1\n  auth: {github}\n",
    ".env": "SETTINGS=zebraenv",
    "id_rsa": "zebrakey settings",
    ".gitignore": "local.txt\n",
    "local.txt": "zebralocal settings",
    ".geminiignore": "plans/\n",
    "plans/zebraname.md": "zebraplan settings",
    "filler.py": "def settings_filler():\n    pass\n" * 2000,
}


def index_terms():
    """The index holds its terms compressed, where a search of the file would not see them."""
    (file,) = Path(os.environ["WIDEREAD_HOME"]).glob("cache/index/*.db")
    with closing(sqlite3.connect(file)) as db:
        return b" ".join(zlib.decompress(terms) for (terms,) in db.execute("SELECT terms FROM documents"))


@pytest.mark.anyio
async def test_nothing_planted_is_in_a_request_result_log_or_store(project, gemini, monkeypatch, tmp_path):
    monkeypatch.setenv("WIDEREAD_LOG_LEVEL", "debug")
    project.write({path: text.format(**SECRETS) for path, text in FILES.items()}).commit()
    cited = f'Echo {SECRETS["github"]} <cite path="settings.py">visible_marker = 1</cite>'
    gemini.replies('<need path=".env"/><need path="local.txt"/>', cited)
    question = f"Why do the settings reject {IN_QUESTION}?"

    commands = [("ask", question), ("ask", question, "--budget=2000"), ("ask", question, "--model=none")]
    commands += [("locate", question), ("pack", "--all"), ("results",), ("ask", "q", "--target", IN_QUESTION)]
    runs = [project.cli(*command) for command in commands]
    server = StdioServerParameters(command=COMMAND, args=["serve"], cwd=project.root, env=dict(os.environ))
    with open(tmp_path / "log", "w", encoding="utf-8") as log:
        async with Client(stdio_client(server, errlog=log)) as client:
            answer = await client.call_tool("ask", {"question": question, "fresh": True})
            echo = await client.call_tool("ping", {"prompt": question})

    logged = (tmp_path / "log").read_text(encoding="utf-8") + "".join(run.stderr for run in runs)
    places = {
        "request": str([request.body for request in gemini.requests]),
        "result": "".join(run.stdout for run in runs) + answer.content[0].text + echo.content[0].text,
        "log": logged,
        "store": (stored_bytes() + index_terms()).decode("latin-1"),
    }
    planted = [
        *(secret.partition("\n-----END")[0] for secret in SECRETS.values()),
        SECRETS["pem"].split("\n")[2],
        IN_QUESTION,
        os.environ["GEMINI_API_KEY"],
        "zebra",
    ]
    for name, text in places.items():
        assert ("visible_marker" in text) == (name != "log")
        assert [secret for secret in planted if secret[-16:].lower() in text.lower()] == [], name
    line = FILES["settings.py"].format(**SECRETS).split("\n").index("visible_marker = 1") + 1
    assert answer.structured_content["answer"] == f"Echo [REDACTED] `settings.py:{line}`"
    assert answer.structured_content["receipt"]["secretsRedacted"] == 7

    entries = [json.loads(line) for line in (tmp_path / "log").read_text(encoding="utf-8").splitlines()]
    assert (entries[0]["requestId"], entries[0]["operation"]) == (answer.structured_content["id"], "ask")
    assert all(entry["userId"] and entry["clientId"] for entry in entries)


def test_a_bug_is_logged_with_its_trace_but_not_its_text(project, monkeypatch, capsys):
    def fail(request, _):
        raise KeyError(request.prompt)

    monkeypatch.setitem(TOOLS, "ping", replace(TOOLS["ping"], run=fail))
    monkeypatch.setattr("logging.root.handlers", [])
    logs.configure("warning", str)
    error = project.error("ping", prompt="zebra")
    logged = capsys.readouterr().err
    assert error["code"] == "INTERNAL_ERROR"
    assert json.loads(logged)["trace"][-1].endswith("in fail")
    assert "zebra" not in logged + str(error)
