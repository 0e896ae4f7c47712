"""Past a limit the refusal is clear, and the page of limits has the source's figures."""

import json
import os
import re
import subprocess
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.fake_gemini import Response, chunk, stream
from tests.project import COMMAND
from wideread.domain.errors import Cause
from wideread.settings.fields import PARSERS

PAGE = Path(__file__).resolve().parents[2] / "docs/limits.md"
UNITS = {"MiB": 2**20, "GiB": 2**30}
# A row that names a setting is compared with its default instead.
CONSTANTS = {
    "A notebook with its outputs": "wideread.workspace.reader:_NOTEBOOK_ALLOWANCE",
    "A file that is parsed": "wideread.languages.parse:MAX_SOURCE_BYTES",
    "One task of a parsing process": "wideread.workers:_TASK_SECONDS",
    "An ignore, hide or attributes file": "wideread.workspace.folders:_MAX_BYTES",
    "A settings file": "wideread.settings.files:_MAX_BYTES",
    "A mode's file": "wideread.toolkit.modes.files:MAX_BYTES",
    "A client's configuration": "wideread.clients.files:_MAX_BYTES",
    "Your own catalogue of servers": "wideread.features.recommend.catalog.user_catalog:_MAX_BYTES",
    "Changed files in `changes`": "wideread.workspace.changes.change_set:MOST_FILES",
    "Changed text in `changes`": "wideread.workspace.changes.change_set:MOST_BYTES",
    "Items in an argument": "wideread.runner.arguments:_MOST_ITEMS",
    "A command's standard input": "wideread.cli.options:_MOST_INPUT_BYTES",
    "A hook's event": "wideread.cli.hook:_MOST_EVENT_BYTES",
    "A message on the standard input of `serve`": "wideread.server.incoming:_MOST_MESSAGE_BYTES",
    "An HTTP body": "wideread.server.http:MAX_BODY_BYTES",
    "`@` words in a question": "wideread.workspace.mentions:_MOST_MENTIONS",
    "Search terms": "wideread.index.query:_MAX_TERMS",
    "Earlier turns through `follows`": "wideread.toolkit.earlier:_MOST_TURNS",
    "A result over MCP": "wideread.domain.paging:PAGE_BYTES",
    "A prompt for the Gemini CLI": "wideread.models.gemini_cli:_MAX_UTF16_UNITS",
    "A Gemini reply, as transferred": "wideread.models.gemini:_MAX_REPLY_BYTES",
    "An answer's text, from any back end": "wideread.consult.sender:_LONGEST_ANSWER",
    "Continuations of a Gemini reply": "wideread.consult.sender:_MOST_CONTINUATIONS",
    "Empty, garbled or recited replies to a prompt": "wideread.consult.sender:_MOST_BAD_REPLIES",
    "An OpenAI-style reply, as transferred": "wideread.models.openai:_MAX_REPLY_BYTES",
    "Rounds in which a model asks for files": "wideread.consult.focus:_FURTHER_ROUNDS",
    "Files that it asks for in a round": "wideread.consult.focus:_MAX_NEEDS",
    "Rounds of repairing edits": "wideread.features.edits.editing:_REPAIR_ROUNDS",
    "A lockfile or manifest": "wideread.workspace.data_files:MAX_BYTES",
    "Nesting in `pom.xml`": "wideread.formats.xml:_DEEPEST",
    "Nesting in deployment YAML": "wideread.formats.yaml:_DEEPEST",
    "Values in it, with aliases expanded": "wideread.formats.yaml:_MOST_VALUES",
    "A record in an OSV folder": "wideread.features.dependencies.advisories.dumps:_MAX_RECORD_BYTES",
    "A reply from OSV or deps.dev": "wideread.features.dependencies.lookups.service:LIMITS.reply_bytes",
    "A call's time with either service": "wideread.features.dependencies.lookups.service:LIMITS.total_seconds",
    "Folders searched for coverage reports": "wideread.features.coverage.reports.discovery:_MOST_FOLDERS",
    "Lines that coverage reports measure": "wideread.features.coverage.reports.read:_MOST_LINES",
    "Nesting in an XML report": "wideread.formats.xml:_DEEPEST",
    "A line of a text report": "wideread.features.coverage.reports.formats.stream:_LONGEST_LINE",
    "A value in a JSON report": "wideread.features.coverage.reports.formats.json_stream:_LARGEST_VALUE",
    "Data-flow steps for a function": "wideread.features.security.flow.interpreter:FUNCTION_STEPS",
    "Data-flow steps for a file": "wideread.features.security.flow.interpreter:FILE_STEPS",
    "Places in a file tried against security patterns": "wideread.features.security.patterns.matcher:_MOST_CANDIDATES",
    "Pattern findings in a file": "wideread.features.security.patterns.matcher:_MOST_HITS",
    "Depth of calls that data flow follows": "wideread.features.security.flow.calls:MAX_DEPTH",
    "Commits read for churn": "wideread.code.metrics.churn:MOST_COMMITS",
    "Nodes in a diagram": "wideread.features.map.diagrams.model:MOST_NODES",
    "Drawing a picture": "wideread.features.map.diagrams.picture:_MOST_SECONDS",
    "Waiting for another process's write": "wideread.store.database:_BUSY_SECONDS",
}


def source(name):
    return resolve_name(name)


@pytest.fixture
def small(project):
    return project.write({"a.py": "def pay():\n    return 1\n"})


def make_huge(file):
    with file.open("wb") as stream:
        stream.truncate(2**28)


def test_the_page_has_the_figures_of_the_source():
    page = PAGE.read_text("utf-8")
    rows = re.findall(r"(?m)^\| (.+?) \| ([\d,]+) ?(\w*)[^|]*\|(?: `(\w+)` \|(?!$))?", page)
    stated = {what: int(figure.replace(",", "")) * UNITS.get(unit, 1) for what, figure, unit, _ in rows}
    actual = {what: source(name) for what, name in CONSTANTS.items()}
    actual |= {
        what: source(f"wideread.settings.fields:Settings.{key.lower()}") for what, _, _, key in rows if key
    }
    actual |= {
        "A question or other free text": source("wideread.toolkit.requests:FreeText")
        .__metadata__[0]
        .max_length,
        "A path, pattern or name": source("wideread.toolkit.requests:Name").__metadata__[0].max_length,
        "A job's time": source("wideread.toolkit.requests:Slow")().timeout,
        "A SARIF report": source("wideread.features.security.sarif.files:_MOST_MEBIBYTES") * 2**20,
    }
    assert stated == actual
    settings = {key.upper() for key in PARSERS}
    assert {key for key in settings if key.startswith("MAX_")} <= {key for *_, key in rows}
    assert set(re.findall(r"`([A-Z_]+)`", page)) - settings - set(Cause) == {"WIDEREAD_"}


def test_a_huge_file_is_left_out(small):
    make_huge(small.root / "big.py")
    assert small.fates() == {"a.py": "sent", "big.py": "oversized"}


@pytest.mark.parametrize("name", [".gitignore", ".widereadignore", ".gitattributes", ".wideread.toml"])
def test_a_huge_file_of_rules_is_refused_by_name(small, name):
    make_huge(small.root / name)
    assert re.search(rf"{name}: it is over [\d,]+ bytes", small.error("locate", question="pay")["message"])


@pytest.mark.parametrize(
    "arguments", [{"question": "a" * 200_001}, {"target": "a" * 4097}, {"includePatterns": ["a"] * 2001}]
)
def test_a_huge_argument_is_refused_and_not_repeated(small, arguments):
    error = small.error("ask", **{"question": "q"} | arguments)
    assert (error["type"], error["details"]["arguments"]) == ("INVALID_ARGUMENT", list(arguments))
    assert "at most" in error["message"]
    assert len(json.dumps(error)) < 500


def test_a_huge_reply_is_stopped(small, gemini):
    gemini.replies(Response(200, b"data: " + b"x" * 5 * 2**20))
    assert "was stopped" in small.error("ask", question="q")["message"]


@pytest.mark.parametrize("tool", ["codebase_analyze", "architecture_map", "dependency_analyze"])
def test_deep_nesting_in_files_stops_no_analysis(small, tool):
    nested = "[\n" * 3000 + "]\n" * 3000
    small.write({"b.py": f"a = {nested}", "pyproject.toml": f"a = {nested}", "package.json": nested})
    assert small.call(tool)["receipt"]


@pytest.mark.skipif(
    os.name == "nt" or os.pathconf("/", "PC_PATH_MAX") < 4096, reason="Paths are shorter here."
)
def test_folders_may_nest_deeper_than_python_recurses(small):
    folder = small.root
    for _ in range(1050):
        (folder := folder / "d").mkdir()
    try:
        (folder / "b.py").write_text("def refund():\n    return 1\n")
        assert "d/b.py" in json.dumps(small.call("coverage_assess"))
    finally:
        # pytest's own clearing up recurses.
        subprocess.run(["rm", "-rf", small.root / "d"], check=True)


def test_a_client_that_vanishes_in_a_call_leaves_nothing_running(small, gemini):
    gemini.replies(stream(chunk("Half"), stall=True))
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "ask", "arguments": {"question": "q"}}},
    ]
    piped = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([COMMAND, "serve"], cwd=small.root, text=True, **piped) as server:
        try:
            server.stdin.write("".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages))
            server.stdin.flush()
            assert gemini.arrived.wait(60)
            for pipe in (server.stdout, server.stderr, server.stdin):
                pipe.close()
            server.wait(60)
        finally:
            server.kill()
    assert gemini.hung_up.wait(60)
    assert [each["status"] for each in small.call("results")["results"]] in (["cancelled"], ["failed"])
    gemini.replies("Whole.")
    assert small.ask("q")["answer"] == "Whole."


def test_too_much_standard_input_is_refused(small):
    done = small.cli("ask", "-", input="y" * (source("wideread.cli.options:_MOST_INPUT_BYTES") + 1))
    assert (done.returncode, "over 16 MiB" in done.stderr) == (2, True)


def test_a_huge_event_does_not_stop_the_agent(small):
    done = small.cli(
        "hook", "claude-code", input=" " * (source("wideread.cli.hook:_MOST_EVENT_BYTES") + 2**20)
    )
    assert (done.returncode, done.stdout, "over 64 MiB" in done.stderr) == (0, "", True)


def test_a_huge_catalogue_is_refused_by_name(small, tmp_path, monkeypatch):
    make_huge(tmp_path / "servers.json")
    monkeypatch.setenv("WIDEREAD_CATALOG", str(tmp_path / "servers.json"))
    error = small.error("load_servers", serverIds=["postgres"], client="codex")
    assert re.search(r"servers.json: it is over [\d,]+ bytes", error["message"])


def test_a_huge_message_is_refused_and_the_next_is_answered(small):
    huge = "y" * (source("wideread.server.incoming:_MOST_MESSAGE_BYTES") + 2**20)
    piped = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([COMMAND, "serve"], cwd=small.root, **piped) as server:
        print(huge, json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), sep="\n", file=server.stdin)
        server.stdin.flush()
        refusal, answer = (json.loads(server.stdout.readline()) for _ in range(2))
    assert (refusal["id"], refusal["error"]["message"], answer["id"]) == (None, "Invalid request", 1)
