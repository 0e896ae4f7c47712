import gzip
import threading
import time

import pytest

from tests.fake_osv import record
from tests.features.dependencies.lookups.asking import PAD, SAMPLES, find, ids, load, needs_samples
from wideread.domain.errors import Cancelled
from wideread.domain.progress import Progress


@needs_samples
def test_the_recorded_exchange(osv):
    recorded = load(SAMPLES / "osv-querybatch-recorded.json")
    osv.records = [load(file) for file in (SAMPLES / "osv").glob("*.json")]
    osv.fault = lambda path: path == "/v1/querybatch" and (200, recorded["response"])
    pins = [
        ("Go", query["package"]["name"], f"v{query['version']}") for query in recorded["request"]["queries"]
    ]
    looked = find(*pins)
    assert osv.requests[0][1] == recorded["request"]
    assert [ids(looked, pin) for pin in pins[:2]] == [["GHSA-c3h9-896r-86jm"], ["GO-2023-1558"]]
    # The samples lack most of these records. Each still counts.
    reported = {name for advisory in looked.found[pins[2]] for name in (advisory.id, *advisory.aliases)}
    assert reported >= {hit["id"] for hit in recorded["response"]["results"][2]["vulns"]}
    assert "No severity" in looked.notes[0]


def test_batches_and_pages(osv):
    osv.records, osv.page_size = [record(f"A-{number}") for number in range(5)], 2
    looked = find(*(("npm", f"p{number}", "1.0.0") for number in range(2100)), PAD, PAD)
    assert sorted(len(body["queries"]) for _, body in osv.requests if body) == [1, 1, 101, 1000, 1000]
    assert (len(ids(looked)), len(looked.found), looked.unchecked) == (5, 2101, {})


def test_endless_pages_are_not_clean(osv):
    osv.fault = lambda _: (200, {"results": [{"next_page_token": "more"}]})
    assert "did not end" in find(PAD).unchecked[PAD]


def test_a_record_is_fetched_again_only_when_it_has_changed(osv):
    osv.records = [record("A-1"), record("A-2")]
    assert find(PAD) == find(PAD)
    osv.records[1] = record("A-2", summary="New", modified="2026-06-01T00:00:00Z")
    assert find(PAD).found[PAD][1].summary == "New"
    assert osv.fetched == ["A-1", "A-2", "A-2"]
    find(PAD, fresh=True)
    assert osv.fetched.count("A-1") == 2


def test_offline_asks_nothing(osv, monkeypatch):
    monkeypatch.setenv("WIDEREAD_OFFLINE", "1")
    looked = find(PAD)
    assert (looked.found, osv.requests) == ({}, [])
    assert "WIDEREAD_OFFLINE" in looked.unchecked[PAD]


def test_odd_pins_are_not_sent_and_do_not_spoil_the_batch(osv):
    odd = [("Hex", "a", "1.0.0"), ("npm", "a", None), ("npm", "a", "https://u:p@h/a"), ("npm", "..", "1.0.0")]
    looked = find(PAD, *odd)
    assert (list(looked.found), list(looked.unchecked), len(osv.queries)) == ([PAD], odd, 1)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((500, b""), "HTTP 500"),
        ((404, b""), "HTTP 404"),
        ((429, b"", {"Retry-After": 3600}), "HTTP 429"),
        ((302, b"", {"Location": "/elsewhere"}), "HTTP 302"),
        ((200, b"<html>Sign in</html>"), "cannot be read"),
        ((200, {}), "cannot be read"),
        ((200, {"results": []}), "cannot be read"),
        ((200, {"results": [{"error": "busy"}]}), "cannot be read"),
        ((200, {"results": [{"vulns": [{"id": "../x"}]}]}), "cannot be read"),
        ((200, gzip.compress(b" " * 200_000), {"Content-Encoding": "gzip"}), "too large"),
    ],
)
def test_a_bad_reply_is_not_clean(osv, limits, reply, reason):
    limits(reply_bytes=100_000)
    osv.fault = lambda _: reply
    looked = find(PAD)
    assert not looked.found
    assert reason in looked.unchecked[PAD]
    assert {path for path, _ in osv.requests} == {"/v1/querybatch"}


@pytest.mark.parametrize(
    "reply",
    [
        (429, b""),
        (408, b""),
        (504, b""),
        (429, b"", {"Retry-After": "Wed, 01 Jan 2025 00:00:00 GMT"}),
        (429, b"", {"Retry-After": "soon"}),
        (200, b'{"resu', {"Content-Length": 100, "Connection": "close"}),
    ],
)
def test_a_passing_failure_is_tried_again(osv, reply):
    faults = iter([(503, b""), reply])
    osv.fault = lambda _: next(faults, None)
    assert find(PAD).found == {PAD: ()}


def test_a_date_far_ahead_is_not_waited_for(osv):
    osv.fault = lambda _: (429, b"", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})
    assert ("HTTP 429" in find(PAD).unchecked[PAD], len(osv.requests)) == (True, 1)


def test_a_request_that_times_out_is_tried_again(osv, limits):
    limits(request_seconds=0.5)
    osv.fault = lambda path: osv.hang(path) if len(osv.requests) == 1 else None
    assert find(PAD).found == {PAD: ()}


def test_a_batch_may_take_35_seconds(osv, monkeypatch):
    clock = time.monotonic

    def let_the_time_pass(_):
        monkeypatch.setattr(time, "monotonic", lambda: clock() + 35)
        # The client's timers, had any run out, would fire meanwhile.
        osv.closing.wait(0.2)

    osv.fault = let_the_time_pass
    assert (find(PAD).found, len(osv.requests)) == ({PAD: ()}, 1)


def test_a_service_that_is_down(osv):
    osv.close()
    assert find(PAD).unchecked == {PAD: "OSV could not be reached"}


@pytest.mark.parametrize(("limit", "reason"), [("request_seconds", "in time"), ("total_seconds", "ran out")])
def test_a_service_that_hangs(osv, limits, limit, reason):
    limits(**{limit: 0.1})
    osv.fault = osv.hang
    assert reason in find(PAD).unchecked[PAD]


def test_cancelling_ends_a_request_under_way(osv):
    progress = Progress()
    osv.fault = lambda path: progress.cancel() or osv.hang(path)
    with pytest.raises(Cancelled):
        find(PAD, progress=progress)


def test_records_are_fetched_a_few_at_a_time(osv, limits):
    limits(at_once=4)
    osv.records = [record(f"A-{number}") for number in range(12)]
    together, connections = threading.Barrier(4, timeout=10), set()

    def meet(path):
        if "vulns" in path:
            connections.add(threading.get_ident())
            together.wait()

    osv.fault = meet
    looked = find(PAD)
    assert (len(ids(looked)), looked.notes, len(connections)) == (12, [], 4)
