"""Edits among secrets: the project's stay unseen, and made-up ones are ordinary text."""

import json

import pytest

from tests.fake_secrets import made_up
from tests.features.edits.replies import format_a
from tests.project import stored_bytes

PASSWORD, OTHER = "Wint3rZq81xk", "Autumn7Kd42pw"
CONF = f'DB_PASSWORD = "{PASSWORD}"\nDB_USER = "old"\n'
MASKED = 'DB_PASSWORD = "[REDACTED]"'
LOGIN = 'def test_{}():\n    assert login("bob", password="{}")\n'


@pytest.fixture
def change(project, gemini):
    """Propose, apply and undo. Return the proposal and the text that the file had in between."""

    def call(files, path, old, new, request="Change it.", line=None):
        project.write(files)
        gemini.replies(format_a(path, old, new, line))
        proposal = project.call("propose_edits", request=request)
        assert (proposal["rejected"], proposal["complete"], len(gemini.requests)) == ([], True, 1)
        kept = stored_bytes().decode("latin-1")
        shown = [proposal, project.call("apply_edits", id=proposal["id"])]
        after = (project.root / path).read_text()
        shown += [project.command("results", proposal["id"]).stdout, project.call("undo", id=proposal["id"])]
        assert {name: (project.root / name).read_text() for name in files} == files
        for secret in (PASSWORD, OTHER):
            assert secret not in json.dumps(shown) + gemini.requests[0].user + kept
        return proposal, after

    return call


@pytest.mark.parametrize(
    "line",
    [
        'DB_PASSWORD = "Summ3rXy55ab"',
        'import os; DB_PASSWORD = os.environ["DB_PASSWORD"]',
        f'DB_PASSWORD = "{made_up("github")}"',
    ],
)
def test_a_secret_is_replaced_as_written(change, line):
    proposal, after = change(
        {"conf.py": CONF}, "conf.py", f'{MASKED}\nDB_USER = "old"', f'{line}\nDB_USER = "new"'
    )
    assert after == f'{line}\nDB_USER = "new"\n'
    (edit,) = proposal["edits"]
    assert (edit["masked"], edit["oldText"], edit["newText"]) == (
        True,
        f'{MASKED}\nDB_USER = "old"',
        after[:-1],
    )
    assert "apply_edits" in proposal["summary"]


def test_a_test_with_a_dummy_password_is_deleted(change):
    files = {"test_a.py": LOGIN.format("a", PASSWORD) + LOGIN.format("b", OTHER)}
    assert change(files, "test_a.py", LOGIN.format("a", "[REDACTED]").rstrip(), "")[1] == LOGIN.format(
        "b", OTHER
    )


def test_a_removed_password_is_not_shown_where_it_was_not_recognised(project, propose):
    project.write({"a.py": f'password = "{PASSWORD}"\nassert last() == "{PASSWORD}"\nx = 1\n'})
    seen = project.pack().split("\n")
    proposal = propose(format_a("a.py", "\n".join(line for line in seen if '= "' in line), ""))
    assert (proposal["complete"], PASSWORD in json.dumps(proposal)) == (True, False)


@pytest.mark.parametrize(
    ("files", "path", "old", "added"),
    [
        (
            {"t.py": "from app import login\n"},
            "t.py",
            "from app import login",
            LOGIN.format("bad", "badpass1"),
        ),
        (
            {"t.py": LOGIN.format("a", PASSWORD) + LOGIN.format("b", OTHER)},
            "t.py",
            LOGIN.format("b", "[REDACTED]").rstrip(),
            LOGIN.format("c", "badpass1"),
        ),
        (
            {"compose.yml": "services:\n"},
            "compose.yml",
            "services:",
            "  db:\n    environment:\n      POSTGRES_PASSWORD: devpass1\n",
        ),
        (
            {"compose.yml": f"a:\n  DB_PASSWORD: {PASSWORD}\n"},
            "compose.yml",
            "  DB_PASSWORD: [REDACTED]",
            "b:\n  DB_PASSWORD: devpass1\n",
        ),
        ({"conf.py": CONF}, ".env.example", "", "DB_PASSWORD=devpass1\nURL=postgres://app:devpass1@db/app\n"),
        ({"conf.py": CONF}, "web/sample.env", "", "DB_PASSWORD=devpass1\n"),
    ],
)
def test_a_dummy_password_is_asked_for_and_written(change, gemini, files, path, old, added):
    proposal, after = change(files, path, old, f"{old}\n{added}".strip("\n"), request=f"Add this:\n{added}")
    assert after == files.get(path, "") + added
    assert (added in gemini.requests[0].user, proposal["receipt"]["notes"]) == (True, [])


def test_only_a_new_template_may_be_written_of_the_private_files(project, propose):
    project.write({"a.py": "x\n", ".env.sample": "A=1\n", ".widereadignore": "ops/\n"})
    paths = [".env", ".env.local", ".env.sample", "ops/.env.example", ".ssh/.env.example"]
    proposal = propose("".join(format_a(path, "", "A=2") for path in paths))
    assert [rejection["reason"] for rejection in proposal["rejected"]] == ["off_limits"] * len(paths)


def test_one_secret_goes_and_others_are_indented(change):
    before = f'a_password = "{PASSWORD}"\nb_password = "{OTHER}"\nc_password = "{OTHER}9"\n'
    old = 'a_password = "[REDACTED]"\nb_password = "[REDACTED]"\nc_password = "[REDACTED]"'
    new = 'if __debug__:\n    a_password = "[REDACTED]"\n    c_password = "[REDACTED]"'
    after = change({"a.py": before}, "a.py", old, new)[1]
    assert after == f'if __debug__:\n    a_password = "{PASSWORD}"\n    c_password = "{OTHER}9"\n'


def test_a_private_key_is_removed_whole(change):
    before = f'KEY = """{made_up("pem")}"""\nx = 1\n'
    lines = before.split("\n")[:-2]
    old = "\n".join(line if "-----" in line or '"""' in line else "[REDACTED]" for line in lines)
    assert change({"a.py": before}, "a.py", old, "KEY = input()")[1] == "KEY = input()\nx = 1\n"


def test_an_edit_that_only_secrets_tell_apart_is_applied_by_its_line(change):
    before = (
        f"token: {made_up('github')}\nx\ntoken: {made_up('github', 1)}\nx\ntoken: {made_up('github', 2)}\n"
    )
    assert change({"a.txt": before}, "a.txt", "x", "y", line=2)[1] == before.replace("\nx\n", "\ny\n", 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "- password: [REDACTED]\n  name: prod\n- password: [REDACTED]\n  name: dev",
            "- password: [REDACTED]\n  name: dev",
        ),
        ("- password: [REDACTED]\n  name: prod\n- password: [REDACTED]", "- db_password: [REDACTED]"),
        ("- password: [REDACTED]\n  name: prod", "- password: '[REDACTED]'\n  name: prod"),
    ],
)
def test_no_secret_is_kept_on_a_guess(project, propose, old, new):
    project.write({"a.yml": f"- password: {PASSWORD}\n  name: prod\n- password: {OTHER}\n  name: dev\n"})
    assert [rejection["reason"] for rejection in propose(format_a("a.yml", old, new))["rejected"]] == [
        "secret"
    ]


@pytest.mark.parametrize("form", ["diff", "tool_calls"])
def test_a_format_that_would_show_the_secret_is_refused_without_repairs(project, propose, gemini, form):
    project.write({"conf.py": CONF})
    (rejection,) = propose(format_a("conf.py", MASKED, "DB_PASSWORD = None"), format=form)["rejected"]
    assert ("apply_edits" in rejection["detail"], len(gemini.requests)) == (True, 1)


@pytest.mark.parametrize("tool", ["ask", "propose_edits"])
@pytest.mark.parametrize(
    ("asked", "target"),
    [
        (f"Stop using {PASSWORD}.", "."),
        (f'Use password="{OTHER}".', "src"),
        (f"Use {made_up('github')}.", "."),
    ],
)
def test_a_real_secret_in_a_request_is_masked_and_noted(project, gemini, tool, asked, target):
    project.write({"src/conf.py": CONF, ".env": f"DB_PASSWORD={OTHER}\n", ".gitignore": ".env\n"}).commit()
    gemini.replies("Nothing.")
    result = project.call(tool, target=target, **{"question" if tool == "ask" else "request": asked})
    assert asked.rstrip('".')[-12:] not in gemini.requests[0].user
    assert any("The request holds a secret" in note for note in result["receipt"]["notes"])


@pytest.mark.parametrize("value", ["[WITHHELD SECRET]", OTHER])
def test_an_edit_that_needs_a_real_secret_is_rejected_at_once(project, gemini, value):
    project.write({"conf.py": CONF, "other.py": f'password = "{OTHER}"\n'})
    gemini.replies(
        format_a("conf.py", f'{MASKED}\nDB_USER = "old"', f'DB_PASSWORD = "{value}"\nDB_USER = "new"')
    )
    proposal = project.call("propose_edits", request=f"Set the password to {OTHER}, and the user to new.")
    assert (proposal["complete"], proposal["rejected"][0]["reason"], len(gemini.requests)) == (
        False,
        "secret",
        1,
    )
    assert OTHER not in json.dumps(proposal)


def test_an_answer_keeps_its_own_examples_but_not_the_project_s_secrets(project, gemini):
    gemini.replies(f'Use password="example123" in place of {PASSWORD}.')
    answer = project.write({"conf.py": CONF}).ask()["answer"]
    assert answer == 'Use password="example123" in place of [REDACTED].'


def test_a_password_that_is_also_a_word_of_the_code_may_be_written(change):
    files = {"compose.yml": "a:\n  image: devpass1\n  DB_PASSWORD: devpass1\nb:\n"}
    after = change(
        files, "compose.yml", "b:", "b:\n  DB_PASSWORD: devpass1", request="DB_PASSWORD: devpass1"
    )[1]
    assert after.endswith("b:\n  DB_PASSWORD: devpass1\n")


@pytest.mark.parametrize("value", ["postgres", "minioadmin", "dev-secret-key", "devpass1", "Password123!"])
def test_a_dummy_that_the_model_thought_of_is_written_though_the_project_uses_it(change, value):
    files = {"conf.py": CONF, ".env": f"DB_PASSWORD={value}\n"}
    assert change(files, ".env.example", "", f"DB_PASSWORD={value}")[1] == f"DB_PASSWORD={value}\n"


def test_a_new_test_may_use_the_dummy_password_of_another(change, gemini):
    files, added = {"test_a.py": LOGIN.format("a", "badpass1")}, LOGIN.format("b", "badpass1")
    proposal, after = change(files, "test_b.py", "", added.rstrip(), request=f"Add this:\n{added}")
    assert (after, added in gemini.requests[0].user, proposal["receipt"]["notes"]) == (added, True, [])


@pytest.mark.parametrize(("path", "value"), [("test_a.py", PASSWORD), ("app.py", "badpass1")])
def test_a_password_that_is_no_test_s_dummy_is_withheld_from_a_request(project, gemini, path, value):
    project.write({path: LOGIN.format("a", value)})
    project.call("propose_edits", request=f'Use password="{value}" again.')
    assert value not in gemini.requests[0].user


def test_a_template_that_exists_is_refused_for_that_reason(project, propose):
    project.write({"a.py": "x\n", ".env.example": "A=1\n"})
    (rejection,) = propose(format_a(".env.example", "", "B=2"))["rejected"]
    assert rejection["detail"].startswith("The file exists")
