import random
import re
import threading
from collections import Counter

import pytest

from tests.fake_gemini import chunk, failure, quota, stream
from tests.features.edits.replies import format_a

SWEEP = {"depth": "comprehensive", "budget": 3000}


def files_in(request):
    return re.findall(r'<file-\w+ path="(.*)">', request.user)


def is_merge(request):
    return "<finding-" in request.user


def reader(request):
    """Cites the first line of the first file, and merges by keeping every citation."""
    if is_merge(request):
        return "Merged: " + " ".join(re.findall(r"<cite .*?</cite>", request.user))
    first = re.search(r'<(?:file|part)-\w+ path="(.*?)".*\n(.*)', request.user)
    return f'<cite path="{first[1]}">{first[2]}</cite>'


@pytest.fixture
def tree(project, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_RPM", "100000")
    gemini.replies(reader)
    project.paths = [f"{top}/{sub}/f{n}.py" for top in "abc" for sub in "xy" for n in range(4)]
    return project.write({path: f"# {path}\n" + "value = 1\n" * 120 for path in project.paths})


def shards(gemini):
    return [request for request in gemini.requests if not is_merge(request)]


def test_each_file_goes_once_with_its_folder_and_citations_stay_checked(tree, gemini):
    result = tree.ask(**SWEEP)
    assert sorted(map(files_in, shards(gemini))) == [tree.paths[n : n + 4] for n in range(0, 24, 4)]
    assert max(request.size for request in gemini.requests) <= 3 * 3000
    assert (result["complete"], result["receipt"]["filesSent"], result["receipt"]["requests"]) == (
        True,
        24,
        7,
    )
    assert [(each["path"], each["status"]) for each in result["citations"]] == [
        (path, "verified") for path in tree.paths[::4]
    ]


def test_what_fits_one_request_needs_no_merge(tree, gemini):
    assert tree.ask(depth="comprehensive")["answer"] == "`a/x/f0.py:1`"
    assert len(gemini.requests) == 1


def test_three_shards_at_a_time(tree, gemini):
    together, lock, counts = threading.Barrier(3, timeout=60), threading.Lock(), Counter()

    def reply(request):
        with lock:
            counts["now"] += 1
            counts["most"] = max(counts["most"], counts["now"])
        if not is_merge(request):
            together.wait()
        with lock:
            counts["now"] -= 1
        return "Found."

    gemini.replies(reply)
    assert (tree.ask(**SWEEP)["complete"], counts["most"]) == (True, 3)


@pytest.mark.parametrize(
    "text", ["".join(f"line_{n} = {n}\n" for n in range(3000)), "語".join(map(str, range(6000)))]
)
def test_a_huge_file_goes_in_parts_that_add_up(project, gemini, text):
    gemini.replies("NOTHING")
    result = project.write({"huge.txt": text}).ask(**SWEEP)
    parts = [re.search(r"<part-.*\n((?s:.*))\n</part", request.user)[1] for request in gemini.requests]
    assert sorted("".join(parts).replace("\n", "")) == sorted(text.replace("\n", ""))
    assert max(request.size for request in gemini.requests) <= 3 * 3000
    assert result["answer"] == "No part of what was read bears on this."


@pytest.mark.parametrize("seed", range(4))
def test_after_a_one_line_change_only_that_shard_and_the_merge_are_asked(project, gemini, monkeypatch, seed):
    monkeypatch.setenv("WIDEREAD_RPM", "100000")
    chance = random.Random(seed)
    files = {f"d{n % 3}/f{n}.py": "x = 1\n" * chance.randint(1, 200) for n in range(40)}
    gemini.replies(lambda request: f"Read {request.size} bytes.")
    project.write(files).ask(**SWEEP)
    for path in chance.sample(sorted(files), 6):
        gemini.requests.clear()
        files[path] += "one_more_line = 'long enough to tip a full shard over'\n"
        project.write({path: files[path]}).ask(**SWEEP)
        assert ([path in files_in(request) for request in shards(gemini)], len(gemini.requests)) == (
            [True],
            2,
        )


def test_a_line_added_to_a_huge_file_changes_one_part(project, gemini):
    text = "".join(f"line_{n} = {n}\n" for n in range(4000))
    project.write({"huge.py": text}).ask(**SWEEP)
    assert len(shards(gemini)) > 8
    gemini.requests.clear()
    project.write({"huge.py": text.replace("line_9 =", "added = 1\nline_9 =")}).ask(**SWEEP)
    assert len(shards(gemini)) == 1


def test_shards_are_cached_for_longer_than_other_replies(tree, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_CACHE_TTL", "0.000001")
    assert [tree.ask()["receipt"]["cached"] for _ in range(2)] == [False, False]
    assert [tree.ask(**SWEEP)["receipt"]["cached"] for _ in range(2)] == [False, True]


def test_long_answers_are_merged_in_stages(tree, gemini):
    gemini.replies(lambda request: reader(request) + " and so on" * 300)
    result = tree.ask(**SWEEP)
    assert len(gemini.requests) - len(shards(gemini)) > 2
    assert (len(result["citations"]), result["complete"]) == (6, True)
    assert max(request.size for request in gemini.requests) <= 3 * 3000


@pytest.mark.parametrize(
    ("response", "attempts"), [(stream(chunk(finish="SAFETY")), 2), (failure(500, "Internal."), 8)]
)
def test_a_failed_shard_is_retried_then_named(tree, gemini, response, attempts):
    gemini.replies(lambda request: response if "b/x/f0.py" in files_in(request) else reader(request))
    result = tree.ask(**SWEEP)
    assert sum("b/x/f0.py" in files_in(request) for request in gemini.requests) == attempts
    assert result["answer"].startswith("INCOMPLETE: 1 of 6 shards (4 files) went unread.")
    assert (result["receipt"]["filesSent"], result["receipt"]["omitted"]) == (20, {"failed_shard": 4})
    assert any("b/x/f0.py to b/x/f3.py" in note for note in result["receipt"]["notes"])
    gemini.requests.clear()
    gemini.replies(reader)
    assert (tree.ask(**SWEEP)["complete"], len(shards(gemini))) == (True, 1)


def test_a_failed_merge_still_gives_every_partial_answer(tree, gemini):
    gemini.replies(lambda request: failure(400, "No.") if is_merge(request) else reader(request))
    result = tree.ask(**SWEEP)
    assert (result["complete"], len(result["citations"])) == (False, 6)


def test_a_bad_key_stops_the_sweep(tree, gemini):
    gemini.replies(failure(400, "No.", ("ErrorInfo", {"reason": "API_KEY_INVALID"})))
    assert tree.error("ask", question="q", **SWEEP)["type"] == "AUTH_INVALID"
    assert len(gemini.requests) <= 3


def test_a_quota_that_runs_out_moves_the_rest_to_the_next_model_and_its_window(tree, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_CONTEXT_WINDOW", "gemini-3.8-flash=2400")
    answered = []

    def reply(request):
        if request.model == "gemini-4-hydrogen" and not request.user.count('path="a/'):
            return quota("GenerateRequestsPerDay")
        answered.extend(files_in(request))
        return "NOTHING"

    gemini.replies(reply)
    receipt = tree.ask(**SWEEP)["receipt"]
    assert (sorted(answered), len(receipt["fallbacks"])) == (tree.paths, 1)
    assert max(request.size for request in gemini.requests if "flash" in request.model) <= 3 * 1800
    assert tree.ask(**SWEEP)["receipt"]["cached"]


def test_a_sweep_over_the_cap_is_refused_unless_it_is_cached(tree, gemini, monkeypatch):
    estimate = tree.ask(**SWEEP, dryRun=True)["receipt"]["tokensUsed"]
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "5000")
    error = tree.error("ask", question="What is here?", **SWEEP)
    assert (error["details"]["needed"], gemini.requests) == (estimate, [])
    monkeypatch.delenv("WIDEREAD_MAX_CALL_TOKENS")
    tree.ask(**SWEEP)
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "5000")
    assert tree.write({"a/x/f0.py": "changed\n"}).ask(**SWEEP)["complete"]


def test_a_cap_reached_half_way_gives_the_work_so_far(tree, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "20000")
    gemini.replies(stream(chunk("Found one.", "STOP", usageMetadata={"promptTokenCount": 19_000})))
    result = tree.ask(**SWEEP)
    assert result["answer"].startswith("INCOMPLETE: a spending cap was reached")
    assert result["answer"].count("Found one.") == len(gemini.requests) <= 3


def test_edits_come_from_every_shard(tree, gemini):
    gemini.replies(
        lambda request: "".join(format_a(path, f"# {path}", "# new") for path in files_in(request))
    )
    proposal = tree.call("propose_edits", request="r", **SWEEP)
    assert (proposal["complete"], [edit["path"] for edit in proposal["edits"]]) == (True, tree.paths)
