"""`geminiApiKey`, with a key that no secret rule would know by its shape."""

import os

import pytest

from tests.fake_gemini import failure
from tests.fake_secrets import made_up
from tests.project import stored_bytes
from wideread.domain.text import to_json
from wideread.features.modes.create import CreateModeRequest
from wideread.models.chain import model_chain, takes_a_key
from wideread.settings import load_settings
from wideread.toolkit.call import Caller

KEY = made_up("password", seed=7)


def keys_sent(gemini):
    return [request.headers["x-goog-api-key"] for request in gemini.requests]


def test_it_serves_that_call_alone(create, gemini, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", made_up("google"))
    create(withAi=True, geminiApiKey=KEY)
    create(withAi=True)
    assert keys_sent(gemini) == [KEY, made_up("google")]


def test_it_is_enough_to_start(create, refused, gemini, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    assert create(withAi=True, geminiApiKey=KEY)["modeType"] == "ai_generated"
    assert refused(withAi=True)["code"] == "UNAUTHORIZED"


@pytest.mark.parametrize(
    "script",
    [[f"Echo {KEY}"], [failure(404, f"Gone for {KEY}"), "Fine."], [failure(403, f"Refused {KEY}")]],
    ids=["reply", "fallback", "error"],
)
def test_it_is_never_shown_logged_or_stored(shop, gemini, script):
    gemini.replies(*script)
    shop.write({"notes.txt": f"Remember {KEY} please\n"})
    options = ["--with-ai", "--project-path", ".", "--gemini-api-key", KEY, "--save-as", "a", "--json"]
    ran = shop.cli("mode", "create", f"Use {KEY}", *options, env=os.environ | {"WIDEREAD_LOG_LEVEL": "debug"})
    assert set(keys_sent(gemini)) == {KEY}
    assert "[REDACTED]" in ran.stdout
    assert "requestId" in ran.stderr
    saved = "".join(file.read_text(encoding="utf-8") for file in shop.root.glob(".wideread/modes/*"))
    assert KEY not in ran.stdout + ran.stderr + saved + gemini.requests[0].user
    assert KEY.encode() not in stored_bytes()


def test_it_is_not_in_a_failed_jobs_record(shop, gemini):
    gemini.replies(failure(403, f"Refused {KEY}"))
    runner = shop.runner
    arguments = {"expertiseHint": "A", "withAi": True, "geminiApiKey": KEY, "mode": "async"}
    job = runner.call("create_analysis_mode", arguments, Caller("test", takes_jobs=True))
    assert runner.call("results", {"id": job["id"]}, Caller("test", takes_jobs=True))["status"] == "failed"
    record = to_json(shop.call("results", id=job["id"]))
    assert "Refused [REDACTED]" in record
    assert "Check geminiApiKey." in record
    assert KEY.encode() not in stored_bytes()


def test_the_request_never_holds_it_in_the_clear():
    request = CreateModeRequest.model_validate({"expertiseHint": f"Use {KEY}", "geminiApiKey": KEY})
    assert KEY not in repr(request) + request.model_dump_json()


def test_a_malformed_one_is_not_quoted(refused):
    error = refused(withAi=True, geminiApiKey=f"{KEY} é")
    assert error["details"] == {"arguments": ["geminiApiKey"]}
    assert KEY not in to_json(error)


@pytest.mark.parametrize("model", [None, "gemini-3.8-flash"])
@pytest.mark.parametrize("models", ["none", "openai:local", "project"])
def test_it_does_not_add_gemini_to_a_chain_without_it(shop, refused, gemini, monkeypatch, models, model):
    if models == "project":
        shop.write({".wideread.toml": 'models = "none"'})
    else:
        monkeypatch.setenv("WIDEREAD_MODELS", models)
    assert refused(withAi=True, projectPath=".", geminiApiKey=KEY, model=model)["code"] == "UNAUTHORIZED"
    assert gemini.requests == gemini.lookups == []


@pytest.mark.parametrize(
    "variables",
    [
        {"WIDEREAD_MODELS": "openai:local", "OPENAI_BASE_URL": "http://127.0.0.1:9/v1"},
        {"GOOGLE_GENAI_USE_VERTEXAI": "true", "GOOGLE_CLOUD_PROJECT": "mine"},
    ],
)
def test_an_unused_one_is_reported(create, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    notes = create(withAi=True, geminiApiKey=KEY, dryRun=True)["receipt"]["notes"]
    assert any(note.startswith("geminiApiKey was not used") for note in notes)


def test_it_is_not_handed_to_gemini_cli(monkeypatch):
    monkeypatch.setenv("WIDEREAD_MODELS", "gemini-a,gemini-cli:gemini-b")
    api, cli = model_chain(load_settings(os.environ), None, gemini_key=KEY)
    assert (takes_a_key(api), api.key) == (True, KEY)
    assert KEY not in str(vars(cli))
