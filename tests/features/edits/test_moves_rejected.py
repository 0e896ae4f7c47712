"""Moves and deletions that must not be made, or not as they were first written."""

import json
from contextlib import closing

import pytest

from tests.features.edits.killing import files, kill_at
from tests.features.edits.replies import delete, format_a, move
from tests.features.edits.test_secrets import CONF, PASSWORD
from tests.fuzz.target import SECRET, snapshot_of
from tests.project import stored_bytes
from wideread.features.edits.checks.guarded import EditGuard
from wideread.features.edits.checks.review import Review
from wideread.features.edits.model import EditBlock
from wideread.workers import Worker

FILES = {
    "a.py": "a = 1\n",
    "b.py": "b = 1\n",
    "src/c.py": "c = 1\n",
    "logo.png": b"\x89PNG\0",
    "uv.lock": "x\n",
    "book.ipynb": '{"cells": []}',
    ".env": "A=1\n",
    ".gitignore": "build/\n",
    ".widereadignore": "hidden/\n",
    "hidden/h.py": "h = 1\n",
    ".mcp.json": "{}\n",
    "sub/.wideread.toml": 'exclude_patterns = ["*.txt"]\n',
}
REJECTED = {
    "no_such_file": [
        delete("gone.py"),
        delete("c.py"),
        move("c.py", "d.py"),
        delete("src/"),
        move("src", "lib"),
    ],
    "file_exists": [
        *(move("a.py", to) for to in ("b.py", "src", "b.py/a.py", "logo.png")),
        move("a.py", "b.py") + move("b.py", "src/c.py"),
    ],
    "overlap": [
        move("a.py", "x.py") + move("a.py", "y.py"),
        move("a.py", "x.py") + delete("a.py"),
        move("a.py", "x.py") + move("b.py", "x.py"),
        move("a.py", "x.py") + format_a("x.py", "", "x = 1"),
    ],
    "outside_root": [move("a.py", "../a.py"), move("../a.py", "x.py"), delete("../a.py")],
    "off_limits": [
        *map(delete, (".env", "hidden/h.py", ".gitignore", ".widereadignore", ".mcp.json")),
        *(move(path, "x.txt") for path in (".env", "hidden/h.py", ".widereadignore", ".mcp.json")),
        *(move("a.py", to) for to in ("hidden/a.py", "build/a.py", ".git/a", "sub/a.txt", "id_rsa")),
        *(move("a.py", to) for to in (".claude/a.py", "src/.gitignore", ".env.example")),
        *(move("a.py", to) for to in ("a.lock", "a.min.js", "node_modules/a.py", "a.png")),
    ],
    "not_read": [delete("logo.png"), move("uv.lock", "x.lock")],
    "notebook": [move("book.ipynb", "book.json"), move("a.py", "a.ipynb")],
    "emptied": [format_a("a.py", "a = 1", "")],
    "unreadable": [
        '<move from="a.py"/>\n',
        '<move from="a.py" to=""/>\n',
        move("a.py", "src/"),
        'I would not <delete path="a.py"/> yet.\n',
    ],
    "cut_off": ['<move from="a.py" to="x'],
}


@pytest.mark.parametrize(
    ("reason", "reply"), [(reason, reply) for reason, replies in REJECTED.items() for reply in replies]
)
def test_it_is_rejected(project, propose, reason, reply):
    project.write(FILES).git("init")
    proposal = propose(reply)
    assert ({rejected["reason"] for rejected in proposal["rejected"]}, proposal["edits"]) == ({reason}, [])


def test_a_tag_in_an_edit_is_only_text(edited):
    assert edited("a\n", format_a("a.xml", "a", delete("a.xml").strip()), "a.xml")[0] == delete("a.xml")


def test_a_guarded_file_moves_if_both_paths_are_allowed(project, propose):
    project.write(FILES)
    reply = move(".mcp.json", ".cursor/mcp.json")
    assert not propose(reply, allowGuarded=[".mcp.json"])["complete"]
    assert propose(reply, allowGuarded=[".mcp.json", ".cursor"])["complete"]


def test_a_file_is_not_moved_to_where_no_model_may_read_it(project, propose):
    project.write({"a.py": "a = 1\n", "local/.wideread.toml": 'models = ["none"]\n'})
    assert "local_only" in propose(move("a.py", "local/a.py"), target="a.py")["rejected"][0]["detail"]


@pytest.mark.posix
def test_a_link_is_not_taken_for_its_file(project, propose):
    project.write(FILES)
    (project.root / "link.py").symlink_to("a.py")
    (project.root / "broken.py").symlink_to("nowhere.py")
    for reply in (
        delete("link.py"),
        move("link.py", "x.py"),
        move("b.py", "link.py"),
        move("b.py", "broken.py"),
    ):
        assert "symbolic link" in propose(reply)["rejected"][0]["detail"]
    assert "The link link.py will lead nowhere: a.py goes." in propose(delete("a.py"))["receipt"]["notes"]


def test_syntax_is_judged_by_the_new_name(project, propose):
    project.write({"a.js": "let a = 1;\n"})
    assert propose(move("a.js", "a.ts") + format_a("a.js", "let a = 1;", "let a: number = 1;"))["complete"]
    broken = propose(move("a.js", "a.ts") + format_a("a.ts", "let a = 1;", "let a: = (1;"))
    assert broken["rejected"][0]["reason"] == "syntax_error"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (format_a("a.py", "a = 1", "") + format_a("a.py", "z = 2", ""), delete("a.py"), {"b.py": "b = 1\n"}),
        (move("a.py", "b.py"), delete("b.py") + move("a.py", "b.py"), {"b.py": "a = 1\nz = 2\n"}),
        (move("aa.py", "x.py"), move("a.py", "x.py"), {"x.py": "a = 1\nz = 2\n", "b.py": "b = 1\n"}),
        (
            move("a.py", "x.py") + format_a("x.py", "a = 9", "a = 3"),
            format_a("x.py", "a = 1", "a = 3"),
            {"x.py": "a = 3\nz = 2\n", "b.py": "b = 1\n"},
        ),
    ],
)
def test_the_model_mends_it(project, propose, first, second, expected):
    project.write({"a.py": "a = 1\nz = 2\n", "b.py": "b = 1\n"})
    project.call("apply_edits", id=propose(first, second)["id"])
    assert files(project) == expected


def test_a_tag_that_a_broken_edit_swallowed_is_not_forgotten(project, propose):
    project.write(FILES)
    broken = "**FILE: a.py**\n```\nOLD:\na = 1\n```\n" + delete("b.py")
    assert not propose(broken, format_a("a.py", "a = 1", "a = 2"))["complete"]
    assert propose(broken, format_a("a.py", "a = 1", "a = 2") + delete("b.py"))["complete"]


@pytest.mark.parametrize("reply", [delete("conf.py"), move("conf.py", "settings.py")])
def test_a_secret_is_not_shown_and_comes_back(project, propose, reply):
    project.write({"conf.py": CONF})
    proposal = propose(reply)
    shown = [proposal, propose(reply, format="diff"), project.command("results", proposal["id"]).stdout]
    assert PASSWORD.encode() not in stored_bytes()
    shown += [project.call(tool, id=proposal["id"]) for tool in ("apply_edits", "undo_edits")]
    assert (PASSWORD in json.dumps(shown), files(project)) == (False, {"conf.py": CONF})
    assert shown[1]["complete"] == ("move" in reply)


def test_a_move_may_not_unmask_a_secret(project, propose):
    project.write({"app.yaml": "password: correcthorse\n"})
    assert "correcthorse" not in project.pack()
    assert propose(move("app.yaml", "app.py"))["rejected"][0]["reason"] == "secret"


def test_code_can_hand_over_a_move_and_read_the_outcome():
    blocks = [
        EditBlock("a.py", None, ('DB_USER = "old"',), ('DB_USER = "new"',)),
        EditBlock.move("a.py", "b.py"),
        EditBlock.move("b.py", "c.py"),
    ]
    before = {"a.py": CONF.replace(PASSWORD, SECRET).replace("\n", "\r\n").encode(), "b.py": b"b = 1\n"}
    with snapshot_of(before) as snapshot, closing(Worker()) as worker:
        review = Review(snapshot, worker, EditGuard(snapshot, (), ()), "edits")
        verdict = review.judge(list(map(review.place, blocks)))
    assert verdict.moves == {"a.py": "b.py", "b.py": "c.py"}
    assert verdict.texts == {
        "a.py": None,
        "b.py": 'DB_PASSWORD = "[REDACTED]"\nDB_USER = "new"\n',
        "c.py": "b = 1\n",
    }


TWO = {"a.txt": "a\n", "b.txt": "b\n"}


@pytest.mark.parametrize(
    ("reply", "after"),
    [
        (move("a.txt", "b.txt") + move("b.txt", "a.txt"), {"a.txt": "b\n", "b.txt": "a\n"}),
        (move("a.txt", "x.txt") + move("b.txt", "y.txt"), {"x.txt": "a\n", "y.txt": "b\n"}),
    ],
)
@pytest.mark.parametrize("tool", ["apply_edits", "undo_edits"])
def test_interrupted_moves_are_finished_or_reverted(project, propose, reply, after, tool):
    project.write(TWO)
    proposal = propose(reply)["id"]
    kill_at(project, 2, "apply", proposal)
    assert project.call(tool, id=proposal)["left"] == []
    assert files(project) == (after if tool == "apply_edits" else TWO)


def test_after_an_interruption_a_file_stays_if_its_new_path_is_taken(project, propose):
    project.write(TWO)
    proposal = propose(move("a.txt", "x.txt") + move("b.txt", "y.txt"))["id"]
    kill_at(project, 2, "apply", proposal)
    assert project.write({"y.txt": "mine\n"}).call("apply_edits", id=proposal)["left"] == ["b.txt", "y.txt"]
    assert files(project) == {"x.txt": "a\n", "b.txt": "b\n", "y.txt": "mine\n"}
