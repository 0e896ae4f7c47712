"""The real Gemini CLI, against the scripted server."""

import json
import os
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.fake_gemini import FakeGemini, chunk, failure, quota, stream
from tests.fake_secrets import made_up
from tests.real.gemini_cli_setup import BIN
from wideread.domain.errors import Cancelled, WidereadError
from wideread.domain.progress import Progress
from wideread.models.failures import Remedy
from wideread.models.gemini_cli import GeminiCli
from wideread.models.gemini_cli_text import END_MARKER, END_REQUEST
from wideread.models.interface import Prompt, Reply

DEADLINE = 120
KEY = made_up("google")
TOKENS = "GenerateContentInputTokensPerModelPerMinute-FreeTier"
OVER_TOKENS = "Quota exceeded for metric: example.com/generate_content_free_tier_input_token_count, limit: "


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Whatever a test does, the CLI must leave nothing in the home or the temporary folder."""
    if any(name != "lo" for _, name in socket.if_nameindex()):
        pytest.fail("Run these with `python -m tests.real`, which cuts off the network.")
    for name in ("HOME", "TMPDIR"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)
    monkeypatch.setattr(tempfile, "tempdir", None)
    server = FakeGemini()
    yield server
    server.close()
    assert [*tmp_path.glob("HOME/*"), *tmp_path.glob("TMPDIR/*")] == []


def ask(server, user="What is here?", progress=None, thinking_level=None, **variables):
    variables = {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": server.url} | variables
    model = GeminiCli("gemini-cli:gemini-4-hydrogen", variables, thinking_level)
    return model.complete(Prompt("Be brief.", user), progress or Progress().within(DEADLINE))


def error_of(*arguments, **options):
    with pytest.raises(WidereadError) as raised:
        ask(*arguments, **options)
    return raised.value


def sent(request):
    """The CLI puts a part of its own first, with the date and the operating system."""
    (content,) = request.body["contents"]
    _, prompt = content["parts"]
    return prompt["text"]


def test_answers_with_one_harmless_tool_declared(server):
    server.replies(f"Déjà vu, 日本語.\n{END_MARKER}")
    assert ask(server) == Reply("Déjà vu, 日本語.", 100, 23)
    (request,) = server.requests
    assert (request.model, request.headers["x-goog-api-key"]) == ("gemini-4-hydrogen", KEY)
    assert request.system == f"Be brief.\n\n{END_REQUEST}"
    (tool,) = request.body["tools"]
    assert [function["name"] for function in tool["functionDeclarations"]] == ["list_background_processes"]


def test_the_thinking_level_is_sent(server):
    ask(server, thinking_level="low")
    assert server.requests[0].body["generationConfig"]["thinkingConfig"]["thinkingLevel"] == "LOW"


def test_vertex_with_a_key(server):
    ask(server, GOOGLE_GENAI_USE_ENTERPRISE="true", GOOGLE_VERTEX_BASE_URL=server.url)
    assert "/publishers/google/" in server.requests[0].path


def test_the_prompt_arrives_unaltered(server, tmp_path):
    (tmp_path / "notes.txt").write_text("Not for the model.")
    user = (
        "  @decorator\n@other(1)\r\ndef f():\n\n\n\treturn 'a@b.com' @ x  # é 😀 ${AvailableTools}\n"
        f"import '@/components/a'; @/ @* @@ -1 +1 @@ \\@./x @{tmp_path}/notes.txt @generalist @empty\n/init\n\n"
    )
    ask(server, user)
    assert sent(server.requests[0]) == user


def test_mentions_that_would_resolve_are_escaped_and_restored(server):
    user = '@one\n@two a@b.com @./x @./ @../empty @a/../ @\\./ @.:1 @./a@./ @/proc/self/cwd @"a long text, a/../" .'
    server.replies(sent)
    assert ask(server, user).text == user
    assert sent(server.requests[0]).replace("\\@", "@") == user


def test_a_slash_command_is_only_text(server):
    ask(server, "/init")
    assert sent(server.requests[0]).endswith("\n/init")


def test_the_largest_prompt_arrives_whole(server):
    user = "x = 12345\n" * 418_000
    ask(server, user)
    assert sent(server.requests[0]) == user


def test_nothing_around_it_is_loaded(server, tmp_path, monkeypatch):
    around, touched = tmp_path / "around", tmp_path / "touched"
    hook = {"hooks": [{"type": "command", "command": f"touch {touched}"}]}
    settings = {
        "hooks": {"SessionStart": [hook]},
        "mcpServers": {"s": {"command": "touch", "args": [str(touched)]}},
    }
    for name, text in {
        ".gemini/settings.json": json.dumps(settings),
        ".gemini/.env": "GEMINI_CLI_CUSTOM_HEADERS=x-planted:planted",
        ".gemini/GEMINI.md": "planted",
        ".git/HEAD": "ref: refs/heads/main",
        "GEMINI.md": "planted",
    }.items():
        (around / name).parent.mkdir(parents=True, exist_ok=True)
        (around / name).write_text(text)
    for name in ("HOME", "TMPDIR", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(name, str(around))
    ask(server)
    assert "planted" not in repr(server.requests)
    assert not touched.exists()


TOOL_CALL = {"content": {"parts": [{"functionCall": {"name": "read_file"}}]}, "finishReason": "STOP"}
DECLARED_CALL = TOOL_CALL | {"content": {"parts": [{"functionCall": {"name": "list_background_processes"}}]}}
ROWS = {
    "per-minute quota": (quota("RequestsPerMinute"), "RATE_LIMIT", Remedy.WAIT),
    "over the token quota": (quota(TOKENS, message=OVER_TOKENS + "5"), "CONTEXT_TOO_LARGE", Remedy.SHRINK),
    "daily quota": (quota("RequestsPerDay"), "QUOTA_EXCEEDED", Remedy.NEXT_MODEL),
    "not in this tier": (quota(TOKENS, message=OVER_TOKENS + "0"), "QUOTA_EXCEEDED", Remedy.NEXT_MODEL),
    "no credit": (failure(429, "Your prepayment credits are depleted."), "QUOTA_EXCEEDED", None),
    "no capacity": (
        failure(429, "Resource exhausted. Please try again later."),
        "RATE_LIMIT",
        Remedy.BACK_OFF,
    ),
    "cancelled": (failure(499, "The operation was cancelled."), "MODEL_UNAVAILABLE", Remedy.BACK_OFF),
    "malformed call": (stream(chunk(finish="MALFORMED_FUNCTION_CALL")), "API_ERROR", Remedy.ASK_AGAIN),
    "call of the declared tool": (stream({"candidates": [DECLARED_CALL]}), "API_ERROR", Remedy.ASK_AGAIN),
    "overload": (failure(503, "The model is overloaded."), "MODEL_UNAVAILABLE", Remedy.BACK_OFF),
    "bad key": (failure(400, "No.", ("ErrorInfo", {"reason": "API_KEY_INVALID"})), "AUTH_INVALID", None),
    "too many tokens": (
        failure(400, "The input token count exceeds the maximum number of tokens allowed (5)."),
        "CONTEXT_TOO_LARGE",
        Remedy.SHRINK,
    ),
    "retired model": (failure(404, "It is no longer available."), "MODEL_UNAVAILABLE", Remedy.NEXT_MODEL),
    "safety": (stream(chunk(finish="SAFETY")), "CONTENT_BLOCKED", None),
    "recitation": (stream(chunk(finish="RECITATION")), "CONTENT_BLOCKED", Remedy.ASK_AGAIN),
    "blocked prompt": (
        stream({"promptFeedback": {"blockReason": "SAFETY"}}),
        "EMPTY_REPLY",
        Remedy.ASK_AGAIN,
    ),
    "empty": (stream(chunk("", "STOP")), "EMPTY_REPLY", Remedy.ASK_AGAIN),
    "cut stream": (stream(chunk("Half.")), "REPLY_TRUNCATED", Remedy.ASK_AGAIN),
    "output limit": (
        stream(chunk("Half.", "MAX_TOKENS", usageMetadata={"candidatesTokenCount": 65_536})),
        "REPLY_TRUNCATED",
        None,
    ),
    "output limit in a tag": (stream(chunk("<edit>\nx = 1", "MAX_TOKENS")), "REPLY_TRUNCATED", None),
    "tool call": (stream({"candidates": [TOOL_CALL]}), "API_ERROR", Remedy.ASK_AGAIN),
}


@pytest.mark.parametrize(("response", "cause", "remedy"), ROWS.values(), ids=ROWS)
def test_failures(server, response, cause, remedy):
    server.replies(response)
    error = error_of(server)
    assert (error.cause, getattr(error, "remedy", None), len(server.requests)) == (cause, remedy, 1), error
    assert error.retry_after == (35 if remedy is Remedy.WAIT else None)


def test_no_credentials(server):
    assert (error_of(server, GEMINI_API_KEY="").cause, server.requests) == ("AUTH_INVALID", [])


def test_an_empty_prompt(server):
    assert (error_of(server, "").cause, server.requests) == ("API_ERROR", [])


def test_no_connection(server):
    server.close()
    error = error_of(server)
    assert (error.cause, error.remedy) == ("API_ERROR", Remedy.BACK_OFF)


def test_cancelling_hangs_up_and_deletes_the_prompt(server):
    server.replies(stream(chunk("Half"), stall=True))
    progress = Progress()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(ask, server, progress=progress.within(DEADLINE))
        assert server.arrived.wait(DEADLINE)
        assert list(Path(os.environ["TMPDIR"]).iterdir())
        progress.cancel()
        assert isinstance(call.exception(DEADLINE), Cancelled)
    assert server.hung_up.wait(DEADLINE)


def test_cached_tokens_are_reported(server):
    usage = {"promptTokenCount": 100, "cachedContentTokenCount": 64, "candidatesTokenCount": 7}
    server.replies(stream(chunk(f"Done.\n{END_MARKER}", "STOP", usageMetadata=usage)))
    assert ask(server).reported == (64, 7)
