"""The step that all analyses share, through `codebase_analyze`."""

import json

import pytest

from tests.fake_gemini import failure
from tests.fake_secrets import made_up

CODE = "def share(total, people):\n    return total / people\n\neval(text)\n"
COMPUTED = ("summary", "metrics", "profile", "ruleCounts")


def finding(**changes):
    return {
        "path": "app.py",
        "quote": "return total / people",
        "type": "quality",
        "severity": "error",
        "title": "Division by zero",
        "message": "Nobody may have come.",
        "suggestion": "Check first.",
        "effort": "Low",
    } | changes


def reply(*findings, **more):
    return json.dumps({"summary": "It splits bills.", "findings": findings, **more})


def theirs(result):
    return [each for each in result["findings"] if each["source"] == "model"]


def notes(result):
    return " ".join(result["receipt"]["notes"])


@pytest.fixture
def analyze(project, gemini):
    project.write({"app.py": CODE, "other.py": "unrelated = 1\n"})
    return lambda **arguments: project.call("codebase_analyze", **arguments)


def test_findings_are_checked_marked_and_merged_and_change_no_number(analyze, gemini):
    invented = [
        finding(quote="return nothing"),
        finding(path="other.py"),
        finding(path="../x.py"),
        finding(quote=")"),
        7,
    ]
    gemini.replies(reply(finding(line=99), finding(), *invented, metrics={"functions": 0}))
    result, alone = analyze(), analyze(model="none")
    assert [(each["source"], each["line"]) for each in result["findings"]] == [("model", 2), ("rule", 4)]
    assert (result["droppedFindings"], result["explanation"]) == (5, "It splits bills.")
    assert all(result[key] == alone[key] for key in COMPUTED)
    assert (result["findingCounts"]["error"], result["tokensUsed"]) == (1, result["receipt"]["tokensUsed"])
    first = result["recommendations"][0]
    assert (first["source"], first["effort"], first["impact"]) == ("model", "low", "unknown")
    assert "droppedFindings" not in alone


def test_the_model_gets_the_facts_and_the_code_but_no_secret(analyze, project, gemini):
    project.write({"keys.py": f"key = '{made_up('github')}'\n"})
    gemini.replies(reply())
    analyze(focus=["security"])
    (request,) = gemini.requests
    assert CODE in request.user
    assert "injection at app.py:4" in request.user
    assert made_up("github") not in request.user


@pytest.mark.parametrize(
    "wrapping", ["```json\n{}\n```", "Here it is: {} Anything else?", '{{"result": {}}}']
)
def test_wrapped_json_needs_no_repair(analyze, gemini, wrapping):
    gemini.replies(wrapping.format(reply(finding())))
    assert len(theirs(analyze())) == len(gemini.requests) == 1


def test_a_severity_from_another_scale_keeps_its_weight(analyze, gemini):
    gemini.replies(
        reply(
            finding(severity="High"), finding(severity="medium", title="B"), finding(severity="?", title="C")
        )
    )
    assert [each["severity"] for each in theirs(analyze())] == ["error", "warning", "info"]


def test_invalid_json_gets_one_repair_without_the_code(analyze, gemini):
    gemini.replies(reply(finding())[:-2], reply(finding()))
    assert len(theirs(analyze())) == 1
    assert len(gemini.requests) == 2
    assert "unrelated" not in gemini.requests[1].user


def test_a_failed_repair_gives_the_facts_and_is_not_cached(analyze, gemini):
    gemini.replies("{nonsense", "still nonsense", reply(finding()))
    result = analyze()
    assert (len(gemini.requests), result["receipt"]["model"], len(result["findings"])) == (2, None, 1)
    assert "facts alone" in notes(result)
    assert len(theirs(analyze())) == 1


@pytest.mark.parametrize("status", [401, 404, 503])
def test_a_failed_chain_gives_the_facts(analyze, gemini, status):
    gemini.replies(failure(status, "No."))
    result = analyze()
    assert (result["ruleCounts"], result["receipt"]["model"]) == ({"injection": 1}, None)
    assert "facts alone" in notes(result)


def test_a_dry_run_asks_nothing_and_a_second_run_is_cached(analyze, gemini):
    gemini.replies(reply(finding()))
    receipt = analyze(dryRun=True)["receipt"]
    assert (gemini.requests, receipt["filesSent"]) == ([], 2)
    assert receipt["tokensUsed"] > 0
    analyze()
    again = analyze()
    assert (len(gemini.requests), again["receipt"]["cached"], len(theirs(again))) == (1, True, 1)


def test_max_files_limits_what_is_sent(analyze, gemini):
    gemini.replies(reply())
    analyze(maxFiles=1)
    assert "unrelated" not in gemini.requests[0].user


def test_a_sweep_keeps_the_findings_of_every_shard(analyze, project, gemini):
    marks = {f"part{n}.py": f"marker_{n} = {n}" for n in range(6)}
    project.write({path: f"{mark}\n" + f"# filler for {path}\n" * 500 for path, mark in marks.items()})
    gemini.replies(
        lambda request: reply(
            *(finding(path=path, quote=mark) for path, mark in marks.items() if mark in request.user),
            summary=f"Request {len(gemini.requests)}.",
        )
    )
    result = analyze(depth="comprehensive", budget=8000)
    assert len(gemini.requests) > 2
    assert {each["location"] for each in theirs(result)} == marks.keys()
    assert result["receipt"]["filesSent"] == 8
    assert result["explanation"].count("Request") > 1


def test_a_models_words_cannot_drive_the_terminal(analyze, project, gemini):
    gemini.replies(reply(finding(message="\x1b[2J[a](b)"), summary="\x1b[2J"))
    done = project.cli("analyze", "--format", "markdown", "--fail-on", "error")
    assert done.returncode == 1
    assert "\x1b" not in done.stdout
    assert "\\[a\\](b)" in done.stdout
