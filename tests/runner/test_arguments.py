import pytest

from wideread.catalog import TOOLS
from wideread.features.ask.ask import AskRequest
from wideread.runner.arguments import parse_arguments


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"budget": "5000"}, {"budget": 5000}),
        ({"budget": 5000.0}, {"budget": 5000}),
        ({"depth": "Deep", "priority": "HIGH"}, {"depth": "deep", "priority": "high"}),
        ({"fresh": "true"}, {"fresh": True}),
        ({"includePatterns": '["a", "b"]'}, {"includePatterns": ["a", "b"]}),
        ({"includePatterns": "*.py"}, {"includePatterns": ["*.py"]}),
        ({"includePatterns": "[id]/page.tsx"}, {"includePatterns": ["[id]/page.tsx"]}),
        ({"includePatterns": "2024"}, {"includePatterns": ["2024"]}),
        ({"includePatterns": "[]", "excludePatterns": [""]}, {}),
        ({"target": "", "depth": "null", "model": None, "budget": [], "fresh": "", "dryRun": "null"}, {}),
        ({"wait_for_previous": True}, {}),
        ({"question": '["a", 1]'}, {"question": '["a", 1]'}),
        ({"question": "null"}, {"question": "null"}),
        ({"question": '"1.10"'}, {"question": '"1.10"'}),
        ({"question": 404}, {"question": "404"}),
        ({"question": "a\ud800"}, {"question": "a\ufffd"}),
    ],
)
def test_sloppy_arguments(given, meant):
    request = parse_arguments(AskRequest, {"question": "q"} | given)
    assert request.model_dump(exclude_unset=True) == {"question": "q"} | meant


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({}, "question"),
        ({"question": "  "}, "question"),
        ({"question": "q" * 200_001}, "200000"),
        ({"question": "q", "budget": 0}, "budget"),
        ({"question": "q", "budget": "lots"}, "budget"),
        ({"question": "q", "depth": "shallow"}, "'surface'"),
        ({"question": "q", "includePatterns": [{}]}, "includePatterns"),
        ({"questoin": "q"}, "Did you mean question?"),
        ({"question": "q", "dry_run": True}, "Did you mean dryRun?"),
    ],
)
def test_a_bad_argument_is_named(project, arguments, told):
    error = project.error("ask", **arguments)
    assert (error["code"], error["type"]) == ("VALIDATION_ERROR", "INVALID_ARGUMENT")
    assert told in error["message"]


def test_an_unknown_tool_names_the_nearest(project):
    assert project.error("locat")["suggestion"] == "Did you mean locate?"


def test_a_client_and_the_words_of_a_list_may_come_in_any_case(project):
    assert project.command("load", "postgres", "--client", "Claude-Code").returncode == 0
    assert (project.root / ".mcp.json").exists()
    request = parse_arguments(TOOLS["security_scan"].request, {"scanTypes": ["Injection", "XSS"]})
    assert request.scan_types == ["injection", "xss"]


@pytest.mark.parametrize(
    ("tool", "arguments", "has_patterns"),
    [
        ("locate", {"question": "q", "target": "*.py"}, True),
        ("use_tool", {"name": "locate", "arguments": {"question": "q", "target": "*.py"}}, True),
        ("recommend_servers", {"designPath": "gone.md"}, False),
        ("insight", {"question": "q", "projectPath": "gone"}, False),
    ],
)
def test_a_missing_path_suggests_patterns_only_where_there_are_any(project, tool, arguments, has_patterns):
    assert project.error(tool, **arguments)["suggestion"].count("includePatterns") == has_patterns


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("ask", {"question": "q"}, ["target", "depth", "budget"]),
        ("create_analysis_mode", {"expertiseHint": "Tax", "withAi": True}, ["budget"]),
        ("brainstorm", {"prompt": "q"}, []),
    ],
)
def test_a_spending_limit_names_only_the_tools_own_arguments(
    project, gemini, monkeypatch, tool, arguments, named
):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "1")
    error = project.write({"a.py": "x = 1\n"}).error(tool, **arguments)
    assert error["type"] == "SPEND_LIMIT"
    assert [name for name in ("target", "depth", "budget") if name in error["suggestion"]] == named
