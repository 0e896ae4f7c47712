import os

import pytest
from google.genai.types import FinishReason

from tests.fake_gemini import Response, chunk, failure, paused, stream


@pytest.fixture
def small(project):
    return project.write({"a.py": "x = 1\n"})


def test_the_request_and_the_receipt(small, gemini):
    receipt = small.ask()["receipt"]
    (request,) = gemini.requests
    assert request.path == "/v1/models/gemini-4-hydrogen:streamGenerateContent?alt=sse"
    assert request.headers["x-goog-api-key"] == os.environ["GEMINI_API_KEY"]
    assert not request.body.get("generationConfig")
    assert (receipt["model"], receipt["requests"], receipt["tokensUsed"]) == ("gemini-4-hydrogen", 1, 123)


def test_any_model_can_be_named(small, gemini):
    assert small.ask(model="gemini-flash-latest")["receipt"]["model"] == "gemini-flash-latest"
    assert gemini.requests[0].path.startswith("/v1beta/models/gemini-flash-latest:")
    assert small.ask(model="none")["receipt"]["model"] is None
    assert small.error("ask", question="q", model="../files")["code"] == "VALIDATION_ERROR"
    assert len(gemini.requests) == 1


def test_a_model_cannot_be_named_without_its_back_end(small):
    error = small.error("ask", question="q", model="gemini-4-neon")
    assert (error["code"], error["type"]) == ("UNAUTHORIZED", "MODULE_NOT_CONFIGURED")


def test_thoughts_are_not_part_of_the_answer(small, gemini):
    thought = {"candidates": [{"content": {"parts": [{"text": "Hmm. ", "thought": True}]}}]}
    gemini.replies(stream(thought, chunk("It is 1 \ud800", "STOP")))
    assert small.ask()["answer"] == "It is 1 \ufffd"


@pytest.mark.parametrize(
    ("response", "cause", "requests"),
    [
        (stream({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), "CONTENT_BLOCKED", 1),
        (stream(chunk(finish="SAFETY")), "CONTENT_BLOCKED", 1),
        (stream(chunk("Half"), chunk(finish="RECITATION")), "CONTENT_BLOCKED", 4),
        (stream(chunk("Half", "MAX_TOKENS")), "REPLY_TRUNCATED", 1),
        (stream(chunk(finish="MAX_TOKENS")), "REPLY_TRUNCATED", 1),
        (stream(chunk("Half", "CONTINUATION")), "REPLY_TRUNCATED", 1),
        (paused("The same token each time", "YQ=="), "REPLY_TRUNCATED", 2),
        (stream(chunk("Half")), "REPLY_TRUNCATED", 4),
        (stream(), "REPLY_TRUNCATED", 4),
        (stream(chunk(" \n", "STOP")), "EMPTY_REPLY", 4),
        (stream(chunk("Half", "OTHER")), "API_ERROR", 4),
        (Response(200, b"<html>Sign in</html>"), "API_ERROR", 4),
        (stream({"candidates": 7}), "API_ERROR", 4),
        (Response(200, b"\xff\xfe"), "API_ERROR", 4),
        (Response(200, b"data: " + b"x" * 5_000_000, stall=True), "API_ERROR", 4),
    ],
)
def test_a_failure_is_an_error_and_is_not_cached(small, gemini, response, cause, requests):
    gemini.replies(response)
    error = small.error("ask", question="q")
    assert (error["code"], error["type"], len(gemini.requests)) == ("SERVICE_UNAVAILABLE", cause, requests)
    gemini.replies("Fine.")
    assert small.ask("q")["answer"] == "Fine."


FINAL_REASONS = {
    **dict.fromkeys(["SAFETY", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR"], "CONTENT_BLOCKED"),
    **dict.fromkeys(["ESCALATION", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT"], "CONTENT_BLOCKED"),
    **dict.fromkeys(["MAX_TOKENS", "CONTINUATION"], "REPLY_TRUNCATED"),
    "PUP_LIMITED_DISABLED": "AUTH_INVALID",
}


@pytest.mark.filterwarnings("ignore:.*is not a valid FinishReason")
@pytest.mark.parametrize("reason", [*FinishReason.__members__, "NOT_YET_INVENTED"])
def test_every_finish_reason_is_final_or_is_asked_again(small, gemini, reason):
    gemini.replies(stream(chunk(finish=reason)), "Fine.")
    if reason in FINAL_REASONS:
        assert (small.error("ask", question="q")["type"], len(gemini.requests)) == (FINAL_REASONS[reason], 1)
    else:
        result = small.ask()
        assert (result["answer"], result["receipt"]["requests"], result["receipt"]["fallbacks"]) == (
            "Fine.",
            2,
            [],
        )


def test_a_paused_answer_goes_on_and_each_part_is_billed(small, gemini):
    ending = stream(chunk(finish="STOP", usageMetadata={"promptTokenCount": 100, "candidatesTokenCount": 23}))
    gemini.replies(
        paused(None, "YQ=="), paused("It ", "Yg=="), failure(503, "Busy."), paused("is 1.", "Yw=="), ending
    )
    result = small.ask()
    assert [request.body.get("continuationToken") for request in gemini.requests] == [
        None,
        "YQ==",
        "Yg==",
        "Yg==",
        "Yw==",
    ]
    assert (result["answer"], result["receipt"]["requests"], result["receipt"]["tokensUsed"]) == (
        "It is 1.",
        5,
        4 * 123,
    )
    assert small.ask()["receipt"]["cached"]


def test_the_next_model_does_not_get_the_first_one_s_continuation(small, gemini):
    gemini.replies(paused("Half", "YQ=="), failure(404, "Gone."), "Whole.")
    assert (small.ask()["answer"], gemini.requests[-1].body.get("continuationToken")) == ("Whole.", None)


def test_continuations_end_and_keep_to_the_spending_cap(small, gemini, monkeypatch):
    gemini.replies(lambda _: paused("More. ", f"{len(gemini.requests):04}"))
    assert (small.error("ask", question="q")["type"], len(gemini.requests)) == ("REPLY_TRUNCATED", 9)
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", str(int(2.5 * gemini.requests[0].size / 3)))
    gemini.requests.clear()
    assert (small.error("ask", question="q")["type"], len(gemini.requests)) == ("SPEND_LIMIT", 2)


def test_the_thinking_level_is_sent_and_is_part_of_the_cache_key(small, gemini, monkeypatch):
    small.ask()
    monkeypatch.setenv("WIDEREAD_THINKING_LEVEL", "Low")
    small.ask()
    assert list(gemini.requests[1].body["generationConfig"]["thinkingConfig"].values()) == ["LOW"]
    monkeypatch.setenv("WIDEREAD_THINKING_LEVEL", "deep")
    assert small.error("ask", question="q")["type"] == "INVALID_SETTING"


def test_a_thinking_level_that_no_model_has(small, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_THINKING_LEVEL", "minimal")
    gemini.replies(failure(400, "Thinking level MINIMAL is not supported for this model."))
    error = small.error("ask", question="q")
    assert ("WIDEREAD_THINKING_LEVEL" in error["suggestion"], len(gemini.requests)) == (True, 2)


@pytest.mark.parametrize("location", ["europe-west4", "us", "global", ""])
@pytest.mark.parametrize(
    "response",
    [failure(404, "Publisher Model was not found."), failure(400, "It is not servable in region x.")],
)
def test_a_model_that_a_region_lacks_points_at_the_location(small, gemini, monkeypatch, location, response):
    monkeypatch.setenv("GOOGLE_GENAI_USE_ENTERPRISE", "true")
    monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", gemini.url)
    monkeypatch.setenv("GOOGLE_CLOUD_LOCATION", location)
    gemini.replies(response)
    error = small.error("ask", question="q")
    texts = (error["suggestion"], error["details"]["fallbacks"][0]["reason"])
    assert ["GOOGLE_CLOUD_LOCATION" in text for text in texts] == [location not in ("global", "")] * 2


def test_a_bad_key_is_named_but_not_shown(small, gemini, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "plain-looking-value")
    gemini.replies(
        failure(400, "plain-looking-value is not valid", ("ErrorInfo", {"reason": "API_KEY_INVALID"}))
    )
    error = small.error("ask", question="q")
    assert (error["code"], error["type"], error["recoverable"]) == ("UNAUTHORIZED", "AUTH_INVALID", False)
    assert "plain-looking-value" not in str(error)


def test_a_stalled_reply_times_out_and_is_hung_up_on(small, gemini):
    small.ask("Load the SDK first.")
    gemini.replies(stream(chunk("Half"), stall=True))
    assert small.error("ask", question="q", timeout=2000)["type"] == "ANALYSIS_TIMEOUT"
    assert gemini.hung_up.wait(10)


def test_nobody_listening(small, gemini):
    gemini.close()
    error = small.error("ask", question="q")
    assert (error["type"], error["recoverable"]) == ("API_ERROR", True)
