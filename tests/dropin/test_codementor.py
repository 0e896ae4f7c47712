import pytest

from tests.dropin.reading import after_warnings, id_in, warnings_in
from tests.fake_gemini import failure
from tests.project import stored_bytes

HERE = {"projectPath": ".", "question": "What is the area?"}
KEY = "own-key-of-this-call"


@pytest.mark.parametrize("name", ["insight", "gemini_codebase_analyzer"])
def test_an_analysis(mentor, gemini, name):
    mentor.project.write({".mcp/analysis_modes/mine.md": "Speak like a sailor.", "skip.py": "skipped = 1\n"})
    gemini.replies('It adds <cite path="src/a.py">return w + h</cite>')
    text = mentor.text(name, **HERE, analysisMode="custom:mine", temporaryIgnore=["skip.py"])
    assert after_warnings(text).startswith("# Gemini Codebase Analysis Results")
    assert "## Analysis\n\nIt adds `src/a.py:2`" in text
    assert id_in(text)
    sent = gemini.requests[0].system + gemini.requests[0].user
    assert "sailor" in sent
    assert "skipped" not in sent


def test_a_hidden_file_stays_hidden_and_idle_arguments_are_named(mentor, gemini):
    mentor.project.write({".mcpignore": "b.py\n", "b.py": "atlantis = 1\n"})
    text = mentor.text(
        "insight", **HERE, ignoreMcpignore=True, autoOrchestrate=True, temporaryIgnore=["!b.py"]
    )
    assert "ignoreMcpignore" in warnings_in(text)
    assert "autoOrchestrate" in warnings_in(text)
    assert "atlantis" not in gemini.requests[0].user


@pytest.mark.parametrize("changes", [{"count": 1}, {"revision": "HEAD"}, '{"revision": "HEAD~1..HEAD"}'])
def test_include_changes(mentor, gemini, changes):
    mentor.project.commit().write({"src/a.py": "def area(w, h):\n    return w * h\n"}).commit()
    mentor.text("insight", **HERE, analysisMode="review", includeChanges=changes)
    assert "-    return w + h" in gemini.requests[0].user
    assert mentor.json("weigh", projectPath=".", includeChanges=changes)["diffTokens"] > 0


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("insight", HERE | {"includeChanges": {"count": 1, "revision": "."}}, "VALIDATION_ERROR"),
        ("insight", HERE | {"projectPath": ".."}, "VALIDATION_ERROR"),
        ("insight", HERE | {"projectPath": "gone"}, "NOT_FOUND"),
        ("insight", HERE | {"analysisMode": "custom:../x"}, "VALIDATION_ERROR"),
        ("forge", {}, "VALIDATION_ERROR"),
        ("forge", {"action": "delete"}, "VALIDATION_ERROR"),
        ("forge", {"action": "delete", "modeName": "review"}, "VALIDATION_ERROR"),
        ("forge", {"expertiseHint": "x", "withAi": True}, "UNAUTHORIZED"),
        ("weigh", {}, "VALIDATION_ERROR"),
        ("sketch", HERE | {"maxFilesToSelect": 101}, "VALIDATION_ERROR"),
    ],
)
def test_bad_input(mentor, name, arguments, code):
    assert mentor.error(name, **arguments)["code"] == code


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("insight", HERE | {"question": f"Is {KEY} here?"}),
        ("forge", {"expertiseHint": f"Knows {KEY}", "withAi": True}),
    ],
)
def test_a_key_is_for_its_call_alone(mentor, gemini, monkeypatch, name, arguments):
    monkeypatch.delenv("GEMINI_API_KEY")
    gemini.replies(failure(400, f"API key not valid: {KEY}"), "An answer.")
    error = mentor.error(name, **arguments, geminiApiKey=KEY)
    text = mentor.text(name, **arguments, geminiApiKey=KEY)
    assert [request.headers["x-goog-api-key"] for request in gemini.requests] == [KEY, KEY]
    assert KEY not in f"{error}{text}{gemini.requests[1].body}"
    assert KEY.encode() not in stored_bytes()


def test_forge_creates_lists_and_deletes(mentor):
    assert mentor.text("forge", expertiseHint="Be terse.", returnFormat="prompt_only") == "Be terse."
    made = mentor.json("forge", expertiseHint="Be terse.", saveAs="terse")
    assert (made["action"], made["modeType"], made["analysisModePrompt"]) == ("create", "manual", "Be terse.")
    mentor.project.write({".mcp/analysis_modes/older.md": "Be old."})
    modes = mentor.json("forge", action="list")["modes"]
    assert modes[11] == {"name": "terse", "path": made["savedPath"], "type": "custom", "size": 9}
    for mode in modes[11:]:
        assert mentor.json("forge", action="delete", modeName=mode["name"])["deletedMode"] == mode["name"]
    assert len(mentor.json("forge", action="list")["modes"]) == 11


@pytest.mark.parametrize(
    "arguments", [{"expertiseHint": "x", "saveAs": "x"}, {"action": "delete", "modeName": "x"}]
)
def test_saving_and_deleting_count_as_writing(mentor, arguments):
    assert mentor.error("use_tool", name="forge", arguments=arguments)["type"] == "NOT_ALLOWED"


def test_weigh(mentor):
    mentor.project.write({"b.ts": "let b;\n", "big.py": "x = 1\n" * 100, "c.png": b"\0\1"})
    counted = mentor.json("weigh", projectPath=".", fileExtensions=["py"], maxFileSize=100)
    assert counted["topFiles"] == [{"file": "src/a.py", "tokens": counted["tokenCount"], "characters": 33}]
    assert [counted["summary"][f"{kind}Files"] for kind in ("analyzed", "skipped", "total")] == [1, 3, 4]
    direct = mentor.json("calculate_token_count", textToAnalyze="hello", tokenizerModel="gpt-4o")
    assert (counted["mode"], direct["mode"], direct["tokenCount"]) == ("project_analysis", "direct_text", 2)
    assert "estimate" in direct["modelUsedForTokenization"]
    assert "tokenizerModel" in str(direct["receipt"])


def test_with_no_model(mentor):
    assert "return w + h" in mentor.text("insight", **HERE)
    assert "1. `src/a.py`: line 1 in `area`" in mentor.text("sketch", **HERE)


def test_a_custom_mode_is_looked_for_in_the_project_path_and_then_the_root(mentor, gemini):
    modes = {"sub/.mcp/analysis_modes/x.md": "Be a sailor.", ".mcp/analysis_modes/x.md": "Be a judge."}
    mentor.project.write(modes | {"sub/b.py": "b = 1\n"})
    for folder, word in (("sub", "sailor"), ("src", "judge")):
        mentor.text("insight", projectPath=folder, question="Why?", analysisMode="custom:x")
        assert word in gemini.requests[-1].user
