import json

import pytest

from tests.fake_gemini import chunk, failure, stream
from tests.fake_secrets import made_up
from tests.features.edits.replies import format_a

TWINS = "def a():\n    return 0\n\n\ndef b():\n    return 0\n"
SECRET = made_up("github")


def reasons(proposal):
    assert not proposal["complete"]
    assert json.dumps(proposal).startswith('{"summary": "INCOMPLETE')
    return [each["reason"] for each in proposal["rejected"]]


@pytest.mark.parametrize(
    ("path", "before", "old", "new", "line", "reason"),
    [
        ("a.py", TWINS, "    return 7", "    return 1", 2, "not_found"),
        ("a.py", "limit = 50\n", "limit = 5", "limit = 6", 1, "not_found"),
        ("a.py", "if a:\n    b\nc\n", "b\n  c", "b\n  d", 2, "not_found"),
        ("a.py", "a\nb\n", "    a\n    b", "    a\nx", 1, "not_found"),
        ("a.py", TWINS, "    return 0", "    return 1", None, "ambiguous"),
        ("a.py", TWINS, "    return 0", "    return 1", 5, "ambiguous"),
        ("a.py", "a\nb\nif x:\n    a\n    b\n", "a\nb", "c", 4, "ambiguous"),
        ("a.txt", "f(x) + f(x)\n", "f(x)", "g(x)", 1, "ambiguous"),
        ("a.py", "import os.path\n", "import os", "import sys", 1, "not_found"),
        ("a.py", "from x import a, b\n", "from x import a", "from x import a\nimport sys", 1, "not_found"),
        ("a.py", "# DEBUG = True\nDEBUG = env()\n", "DEBUG = True", "DEBUG = False", 2, "not_found"),
        ("a.yml", "db:\n  opts:\n    a: 1\n  port: 1\n", "port: 1", "  port: 2", 4, "not_found"),
        ("a.js", "if (x) {\n    a();\n}\n", "a();", "a();\n    b();", 2, "not_found"),
        ("a.py", TWINS, "def a():", 'def a():\n    if x:\n    print(f"{x}")', 1, "syntax_error"),
        ("a.py", f"password = '{made_up('password')}'\n", "password = ", "x = ", 1, "secret"),
        (
            "a.yml",
            f"- name: prod\n  token: {SECRET}\n- name: dev\n  token: {made_up('github', 1)}\n",
            "- name: prod\n  token: [REDACTED]\n- name: dev\n  token: [REDACTED]",
            "- name: dev\n  token: [REDACTED]\n- name: prod\n  token: [REDACTED]",
            1,
            "secret",
        ),
        ("a.py", "a\n", "", "b", None, "file_exists"),
        ("a.py", TWINS, "def a():", "def a(:", 1, "syntax_error"),
        ("a.py", TWINS, "def a():", "def a():\n  x = 1", 1, "syntax_error"),
        ("a.py", "a = 1\nb\n", "a = 1", "a = 1 +", 1, "syntax_error"),
        ("a.ts", "let a = 1;\n", "let a = 1;", "let a = (1;", 1, "syntax_error"),
        ("a.go", "package a\n", "package a", "package a\nfunc f() {", 1, "syntax_error"),
        ("a.json", '{"a": 1}\n', '"a": 1', '"a": 1,', 1, "syntax_error"),
        ("tsconfig.json", '{ // c\n"a": 1,\n}\n', '"a": 1,', '"a" 1', 2, "syntax_error"),
        ("a.toml", "a = 1\n", "a = 1", "a = 1\na = 2", 1, "syntax_error"),
        ("a.yml", "a: !Ref x\n", "a: !Ref x", "a: [x", 1, "syntax_error"),
        ("a.py", "# café\nx = 1\n".encode("latin-1"), "x = 1", "x = '日本'", 2, "encoding"),
        ("a.txt", "x\n".encode("utf-16") + b"\n", "x", "y", 1, "encoding"),
        ("a.ipynb", '{"cells": [{"cell_type": "code", "source": "x"}]}', "x", "y", 1, "notebook"),
        ("uv.lock", "a\n", "a", "b", 1, "not_read"),
        ("a.py", f"k = '{SECRET}'\n", "k = '[REDACTED]'", "k = '[REDACTED]'\nj = '[REDACTED]'", 1, "secret"),
        ("a.py", f"k = '{SECRET}'\n", "REDACTED", "other", 1, "not_found"),
        ("a.py", "k = 1\n", "k = 1", "k = '[REDACTED]'", 1, "secret"),
        ("a.py", f"k = 1\nj = '{SECRET}'\n", "k = 1", f"k = '{SECRET}'", 1, "secret"),
        (
            "a.py",
            f"f('{SECRET}', '{made_up('aws')}')\n",
            "f('[REDACTED]', ",
            "g(0, '[REDACTED]', ",
            1,
            "secret",
        ),
    ],
)
def test_a_bad_edit(project, propose, path, before, old, new, line, reason):
    project.write({path: before, "other.txt": "text"})
    proposal = propose(format_a(path, old, new, line))
    assert (reasons(proposal), proposal["edits"]) == ([reason], [])
    assert SECRET not in str(proposal)


@pytest.mark.parametrize(
    "comment",
    [
        "# ... rest unchanged",
        "# rest of the function unchanged",
        "// ... existing code ...",
        "/* existing code here */",
        "# (remaining methods stay the same)",
        "# Rest of the file",
        "... rest of the code ...",
        "pass  # same as before",
        "# ...",
        "# ... validation logic ...",
        "# remaining lines are identical",
        '"""... existing code ..."""',
        "<!-- other items omitted for brevity -->",
    ],
)
def test_a_comment_in_place_of_code(project, propose, comment):
    project.write({"a.py": TWINS})
    assert reasons(propose(format_a("a.py", TWINS.strip(), f"def c():\n    {comment}"))) == ["placeholder"]


@pytest.mark.parametrize("old", ["x", ""])
@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("../outside.txt", "outside_root"),
        ("..\\outside.txt", "outside_root"),
        ("up/outside.txt", "outside_root"),
        ("/etc/made-up", "outside_root"),
        ("plans/x.txt", "off_limits"),
        ("plans/deep/new.txt", "off_limits"),
        ("alias.txt", "off_limits"),
        ("new.log", "off_limits"),
        (".env", "off_limits"),
        (".git/hooks/pre-commit", "off_limits"),
        ("sub/.GIT/config", "off_limits"),
    ],
)
def test_a_path_that_may_not_be_written(project, propose, gemini, path, reason, old):
    (project.root.parent / "outside.txt").write_text("x\n")
    project.write({".mcpignore": "plans/\n", ".gitignore": "*.log\n", "plans/x.txt": "x\n"}).commit()
    (project.root / "up").symlink_to("..")
    (project.root / "alias.txt").symlink_to("plans/x.txt")
    assert reasons(propose(format_a(path, old, "y"))) == [reason]
    assert len(gemini.requests) == 1


def test_a_path_that_fits_no_file_or_several(project, propose):
    project.write({"a/util.py": "x\n", "b/util.py": "x\n"})
    reply = format_a("util.py", "x", "y") + format_a("ghost.py", "x", "y") + format_a("a/util.py/b", "", "y")
    assert reasons(propose(reply)) == ["ambiguous", "no_such_file", "file_exists"]


def test_only_the_guilty_edits_of_a_file_are_rejected(project, propose):
    project.write({"a.py": "a\nb\nc\nd\ne\n"})
    reply = format_a("a.py", "a\nb", "x") + format_a("a.py", "b\nc", "y")
    proposal = propose(reply + format_a("a.py", "d", "(") + format_a("a.py", "e", "z"))
    assert (reasons(proposal), [edit["newText"] for edit in proposal["edits"]]) == (
        ["overlap", "syntax_error"],
        ["z"],
    )


def test_a_file_that_changes_while_the_model_works(project, propose):
    def reply(_):
        project.write({"a.py": "first\nx\n"})
        return format_a("a.py", "x", "y")

    project.write({"a.py": "x\n"})
    assert reasons(propose(reply)) == ["file_changed"]


def test_diff_context_stops_at_a_secret(project, propose):
    project.write({"a.py": f"k = '{SECRET}'\na\nb\nj = '{SECRET}'\n"})
    assert propose(format_a("a.py", "a", "x"), format="diff")["diff"].endswith(
        "@@ -2,2 +2,2 @@\n-a\n+x\n b\n"
    )
    assert reasons(propose(format_a("a.py", "b", "x"), format="diff")) == ["secret"]


@pytest.mark.parametrize(
    "reply",
    [
        format_a("a.py", "a", "x") + "**FILE: a.py:2**\n```\nOLD:\nb\nNEW:\ny",
        stream(chunk(format_a("a.py", "a", "x") + "**FILE: a.py:2**\n```\nOLD:\nb\nNEW:\ny", "MAX_TOKENS")),
        stream(chunk(format_a("a.py", "a", "x"), "MAX_TOKENS")),
    ],
)
def test_half_a_change_does_not_pass_for_a_whole_one(project, propose, reply):
    project.write({"a.py": "a\nb\n"})
    proposal = propose(reply)
    assert (proposal["complete"], len(proposal["edits"])) == (False, 1)
    assert proposal["summary"].startswith("INCOMPLETE: the model's reply was cut off")


def test_a_reply_with_no_edits(project, propose):
    project.write({"a.py": "a\n"})
    assert (
        propose("It already does.")["summary"]
        == "INCOMPLETE: the model proposed no edits.\n\nIt already does."
    )


def test_with_no_model(project):
    error = project.write({"a.py": "a\n"}).error("propose_edits", request="Change it.")
    assert (error["type"], "GEMINI_API_KEY" in error["suggestion"]) == ("MODULE_NOT_CONFIGURED", True)
    for options in ([], ["--json"]):
        done = project.command("edit", "Change it.", *options)
        assert (done.stdout + done.stderr).count("GEMINI_API_KEY") == 1


LONG = "".join(f"value_{n} = compute({n})\n" for n in range(200))
GOOD = format_a("a.py", "value_5 = compute(5)", "accepted_edit = 5")
BAD = format_a("a.py", "value_150 = calculate(150)", "value_150 = 0")
FIXED = format_a("a.py", "value_150 = compute(150)", "value_150 = 0")


def test_a_repair_gets_only_the_rejected_edit_and_the_nearest_real_lines(project, propose, gemini):
    project.write({"a.py": LONG})
    proposal = propose(GOOD + BAD, GOOD + FIXED)
    assert (proposal["complete"], len(proposal["edits"]), proposal["receipt"]["requests"]) == (True, 2, 2)
    sent = gemini.requests[1].user
    assert [text in sent for text in ("calculate(150)", "compute(150)", "accepted_edit", "compute(20)")] == [
        True,
        True,
        False,
        False,
    ]


def test_there_are_at_most_two_repairs_and_a_failure_is_not_cached(project, gemini):
    project.write({"a.py": LONG})
    gemini.replies(GOOD + BAD)
    for calls in (1, 2):
        proposal = project.call("propose_edits", request="Change it.")
        assert (reasons(proposal), len(proposal["edits"]), len(gemini.requests)) == (
            ["not_found"],
            1,
            3 * calls,
        )


def test_a_rejected_edit_that_the_repair_ignores_stays_rejected(project, propose):
    project.write({"a.py": LONG})
    other = format_a("a.py", "value_90 = reckon(90)", "value_90 = None")
    proposal = propose(
        BAD + other, FIXED + format_a("a.py", "value_151 = compute(151)", "value_151 = 0"), FIXED
    )
    assert reasons(proposal) == ["not_found"]


def test_a_repair_can_merge_overlapping_edits_or_name_another_file(project, propose):
    project.write({"a.txt": "a\nb\nc\n", "real.py": "p = 1\n"})
    first = (
        format_a("a.txt", "a\nb", "x")
        + format_a("a.txt", "b\nc", "y")
        + format_a("ghost.py", "p = 1", "p = 2")
    )
    assert propose(first, format_a("a.txt", "a\nb\nc", "x\ny") + format_a("real.py", "p = 1", "p = 2"))[
        "complete"
    ]


@pytest.mark.parametrize(
    "first",
    [
        format_a("a.txt", "a\nb", "x\nb") + format_a("a.txt", "b\nc", "b\ny"),
        "**FILE: a.txt**\n```\nOLD:\na\nNEW:\nx\nOLD:\nc\nNEW:\ny\n```\n",
    ],
)
def test_repairing_one_of_two_edits_is_not_enough(project, propose, first):
    project.write({"a.txt": "a\nb\nc\n"})
    assert not propose(first, format_a("a.txt", "a", "x"))["complete"]
    assert propose(first, format_a("a.txt", "a", "x") + format_a("a.txt", "c", "y"))["complete"]


def test_a_new_file_is_not_made_beside_a_shortened_path(project, propose):
    project.write({"src/pkg/a.py": "a\n"})
    assert reasons(propose(format_a("pkg/a.py", "a", "b") + format_a("pkg/b.py", "", "c"))) == ["ambiguous"]


def test_a_failed_repair_keeps_the_accepted_edits(project, propose):
    project.write({"a.py": LONG})
    proposal = propose(GOOD + BAD, failure(400, "No."))
    assert (reasons(proposal), len(proposal["edits"])) == (["not_found"], 1)
    assert "could not be sent back" in proposal["receipt"]["notes"][0]


def test_a_path_below_a_file_is_taken_unless_that_file_is_off_limits(project, propose):
    project.write({"a.py": "x\n", "b.log": "x\n", ".gitignore": "*.log\n"}).commit()
    proposal = propose(
        "".join(format_a(path, "", "y") for path in ("a.py/z.py", "a.py/b/z.py", "b.log/z.py"))
    )
    assert reasons(proposal) == ["file_exists", "file_exists", "off_limits"]
    assert "the path is taken: a.py is not a folder" in proposal["rejected"][0]["detail"]


def test_the_advice_to_add_a_model_is_printed_once(project):
    assert project.command("edit", "Change it.").stderr.count("GEMINI_API_KEY") == 1
