import json

import pytest

from tests.fake_gemini import failure
from tests.fake_secrets import made_up
from wideread.features.recommend.catalog.servers import built_in_servers

DESIGN = (
    "# Shop\n\nOrders are kept in PostgreSQL.\n\nSessions expire in Redis.\n\nCards are charged monthly.\n"
)


@pytest.fixture
def shop(project):
    return project.write({"design.md": DESIGN})


def recommend(project, **arguments):
    return project.call("recommend_servers", designPath="design.md", **arguments)


def ids(result):
    return [each["serverId"] for each in result["recommendations"]]


def notes(result):
    return " ".join(result["receipt"]["notes"])


def reply(**quotes):
    return json.dumps([{"serverId": id_, "reason": "It fits.", "evidence": [q]} for id_, q in quotes.items()])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_evidence_is_the_designs_own_lines(project, encoding):
    result = recommend(project.write({"design.md": DESIGN.replace("\n", "\r\n").encode(encoding)}))
    assert {
        each["serverId"]: (each["evidence"], each["evidenceLines"]) for each in result["recommendations"]
    } == {
        "postgres": (["Orders are kept in PostgreSQL."], [3]),
        "redis": (["Sessions expire in Redis."], [5]),
    }
    assert "No model was used" in notes(result)


def test_a_generic_design_gets_none(project):
    assert ids(recommend(project.write({"design.md": "# Sorting\n\nA linear scan will do."}))) == []


@pytest.mark.parametrize("name", ["redis", "Redis"])
def test_a_configured_server_is_marked(shop, name):
    shop.write({".mcp.json": json.dumps({"mcpServers": {name: {"command": "x"}}})})
    marks = {each["serverId"]: each["configuredIn"] for each in recommend(shop)["recommendations"]}
    assert marks == {"postgres": [], "redis": ["claude-code"]}
    assert "wideread load postgres --client" in shop.command("recommend", "design.md").stdout


def test_those_past_the_tenth_are_named_in_a_note(project):
    lines = [f"We use {server.signals[0]}." for server in built_in_servers() if server.signals]
    result = recommend(project.write({"design.md": "\n\n".join(lines)}))
    assert len(ids(result)) == 10
    assert "Also found" in notes(result)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "does not exist"),
        ({"design.md": ""}, "is empty"),
        ({"design.md": b"\xef\xbb\xbf \r\n"}, "is empty"),
        ({"design.md": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"}, "binary"),
        ({"design.md/inner.md": DESIGN}, "is a folder"),
        ({"design.md": DESIGN, ".gitignore": "design.md"}, "ignored by git"),
        ({"design.md": DESIGN, ".widereadignore": "design.md"}, "hidden"),
    ],
)
def test_a_design_that_cannot_be_read_is_a_clear_error(project, files, cause):
    error = project.write(files).error("recommend_servers", designPath="design.md")
    assert (error["type"], cause in error["message"]) == ("INVALID_TARGET", True)


@pytest.mark.parametrize("rule", [".kiro/", ".kiro/**", "*.md"])
def test_kiros_design_is_read_though_git_ignores_it(project, gemini, rule):
    token, path = made_up("github"), ".kiro/specs/shop/design.md"
    project.write({path: f"{DESIGN}\nRedis takes {token}\n", ".gitignore": rule, "a.py": "a = 1\n"}).commit()
    result = project.call("recommend_servers", designPath=path)
    assert sorted(ids(result)) == ["postgres", "redis"]
    assert "Orders are kept" in str(gemini.requests)
    assert token not in f"{result}{gemini.requests}"
    assert "Orders are kept" not in str(project.pack())


@pytest.mark.parametrize(
    ("name", "files", "cause"),
    [
        ("settings/env-vars.json", {}, "ignored by git"),
        ("design.md", {".widereadignore": ".kiro/"}, "hidden"),
        ("design.md", {".kiro/.aiexclude": "*.md"}, "hidden"),
        ("design.md", {".wideread.toml": 'exclude_patterns = [".kiro/"]'}, "exclude_patterns"),
        ("design.md", {".kiro/design.md": b"\0\0\0\1\2"}, "binary"),
    ],
)
def test_every_other_rule_holds_in_an_ignored_kiro_folder(project, name, files, cause):
    project.write({f".kiro/{name}": DESIGN, ".gitignore": ".kiro/"} | files)
    assert cause in project.error("recommend_servers", designPath=f".kiro/{name}")["message"]


def test_a_design_outside_the_root_is_refused(project):
    (project.root.parent / "other.md").write_text(DESIGN)
    assert "outside" in project.error("recommend_servers", designPath="../other.md")["message"]


def test_no_secret_or_variables_value_reaches_the_model_or_the_result(project, gemini, monkeypatch):
    token = made_up("github")
    for variable in (each for server in built_in_servers() for each in server.variables):
        monkeypatch.setenv(variable.name, "value-of-a-variable")
    gemini.replies(reply(redis="Redis is deployed"))
    result = recommend(project.write({"design.md": f"Redis is deployed with {token}\n"}))
    assert result["recommendations"][0]["evidence"] == ["Redis is deployed with [REDACTED]"]
    [sent] = gemini.requests
    assert token not in sent.user
    assert "value-of-a-variable" not in sent.system + sent.user


def test_a_model_refines_the_list_and_is_checked(shop, gemini):
    gemini.replies(
        reply(
            stripe="Cards are charged", postgres="misquoted", invented="Orders are kept", figma="Not in it."
        )
    )
    result = recommend(shop)
    assert [(each["serverId"], each["evidence"]) for each in result["recommendations"]] == [
        ("stripe", ["Cards are charged monthly."]),
        ("postgres", ["Orders are kept in PostgreSQL."]),
    ]
    assert result["droppedRecommendations"] == 2
    assert "left out by the model: redis" in notes(result)


def test_a_model_may_find_that_nothing_fits(shop, gemini):
    gemini.replies("```json\n[]\n```")
    assert ids(recommend(shop)) == []


@pytest.mark.parametrize(
    "bad", ["Redis, I think.", '[{"serverId": "redis", "evidence": []', failure(400, "No.")]
)
def test_the_matches_stand_when_the_model_fails(shop, gemini, bad):
    gemini.replies(bad)
    result = recommend(shop)
    assert (sorted(ids(result)), result["receipt"]["model"]) == (["postgres", "redis"], None)
    assert "the model failed" in notes(result)


def test_a_reply_is_cached_unless_fresh(shop, gemini):
    gemini.replies(reply(redis="Sessions expire in Redis."))
    cached = [recommend(shop, fresh=fresh)["receipt"]["cached"] for fresh in (False, False, True)]
    assert (cached, len(gemini.requests)) == ([False, True, False], 2)


def test_a_dry_run_or_too_small_a_budget_makes_no_request(shop, gemini):
    assert recommend(shop, dryRun=True)["receipt"]["tokensUsed"] > 0
    assert "budget" in shop.error("recommend_servers", designPath="design.md", budget=50)["message"]
    assert gemini.requests == []
