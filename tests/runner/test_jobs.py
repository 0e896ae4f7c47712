import json
import os
import queue
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import anyio
import pytest
from mcp import Client

from tests.fake_gemini import chunk, failure, stream
from tests.project import COMMAND
from wideread.domain.errors import Cancelled, Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.runner.job_queue import JobQueue
from wideread.server import server
from wideread.toolkit.call import Call, Caller

STALL = stream(chunk("Half"), stall=True)


@pytest.fixture
def call(project, gemini):
    """Calls to one running server."""
    runner = project.write({"a.py": "x = 1\n"}).runner
    yield lambda name, **arguments: runner.call(name, arguments, Caller("test", paged=True, takes_jobs=True))
    runner.jobs.interrupt()


@pytest.fixture
def gate(gemini):
    """The model answers once this is set."""
    opened = threading.Event()
    gemini.replies(lambda _: "Done." if opened.wait(60) else "Never opened.")
    yield opened
    opened.set()


def test_a_slow_call_becomes_a_job_and_results_waits_for_it(call, gate, gemini, project, monkeypatch):
    monkeypatch.setenv("WIDEREAD_JOB_WAIT", "0.5")
    job = call("ask", question="Slow?")
    assert gemini.arrived.wait(60)
    waiting = call(job["next"]["name"], **job["next"]["arguments"])
    assert (job["status"], waiting["status"], waiting["progress"]) == ("in_progress", "in_progress", 40)
    assert waiting["progressMessage"] == "Waiting for gemini-4-hydrogen"
    assert call("results", action="clear")["cleared"] == 0
    assert project.error("ask", question="q", follows=job["id"])["code"] == "VALIDATION_ERROR"
    monkeypatch.delenv("WIDEREAD_JOB_WAIT")
    gate.set()
    done = call("results", id=job["id"])
    assert (done["status"], done["answer"], done["id"], done["next"]) == (
        "completed",
        "Done.",
        job["id"],
        None,
    )


def test_sync_and_the_command_line_always_wait(call, project, monkeypatch):
    monkeypatch.setenv("WIDEREAD_JOB_WAIT", "0.001")
    assert call("ask", question="q", mode="sync")["answer"] == "An answer."
    assert json.loads(project.cli("ask", "r", "--mode", "async", "--json").stdout)["answer"] == "An answer."


def test_a_failed_job_keeps_its_reason(call, gemini, project):
    gemini.replies(failure(400, "No.", ("ErrorInfo", {"reason": "API_KEY_INVALID"})))
    job = call("ask", question="q", mode="async")
    ended = call("results", id=job["id"])
    assert (ended["status"], ended["error"]["type"]) == ("failed", "AUTH_INVALID")
    assert "HTTP 400" in project.command("results", job["id"]).stdout
    project.error("ask", question="q")
    assert [entry["status"] for entry in call("results")["results"]] == ["failed"]


def test_another_process_can_cancel_a_job(call, gemini, project):
    gemini.replies(STALL)
    job = call("ask", question="q", mode="async")
    assert gemini.arrived.wait(60)
    assert (
        json.loads(project.cli("results", job["id"], "--action=cancel", "--json").stdout)["status"]
        == "cancelled"
    )
    assert (gemini.hung_up.wait(10), len(gemini.requests)) == (True, 1)


def test_cancelling_a_sweep_starts_no_more_requests(call, gemini, project):
    project.write({f"f{n}.txt": "word " * 1000 for n in range(12)})
    gemini.replies(STALL)
    job = call("ask", question="q", mode="async", depth="comprehensive", budget=2500)
    assert gemini.arrived.wait(60)
    assert call("results", id=job["id"], action="cancel")["status"] == "cancelled"
    assert len(gemini.requests) <= 3


def test_cancelling_what_has_ended_changes_nothing(call):
    assert call("results", id=call("ask", question="q")["id"], action="cancel")["status"] == "completed"


def test_priority_and_the_bounds(call, gate, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_JOBS", "1")
    monkeypatch.setenv("WIDEREAD_MAX_QUEUED_JOBS", "4")
    order = {"first": "low", "low": "low", "dropped": "high", "normal": "normal", "high": "high"}
    jobs = {
        name: call("ask", question=name, priority=priority, mode="async") for name, priority in order.items()
    }
    assert [job["status"] for job in jobs.values()] == ["in_progress"] + ["queued"] * 4
    with pytest.raises(WidereadError, match="4 are waiting"):
        call("ask", question="one too many", mode="async")
    assert call("locate", question="x")["files"]
    assert call("results", id=jobs["dropped"]["id"], action="cancel")["status"] == "cancelled"
    gate.set()
    assert call("results", id=jobs["low"]["id"])["status"] == "completed"
    assert [request.user.split()[-1] for request in gemini.requests] == ["first", "high", "normal", "low"]


@pytest.fixture
def refuse_threads(monkeypatch):
    """After the next `allowed` threads, the system starts none for the runner."""

    def refuse(allowed=0):
        left = iter(range(allowed))

        class Refused(threading.Thread):
            def start(self):
                if next(left, None) is None:
                    raise RuntimeError("can't start new thread")
                super().start()

        monkeypatch.setattr(
            "wideread.runner.jobs.threading", SimpleNamespace(**vars(threading) | {"Thread": Refused})
        )

    return refuse


def test_queued_jobs_need_no_threads_of_their_own(call, gate, refuse_threads, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_JOBS", "1")
    refuse_threads(allowed=2)
    started = [call("ask", question=f"q{n}", mode="async") for n in range(4)]
    assert call("results", id=started.pop()["id"], action="cancel")["status"] == "cancelled"
    gate.set()
    assert [call("results", id=job["id"])["status"] for job in started] == ["completed"] * 3


@pytest.mark.parametrize("allowed", [0, 1], ids=["to watch", "to work"])
def test_a_refused_thread_refuses_the_call_and_leaves_no_job(call, refuse_threads, monkeypatch, allowed):
    monkeypatch.setenv("WIDEREAD_MAX_JOBS", "1")
    refuse_threads(allowed)
    with pytest.raises(WidereadError, match="refused another thread") as raised:
        call("ask", question="q", mode="async")
    assert (raised.value.cause, raised.value.recoverable) == ("QUEUE_FULL", True)
    assert call("results")["results"] == []
    refuse_threads(allowed=2)
    assert call("ask", question="q", mode="async")["status"] == "in_progress"


def no_thread(*_):
    raise RuntimeError("can't start new thread")


@pytest.mark.parametrize("place", ["redaction.redactor.Redactor.warm_up", "toolkit.call.take_snapshot"])
def test_a_thread_refused_to_a_stage_is_no_bug_and_frees_the_place(call, monkeypatch, place):
    monkeypatch.setenv("WIDEREAD_MAX_JOBS", "1")
    with monkeypatch.context() as patch:
        patch.setattr(f"wideread.{place}", no_thread)
        with pytest.raises(WidereadError, match="refused another thread"):
            call("ask", question="q")
    assert call("ask", question="q", mode="async")["status"] == "in_progress"


@pytest.mark.anyio
async def test_a_server_that_is_refused_a_thread_says_so_and_goes_on(project, monkeypatch):
    async with Client(project.server()) as client:
        with monkeypatch.context() as patch:
            patch.setattr(threading.Thread, "start", no_thread)
            refused = await client.call_tool("ping", {})
        assert json.loads(refused.content[0].text)["error"]["type"] == "QUEUE_FULL"
        assert not (await client.call_tool("ping", {})).is_error


def test_in_a_sweep_the_timeout_is_for_each_request(call, gemini, project):
    project.write({f"f{n}.txt": "word " * 1000 for n in range(2)})
    call("ask", question="Load the SDK first.")
    gemini.replies(lambda request: STALL if 'path="f1.txt"' in request.user else "Found.")
    result = call("ask", question="q", depth="comprehensive", budget=2500, timeout=1500)
    assert result["answer"].endswith("went unread.\n\nFound.")
    assert "ANALYSIS_TIMEOUT" in " ".join(result["receipt"]["notes"])


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_progress_notices_rise_while_the_model_thinks(project, gate, gemini, monkeypatch, mode):
    monkeypatch.setattr(server, "PROGRESS_SECONDS", 0.02)
    notices = []

    async def on_progress(progress, total, message):
        notices.append((progress, message))
        if [message for _, message in notices].count("Waiting for gemini-4-hydrogen") == 3:
            gate.set()

    async with Client(project.write({"a.py": "a"}).server(), mode=mode) as client:
        with anyio.fail_after(50):
            await client.call_tool("ask", {"question": "q"}, progress_callback=on_progress)
    values = [progress for progress, _ in notices]
    assert values == sorted(set(values))
    assert 40 <= values[-1] < 100


@contextmanager
def serving(project, arguments):
    """A real server that has been given one job, and that job's id."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "ask", "arguments": arguments | {"mode": "async"}},
        },
    ]
    piped = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([COMMAND, "serve"], cwd=project.root, start_new_session=True, **piped) as process:
        process.stdin.write("".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages))
        process.stdin.flush()
        process.stdout.readline()
        yield process, json.loads(process.stdout.readline())["result"]["structuredContent"]["id"]


def is_any_alive(group):
    try:
        os.killpg(group, 0)
    except ProcessLookupError:
        return False
    states = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group = file.read_text().rpartition(")")[2].split()[:3]
            states += [state] * (int(its_group) == group)
    # In a container, nothing may reap an orphan.
    return set(states) != {"Z"}


@pytest.mark.parametrize("ending", ["killed", "end of input"])
@pytest.mark.posix
def test_a_server_that_ends_in_a_sweep_loses_no_finished_shard(project, gemini, ending):
    project.write({f"f{n}.txt": "word " * 1000 for n in range(9)})
    sweep = {"question": "q", "depth": "comprehensive", "budget": 2500}
    stalled = queue.Queue()
    gemini.replies(*["Found."] * 4, lambda _: stalled.put(1) or STALL)
    with serving(project, sweep) as (process, job_id):
        for _ in range(3):
            stalled.get(timeout=60)
        process.kill() if ending == "killed" else process.stdin.close()
        process.wait(20)
    # An idle worker ends when it sees that its input is closed, which takes a moment.
    deadline = time.monotonic() + 20
    while is_any_alive(process.pid):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    ended = project.call("results", id=job_id)
    assert (ended["status"], ended["error"]["type"]) == ("failed", "INTERRUPTED")
    gemini.replies("Found.")
    assert project.call("ask", **sweep)["receipt"]["requests"] == 5 + 1


def test_a_job_is_kept_if_its_caller_left_as_it_failed(project, gemini):
    progress = Progress()
    gemini.replies(lambda _: progress.cancel() or failure(400, "No."))
    with pytest.raises(Cancelled):
        project.write({"a.py": "a"}).runner.call("ask", {"question": "q"}, Caller("test", progress))
    assert len(project.call("results")["results"]) == 1


def test_clearing_says_why_a_job_was_kept(call, gate):
    job = call("ask", question="q", mode="async")
    kept = call("results", action="clear", id=job["id"])
    assert kept["cleared"] == 0
    assert f"Kept 1 unfinished job: {job['id']}." in kept["receipt"]["notes"][0]
    assert "no saved result abc" in call("results", action="clear", id="abc")["receipt"]["notes"][0]


@pytest.mark.parametrize("mode", ["sync", "async"])
@pytest.mark.parametrize("error", [WidereadError(Cause.API_ERROR, "No."), KeyError()])
def test_a_failed_job_is_logged_once(call, caplog, monkeypatch, mode, error):
    monkeypatch.setattr(Call, "read", Mock(side_effect=error))
    with caplog.at_level("INFO", "wideread"), suppress(WidereadError):
        call("results", id=call("ask", question="q", mode=mode)["id"])
    assert sum(message.startswith("Failed") for message in caplog.messages) == 1


def test_one_of_a_thing_is_singular():
    jobs = JobQueue()
    jobs.join("normal", 1, 1)
    jobs.join("normal", 1, 1)
    with pytest.raises(WidereadError, match="1 job is running and 1 is waiting"):
        jobs.join("normal", 1, 1)
    with pytest.raises(WidereadError, match="after 1 second,"):
        Progress().within(1).pause(5)
