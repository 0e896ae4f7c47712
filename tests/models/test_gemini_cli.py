import json
import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fake_gemini_cli import DEADLINE, FakeGeminiCli, complaint, events, printed
from tests.fake_secrets import made_up
from wideread.domain.errors import Cancelled, WidereadError
from wideread.domain.progress import Progress
from wideread.models.failures import FREE_TIER_NOTE, Remedy
from wideread.models.gemini_cli import GeminiCli
from wideread.models.gemini_cli_text import END_MARKER, Escaped, looks_cut_off
from wideread.models.interface import Prompt, Reply

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The stand-in is a shell script.")

KEY = made_up("google")
TOKEN_QUOTA = "Quota exceeded for metric: example.com/generate_content_free_tier_input_token_count, limit: "


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Whatever a test does, the temporary folder must end up empty."""
    fake, temporary = FakeGeminiCli(tmp_path / "bin"), tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setenv("PATH", f"{fake.folder}{os.pathsep}{os.defpath}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield fake
    fake.close()
    assert list(temporary.iterdir()) == []


def ask(user="What is here?", progress=None, name="gemini-cli:m", variables=None):
    model = GeminiCli(name, {"GEMINI_API_KEY": KEY} if variables is None else variables)
    return model.complete(Prompt("Be brief.", user), progress or Progress().within(DEADLINE))


def failure(*arguments, **options):
    with pytest.raises(WidereadError) as raised:
        ask(*arguments, **options)
    return raised.value


def outcome(error):
    return error.cause, getattr(error, "remedy", None)


def refusal(message, status, before=""):
    return {"stderr": complaint(message, status, before), "code": status % 256}


def invalid(message, text=""):
    return {"stdout": printed(text, error={"type": "INVALID_STREAM", "message": message})}


def said(text):
    return {"type": "message", "role": "assistant", "content": text, "delta": True}


def test_answers_without_the_end_marker(cli):
    cli.plays("Loaded cached credentials.\n" + printed(f"Déjà vu, 日本語 and\n{END_MARKER}\n"), bytewise=True)
    assert ask() == Reply("Déjà vu, 日本語 and", 100, 23)


def test_reads_streamed_output(cli):
    stats = {"input_tokens": 7, "output_tokens": 2, "total_tokens": 12}
    echo = {"type": "message", "role": "user", "content": "What is here?"}
    cli.plays(
        events(echo, said("An "), said("answer"), {"type": "result", "status": "success", "stats": stats})
    )
    assert ask() == Reply("An answer", 7, 5)


def test_isolates_the_program(cli, monkeypatch):
    withheld = ["OPENAI_API_KEY", "GITHUB_TOKEN", "GEMINI_SANDBOX", "GEMINI_DEBUG_LOG_FILE", "NODE_OPTIONS"]
    for name in [*withheld, "GOOGLE_API_KEY", "HTTPS_PROXY"]:
        monkeypatch.setenv(name, "the user's")
    ask("$(echo) `x` é\r\n")
    (run,) = cli.runs
    assert run["stdin"] == "$(echo) `x` é\r\n"
    assert " ".join(run["arguments"]) == "-m m -o json -e none --allowed-mcp-server-names __none__"
    assert (run["in_cwd"], run["home_mode"]) == ([], 0o700)
    assert [name for name, value in run["env"].items() if value == "the user's"] == ["HTTPS_PROXY"]
    assert run["env"]["GEMINI_API_KEY"] == KEY
    assert run["files"]["system.md"].startswith("Be brief.")
    assert json.loads(run["files"][".gemini/settings.json"])["tools"] == {
        "core": ["list_background_processes"]
    }


@pytest.mark.parametrize(
    ("variables", "auth_type", "passed"),
    [
        ({"GOOGLE_API_KEY": KEY}, "gemini-api-key", {"GEMINI_API_KEY": KEY}),
        ({"GOOGLE_GENAI_USE_VERTEXAI": "1", "GEMINI_API_KEY": KEY}, "vertex-ai", {"GOOGLE_API_KEY": KEY}),
        (
            {"GOOGLE_GENAI_USE_ENTERPRISE": "true", "GOOGLE_CLOUD_PROJECT": "p"},
            "vertex-ai",
            {"GOOGLE_CLOUD_LOCATION": "global"},
        ),
        ({}, "oauth-personal", {}),
    ],
)
def test_ways_to_authenticate(cli, tmp_path, variables, auth_type, passed):
    (tmp_path / ".gemini").mkdir()
    for name in ("oauth_creds.json", "GEMINI.md"):
        (tmp_path / ".gemini" / name).write_text("the user's")
    ask(variables=variables)
    (run,) = cli.runs
    assert json.loads(run["files"][".gemini/settings.json"])["security"]["auth"]["selectedType"] == auth_type
    assert passed.items() <= run["env"].items()
    copied = [name for name, text in run["files"].items() if text == "the user's"]
    assert copied == ([] if variables else [".gemini/oauth_creds.json"])


ROWS = {
    "per-minute quota": (refusal("Suggested retry after 35s.", 429), "RATE_LIMIT", Remedy.WAIT),
    "no capacity": (refusal("Resource exhausted.", 429), "RATE_LIMIT", Remedy.BACK_OFF),
    "cancelled": ({"stderr": "RetryableQuotaError", "code": 499 % 256}, "MODEL_UNAVAILABLE", Remedy.BACK_OFF),
    "tool call": ({"code": 53}, "API_ERROR", Remedy.ASK_AGAIN),
    "token quota used up": (refusal(TOKEN_QUOTA + "250000", 429), "RATE_LIMIT", Remedy.WAIT),
    "over the token quota": (refusal(TOKEN_QUOTA + "5", 429), "CONTEXT_TOO_LARGE", Remedy.SHRINK),
    "daily quota": (refusal("No more.", 429, "TerminalQuotaError:"), "QUOTA_EXCEEDED", Remedy.NEXT_MODEL),
    "not in this tier": (refusal(TOKEN_QUOTA + "0", 429), "QUOTA_EXCEEDED", Remedy.NEXT_MODEL),
    "spending cap": (refusal("Over the spending cap.", 429, "TerminalQuotaError:"), "QUOTA_EXCEEDED", None),
    "overload": (refusal("Busy.", 503, "RetryableQuotaError: Busy."), "MODEL_UNAVAILABLE", Remedy.BACK_OFF),
    "bad key": (refusal("API key not valid.", 400), "AUTH_INVALID", None),
    "too many tokens": (
        refusal("The input token count exceeds the maximum number of tokens allowed (5).", 400),
        "CONTEXT_TOO_LARGE",
        Remedy.SHRINK,
    ),
    "retired model": (refusal("Gone.", 1, "ModelNotFoundError:"), "MODEL_UNAVAILABLE", Remedy.NEXT_MODEL),
    "no connection": (refusal("TypeError: fetch failed", 1), "API_ERROR", Remedy.BACK_OFF),
    "safety": (invalid("Blocked due to safety settings."), "CONTENT_BLOCKED", None),
    "recitation": (
        invalid("Blocked due to recitation/copyright filters."),
        "CONTENT_BLOCKED",
        Remedy.ASK_AGAIN,
    ),
    "other reason": (invalid("Blocked due to other policy settings."), "API_ERROR", Remedy.ASK_AGAIN),
    "empty": (invalid("The model returned an empty response."), "EMPTY_REPLY", Remedy.ASK_AGAIN),
    "only the marker": ({"stdout": printed(END_MARKER)}, "EMPTY_REPLY", Remedy.ASK_AGAIN),
    "cut stream": (
        invalid("Model stream ended without a finish reason.", "Half."),
        "REPLY_TRUNCATED",
        Remedy.ASK_AGAIN,
    ),
    "output limit": ({"stdout": printed("Half.", output_tokens=65_530)}, "REPLY_TRUNCATED", None),
    "nothing sent": ({"stdout": printed("", stats={"models": {}})}, "CONTEXT_TOO_LARGE", Remedy.SHRINK),
    "no credentials": (refusal("Please set an Auth method.", 41), "AUTH_INVALID", None),
    "empty input": ({"code": 42}, "API_ERROR", None),
    "untrusted folder": ({"code": 55}, "API_ERROR", None),
    "no node": ({"stderr": "env: node: not found", "code": 127}, "CLI_NOT_INSTALLED", Remedy.NEXT_MODEL),
    "garbled": ({"stdout": '<html>\n{"response": [1], "stats": 3}\n{"a'}, "API_ERROR", None),
    "deeply nested": ({"stdout": '{"a":' * 100_000}, "API_ERROR", None),
    "endless output": ({"endless": "stdout"}, "API_ERROR", Remedy.ASK_AGAIN),
    "endless warnings": ({"endless": "stderr"}, "API_ERROR", Remedy.ASK_AGAIN),
    "stream with no result": ({"stdout": events(said("Half."))}, "REPLY_TRUNCATED", Remedy.ASK_AGAIN),
    "streamed block": (
        {"stdout": events({"type": "error", "message": "safety"}, {"type": "result", "status": "error"})},
        "CONTENT_BLOCKED",
        None,
    ),
    "streamed quota": (
        {"stdout": events({"type": "result", "status": "error", "error": {"message": "No."}}), "code": 173},
        "RATE_LIMIT",
        Remedy.BACK_OFF,
    ),
}


@pytest.mark.parametrize(("part", "cause", "remedy"), ROWS.values(), ids=ROWS)
def test_failures(cli, part, cause, remedy):
    cli.plays(**part)
    error = failure()
    assert (*outcome(error), len(cli.runs)) == (cause, remedy, 1)
    assert error.suggestion


def test_a_model_that_a_region_lacks_points_at_the_location(cli):
    cli.plays(**refusal("Gone.", 1, "ModelNotFoundError:"))
    variables = {
        "GOOGLE_GENAI_USE_VERTEXAI": "1",
        "GOOGLE_CLOUD_PROJECT": "p",
        "GOOGLE_CLOUD_LOCATION": "us-east4",
    }
    assert "GOOGLE_CLOUD_LOCATION" in failure(variables=variables).suggestion


def test_a_program_that_hangs_is_left_for_the_next_model(cli, project, gemini, monkeypatch):
    project.write({"a.py": "x = 1\n"}).ask("Load the SDK first.")
    monkeypatch.setenv("WIDEREAD_MODELS", "gemini-cli:m,gemini-3.8-flash")
    cli.plays(linger=True)
    assert project.ask(timeout=3000)["receipt"]["model"] == "gemini-3.8-flash"


def test_keeps_the_suggested_delay_and_hides_the_key(cli):
    cli.plays(**refusal(f"Too fast for {KEY}.\nSuggested retry after 35s.", 429))
    error = failure()
    assert error.retry_after == 35
    assert KEY not in json.dumps(error.to_json()) + repr(GeminiCli("m", {"GEMINI_API_KEY": KEY}))


@pytest.mark.parametrize(
    ("stderr", "cause"),
    [
        ("Attempt 1 failed with status 429. Retrying with backoff...", "RATE_LIMIT"),
        ("Attempt 1 failed with status 503. Retrying with backoff...", "MODEL_UNAVAILABLE"),
        ("Quota exceeded for quota metric 'Requests per day'", "QUOTA_EXCEEDED"),
        ('{"error":{"code":429,"details":[{"violations":[{"quotaId":"PerDay"}]}]}}', "QUOTA_EXCEEDED"),
    ],
)
def test_does_not_wait_for_a_program_that_has_failed(cli, stderr, cause):
    cli.plays(stderr=stderr, helper=True, linger=True)
    assert (failure().cause, len(cli.runs)) == (cause, 1)
    cli.await_helper()
    cli.await_death()


@pytest.mark.parametrize(("piece", "count"), [("x", 4_200_000), ("語", 2_800_000)])
def test_an_oversized_prompt_starts_nothing(cli, piece, count):
    error = failure(piece * count)
    assert (*outcome(error), cli.runs) == ("CONTEXT_TOO_LARGE", Remedy.SHRINK, [])
    ask(piece * (error.token_limit * 3 // len(piece.encode())))


@pytest.mark.parametrize("model", ["--yolo", "", "a&b"])
def test_a_model_name_is_never_an_option(cli, model):
    assert (failure(name=f"gemini-cli:{model}").cause, cli.runs) == ("MODEL_UNAVAILABLE", [])


def test_a_missing_or_broken_program(cli, monkeypatch):
    monkeypatch.setenv("PATH", str(cli.folder))
    cli.program.write_text("#!/no/such/interpreter\n")
    assert outcome(failure()) == ("CLI_NOT_INSTALLED", Remedy.NEXT_MODEL)
    cli.program.unlink()
    assert outcome(failure()) == ("CLI_NOT_INSTALLED", Remedy.NEXT_MODEL)


def test_escapes_are_undone_in_the_reply(cli):
    cli.plays(printed(r"<quote>curl -d \@./x</quote> and \@other"))
    assert ask("curl -d @./x\n@cache a@b.com").text == r"<quote>curl -d @./x</quote> and \@other"
    assert cli.runs[0]["stdin"] == "curl -d \\@./x\n@cache a@b.com"


def test_a_backslash_from_the_file_stays():
    assert Escaped.of(r"@./x \@./x").restore(r"\@./x") == r"\@./x"


@pytest.mark.parametrize(
    "reply",
    ["It calls the", "First,", "```py\nx = 1", "<edit>\n<find>x</find>", "Text. " * 200 + "It then ca"],
)
def test_signs_of_a_cut(reply):
    assert looks_cut_off(reply, 20)


@pytest.mark.parametrize(
    "reply",
    ["ok", "See a.py:3", "```html\n<br>\n```", "<edit>\n```\n</edit>", "Text. " * 200 + "\n- a point"],
)
def test_whole_replies_need_no_marker(reply):
    assert not looks_cut_off(reply, 20)


def test_a_normal_exit_stops_the_group(cli):
    cli.plays(printed("Done."), helper=True)
    assert ask().text == "Done."
    cli.await_helper()
    cli.await_death()


def test_cancelling_stops_the_group(cli):
    cli.plays(helper=True, linger=True)
    progress = Progress()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(ask, progress=progress)
        cli.await_helper()
        progress.cancel()
        assert isinstance(call.exception(DEADLINE), Cancelled)
    cli.await_death()


def test_times_out_on_a_program_that_never_reads(cli):
    cli.program.write_text("#!/bin/sh\nsleep 120\n")
    assert failure("x" * 1_000_000, Progress().within(0.3)).cause == "ANALYSIS_TIMEOUT"


def test_nothing_outlives_a_killed_parent(cli):
    cli.plays(helper=True, linger=True)
    script = """
import subprocess, sys
from functools import partial
from wideread.domain.progress import Progress
from wideread.models.gemini_cli import GeminiCli
from wideread.models.interface import Prompt
# The supervisor inherits the pipe, which therefore closes when it has finished.
subprocess.Popen = partial(subprocess.Popen, pass_fds=[int(sys.argv[1])])
GeminiCli("gemini-cli:m", {}).complete(Prompt("Be brief.", "Why?"), Progress())
"""
    reading, writing = os.pipe()
    command = [sys.executable, "-c", script, str(writing)]
    with subprocess.Popen(command, pass_fds=[writing], start_new_session=True) as parent:
        os.close(writing)
        try:
            cli.await_helper()
        finally:
            os.killpg(parent.pid, signal.SIGKILL)
    cli.await_death()
    with open(reading, "rb") as pipe:
        pipe.read()
    assert not os.path.exists(cli.runs[0]["env"]["GEMINI_CLI_HOME"])


@pytest.mark.parametrize(
    ("part", "is_free"),
    [
        (refusal(TOKEN_QUOTA + "0", 429), True),
        (refusal("No more.", 429, f"TerminalQuotaError: {TOKEN_QUOTA}250000"), True),
        (refusal("No more.", 429, "TerminalQuotaError: { quotaId: 'RequestsPerDay-FreeTier' }"), True),
        (refusal(TOKEN_QUOTA.replace("free", "paid") + "0", 429), False),
    ],
)
def test_a_free_tier_quota_is_told_of_in_the_receipt(cli, project, gemini, monkeypatch, part, is_free):
    monkeypatch.setenv("WIDEREAD_MODELS", "gemini-cli:m,gemini-3.8-flash")
    cli.plays(**part)
    receipt = project.write({"a.py": "x = 1\n"}).ask()["receipt"]
    assert (receipt["model"], FREE_TIER_NOTE in receipt["notes"]) == ("gemini-3.8-flash", is_free)


def test_the_advice_to_set_a_key_warns_of_unpaid_ones(cli):
    cli.plays(stderr="Please set an Auth method.", code=41)
    assert "unpaid key" in failure().suggestion
