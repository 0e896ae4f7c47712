import json

import pytest

from tests.fake_secrets import made_up


def branching(name, branches):
    return f"def {name}(x):\n" + "".join(f"    if x == {n}: return {name}{n}\n" for n in range(branches))


@pytest.fixture
def shop(project):
    return project.write(
        {
            "app.py": "import flask\nimport prices\napp = flask.Flask(__name__)\n",
            "prices.py": branching("price", 20),
            "tests/test_app.py": "import pytest, django\n" + branching("test_all", 60),
            "vendor/lib.py": branching("theirs", 60),
            "api_pb2.py": branching("made", 60),
            "README.md": "A shop.",
        }
    )


def test_the_result_is_of_the_source_and_counts_the_rest_apart(shop):
    result = shop.call("codebase_analyze")
    metrics, profile = result["metrics"], result["profile"]
    assert {part: size["code"] for part, size in metrics["parts"].items()} == {"source": 24, "tests": 62}
    assert metrics["notMeasured"] == {"generated": 1, "vendored": 1, "other": 1}
    assert metrics["functions"]["complexity"]["max"] == 21
    assert metrics["coupling"]["mostImported"] == [{"location": "prices.py", "fanIn": 1, "fanOut": 0}]
    assert (profile["languages"], profile["frameworks"], profile["testFrameworks"]) == (
        ["Python"],
        ["Flask"],
        ["pytest"],
    )
    assert profile["entryPoints"][0]["location"] == "app.py"
    assert {"type", "severity", "location", "message", "suggestion"} <= result["findings"][0].keys()
    assert {"priority", "category", "title", "description", "effort", "impact"} <= result["recommendations"][
        0
    ].keys()
    assert (result["tokensUsed"], result["receipt"]["model"]) == (0, None)
    assert shop.call("codebase_analyze")["metrics"] == metrics


def test_a_target_of_tests_is_analyzed_itself(shop):
    result = shop.call("codebase_analyze", target="tests", includeMetrics=False)
    assert result["findingCounts"]["error"] == 1
    assert "metrics" not in result


def test_max_files_keeps_the_largest_source_and_says_so(shop):
    result = shop.call("codebase_analyze", maxFiles=1)
    assert result["metrics"]["parts"] == {"source": {"files": 1, "code": 21, "comment": 0, "blank": 0}}
    assert (result["receipt"]["filesRead"], result["receipt"]["omitted"]["excluded"]) == (1, 3)
    assert "maxFiles left out 3 files" in " ".join(result["receipt"]["notes"])


def test_a_limit_keeps_the_worst_and_the_variety_and_counts_the_rest(project):
    text = (
        "".join(branching(f"f{n}_", 16 + n) for n in range(5))
        + f"import hashlib\nhashlib.md5(x)\nk = '{made_up('github')}'\n"
    )
    result = project.write({"a.py": text}).call("codebase_analyze", limit=3)
    assert [each["rule"] for each in result["findings"]] == ["secret", "complex-function", "python.weak-hash"]
    assert result["findingCounts"] == {"critical": 1, "error": 0, "warning": 6, "info": 0}
    assert result["recommendations"][0]["priority"] == "critical"


def test_many_errors_of_one_rule_do_not_hide_another(project):
    text = "".join(branching(f"f{n}_", 60) for n in range(6)) + "import hashlib\nhashlib.md5(x)\n"
    findings = project.write({"a.py": text}).call("codebase_analyze", limit=5)["findings"]
    assert [each["severity"] for each in findings] == ["error"] * 4 + ["warning"]


def test_an_empty_folder_and_a_repository_with_no_commits(project):
    assert project.call("codebase_analyze")["metrics"]["functions"] is None
    project.write({"a.py": "def f(): pass"}).git("init", "-q")
    result = project.call("codebase_analyze")
    assert result["metrics"]["hotSpots"] is None
    assert "no commits" in " ".join(result["receipt"]["notes"])


def test_broken_and_deep_files_give_a_result(project):
    deep = "function f() {" + "if (a) { g(() => {" * 1500 + "}) }" * 1500 + "}" + "\n" * 100
    project.write(
        {
            "bad.py": "def ok(): pass\ndef f(:\n  if\n",
            "deep.js": deep,
            "b.py": "x = " + "(" * 9000 + ")" * 9000,
        }
    )
    metrics = project.call("codebase_analyze")["metrics"]
    assert metrics["syntaxErrors"] == 1
    assert metrics["functions"]["count"] == 1502


def test_a_long_cycle_is_one_short_finding(project):
    project.write({f"m{n}.py": f"import m{(n + 1) % 1200}" for n in range(1200)})
    (finding,) = project.call("codebase_analyze")["findings"]
    assert finding["message"].startswith("1,200 files")
    assert len(finding["message"]) < 200


def test_a_bom_and_crlf_and_utf_16_change_nothing(project):
    text = "# note\n" + branching("f", 20)
    project.write(
        {"a.py": text, "b.py": "\ufeff" + text.replace("\n", "\r\n"), "c.py": text.encode("utf-16")}
    )
    first, *others = (project.call("codebase_analyze", target=f"{name}.py")["summary"] for name in "abc")
    assert others == [first, first]


def test_languages_that_are_not_covered_are_named(project):
    result = project.write({"a.swift": "// a\nlet a = 1", "b.lua": "a = 1"}).call(
        "codebase_analyze", focus=["dependencies"]
    )
    assert "do not cover Swift" in " ".join(result["receipt"]["notes"])
    assert result["metrics"]["coupling"] is None
    assert result["unchecked"]


def test_reports_and_exit_statuses(shop):
    shared = shop.command("analyze", "--format", "markdown", "--fail-on", "error")
    assert shared.returncode == 0
    assert "`prices.py:1`" in shared.stdout
    assert "## Receipt" in shared.stdout
    failed = shop.command("analyze", "-o", "report.json", "--fail-on", "warning")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert json.loads((shop.root / "report.json").read_text())["findingCounts"]["warning"] == 1
    assert shop.command("analyze", "README.md", "--fail-on", "critical").returncode == 3


def test_copied_libraries_and_a_tools_output_are_not_judged(project):
    files = {
        "static/lib-3.5.1.js": "eval(x)",
        "static/other.js": "/*! Other v1.2.3 | MIT license */\neval(x)",
        "stemmer.js": "// Generated by Snowball 2.1.0\neval(x)",
        "shop/migrations/0001_initial.py": "# Generated by Django 5.2 on 2026-01-01\neval(x)",
        "static/app.js": "/* Copyright 2026. Apache License, Version 2.0 */\neval(x)",
        "lib/own.js": "/*! Own v1.2.3 | MIT license */\neval(x)",
    }
    result = project.write(files).call("codebase_analyze")
    assert {each["location"] for each in result["findings"]} == {"static/app.js", "lib/own.js"}
    assert result["metrics"]["notMeasured"] == {"generated": 2, "vendored": 2}
    assert any("Not judged" in note for note in result["receipt"]["notes"])
