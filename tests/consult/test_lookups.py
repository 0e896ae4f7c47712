"""What a model may look up, and how the answers are appended."""

import itertools
import re

import pytest

from tests.fake_gemini import chunk, failure, stream
from wideread.checks.lookups import Lookup, lookups_in
from wideread.domain.errors import WidereadError
from wideread.domain.progress import Progress

PASSWORD = "kX9v2Lq7Zp4mW8"
STORE = "class Store:\n    @cached\n    def fetch(self, key):\n        return key\n\n    size = 1\n"


@pytest.fixture
def shop(project):
    """A project of which a budget of 12,000 tokens sends neither `z/store.py` nor `z/cart.py`."""
    filler = {f"m/invoice{n}.py": f"def invoice{n}():\n" + "    invoice += 1\n" * 20 for n in range(200)}
    cart = "from z.store import Store\n\n\ndef total():\n    return Store().fetch(1)\n"
    return project.write(
        filler | {"z/store.py": STORE + "# Padding.\n" * 99, "z/cart.py": cart + "# Padding.\n" * 99}
    )


def look_up(project, gemini, tags, **arguments):
    """Return what was appended to the first request, and the result."""
    gemini.replies(tags, "Done.")
    result = project.ask("invoice", **{"budget": 12_000} | arguments)
    first, second = gemini.requests[-2:]
    assert second.user.startswith(first.user)
    return second.user.removeprefix(first.user), result


def test_several_look_ups_are_answered_at_once_and_listed_in_the_receipt(shop, gemini):
    tags = '<search text="fetch("/><usages symbol="Store.fetch"/><need path="store.py" symbol="fetch"/>'
    appended, result = look_up(shop, gemini, tags)
    assert "return key" not in gemini.requests[0].user
    assert appended.endswith("look up more (3 rounds left).")
    assert 'search "fetch(": 2 lines in 2 files.' in appended
    assert "z/cart.py:5 (certain call, in total): return Store().fetch(1)" in appended
    assert ">\n    @cached\n    def fetch(self, key):\n        return key\n</part" in appended
    assert result["receipt"]["lookups"] == ['search "fetch("', "usages Store.fetch", "need store.py fetch"]


def test_a_receipt_has_no_look_ups_if_there_were_none(shop, gemini):
    assert "lookups" not in shop.ask()["receipt"]


def test_each_request_starts_with_the_one_before_even_across_models(shop, gemini):
    gemini.replies(
        '<need path="z/store.py"/>', failure(404, "No such model"), '<need path="z/cart.py"/>', "Done."
    )
    shop.ask("invoice", budget=20_000)
    assert len(gemini.requests) == 4
    assert all(later.user.startswith(earlier.user) for earlier, later in itertools.pairwise(gemini.requests))
    assert STORE in gemini.requests[-1].user


def test_a_project_that_just_fits_is_sent_whole_rather_than_keep_room_for_look_ups(shop, gemini):
    whole = shop.ask("invoice", dryRun=True)["receipt"]["tokensUsed"]
    assert shop.ask("invoice", budget=int(whole * 1.15))["receipt"]["filesSent"] == 202


def test_each_look_up_is_reported_as_progress(shop, gemini, monkeypatch):
    reports = []
    monkeypatch.setattr(Progress, "report", lambda _, message, *__: reports.append(message))
    look_up(shop, gemini, '<usages symbol="fetch"/>')
    assert "Looking up: usages fetch" in reports


def test_a_smaller_window_chooses_the_code_anew_and_keeps_what_was_looked_up(shop, gemini):
    too_long = "The input token count (30000) exceeds the maximum number of tokens allowed (20000)."
    gemini.replies('<need path="z/store.py"/>', failure(400, too_long), "Done.")
    assert shop.ask("invoice", budget=30_000)["answer"] == "Done."
    _, refused, smaller = gemini.requests
    assert (smaller.size < refused.size, STORE in smaller.user) == (True, True)


def test_a_long_answer_says_what_it_left_out(shop, gemini):
    appended, _ = look_up(shop, gemini, '<search text="invoice +="/>')
    shown = appended.count("invoice += 1")
    assert f"4,000 lines in 200 files. Only the first {shown} of 4,000 fit." in appended
    assert appended.count("m/invoice0.py") == 1 < shown


def test_a_file_that_does_not_fit_is_outlined_and_its_lines_can_be_had(shop, gemini):
    shop.write({"big.py": "".join(f"def step{n}():\n    return {n}\n" for n in range(3000))})
    appended, _ = look_up(shop, gemini, '<need path="big.py"/><need path="big.py" lines="5999-7000"/>')
    assert "6,000 lines do not fit" in appended
    assert "3-4 step1\n" in appended
    assert "def step2999():\n    return 2999\n" in appended


@pytest.mark.parametrize(
    ("tag", "reason"),
    [
        ('<search text=" "/>', "Give the text"),
        ('<search text="(.*"/>', "No line holds"),
        ('<usages symbol="a b"/>', "No such symbol"),
        ('<usages path="z/cart.py"/>', "No such symbol"),
        ('<search text="a\nb"/>', "on one line"),
        ('<search wanted="a"/>', "Give the text"),
        ("<need/>", "Give a path"),
        ('<need symbol="nothing"/>', "No file defines it"),
        ('<need path="y/cart.py"/>', "No such file is available. Did you mean z/cart.py?"),
        ('<need path="z/cart.py" symbol="nothing"/>', "does not define it"),
        ('<need path="z/cart.py" lines="9-2"/>', "Give lines as A-B"),
        ('<history path="z/cart.py" lines="1-2"/>', "no history"),
    ],
)
def test_a_bad_look_up_gets_a_reason(shop, gemini, tag, reason):
    appended, result = look_up(shop, gemini, tag)
    assert (reason in appended, result["answer"]) == (True, "Done.")


def test_no_look_up_reaches_a_secret_or_a_file_that_is_out_of_bounds(project, gemini):
    use = "from app.db import connect\nconnect('zebra')\n"
    project.write(
        {".mcpignore": "app/h.py\n", "app/h.py": use, "app/x.py": use, "out.py": use + "def far(): 'zebra'"}
    )
    project.write({"app/db.py": f'def connect(password="{PASSWORD}"):\n    pass\n'}).commit()
    tags = (
        f'<search text="{PASSWORD[:5]}"/><search text="zeb"/><usages symbol="connect"/><usages symbol="far"/>'
        '<need path="app"/><need symbol="far"/>'
        '<usages symbol="app/h.py:2"/><history path="app/h.py"/><history path="out.py"/>'
    )
    appended, _ = look_up(project, gemini, tags, target="app", excludePatterns=["x.py"], budget=50_000)
    assert appended.count("No line holds") == 2
    assert 'connect(password="[REDACTED]")' in appended
    assert [word for word in ("zebra", PASSWORD, "hidden", "x.py") if word in appended] == []


def test_usages_cannot_tell_a_file_outside_the_target_from_a_missing_one(project, gemini):
    project.write({"app/a.py": "far()\n", "out.py": "def far():\n    pass\n"})
    tags = '<usages symbol="out.py:1"/><usages symbol="out.py::far"/><usages symbol="none.py:1"/>'
    assert look_up(project, gemini, tags, target="app")[0].count(": No such file is available.\n") == 3


@pytest.mark.parametrize("form", ['<search text="{}"/>', 'Is it {0}?\n<need path="{0}"/>'])
def test_a_right_guess_at_a_secret_is_answered_as_a_wrong_one(project, gemini, form):
    project.write({"a.py": 'password = "Summer2024"\n'})
    right, result = look_up(project, gemini, form.format("Summer2024"), fresh=True)
    wrong, _ = look_up(project, gemini, form.format("Winter2024"), fresh=True)
    assert re.sub(r"-\w{12}>", "", right) == re.sub(r"-\w{12}>", "", wrong).replace("Winter", "Summer")
    assert "Summer2024" not in str(result)


def test_a_secret_in_a_tag_that_stays_in_the_answer_is_masked(project, gemini):
    project.write({"a.py": f'password = "{PASSWORD}"\n'})
    gemini.replies(f'Try `<search text="{PASSWORD}"/>`.')
    assert project.ask()["answer"] == 'Try `<search text="[REDACTED]"/>`.'


@pytest.mark.parametrize(
    ("tag", "shown"),
    [
        ('<need symbol="Store.fetch"/>', "        return key\n"),
        ('<need path="z/"/>', "z/cart.py\nz/store.py\n"),
        ('<search text="fetch\\(1\\)"/>', "z/cart.py:5:"),
        ('<search text="fetch&#40;1"/>', "z/cart.py:5:"),
        ('<search text="fetch" path="**/c*.py"/>', "1 line in 1 file."),
        ('<usages symbol="fetch" path="z"/>', "z/cart.py:5 (certain call"),
    ],
)
def test_a_look_up_is_answered_as_it_was_meant(shop, gemini, tag, shown):
    assert shown in look_up(shop, gemini, tag)[0]


def test_lines_are_sent_by_number_from_a_file_that_was_sent_whole(project, gemini):
    project.write({"a.py": "".join(f"step{n}()\n" for n in range(1, 99))})
    assert (
        'lines="40-40 of 98">\nstep40()\n<' in look_up(project, gemini, '<need path="a.py" lines="40"/>')[0]
    )


def test_a_search_keeps_a_files_lines_together_and_says_what_it_did_not_search(project, gemini):
    project.write({"a.py": "zebra\nzebra\n", "b.py": "zebra\n", "yarn.lock": "zebra\n"})
    appended, _ = look_up(project, gemini, '<search text="zebra"/>')
    assert "3 lines in 2 files. Not searched: lock files." in appended
    assert "a.py:1: zebra\na.py:2: zebra\nb.py:1: zebra\n" in appended


def test_usages_list_few_of_the_comments_that_hold_the_name(project, gemini):
    project.write({"a.py": "def fetch():\n    pass\n" + "# We fetch.\n" * 30 + "fetch()\n"})
    appended, _ = look_up(project, gemini, '<usages symbol="fetch"/>')
    assert (appended.count("We fetch"), "30 in comments" in appended, "a.py:33" in appended) == (
        10,
        True,
        True,
    )


def test_an_edit_that_is_cut_off_still_lists_its_look_ups(shop, gemini):
    edit = "**FILE: z/store.py**\n```\nOLD:\n        return key\nNEW:\n        return str(key)\n```\nAnd"
    gemini.replies('<need path="z/store.py"/>', stream(chunk(edit, "MAX_TOKENS")))
    proposal = shop.call("propose_edits", request="invoice", budget=12_000)
    assert (proposal["complete"], proposal["receipt"]["lookups"]) == (False, ["need z/store.py"])


def test_refusals_are_counted_over_all_rounds(shop, gemini):
    gemini.replies('<need path="no.py"/>', '<need path="nor.py"/>', "Done.")
    assert "Refused 2 of" in " ".join(shop.ask()["receipt"]["notes"])


def test_the_last_request_that_the_cap_allows_is_told_to_answer(shop, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_CALL_TOKENS", "35000")
    gemini.replies(
        lambda request: "Done." if "No more can" in request.user else f'<search text="q{request.size}"/>'
    )
    result = shop.ask("invoice", budget=12_000)
    assert (result["answer"], result["complete"], len(gemini.requests)) == ("Done.", True, 3)


def test_a_result_is_withheld_once_a_file_that_was_only_looked_up_is_hidden(project, gemini):
    project.write(
        {f"m/invoice{n}.py": "invoice = 1\n" * 9 for n in range(1200)} | {"z/far.txt": "zebra\n" * 99}
    )
    _, result = look_up(project, gemini, '<search text="zebra"/>')
    assert "far.txt" not in gemini.requests[0].user
    project.write({".widereadignore": "far.txt"})
    with pytest.raises(WidereadError, match="withheld"):
        project.call("results", id=result["id"])


def test_an_edit_lands_in_what_was_looked_up(shop, gemini):
    edit = "**FILE: z/store.py**\n```\nOLD:\n        return key\nNEW:\n        return str(key)\n```"
    gemini.replies('<need path="z/store.py" symbol="Store.fetch"/>', edit)
    proposal = shop.call("propose_edits", request="invoice", budget=12_000)
    assert ["return key" in request.user for request in gemini.requests] == [False, True]
    assert (proposal["complete"], len(proposal["edits"])) == (True, 1)
    assert proposal["receipt"]["lookups"] == ["need z/store.py Store.fetch"]


@pytest.mark.parametrize(
    ("reply", "text", "lookups"),
    [
        ('<search text="a -> `b` \\"c\\"" />', "", [Lookup("search", text='a -> `b` "c"')]),
        (
            "Hm. <history lines=3-4 path='a b.py'></history>",
            "Hm. ",
            [Lookup("history", "a b.py", lines="3-4")],
        ),
        ('```xml\n<usages symbol="f"/>\n<usages symbol="f"/>\n```', "", [Lookup("usages", symbol="f")]),
        ('Write `<search text="a"/>`.', 'Write `<search text="a"/>`.', []),
        ('<search class="wide">', '<search class="wide">', []),
        ("<search>a b</search>", "", [Lookup("search", text="a b")]),
        ("<Search Query=“a b”/>", "", [Lookup("search", text="a b")]),
        ('<search text="say "hi" now" path="a"/>', "", [Lookup("search", "a", text='say "hi" now')]),
        ('<usages name="f"', "", [Lookup("usages", symbol="f")]),
        ('- `<need file="a"/>`\n- `<need>b</need>`', "", [Lookup("need", "a"), Lookup("need", "b")]),
        ('I lack:\n```xml\n<need path="a"/>\n```', "I lack:\n```xml\n\n```", [Lookup("need", "a")]),
        (
            'So <cite path="a">b</cite>\n<need path="c"/>',
            'So <cite path="a">b</cite>\n',
            [Lookup("need", "c")],
        ),
    ],
)
def test_reading_look_ups(reply, text, lookups):
    assert lookups_in(reply) == (text, lookups)


@pytest.mark.parametrize(
    "answer",
    [
        'It writes <search text="a"/> to search. <cite path="a">b</cite>',
        'It writes:\n```\n<search text="a"/>\n```\n<cite path="a">b</cite>',
        '**FILE: a.xml**\n```\nOLD:\n<need path="a"/>\nNEW:\n<need path="b"/>\n```',
        "<search>a</search>\n<replace>b</replace>",
        '{"text": "Use <need path=\\"a\\"/>."}',
    ],
)
def test_a_tag_that_is_part_of_an_answer_is_no_look_up(answer):
    assert lookups_in(answer) == (answer, [])
