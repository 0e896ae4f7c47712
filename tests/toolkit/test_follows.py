import pytest

from tests.features.edits.replies import format_a
from tests.project import Project

CITED = 'It uses apples <cite path="pay.py">def charge():</cite>'


@pytest.fixture
def shop(project, gemini):
    gemini.replies(CITED)
    filler = {f"f{n}.txt": "what about that one " * 200 for n in range(30)}
    return project.write({"pay.py": "def charge():\n    pass\n"} | filler)


def test_a_follow_up_has_the_earlier_turns_and_today_s_files(shop, gemini):
    first = shop.ask("How is billing done?")["id"]
    second = shop.ask("And refunds?", follows=first)["id"]
    shop.write({"pay.py": "# today\ndef charge():\n    pass\n"})
    result = shop.ask("What about that one?", follows=second, budget=3000)
    sent = gemini.requests[-1].user
    assert (
        sent.index("# today")
        < sent.index("How is billing")
        < sent.index("It uses apples")
        < sent.index("And refunds")
    )
    assert gemini.requests[-1].size <= 3 * 3000
    assert result["answer"] == "It uses apples `pay.py:2`"


def test_any_tool_s_result_can_be_followed(shop, gemini):
    gemini.replies(format_a("pay.py", "    pass", "    bill()"))
    located = shop.call("locate", question="charge")["id"]
    proposal = shop.call("propose_edits", request="Fill it in.", follows=located)["id"]
    assert "pay.py:1-2" in gemini.requests[-1].user
    shop.ask("Is that safe?", follows=proposal)
    assert "+    bill()" in gemini.requests[-1].user


def test_a_long_earlier_result_is_cut_and_that_is_said(shop, gemini):
    gemini.replies("long " * 5000 + "end", "Fine.")
    receipt = shop.ask("More?", follows=shop.ask()["id"], budget=2000)["receipt"]
    assert gemini.requests[-1].size <= 3 * 2000
    assert any("Only the start" in note for note in receipt["notes"])


def test_a_file_that_is_hidden_now_does_not_come_back(shop, gemini):
    located = shop.call("locate", question="charge")["id"]
    receipt = shop.write({".aiexclude": "pay.py"}).ask("More?", follows=located)["receipt"]
    # A later request repeats the scripted reply, which quotes the file.
    assert "def charge" not in gemini.requests[0].user
    assert any("not passed on" in note for note in receipt["notes"])


def test_an_unknown_or_foreign_result(shop, gemini, tmp_path):
    foreign = Project(tmp_path / "other").write({"a.py": "a"}).call("locate", question="a")["id"]
    for result_id in ("nope", foreign):
        assert shop.error("ask", question="q", follows=result_id)["type"] == "RESULT_NOT_FOUND"
    assert gemini.requests == []
