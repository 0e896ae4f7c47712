"""What a sweep pays for, and what it keeps, when models fail."""

import pytest

from tests.consult.test_failures import FIRST, PER_DAY, SECOND, TOKENS
from tests.consult.test_sweep import SWEEP, files_in, is_merge, reader, shards
from tests.fake_gemini import chunk, quota, stream
from tests.project import FakeClock
from wideread.store.limits import Limits

PATHS = [f"{top}/f{n}.py" for top in "abcdef" for n in range(4)]


@pytest.fixture
def tree(project, gemini):
    gemini.replies(reader)
    return project.write({path: f"# {path}\n" + "value = 1\n" * 120 for path in PATHS})


def test_a_quota_is_learnt_from_its_first_refusal(tree, gemini, monkeypatch):
    read, refused = [], []
    admitted, take_turn = [], Limits.take_turn

    def timed_turn(*arguments):
        with gemini._lock:
            if not (wait := take_turn(*arguments)):
                admitted.append(tree.clock.now())
        return wait

    def sleep(*arguments):
        with gemini._lock:
            FakeClock.sleep(tree.clock, *arguments)

    # Another thread's sleep moves the clock on by a minute, which no request spends on its way.
    monkeypatch.setattr(Limits, "take_turn", timed_turn)
    monkeypatch.setattr(tree.clock, "sleep", sleep)

    def free_tier(request):
        with gemini._lock:
            now = admitted.pop(0)
            if sum(size for then, size in read if then > now - 60) + request.size > 3 * 3000:
                refused.append(request)
                return quota(TOKENS, value="3000", delay="60s")
            read.append((now, request.size))
        return "Found."

    gemini.replies(free_tier)
    result = tree.ask(**SWEEP)
    assert (result["complete"], result["receipt"]["fallbacks"]) == (True, [])
    assert 1 <= len(refused) <= 3


@pytest.mark.parametrize("window", [1_000_000, 2400])
def test_a_fallback_s_shards_are_reused_unless_a_model_is_named(tree, gemini, monkeypatch, window):
    monkeypatch.setenv("WIDEREAD_CONTEXT_WINDOW", f"{SECOND}={window}")
    gemini.replies(lambda request: quota(PER_DAY) if request.model == FIRST else reader(request))
    tree.ask(**SWEEP)
    tree.clock.slept.append(86_400)
    gemini.replies(reader)
    receipt = tree.ask(**SWEEP)["receipt"]
    assert (receipt["cached"], receipt["model"]) == (True, SECOND)
    gemini.requests.clear()
    receipt = tree.write({"a/f0.py": "# other\n" + "value = 1\n" * 120}).ask(**SWEEP)["receipt"]
    assert (len(shards(gemini)), receipt["model"]) == (1, FIRST)
    assert any(f"by {SECOND}, 2 by {FIRST}" in note for note in receipt["notes"])
    gemini.requests.clear()
    tree.ask(**SWEEP, model=FIRST)
    assert set(PATHS[4:]) <= {path for request in gemini.requests for path in files_in(request)}


def test_a_shard_that_only_asks_for_files_is_unread_and_not_cached(tree, gemini):
    gemini.replies(lambda request: '<need path="a/f0.py"/>' if "b/f0.py" in files_in(request) else "Found.")
    assert tree.ask(**SWEEP)["answer"].startswith("INCOMPLETE: 1 of 6 shards")
    gemini.requests.clear()
    gemini.replies("Found.")
    assert (tree.ask(**SWEEP)["complete"], len(shards(gemini))) == (True, 1)


def test_a_merge_that_says_nothing_loses_no_finding(tree, gemini):
    gemini.replies(lambda request: "NOTHING" if is_merge(request) else reader(request))
    assert len(tree.ask(**SWEEP)["citations"]) == 6


def test_an_edit_sweep_that_came_to_nothing_tells_of_fresh(tree, gemini):
    gemini.replies("I cannot help with that.")
    for is_cached in (False, True):
        receipt = tree.call("propose_edits", request="r", **SWEEP)["receipt"]
        assert (receipt["cached"], "Pass fresh" in " ".join(receipt["notes"])) == (is_cached, True)


def test_the_suggested_cap_has_room_for_the_merge(tree, gemini, monkeypatch):
    gemini.replies("A finding. " * 80)
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "5000")
    needed = tree.error("ask", question="What is here?", **SWEEP)["details"]["needed"]
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", str(needed))
    assert (tree.ask(**SWEEP)["complete"], is_merge(gemini.requests[-1])) == (True, True)


def test_a_stalled_model_is_left_for_the_next(tree, gemini):
    gemini.replies(lambda request: stream(chunk("Hal"), stall=True) if request.model == FIRST else "Found.")
    result = tree.ask(**SWEEP, timeout=3000)
    assert (result["complete"], result["receipt"]["model"]) == (True, SECOND)
    assert result["receipt"]["fallbacks"][0]["reason"].startswith("ANALYSIS_TIMEOUT")


def test_a_shard_whose_reply_is_too_long_is_halved_and_not_sent_again(tree, gemini):
    too_long = stream(chunk("Hal", "MAX_TOKENS"))
    gemini.replies(lambda request: too_long if files_in(request) == PATHS[:4] else reader(request))
    assert tree.ask(**SWEEP)["complete"]
    sent = sorted(map(files_in, shards(gemini)))
    assert (sent[:3], len(sent)) == ([PATHS[:2], PATHS[:4], PATHS[2:4]], 8)
    assert tree.ask(**SWEEP)["receipt"]["cached"]


def test_halving_does_not_go_on_for_ever(tree, gemini):
    gemini.replies(stream(chunk("Hal", "MAX_TOKENS")))
    assert tree.error("ask", question="q", target="a", **SWEEP)["type"] == "REPLY_TRUNCATED"
    assert len(gemini.requests) == 1 + 2 + 4
