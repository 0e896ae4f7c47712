import json
import os

import pytest
from mcp import Client

from tests.fake_gemini import failure
from tests.fake_secrets import made_up
from tests.project import Project
from wideread.domain.text import to_json
from wideread.features.modes.create import TOOL as CREATE_ANALYSIS_MODE
from wideread.runner.runner import Runner
from wideread.store.replies import ReplyCache
from wideread.toolkit.call import Caller
from wideread.workspace.roots import Roots

HINT = "An expert on rounding"
with_a_model = pytest.mark.parametrize(
    "how", [{"withAi": True}, {"withAi": True, "projectPath": "."}], ids=["hint", "project"]
)


def outcome(result):
    return result["modeType"], result["analysisModePrompt"], result["sourceHint"]


def test_manual_returns_the_hint_and_asks_no_model(create, gemini):
    result = create(expertiseHint=" As {is}\n", projectPath="missing", temporaryIgnore=["a"])
    assert outcome(result) == ("manual", " As {is}\n", " As {is}\n")
    assert result["receipt"]["notes"] == ["Not used, as the mode is manual: temporaryIgnore, projectPath."]
    assert gemini.requests == gemini.lookups == []


def test_from_a_hint_no_code_is_sent(create, gemini):
    gemini.replies("You round.")
    result = create(withAi=True)
    assert outcome(result) == ("ai_generated", "You round.", HINT)
    (request,) = gemini.requests
    assert HINT in request.user
    assert "cart" not in request.user
    assert (result["receipt"]["model"], result["receipt"]["tokensUsed"]) == (request.model, 123)


def test_for_a_project_its_code_is_sent_and_the_paths_named_are_checked(create, gemini):
    gemini.replies("See `shop/cart.py` and `shop/tax.py`.")
    result = create(withAi=True, projectPath="shop")
    assert outcome(result) == ("ai_project_generated", "See `shop/cart.py` and `shop/tax.py`.", HINT)
    assert "return sum(items)" in gemini.requests[0].user
    assert "Prose." not in gemini.requests[0].user
    assert result["receipt"]["filesSent"] == 1
    assert result["receipt"]["notes"] == ["The mode names files that are not among those read: shop/tax.py."]


@with_a_model
def test_it_is_never_cached(create, gemini, how, monkeypatch):
    for method in ("get", "put"):
        monkeypatch.delattr(ReplyCache, method)
    gemini.replies("First.", "Second.")
    results = [create(**how), create(**how)]
    assert [each["analysisModePrompt"] for each in results] == ["First.", "Second."]
    assert not any(each["receipt"]["cached"] for each in results)


@pytest.mark.parametrize(
    ("reply", "prompt"),
    [("```markdown\nYou round.\n```\n", "You round."), ("```\na\n```\nYou round.\n```\nb\n```", None)],
)
def test_only_a_fence_around_the_whole_reply_is_removed(create, gemini, reply, prompt):
    gemini.replies(reply)
    assert create(withAi=True)["analysisModePrompt"] == (prompt or reply)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"expertiseHint": ""}, "VALIDATION_ERROR"),
        ({"expertiseHint": " \n"}, "VALIDATION_ERROR"),
        ({"projectPath": ".."}, "VALIDATION_ERROR"),
        ({"projectPath": "shop/../../missing"}, "VALIDATION_ERROR"),
        ({"projectPath": "a\0b"}, "VALIDATION_ERROR"),
        ({"projectPath": "shop/cart.py"}, "VALIDATION_ERROR"),
        ({"projectPath": "missing"}, "NOT_FOUND"),
        ({"projectPath": ".", "temporaryIgnore": ["*"]}, "VALIDATION_ERROR"),
        ({"budget": 10}, "VALIDATION_ERROR"),
        ({"model": "none"}, "UNAUTHORIZED"),
    ],
)
def test_bad_input_is_refused_before_any_request(refused, gemini, arguments, code):
    assert refused(withAi=True, **arguments)["code"] == code
    assert gemini.requests == []


@with_a_model
def test_a_failing_service_is_unavailable(refused, gemini, how):
    gemini.replies(failure(503, "Overloaded."))
    assert refused(**how)["code"] == "SERVICE_UNAVAILABLE"


@with_a_model
def test_a_missing_key_is_unauthorized(refused, how):
    error = refused(**how)
    assert error["code"] == "UNAUTHORIZED"
    assert "GEMINI_API_KEY" in error["suggestion"]


@with_a_model
def test_the_chosen_model_goes_first_and_falls_back(create, gemini, how):
    gemini.replies(failure(404, "No such model."), "You round.")
    receipt = create(model="gemini-gone", **how)["receipt"]
    assert [each["model"] for each in receipt["fallbacks"]] == ["gemini-gone"]
    assert receipt["model"] == gemini.requests[1].model


@with_a_model
def test_a_dry_run_asks_and_saves_nothing(shop, create, gemini, how):
    result = create(dryRun=True, saveAs="a", **how)
    assert result["receipt"]["tokensUsed"] > 100
    assert "savedPath" not in result
    assert gemini.requests == gemini.lookups == []
    assert not (shop.root / ".wideread").exists()


@with_a_model
def test_the_spending_cap_holds(refused, gemini, how, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "50")
    assert refused(**how)["type"] == "SPEND_LIMIT"
    assert gemini.requests == []


def test_a_large_project_is_cut_to_the_budget(shop, create, gemini):
    shop.write({f"shop/part{n}.py": f"def part{n}():\n" + "    step()\n" * 100 for n in range(30)})
    arguments = {"withAi": True, "projectPath": ".", "budget": 3000}
    assert create(dryRun=True, **arguments)["receipt"]["tokensUsed"] <= 3000
    assert 0 < create(**arguments)["receipt"]["filesSent"] < 30


def test_temporary_ignore_only_narrows_and_only_once(shop, create, gemini):
    shop.write({".mcpignore": "hidden.py\n", "hidden.py": "walrus = 1\n"})
    create(withAi=True, projectPath=".", temporaryIgnore=["docs/", "!hidden.py"])
    create(withAi=True, projectPath=".")
    assert [("Prose." in each.user, "walrus" in each.user) for each in gemini.requests] == [
        (False, False),
        (True, False),
    ]


def test_the_settings_of_the_root_that_has_the_project_apply(shop, gemini, tmp_path):
    other = Project(tmp_path.resolve() / "other").write(
        {"a.py": "a = 1\n", ".wideread.toml": 'models = "none"'}
    )
    runner = Runner(Roots.of([shop.root, other.root]), os.environ, shop.runner.toolbox)
    arguments = {"expertiseHint": HINT, "withAi": True, "projectPath": str(other.root), "dryRun": True}
    assert runner.call("create_analysis_mode", arguments, Caller("test"))["receipt"]["model"] is None


def test_secrets_in_the_hint_and_the_reply_are_masked(create, gemini):
    gemini.replies(f"Use {made_up('github', 1)}")
    result = create(expertiseHint=f"Try {made_up('github')}", withAi=True)
    assert outcome(result) == ("ai_generated", "Use [REDACTED]", "Try [REDACTED]")
    assert made_up("github") not in gemini.requests[0].user


@pytest.mark.anyio
async def test_prompt_only_is_plain_text_unless_a_mode_was_replaced(shop):
    arguments = {"returnFormat": "prompt_only", "saveAs": "a"}
    async with Client(shop.server()) as client:
        first = await client.call_tool("create_analysis_mode", {"expertiseHint": "One.", **arguments})
        second = await client.call_tool("create_analysis_mode", {"expertiseHint": "Two.", **arguments})
    assert (first.content[0].text, first.structured_content) == ("One.", None)
    assert json.loads(second.content[0].text)["replaced"] is True


def test_the_schema_is_small_and_plain():
    schema = CREATE_ANALYSIS_MODE.input_schema()
    assert len(to_json(schema)) < 1900
    assert set(schema["properties"]["geminiApiKey"]) == {"type", "description"}
