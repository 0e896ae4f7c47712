"""What `ask` does with the problems of an answer, and the second reading."""

import pytest

from tests.fake_gemini import failure, stream

FILES = {
    "a.py": "def fetch(x):\n    if x > 3:\n        return None\n    return x\n\n\ndef unrelated():\n    pass\n",
    "b.py": "from a import fetch\nfetch(1)\n",
}
WRONG = (
    '`fetch` is never called <cite path="a.py">def fetch(x):</cite>; use `Cache.flush()` in `lib/cache.py`. '
    "Retries: b.py:2."
)
CITED = 'It gives up above 3 <cite path="a.py">if x > 3:</cite>.'


@pytest.fixture
def ask(project):
    return project.write(FILES).ask


@pytest.fixture
def twice(gemini, monkeypatch):
    monkeypatch.delenv("WIDEREAD_SECOND_READING")
    return gemini


def test_problems_that_remain_are_marked_and_the_answer_is_not_cached(ask, gemini):
    gemini.replies(WRONG)
    result = ask()
    assert result["answer"] == (
        "INCOMPLETE: the checks found 3 problems (1 contradicted, 1 unknown name, 1 unknown path).\n\n"
        "`fetch` is never called [contradicted] `a.py:1`; use `Cache.flush()` [unknown name] in "
        "`lib/cache.py` [unknown path]. Retries: b.py:2."
    )
    assert not result["complete"]
    assert (result["problems"][0]["path"], result["problems"][0]["line"]) == ("b.py", 2)
    assert [citation["status"] for citation in result["citations"]] == ["verified", "unchecked"]
    assert ask()["receipt"]["requests"] == 2


def test_problems_go_back_once_with_the_evidence(ask, gemini):
    gemini.replies(WRONG, CITED)
    result = ask()
    first, second = gemini.requests
    assert second.user.startswith(first.user)
    assert "It is used at `b.py:2`" in second.user
    assert (result["answer"], result["complete"], result["problems"]) == (
        "It gives up above 3 `a.py:2`.",
        True,
        [],
    )
    assert ask()["receipt"]["cached"]


def test_the_first_answer_stands_if_the_correction_fails(ask, gemini):
    gemini.replies(WRONG, failure(400, "No."))
    result = ask()
    assert len(result["problems"]) == 3
    assert any("could not be asked to correct" in note for note in result["receipt"]["notes"])


@pytest.mark.parametrize(
    "question", ["List every caller of `fetch`.", "Who calls fetch?", "Find all uses of fetch"]
)
def test_a_question_can_ask_for_the_whole_list(project, gemini, question):
    project.write(FILES | {"c.py": "import a\n\n\ndef run():\n    a.fetch(2)\n"})
    gemini.replies('One: <cite path="b.py">fetch(1)</cite>')
    (problem,) = project.ask(question)["problems"]
    assert (problem["kind"], problem["detail"]) == (
        "incomplete_list",
        "1 of 2 usages not listed: `c.py:5` in `run`.",
    )


def test_the_tags_of_claims_are_not_shown(ask, gemini):
    gemini.replies('Drop `unrelated` <unused symbol="unrelated"/>, and keep `load` <new name="load"/>.')
    assert ask()["answer"] == "Drop `unrelated`, and keep `load`."


def test_a_file_that_changed_during_the_call_is_told(project, ask, gemini):
    def change_the_file(_):
        project.write({"a.py": "\n\n" + FILES["a.py"]})
        return CITED

    gemini.replies(change_the_file)
    result = ask()
    assert [(found["kind"], found["path"]) for found in result["problems"]] == [("wrong_place", "a.py")]
    assert (result["complete"], result["receipt"]["requests"]) == (False, 1)


def test_a_name_from_the_diff_or_the_history_is_known(project, gemini):
    project.write({"a.py": "def old_name():\n    pass\n"}).commit().write(
        {"a.py": "def new_name():\n    pass\n"}
    )
    gemini.replies("It was `old_name`.")
    assert project.ask(changes=".")["problems"] == []
    project.commit()
    assert project.ask()["problems"]
    gemini.replies('<history path="a.py" lines="1-2"/>', "It was `old_name`.")
    assert project.ask()["problems"] == []


def test_the_cheapest_model_reads_each_claim_with_its_function_alone(ask, twice):
    twice.replies(CITED, "1 supported")
    result = ask()
    first, second = twice.requests
    assert (first.model, second.model) == ("gemini-4-hydrogen", "gemini-3.8-flash")
    assert "1. It gives up above 3." in second.user
    assert "def fetch(x):\n    if x > 3:\n        return None\n    return x\n" in second.user
    assert "unrelated" not in second.user
    assert "What is here?" not in second.user
    assert [citation["support"] for citation in result["citations"]] == ["supported"]
    assert (result["complete"], result["receipt"]["model"], result["receipt"]["requests"]) == (
        True,
        first.model,
        2,
    )
    assert ask()["receipt"]["requests"] == 0


@pytest.mark.parametrize("verdict", ["unsupported", "contradicted"])
def test_a_claim_that_the_code_does_not_bear_out_is_a_problem(ask, twice, verdict):
    twice.replies(CITED, f"**1.** {verdict.title()}: the limit is another.", CITED)
    result = ask()
    (problem,) = result["problems"]
    assert (problem["kind"], problem["line"], result["citations"][0]["support"]) == (verdict, 2, verdict)
    assert problem["detail"].endswith("the limit is another.")
    assert result["answer"].endswith(f"`a.py:2` [{verdict}].")
    assert "the limit is another." in twice.requests[2].user
    assert len(twice.requests) == 3


def test_only_what_a_correction_changed_is_read_again(ask, twice):
    other = ' It takes %s <cite path="a.py">def fetch(x):</cite>.'
    twice.replies(CITED + other % "two", "1 supported\n2 contradicted", CITED + other % "one", "1 supported")
    assert ask()["complete"]
    assert "gives up" not in twice.requests[-1].user


@pytest.mark.parametrize("reply", [failure(400, "No."), "It all looks fine."])
def test_a_second_reading_that_fails_leaves_the_answer_not_checked(ask, twice, reply):
    twice.replies(CITED, reply)
    result = ask()
    assert (result["complete"], result["citations"][0]["support"]) == (True, "not_checked")
    assert any("left 1 of 1 cited claim not checked" in note for note in result["receipt"]["notes"])


def test_the_second_reading_can_be_switched_off(ask, twice):
    twice.replies(CITED)
    assert ask(secondReading=False)["receipt"]["requests"] == 1


def test_the_second_reading_keeps_to_its_tokens(project, twice):
    body = "".join(f"    value_{n} = compute(first_argument, second_argument, {n})\n" for n in range(400))
    claims = (f'Step {n} computes <cite path="a.py">value_{n} = compute</cite>.' for n in range(0, 400, 20))
    twice.replies(" ".join(claims), "\n".join(f"{n} supported" for n in range(1, 21)))
    result = project.write({"a.py": f"def long():\n{body}"}).ask()
    assert twice.requests[1].size <= 3 * 3000
    assert {citation["support"] for citation in result["citations"]} == {"supported", "not_checked"}


def test_verify_reads_claims_with_a_model_and_sends_no_secret(project, twice):
    project.write(FILES | {"conf.py": 'DB_PASSWORD = "Wint3rZq81xk"\n'})
    twice.replies("1 contradicted: it returns None\n2 supported")
    result = project.call(
        "verify", text="`fetch` raises (a.py:3). `DB_PASSWORD` is Wint3rZq81xk (conf.py:1)."
    )
    assert [problem["kind"] for problem in result["problems"]] == ["contradicted"]
    assert (result["receipt"]["model"], result["receipt"]["filesSent"]) == ("gemini-3.8-flash", 2)
    assert "Wint3r" not in twice.requests[0].user


def test_a_claim_reaches_the_second_reader_with_its_stars(ask, twice):
    twice.replies('It takes **no** `*args`, nor x * 2 <cite path="a.py">def fetch(x):</cite>.', "1 supported")
    ask()
    assert "It takes no `*args`, nor x * 2." in twice.requests[1].user


def test_a_correction_that_gives_up_does_not_replace_a_partly_sound_answer(ask, gemini):
    gemini.replies(f"{CITED} See `Cache`.", "Sorry, I cannot help.")
    result = ask()
    assert result["answer"].endswith("It gives up above 3 `a.py:2`. See `Cache` [unknown name].")
    assert not result["complete"]
    assert any("first answer stands" in note for note in result["receipt"]["notes"])


def test_a_mark_stays_on_its_line_in_a_reply_with_crlf(ask, gemini):
    gemini.replies("`fetch` is never called.\r\nThat is all.")
    assert ask()["answer"].endswith("never called [contradicted].\r\nThat is all.")


def test_a_correction_that_stalls_does_not_lose_the_answer(ask, gemini):
    gemini.replies(WRONG, stream(stall=True))
    result = ask(timeout=3000)
    assert len(result["problems"]) == 3
    assert any("TIMEOUT" in note for note in result["receipt"]["notes"])


def test_a_spending_cap_stops_the_checks_but_not_the_answer(ask, twice, monkeypatch):
    twice.replies(WRONG)
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", str(ask(dryRun=True)["receipt"]["tokensUsed"] + 20))
    result = ask()
    assert len(result["problems"]) == 3
    assert any("SPEND_LIMIT" in note for note in result["receipt"]["notes"])


def test_a_second_reading_that_stalls_does_not_lose_the_answer(ask, twice):
    twice.replies(CITED, stream(stall=True))
    result = ask(timeout=3000)
    assert (result["complete"], result["citations"][0]["support"]) == (True, "not_checked")
