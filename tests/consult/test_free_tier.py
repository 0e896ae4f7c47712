"""Users are told what Google may do with what an unpaid key sends."""

import json
import re
from pathlib import Path

import pytest

from tests.fake_gemini import failure, quota
from wideread.models import openai_errors
from wideread.models.failures import FREE_TIER_NOTE, UNPAID_KEY_TERMS

FIRST, SECOND = "gemini-4-hydrogen", "gemini-3.8-flash"
PER_MINUTE = "GenerateRequestsPerMinutePerProjectPerModel"
PER_DAY = "GenerateRequestsPerDayPerProjectPerModel"
TOKENS = "GenerateContentInputTokensPerModelPerMinute"
METRIC = "generativelanguage.googleapis.com/generate_content_free_tier_requests"
WITHOUT_CODE = {"expertiseHint": "Look at the fruit.", "withAi": True}


@pytest.fixture
def small(project):
    return project.write({"a.py": "x = 1\n"})


@pytest.fixture(params=["-FreeTier", "-PaidTier", ""])
def tier(request):
    return request.param


def warnings_in(result):
    return json.dumps(result).count(FREE_TIER_NOTE)


def expected_for(tier):
    return 1 if tier == "-FreeTier" else 0


def test_a_call_that_succeeds_on_a_retry(small, gemini, tier):
    gemini.replies(quota(PER_MINUTE + tier), quota(PER_MINUTE + tier), "Fine.")
    receipt = small.ask()["receipt"]
    assert (receipt["model"], warnings_in(receipt["notes"])) == (FIRST, expected_for(tier))


def test_a_call_that_falls_back_and_later_ones_that_skip_the_model(small, gemini, tier):
    gemini.replies(quota(PER_DAY + tier), "Fine.")
    for question in ("One?", "Two?"):
        receipt = small.ask(question)["receipt"]
        assert (receipt["model"], warnings_in(receipt["notes"])) == (SECOND, expected_for(tier))
    assert len(gemini.requests) == 3


def test_a_call_that_shrinks_and_later_ones_that_keep_to_that_size(project, gemini, tier):
    project.write({f"f{number}.txt": "word " * 1000 for number in range(30)})
    gemini.replies(quota(TOKENS + tier, value="20000"), "Fine.")
    assert [warnings_in(project.ask(question)) for question in ("One?", "Two?")] == [expected_for(tier)] * 2


def test_a_sweep_says_it_once(project, gemini):
    project.write({f"f{number}.txt": "word " * 1000 for number in range(6)})
    gemini.replies(lambda request: quota(f"{PER_DAY}-FreeTier") if request.model == FIRST else "Fine.")
    assert warnings_in(project.ask(depth="comprehensive", budget=5000)) == 1


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("ask", {"question": "q"}),
        ("ask", {"question": "q", "depth": "comprehensive"}),
        ("propose_edits", {"request": "q"}),
        ("create_analysis_mode", WITHOUT_CODE),
    ],
)
def test_a_call_that_fails_even_for_another_reason(small, gemini, tier, tool, arguments):
    gemini.replies(quota(PER_DAY + tier), failure(503, "The model is overloaded."))
    for _ in ("meets the quota", "remembers it"):
        error = small.error(tool, **arguments)
        assert (error["type"], warnings_in(error)) == ("MODEL_UNAVAILABLE", expected_for(tier))


def test_a_request_without_code(small, gemini):
    gemini.replies(quota(f"{PER_MINUTE}-FreeTier"), "Look closely.")
    assert warnings_in(small.call("create_analysis_mode", **WITHOUT_CODE)["receipt"]) == 1


def test_an_analysis_that_goes_on_without_its_model(small, gemini):
    gemini.replies(quota(f"{PER_DAY}-FreeTier"))
    assert warnings_in(small.call("codebase_analyze")["receipt"]) == 1


def test_a_drop_in_tool(small, gemini):
    gemini.replies(quota(f"{PER_MINUTE}-FreeTier"), "Fine.")
    assert warnings_in(small.call("ask-gemini", prompt="What is here?")) == 1


@pytest.mark.parametrize(
    ("response", "count"),
    [
        (failure(429, f"Quota exceeded for metric: {METRIC}, limit: 0"), 1),
        (failure(429, f"{'Words. ' * 100} {METRIC}"), 1),
        (failure(429, "No.", ("QuotaFailure", {"violations": [{"quotaMetric": METRIC}]})), 1),
        (failure(429, f"Quota exceeded for metric: {METRIC.replace('free', 'paid')}, limit: 0"), 0),
        (failure(429, "Slow down. See our page on the free tier."), 0),
    ],
)
def test_wherever_the_reply_names_the_quota(small, gemini, response, count):
    gemini.replies(response, "Fine.")
    assert warnings_in(small.ask()) == count


@pytest.mark.parametrize(("words", "is_free"), [(METRIC, True), ("rate_limit_free_tier_exceeded", False)])
def test_googles_quota_is_recognised_behind_the_openai_api(words, is_free):
    body = json.dumps([{"error": {"message": words}}]).encode()
    assert openai_errors.from_response("openai:m", 429, body, None, 10).is_free_tier == is_free


def test_the_note_ends_once_the_key_is_paid_for(small, gemini):
    gemini.replies(quota(f"{PER_DAY}-FreeTier"), "Fine.", quota(PER_DAY), "Fine.")
    results = [small.ask("One?"), small.ask("Two?", fresh=True), small.ask("Three?")]
    assert list(map(warnings_in, results)) == [1, 0, 0]


def test_doctor_tells_of_a_free_tier_quota(small, gemini, tier, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    gemini.replies(quota(PER_DAY + tier), "OK")
    assert warnings_in(small.command("doctor", "--live").stdout) == expected_for(tier)


@pytest.mark.parametrize(
    ("models", "command"),
    [
        ("", ["ask", "What is x?"]),
        ("", ["ask", "What is x?", "--model", FIRST]),
        ("", ["edit", "Rename x."]),
        ("", ["doctor"]),
        ("", ["setup", "cursor"]),
        ("", ["setup", "claude-desktop", "--dry-run"]),
        ("", ["help", "create_analysis_mode"]),
        ("", ["call", "ask-gemini", '{"prompt": "What is x?"}']),
        ("", ["call", "create_analysis_mode", json.dumps(WITHOUT_CODE)]),
        (FIRST, ["ask", "What is x?"]),
        (FIRST, ["doctor"]),
    ],
)
def test_advice_to_get_a_key_comes_with_the_terms(small, tmp_path, monkeypatch, models, command):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("WIDEREAD_MODELS", models)
    done = small.command(*command)
    assert UNPAID_KEY_TERMS in " ".join((done.stdout + done.stderr).split())


def test_advice_to_check_a_key_comes_with_the_terms(small, gemini):
    gemini.replies(failure(400, "API key not valid."))
    assert UNPAID_KEY_TERMS in small.error("ask", question="q")["suggestion"]


def test_each_page_of_the_manual_that_names_the_key_gives_the_terms():
    pages = {page.name: page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/**/*.md")}
    naming = [name for name, text in pages.items() if re.search("GEMINI_API_KEY|geminiApiKey", text)]
    assert "models.md" in naming
    assert [name for name in naming if "unpaid key" not in " ".join(pages[name].split())] == []
