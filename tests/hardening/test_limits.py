"""What is huge, deep or abandoned stops nothing else."""

import json
import os
import subprocess

import pytest

from tests.fake_gemini import Response, chunk, stream
from tests.project import COMMAND


@pytest.fixture
def small(project):
    return project.write({"a.py": "def pay():\n    return 1\n"})


def make_huge(file):
    with file.open("wb") as stream:
        stream.truncate(2**28)


def test_a_huge_file_is_left_out(small):
    make_huge(small.root / "big.py")
    assert small.fates() == {"a.py": "sent", "big.py": "oversized"}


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
