"""Each way in which Gemini fails: what comes of the call, and how many requests it takes."""

import json

import pytest

from tests.fake_gemini import Response, chunk, failure, quota, stream
from wideread.models import gemini_errors, openai_errors

FIRST, SECOND = "gemini-4-hydrogen", "gemini-3.8-flash"
PER_MINUTE = "GenerateRequestsPerMinutePerProjectPerModel-FreeTier"
PER_DAY = "GenerateRequestsPerDayPerProjectPerModel-FreeTier"
TOKENS = "GenerateContentInputTokensPerModelPerMinute-FreeTier"
OVERLOADED = failure(503, "The model is overloaded.")
NO_CAPACITY = failure(429, "Resource exhausted. Please try again later.")
RETIRED = failure(404, "This model is no longer available to new users. Use models/gemini-5.")


@pytest.fixture
def small(project):
    return project.write({"a.py": "x = 1\n"})


@pytest.fixture
def large(project):
    return project.write({f"f{n}.txt": "word " * 1000 for n in range(60)})


def only_for(model, response):
    return lambda request: response if request.model == model else "Fine."


def models(gemini):
    return [request.model for request in gemini.requests]


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        (quota(PER_MINUTE), 35),
        (quota(TOKENS, value="250000", delay="2.5s"), 2.5),
        (failure(429, "Quota exceeded for generate_content_requests_per_minute_per_project."), 60),
        (failure(429, "No.", ("QuotaFailure", {"violations": [{"quotaId": PER_MINUTE}]})), 60),
    ],
)
def test_a_per_minute_limit_is_waited_out(small, gemini, response, seconds):
    gemini.replies(response, "Fine.")
    receipt = small.ask()["receipt"]
    assert (models(gemini), receipt["requests"], receipt["fallbacks"]) == ([FIRST, FIRST], 2, [])
    assert seconds <= sum(small.clock.slept) <= seconds + 1


@pytest.mark.parametrize(
    "response",
    [
        quota(TOKENS, value="20000"),
        failure(400, "The input token count (90000) exceeds the maximum number of tokens allowed (20000)."),
        failure(400, "The input token count exceeds the maximum number of tokens allowed 20000."),
        failure(400, "The input token count is 90000 but model only supports up to 20000."),
    ],
)
def test_a_prompt_over_a_quota_or_window_is_planned_again_and_that_is_remembered(large, gemini, response):
    gemini.replies(lambda request: response if request.size > 3 * 20_000 else "Fine.")
    receipt = large.ask()["receipt"]
    assert (models(gemini), large.clock.slept) == ([FIRST, FIRST], [])
    assert gemini.requests[1].size > 3 * 12_000
    assert any("Planned again" in note for note in receipt["notes"])
    assert large.ask("Another?")["receipt"]["requests"] == 1


def test_a_tokenizer_denser_than_our_estimate(large, gemini):
    def count(request):
        message = (
            f"The input token count ({request.size}) exceeds the maximum number of tokens allowed (150000)."
        )
        return failure(400, message) if request.size > 150_000 else "Fine."

    gemini.replies(count)
    assert large.ask()["receipt"]["requests"] == 2


def test_shrinking_does_not_go_on_for_ever_nor_spoil_later_calls(large, gemini):
    gemini.replies(failure(400, "The input token count exceeds the maximum number of tokens allowed."))
    assert (large.error("ask", question="q")["type"], len(gemini.requests)) == ("CONTEXT_TOO_LARGE", 10)
    gemini.replies("Fine.")
    assert large.ask()["receipt"]["filesSent"] == 60


@pytest.mark.parametrize(
    ("response", "cause", "attempts"),
    [
        (quota(PER_DAY), "QUOTA_EXCEEDED", 1),
        (quota(PER_MINUTE, TOKENS, PER_DAY, delay="5s"), "QUOTA_EXCEEDED", 1),
        (quota(TOKENS, value=None, message="Quota exceeded for metric: x, limit: 0"), "QUOTA_EXCEEDED", 1),
        (quota(PER_MINUTE, delay="900s"), "QUOTA_EXCEEDED", 1),
        (RETIRED, "MODEL_UNAVAILABLE", 1),
        (OVERLOADED, "MODEL_UNAVAILABLE", 4),
        (failure(499, "The operation was cancelled."), "MODEL_UNAVAILABLE", 4),
        (NO_CAPACITY, "RATE_LIMIT", 4),
        (Response(429, b"[%s]" % NO_CAPACITY.body), "RATE_LIMIT", 4),
        (Response(502, b"Bad gateway"), "MODEL_UNAVAILABLE", 4),
        (stream(chunk("Half"), {"error": {"code": 500, "message": "Internal"}}), "MODEL_UNAVAILABLE", 4),
    ],
)
def test_the_next_model_answers_and_the_dead_one_is_remembered(small, gemini, response, cause, attempts):
    gemini.replies(only_for(FIRST, response))
    for question, tried in (("One?", attempts), ("Two?", 0)):
        gemini.requests.clear()
        receipt = small.ask(question)["receipt"]
        assert (models(gemini), receipt["model"]) == ([FIRST] * tried + [SECOND], SECOND)
        assert [(each["model"], each["reason"].split(":")[0]) for each in receipt["fallbacks"]] == [
            (FIRST, cause)
        ]
    small.clock.slept.append(3601)
    gemini.replies("Fine.")
    assert small.ask("Three?")["receipt"]["model"] == FIRST


@pytest.mark.parametrize("reason", ["RECITATION", "STOP", "MALFORMED_FUNCTION_CALL", None])
def test_after_two_bad_replies_the_next_model_answers_but_only_this_call(small, gemini, reason):
    usage = {"promptTokenCount": 100, "thoughtsTokenCount": 23}
    gemini.replies(only_for(FIRST, stream(chunk(finish=reason, usageMetadata=usage))))
    receipt = small.ask()["receipt"]
    assert (models(gemini), receipt["tokensUsed"]) == ([FIRST, FIRST, SECOND], 3 * 123)
    assert [fallback["model"] for fallback in receipt["fallbacks"]] == [FIRST]
    gemini.replies("Fine.")
    assert small.ask("Another?")["receipt"]["model"] == FIRST


def test_a_named_model_is_tried_although_dead_and_its_reply_revives_it(small, gemini):
    gemini.replies(quota(PER_DAY), "Fine.")
    small.ask("One?")
    assert "Pass fresh" in small.ask("Two?")["receipt"]["fallbacks"][0]["reason"]
    assert small.ask("Three?", model=FIRST)["receipt"]["model"] == FIRST
    assert small.ask("Four?")["receipt"]["model"] == FIRST


@pytest.mark.parametrize("window", [1_000_000, 8192])
def test_a_cached_answer_outlives_its_model(large, gemini, monkeypatch, window):
    monkeypatch.setenv("WIDEREAD_CONTEXT_WINDOW", f"{SECOND}={window}")
    gemini.replies("First.", quota(PER_DAY), "Second.")
    large.ask("One?"), large.ask("Two?")
    result = large.ask("One?")
    told = [result["receipt"][key] for key in ("model", "cached", "fallbacks", "filesSent")]
    assert (result["answer"], told) == ("First.", [FIRST, True, [], 60])


@pytest.mark.parametrize("cure", ["setting", "fresh"])
def test_a_learnt_limit_yields_to_a_new_setting_or_a_larger_reply(large, gemini, monkeypatch, cure):
    gemini.replies(quota(TOKENS, value="20000"), "Fine.")
    large.ask("One?")
    assert any("Pass fresh" in note for note in large.ask("Two?")["receipt"]["notes"])
    if cure == "setting":
        monkeypatch.setenv("WIDEREAD_CONTEXT_WINDOW", "500000")
    else:
        large.ask("Three?", fresh=True)
    assert large.ask("Four?")["receipt"]["filesSent"] == 60


def test_a_token_quota_that_waiting_does_not_cure_shrinks_the_prompt(large, gemini):
    gemini.replies(lambda request: quota(TOKENS, value="150000") if request.size > 225_000 else "Fine.")
    assert (large.ask()["complete"], models(gemini)) == (True, [FIRST] * 3)


def test_a_prompt_that_cannot_be_over_the_quota_only_waits(small, gemini):
    gemini.replies(*[quota(TOKENS, value="250000")] * 2, "Fine.")
    small.ask()
    assert [request.size for request in gemini.requests] == [gemini.requests[0].size] * 3


@pytest.mark.parametrize("later", [OVERLOADED, stream(chunk("Hal", "MAX_TOKENS")), '<need path="f8.txt"/>'])
def test_a_further_round_that_fails_keeps_the_first_answer(large, gemini, later):
    gemini.replies('Probably words. <need path="f9.txt"/>', later)
    result = large.ask(budget=5000)
    assert (result["complete"], result["receipt"]["model"]) == (False, FIRST)
    assert result["answer"].endswith("Probably words.")


def test_a_retired_model_s_message_is_shown(small, gemini):
    gemini.replies(only_for(FIRST, RETIRED))
    assert "Use models/gemini-5" in small.ask()["receipt"]["fallbacks"][0]["reason"]


def test_fresh_or_another_key_tries_a_dead_model_again(small, gemini, monkeypatch):
    gemini.replies(quota(PER_DAY), "Fine.")
    small.ask()
    assert small.ask(fresh=True)["receipt"]["model"] == FIRST
    monkeypatch.setenv("GEMINI_API_KEY", "another-made-up-key")
    assert small.ask("Two?")["receipt"]["model"] == FIRST


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (failure(402, "Payment required."), "QUOTA_EXCEEDED"),
        (failure(429, "Your prepayment credits are depleted."), "QUOTA_EXCEEDED"),
        (failure(400, "Your project has exceeded its spending cap."), "QUOTA_EXCEEDED"),
        (failure(400, "No.", ("ErrorInfo", {"reason": "API_KEY_INVALID"})), "AUTH_INVALID"),
    ],
)
def test_no_credit_or_a_bad_key_stops_at_once(small, gemini, response, cause):
    gemini.replies(response)
    error = small.error("ask", question="q")
    assert (error["type"], error["recoverable"], len(gemini.requests)) == (cause, False, 1)


@pytest.mark.parametrize("response", [OVERLOADED, NO_CAPACITY])
def test_the_back_off_doubles_from_1_to_60_seconds_with_jitter(small, gemini, monkeypatch, response):
    monkeypatch.setenv("WIDEREAD_MAX_ATTEMPTS", "9")
    gemini.replies(*[response] * 8, "Fine.")
    assert small.ask()["receipt"]["model"] == FIRST
    assert all(2**n < slept <= 1.5 * 2**n for n, slept in enumerate(small.clock.slept[:6]))
    assert small.clock.slept[6:] == [60, 60]


@pytest.mark.parametrize(("tool", "argument"), [("ask", "question"), ("propose_edits", "request")])
def test_when_the_whole_chain_fails(small, gemini, tool, argument):
    gemini.replies(lambda request: RETIRED if request.model == FIRST else quota(PER_MINUTE))
    error = small.error(tool, **{argument: "q"})
    assert (error["type"], error["recoverable"], error["retryAfter"]) == ("RATE_LIMIT", True, 35)
    assert (models(gemini), error["details"]["fallbacks"][0]["model"]) == ([FIRST] + [SECOND] * 4, FIRST)


def test_a_wait_longer_than_the_timeout_is_not_begun(small, gemini):
    gemini.replies(only_for(FIRST, quota(PER_MINUTE, delay="200s")))
    assert (small.ask(timeout=100_000)["receipt"]["model"], small.clock.slept) == (SECOND, [])


def test_the_next_model_gets_a_plan_for_its_own_window(large, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_CONTEXT_WINDOW", f"{SECOND}=8192")
    gemini.replies(only_for(FIRST, RETIRED))
    large.ask()
    assert gemini.requests[1].size <= 3 * 6144 < gemini.requests[0].size


def test_the_window_is_asked_of_the_service_once_and_not_in_a_dry_run(large, gemini):
    gemini.window = 8192
    large.ask(dryRun=True)
    assert gemini.lookups == []
    large.ask("One?"), large.ask("Two?")
    assert gemini.lookups == [f"/v1/models/{FIRST}"]
    assert max(request.size for request in gemini.requests) <= 3 * 6144


def test_a_service_that_does_not_tell_its_window(large, gemini):
    gemini.window = None
    assert large.ask()["receipt"]["filesSent"] == 60


def test_a_quota_is_read_from_either_kind_of_service():
    said = b"Rate limit reached for m on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000."
    assert openai_errors.from_response("m", 429, said, None, 2000).quota == (None, 30_000)
    assert gemini_errors.from_status("m", 429, json.loads(quota(PER_MINUTE).body), 2000).quota == (10, None)
