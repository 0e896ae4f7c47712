"""Whatever happens to the disk or the process, results and undo records are kept, and the next call works."""

import json
import os
import signal
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.features.edits.replies import format_a
from wideread.features.dependencies.lookups.service import AnswerCache
from wideread.store.replies import ReplyCache
from wideread.toolkit import call

FILES = {
    "a.py": "import b\n\ndef apple():\n    return 1\n",
    "b.py": "def pear():\n    return eval(input())\n",
}
# It dies as it would commit the first change that starts with its argument.
KILLED = """
import os, sqlite3, sys
from wideread.cli.main import main

fatal, connect = sys.argv.pop(1), sqlite3.connect

def watched(*arguments, **options):
    db, seen = connect(*arguments, **options), []
    def watch(sql):
        seen.append(sql.startswith(fatal))
        if sql == "COMMIT" and any(seen):
            os.kill(os.getpid(), 9)
    db.set_trace_callback(watch)
    return db

sqlite3.connect = watched
main()
"""


@pytest.fixture
def home():
    return Path(os.environ["WIDEREAD_HOME"])


@pytest.fixture
def applied(project, gemini):
    """The id of a proposal that has been applied: a result and an undo record."""
    gemini.replies(format_a("a.py", "    return 1", "    return 2"), "An answer.")
    proposal = project.write(FILES).call("propose_edits", request="Return 2")["id"]
    project.call("apply_edits", id=proposal)
    return proposal


def assert_nothing_lost(project, applied):
    assert project.call("results", id=applied)["edits"][0]["path"] == "a.py"
    project.call("undo", id=applied)
    assert (project.root / "a.py").read_text() == FILES["a.py"]
    assert project.located("apple") == ["a.py"]


@contextmanager
def full_disk():
    """No file can be written to."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def overwrite(file, at, data):
    with open(file, "r+b") as stream:
        stream.seek(at)
        stream.write(data)


def damage(file, table):
    """Deep in the file, so that it still opens."""
    with closing(sqlite3.connect(file)) as db:
        (size,) = db.execute("PRAGMA page_size").fetchone()
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    overwrite(file, (page - 1) * size, b"\xff" * size)


def run_sql(file, statement):
    with closing(sqlite3.connect(file)) as db, db:
        db.execute(statement)


def test_a_full_disk_is_a_clear_error(project, applied):
    with full_disk():
        errors = [project.error("ask", question="apple"), project.error("undo", id=applied)]
    assert {(error["type"], error["suggestion"][:15]) for error in errors} == {
        ("STORE_UNAVAILABLE", "Free some space")
    }
    assert_nothing_lost(project, applied)


def test_a_disk_that_fills_while_the_model_works_does_not_cost_the_answer(project, gemini, applied):
    disk = full_disk()
    gemini.replies(lambda _: disk.__enter__() or "Paid for.")
    try:
        result = project.ask("apple")
    finally:
        disk.__exit__(None, None, None)
    assert result["answer"] == "Paid for."
    assert "not saved" in result["receipt"]["notes"][-1]
    assert_nothing_lost(project, applied)


def test_a_read_only_store_is_read_and_nothing_is_written_without_a_record(project, applied, home):
    # SQLite will not write to a file with this version in its header. Permissions would not stop root.
    overwrite(home / "store.db", 18, b"\3")
    assert project.call("results", id=applied)["edits"]
    assert "not saved" in project.ask("apple")["receipt"]["notes"][-1]
    assert project.error("undo", id=applied)["type"] == "STORE_UNAVAILABLE"
    assert "return 2" in (project.root / "a.py").read_text()
    overwrite(home / "store.db", 18, b"\2")
    assert_nothing_lost(project, applied)


def test_a_damaged_store_is_named_and_kept(project, applied, home):
    damage(home / "store.db", "results")
    before = (home / "store.db").read_bytes()
    assert "damaged" in project.error("results", id=applied)["suggestion"]
    assert "not saved" in project.ask("apple")["receipt"]["notes"][-1]
    assert (home / "store.db").read_bytes() == before


def test_no_money_is_spent_while_the_record_of_spending_is_damaged(project, gemini, applied, home):
    damage(home / "limits.db", "spending")
    error = project.error("ask", question="apple")
    assert ("limits.db" in error["message"], "damaged" in error["suggestion"]) == (True, True)
    assert len(gemini.requests) == 1
    assert_nothing_lost(project, applied)


@pytest.mark.parametrize("table", ["scans", "extracts"])
def test_an_index_that_is_damaged_deep_inside_costs_one_call(project, home, table):
    before = project.write(FILES).call("architecture_map")["components"]
    damage(*home.glob("cache/index/*.db"), table)
    # With no change, the import graph that is kept in memory would serve.
    project.write({path: f"{text}\n" for path, text in FILES.items()})
    error = project.error("architecture_map")
    assert (error["type"], error["recoverable"]) == ("STORE_UNAVAILABLE", True)
    assert project.call("architecture_map")["components"] == before


@pytest.mark.parametrize("change", ["terms = x'00', version = ''", "symbols = '[['"])
def test_so_does_a_damaged_value_in_a_sound_index(project, home, change):
    project.write(FILES).located("apple")
    run_sql(*home.glob("cache/index/*.db"), f"UPDATE documents SET {change}")
    assert project.error("locate", question="apple")["type"] == "STORE_UNAVAILABLE"
    assert project.located("apple") == ["a.py"]


@pytest.mark.parametrize("is_newer", [False, True])
def test_a_cache_that_is_damaged_or_newer_starts_again(tmp_path, is_newer):
    replies, answers = ReplyCache(tmp_path, 1000), AnswerCache(tmp_path)

    def round_trip():
        replies.put("key", "text", 60), answers.put([("key", "text", 60)])
        return replies.get("key"), answers.get(["key"])

    round_trip()
    for name, table in {"replies.db": "replies", "lookups.db": "answers"}.items():
        if is_newer:
            run_sql(tmp_path / name, "INSERT INTO migrations VALUES ('from the future')")
        else:
            damage(tmp_path / name, table)
    assert (replies.get("key"), answers.get(["key"])) == (None, {})
    assert round_trip() == ("text", {"key": "text"})


def test_a_damaged_index_of_advisories_is_rebuilt(project, home, tmp_path, monkeypatch):
    affected = {"package": {"ecosystem": "PyPI", "name": "flask"}, "versions": ["1.0"]}
    record = {"id": "TEST-1", "modified": "2026-01-01T00:00:00Z", "affected": [affected]}
    (tmp_path / "osv").mkdir()
    (tmp_path / "osv/TEST-1.json").write_text(json.dumps(record))
    monkeypatch.setenv("WIDEREAD_OSV_DIR", str(tmp_path / "osv"))
    project.write({"requirements.txt": "flask==1.0\n"}).call("dependency_analyze", analysisTypes="security")
    damage(*home.glob("cache/osv-*.db"), "records")
    assert "TEST-1" in str(project.call("dependency_analyze", analysisTypes="security"))


@pytest.mark.parametrize(
    "stage",
    ["CREATE TABLE scans", "INSERT INTO documents", "INSERT INTO spending", "INSERT OR REPLACE INTO replies"],
)
@pytest.mark.posix
def test_a_process_that_is_killed_in_a_write(project, applied, home, stage):
    for file in home.glob("cache/index/*"):
        file.unlink()
    project.write({"big.txt": "filler " * 3000})
    assert project.cli(stage, "ask", "apple", "--budget=3000", program=KILLED).returncode == -signal.SIGKILL
    killed = project.call("results", tool="ask")["results"][0]["id"]
    assert project.call("results", id=killed)["error"]["type"] == "INTERRUPTED"
    assert project.ask("apple", budget=3000)["answer"] == "An answer."
    assert_nothing_lost(project, applied)


@pytest.mark.parametrize("tool", ["codebase_analyze", "architecture_map", "security_scan", "coverage_assess"])
def test_files_that_change_after_the_snapshot_leave_nothing_stale_behind(project, monkeypatch, tool):
    def then_change(*arguments, take=call.take_snapshot):
        snapshot = take(*arguments)
        project.write({"b.py": "\n"}).root.joinpath("a.py").unlink()
        return snapshot

    def facts():
        result = project.write(FILES).call(tool)
        for part in (result, *(value for value in result.values() if isinstance(value, dict))):
            part.pop("analysisTime", None)
        return {name: value for name, value in result.items() if name not in ("id", "receipt")}

    project.write(FILES)
    with monkeypatch.context() as patch:
        patch.setattr(call, "take_snapshot", then_change)
        assert "changed during the call" in str(project.call(tool)["receipt"]["notes"])
    afterwards = facts()
    monkeypatch.setenv("WIDEREAD_HOME", str(project.root.with_name("unused")))
    assert afterwards == facts()
