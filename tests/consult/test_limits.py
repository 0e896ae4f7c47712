import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fake_gemini import chunk, failure, stream
from tests.features.edits.replies import format_a


@pytest.fixture
def medium(project):
    """About 10,000 tokens."""
    return project.write({f"f{n}.txt": "word " * 600 for n in range(10)})


def test_requests_a_minute(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_RPM", "2")
    medium.ask("One?"), medium.ask("Two?"), medium.ask("Three?", model="gemini-4-neon")
    assert medium.clock.slept == []
    medium.ask("Four?")
    assert 30 < sum(medium.clock.slept) <= 62


def test_tokens_a_minute(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_TPM", "5000")
    medium.ask("One?"), medium.ask("Two?")
    assert max(request.size for request in gemini.requests) <= 3 * 5000
    assert 30 < sum(medium.clock.slept) <= 62


def test_the_rate_is_shared_between_processes(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_RPM", "1")
    assert medium.cli("ask", "One?").returncode == 0
    medium.ask("Two?")
    assert sum(medium.clock.slept) > 30


def test_a_plan_over_the_cap_is_refused_with_the_amount_that_it_needs(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "5000")
    error = medium.error("ask", question="q")
    assert (error["code"], error["type"], gemini.requests) == ("VALIDATION_ERROR", "SPEND_LIMIT", [])
    assert "would be refused" in medium.ask("q", dryRun=True)["receipt"]["notes"][-1]
    needed = re.match(r"Set WIDEREAD_MAX_CALL_TOKENS to (\d+)", error["suggestion"])[1]
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", needed)
    assert medium.ask("q")["complete"]


def test_the_day_s_cap_is_shared_by_processes_that_race_for_it(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_DAY_TOKENS", "25000")
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda n: medium.cli("ask", f"Question {n}?", "--json"), range(4)))
    assert (sorted(run.returncode for run in runs), len(gemini.requests)) == ([0, 0, 2, 2], 2)
    errors = [json.loads(run.stdout)["error"] for run in runs if run.returncode]
    assert all("WIDEREAD_MAX_DAY_TOKENS" in error["message"] for error in errors)
    medium.clock.slept.append(86_400)
    assert medium.ask("Tomorrow?")["complete"]


def test_the_service_s_count_is_charged_when_it_is_higher(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_DAY_TOKENS", "50000")
    gemini.replies(stream(chunk("Fine.", "STOP", usageMetadata={"promptTokenCount": 45_000})))
    medium.ask("One?")
    assert medium.ask("One?")["receipt"]["cached"]
    assert medium.error("ask", question="Two?")["type"] == "SPEND_LIMIT"


def test_retries_count(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "25000")
    gemini.replies(failure(503, "Overloaded."))
    error = medium.error("ask", question="q")
    assert (error["type"], len(gemini.requests)) == ("SPEND_LIMIT", 2)
    assert all(f"{each.model} answered with HTTP 503" in error["message"] for each in gemini.requests)


@pytest.mark.parametrize(
    ("arguments", "cap"), [({}, 35_000), ({"depth": "comprehensive", "budget": 3000}, 32_000)]
)
def test_retries_leave_room_for_the_next_model(medium, gemini, monkeypatch, arguments, cap):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", str(cap))
    gemini.replies(lambda request: failure(503, "Overloaded.") if "hydrogen" in request.model else "Fine.")
    result = medium.ask(**arguments)
    assert (result["complete"], result["receipt"]["model"]) == (True, "gemini-3.8-flash")
    assert sum(request.size for request in gemini.requests) <= 3 * cap


@pytest.mark.parametrize("arguments", [{}, {"depth": "comprehensive", "budget": 3000}])
def test_a_request_that_never_connected_is_not_charged(medium, gemini, monkeypatch, arguments):
    monkeypatch.setenv("WIDEREAD_MAX_DAY_TOKENS", "25000")
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        error = medium.error("ask", question="q", **arguments)
    assert (error["type"], "connection" in error["message"]) == ("API_ERROR", True)
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", gemini.url)
    assert medium.ask(**arguments)["complete"]


def test_a_count_over_the_cap_is_told_of_and_corrects_later_estimates(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "15000")
    gemini.replies(stream(chunk("Fine.", "STOP", usageMetadata={"promptTokenCount": 20_000})))
    assert "over WIDEREAD_MAX_CALL_TOKENS" in medium.ask("One?")["receipt"]["notes"][-1]
    assert medium.ask("One?")["receipt"]["cached"]
    assert medium.ask("Two?", dryRun=True)["receipt"]["tokensUsed"] == pytest.approx(20_000, rel=0.01)
    assert (medium.error("ask", question="Two?")["type"], len(gemini.requests)) == ("SPEND_LIMIT", 1)


def test_a_misspelt_variable_window_or_filter_is_noted(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKEN", "5")
    monkeypatch.setenv("WIDEREAD_OSV_DIR", str(medium.root))
    monkeypatch.setenv("WIDEREAD_CONTEXT_WINDOW", "gemini-4-hydrogn=4000")
    notes = " ".join(medium.ask()["receipt"]["notes"])
    assert re.findall(r"Did you mean (\S+)\?", notes) == ["gemini-4-hydrogen", "WIDEREAD_MAX_CALL_TOKENS"]
    assert "Did you mean ask?" in medium.call("results", tool="aks")["receipt"]["notes"][0]
    assert len(medium.call("results", tool="edit")["receipt"]["notes"]) == 1


def test_a_cap_reached_in_a_further_round_gives_the_work_so_far(medium, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "6000")
    gemini.replies('Probably words. <need path="f9.txt"/>')
    result = medium.ask(budget=5000)
    assert (result["complete"], len(gemini.requests)) == (False, 1)
    assert re.fullmatch(r"INCOMPLETE: a spending cap .*\n\nProbably words\.", result["answer"])


def test_a_cap_reached_before_a_repair_keeps_the_accepted_edits(medium, gemini, monkeypatch):
    medium.write({"a.txt": "a\n"})
    estimate = medium.call("propose_edits", request="r", dryRun=True)["receipt"]["tokensUsed"]
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", str(estimate))
    gemini.replies(format_a("a.txt", "a", "b") + format_a("a.txt", "invented", "b"))
    proposal = medium.call("propose_edits", request="r")
    assert (proposal["complete"], len(proposal["edits"]), len(gemini.requests)) == (False, 1, 1)
    assert "SPEND_LIMIT" in proposal["receipt"]["notes"][0]


def test_a_project_may_lower_a_cap_but_not_raise_it(medium, gemini, monkeypatch):
    medium.write({".wideread.toml": "max_call_tokens = 100"})
    assert medium.error("ask", question="q")["details"]["cap"] == 100
    medium.write({".wideread.toml": "max_call_tokens = 9_000_000\nrpm = 999"})
    assert len([note for note in medium.ask()["receipt"]["notes"] if note.startswith("Ignored")]) == 2


@pytest.mark.parametrize("fresh", [False, True])
def test_identical_calls_in_flight_share_one_request(medium, gemini, monkeypatch, fresh):
    waiting = threading.Semaphore(0)
    monkeypatch.setattr("wideread.domain.progress.Progress.pause", lambda *_: waiting.release())
    gemini.replies(lambda _: "Shared." if waiting.acquire(timeout=60) else "Alone.")
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: medium.ask(fresh=fresh), range(2)))
    assert [result["answer"] for result in results] == ["Shared."] * 2
    assert (sorted(result["receipt"]["cached"] for result in results), len(gemini.requests)) == (
        [False, True],
        1,
    )
