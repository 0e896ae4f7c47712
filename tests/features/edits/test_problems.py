"""What a proposal would break goes back to the model, and blocks the proposal if it remains."""

import pytest

from tests.fake_gemini import failure
from tests.features.edits.replies import format_a
from wideread.domain.errors import Cause, WidereadError
from wideread.features.edits import consequences
from wideread.index import extract

FILES = {
    "a.py": "def fetch(x):\n    return x\n\n\ndef clean(x):\n    return x.strip()\n",
    "b.py": "import a\n\n\ndef run():\n    return a.fetch(1)\n",
    "tests/test_b.py": "from b import run\n\n\ndef test_run():\n    assert run()\n",
}
RENAME = format_a("a.py", "def fetch(x):", "def load(x):")
CALLER = format_a("b.py", "    return a.fetch(1)", "    return a.load(1)")


@pytest.fixture
def propose(project):
    project.write(FILES)
    return lambda **arguments: project.call("propose_edits", request="Rename fetch to load.", **arguments)


def places(result):
    return [(found["kind"], found["path"], found["line"], found["certainty"]) for found in result["problems"]]


def test_a_problem_that_remains_makes_the_proposal_incomplete(project, propose, gemini):
    gemini.replies(RENAME)
    result = propose()
    assert places(result) == [("dangling_reference", "b.py", 5, "certain")]
    assert result["summary"].startswith("INCOMPLETE: it would break the project at 1 place.")
    assert "is incomplete" in project.error("apply_edits", id=result["id"])["message"]
    assert propose()["receipt"]["requests"] == result["receipt"]["requests"] == 2


def test_a_problem_goes_back_with_the_code_at_its_place(project, propose, gemini):
    gemini.replies(RENAME, CALLER)
    result = propose()
    assert FILES["b.py"] in gemini.requests[1].user
    assert "def load(x):" in gemini.requests[1].user
    assert (result["complete"], result["problems"], result["tests"]) == (True, [], ["tests/test_b.py"])
    project.call("apply_edits", id=result["id"])
    assert "a.load(1)" in (project.root / "b.py").read_text()


def test_an_accepted_edit_is_corrected_by_writing_it_again(propose, gemini):
    written = [
        format_a("b.py", "    return a.fetch(1)", f"    return a.{name}('x')") for name in ("tidy", "clean")
    ]
    gemini.replies(*written)
    result = propose()
    assert "def clean(x):" in gemini.requests[1].user
    assert (result["complete"], [edit["newText"].strip() for edit in result["edits"]]) == (
        True,
        ["return a.clean('x')"],
    )


def test_a_new_file_is_corrected_by_creating_it_again(propose, gemini):
    gemini.replies(format_a("c.py", "", "print(os.sep)"), format_a("c.py", "", "import os\nprint(os.sep)"))
    result = propose()
    assert (result["complete"], [edit["newText"] for edit in result["edits"]]) == (
        True,
        ["import os\nprint(os.sep)\n"],
    )


def test_a_correction_of_part_of_an_edit_does_not_drop_the_rest(propose, gemini):
    whole = format_a("b.py", "def run():\n    return a.fetch(1)", "def run(y=0):\n    return a.tidy(y)")
    gemini.replies(whole, format_a("b.py", "    return a.fetch(1)", "    return a.clean(y)"), "No.")
    assert [rejection["reason"] for rejection in propose()["rejected"]] == ["overlap"]


def test_problems_still_get_a_round_after_two_of_rejections(propose, gemini):
    missing = [format_a("a.py", f"def fetch({name}):", "def load(x):") for name in "yz"]
    gemini.replies(*missing, RENAME, CALLER)
    assert propose()["complete"]


def test_a_usage_outside_the_target_blocks_but_is_not_sent(propose, gemini):
    gemini.replies(RENAME)
    result = propose(target="a.py")
    assert (result["complete"], places(result)[0][1], len(gemini.requests)) == (False, "b.py", 1)


def test_a_possible_problem_is_listed_and_does_not_block(project, gemini):
    project.write(
        {"a.py": "class Store:\n    def fetch_rows(self): ...\n", "b.py": "def run(s):\n    s.fetch_rows()\n"}
    )
    gemini.replies(format_a("a.py", "    def fetch_rows(self): ...", "    def load_rows(self): ..."))
    result = project.call("propose_edits", request="Rename it.")
    assert (result["complete"], places(result)) == (True, [("dangling_reference", "b.py", 2, "possible")])
    assert len(gemini.requests) == 1


def test_the_problems_stand_if_they_cannot_be_sent_back(propose, gemini):
    gemini.replies(RENAME, failure(400, "No."))
    result = propose()
    assert (result["complete"], len(result["edits"])) == (False, 1)
    assert any("could not be sent back" in note for note in result["receipt"]["notes"])


def test_a_language_that_cannot_be_checked_is_named(project, gemini):
    gemini.replies(format_a("a.rb", "def fetch", "def load"))
    result = project.write({"a.rb": "def fetch\nend\n"}).call("propose_edits", request="Rename it.")
    assert any("not checked" in note and "a.rb (Ruby)" in note for note in result["receipt"]["notes"])


def test_the_command_and_the_change_mode_show_the_problem(project, propose, gemini):
    gemini.replies(RENAME)
    assert "Certain dangling_reference at `b.py:5`" in project.command("edit", "Rename.").stdout
    assert "`b.py:5`" in str(project.call("ask-gemini", prompt="Rename.", changeMode=True))


@pytest.mark.parametrize("narrowing", [{"excludePatterns": ["b.py"]}, {"includePatterns": ["a.py"]}])
def test_a_usage_that_the_patterns_leave_out_blocks_but_is_not_sent(propose, gemini, narrowing):
    gemini.replies(RENAME)
    result = propose(**narrowing)
    assert (result["complete"], places(result)[0][1], len(gemini.requests)) == (False, "b.py", 1)
    assert any("not asked to mend b.py" in note for note in result["receipt"]["notes"])


def test_places_with_the_same_evidence_share_a_line(project, propose, gemini):
    project.write({"c.py": "import a\n\na.fetch(2)\n"})
    gemini.replies(RENAME)
    assert "at `b.py:5`, `c.py:3`: `fetch` is no longer" in project.command("edit", "Rename.").stdout


def raising(error):
    def check(_change):
        raise error

    return check


@pytest.mark.parametrize("error", [RecursionError(), WidereadError(Cause.ANALYSIS_TIMEOUT, "Timed out.")])
def test_a_check_that_fails_keeps_the_edits_and_the_cached_reply(
    project, propose, gemini, monkeypatch, error
):
    gemini.replies(RENAME + CALLER)
    with monkeypatch.context() as patch:
        patch.setattr(consequences, "broken_by", raising(error))
        result = propose()
    assert (result["complete"], len(result["edits"])) == (False, 2)
    assert result["summary"] == "INCOMPLETE: what it would break could not be checked."
    assert any("did not finish" in note for note in result["receipt"]["notes"])
    assert (propose()["complete"], len(gemini.requests)) == (True, 1)
    project.call("apply_edits", id=result["id"], only=[1, 2])


def test_a_failure_to_find_the_tests_costs_only_the_tests(propose, gemini, monkeypatch):
    monkeypatch.setattr(consequences, "tests_reaching", raising(KeyError()))
    gemini.replies(RENAME + CALLER)
    result = propose()
    assert (result["complete"], result["tests"]) == (True, [])
    assert any("could not be found" in note for note in result["receipt"]["notes"])


def test_a_parser_that_crashes_on_a_dependent_file_leaves_the_proposal_incomplete(
    propose, gemini, monkeypatch
):
    parsed = extract._contained

    def crashing_on_b(worker, tasks):
        lost = [row for task in tasks if task.path == "b.py" for row in extract._failed(task, False)]
        return lost + parsed(worker, [task for task in tasks if task.path != "b.py"])

    monkeypatch.setattr(extract, "_contained", crashing_on_b)
    gemini.replies(RENAME)
    result = propose()
    assert (result["complete"], len(result["edits"])) == (False, 1)
    assert any("checked in these files: b.py" in note for note in result["receipt"]["notes"])


def test_a_generated_file_that_holds_the_old_name_is_listed_and_does_not_block(project, propose, gemini):
    project.write({"c_pb2.py": "# Generated by protoc. DO NOT EDIT!\nfrom a import fetch\n"})
    gemini.replies(RENAME + CALLER)
    result = propose()
    assert (result["complete"], [found["path"] for found in result["problems"]]) == (True, ["c_pb2.py"])


def test_a_rename_outlives_a_check_that_fails(project, monkeypatch):
    monkeypatch.setattr(consequences, "broken_by", raising(RecursionError()))
    result = project.write(FILES).call("rename_symbol", symbol="fetch", newName="load")
    assert (result["complete"], len(result["edits"])) == (False, 2)
    assert result["summary"].startswith("INCOMPLETE: what it would break could not be checked.")


def test_the_evidence_that_a_model_gets_quotes_no_excluded_file(project, propose, gemini):
    project.write({"a.py": "def fetch(zebra_count):\n    pass\n"})
    gemini.replies(format_a("b.py", "    return a.fetch(1)", "    return a.fetch(1, 2)"))
    result = propose(excludePatterns=["a.py"])
    assert "zebra_count" in result["problems"][0]["detail"]
    assert "signature: `fetch`" in gemini.requests[1].user
    assert "zebra_count" not in gemini.requests[1].user
