"""A rename is a proposal like any other."""

import json

import pytest

from tests.fake_secrets import made_up

FILES = {
    "a.py": "def fetch(): ...\n",
    "b.py": "from a import fetch\nfetch()  # a fetch\n",
    "README.md": "Call fetch.\n",
}


def rename(project, **arguments):
    return project.call("rename_symbol", **{"symbol": "fetch", "newName": "load"} | arguments)


def test_text_is_listed_and_left(project):
    proposal = rename(project.write(FILES | {"run.sh": "git fetch\n"}))
    assert proposal["complete"]
    assert [(found["path"], found["line"]) for found in proposal["mentions"]] == [
        ("README.md", 1),
        ("b.py", 2),
        ("run.sh", 1),
    ]


def test_the_command_applies_and_undo_restores(project):
    done = project.write(FILES).command("rename", "fetch", "load", "--apply", "--json")
    assert (project.root / "b.py").read_text() == "from a import load\nload()  # a fetch\n"
    project.command("undo", json.loads(done.stdout)["id"])
    assert {path: (project.root / path).read_text() for path in FILES} == FILES


def test_the_command_applies_nothing_that_is_incomplete(project):
    done = project.write(FILES | {"c.py": "def f(x):\n    x.fetch()\n"}).command(
        "rename", "fetch", "load", "--apply"
    )
    assert (done.returncode, (project.root / "a.py").read_text()) == (3, FILES["a.py"])
    assert "c.py:2" in done.stdout


def test_git_takes_its_diff(project):
    done = project.write(FILES).commit().command("rename", "fetch", "load", "--format=diff")
    project.git("apply", input=done.stdout.encode())
    assert (project.root / "a.py").read_text() == "def load(): ...\n"


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("latin-1", "\n")]
)
def test_every_other_byte_is_kept(project, encoding, ending):
    text = 'def fetch(): ...\nprint("é", fetch)\nfetch()\nfetch()'.replace("\n", ending)
    project.call("apply_edits", id=rename(project.write({"a.py": text.encode(encoding)}))["id"])
    assert (project.root / "a.py").read_bytes() == text.replace("fetch", "load").encode(encoding)


def test_a_secret_on_a_changed_line_is_kept_and_not_shown(project):
    text = f'def fetch(*given): ...\nfetch("{made_up("github")}", fetch)\n'
    proposal = rename(project.write({"a.py": text}))
    project.call("apply_edits", id=proposal["id"])
    assert made_up("github") not in json.dumps(proposal)
    assert (project.root / "a.py").read_text() == text.replace("fetch", "load")


def test_a_guarded_file_needs_leave(project):
    project.write({".claude/hook.py": "def fetch(): ...\n"})
    proposal = rename(project)
    assert (proposal["rejected"][0]["reason"], proposal["complete"]) == ("off_limits", False)
    assert rename(project, allowGuarded=[".claude"])["complete"]


def test_a_java_file_moves_with_its_class_and_undo_brings_it_back(project):
    files = {
        "p/Card.java": "package p;\npublic class Card {\n  public Card() {}\n}\n",
        "q/Shop.java": "package q;\nimport p.Card;\nclass Shop { Card card = new Card(); }\n",
    }
    proposal = rename(project.write(files), symbol="Card", newName="Token")
    assert (proposal["complete"], proposal["problems"]) == (True, [])
    project.call("apply_edits", id=proposal["id"])
    assert java_files(project) == {
        path.replace("Card", "Token"): text.replace("Card", "Token") for path, text in files.items()
    }
    project.command("undo", proposal["id"])
    assert java_files(project) == files


def java_files(project):
    return {
        path.relative_to(project.root).as_posix(): path.read_text() for path in project.root.rglob("*.java")
    }


def test_a_problem_in_a_file_that_moves_still_blocks(project):
    text = 'package p;\nclass Card { Object o = Class.forName("com.p.Card"); }\n'
    proposal = rename(project.write({"p/Card.java": text}), symbol="Card", newName="Token")
    assert (proposal["complete"], [found["path"] for found in proposal["problems"]]) == (
        False,
        ["p/Token.java"],
    )


def test_a_dry_run_applies_nothing(project):
    project.write(FILES).command("rename", "fetch", "load", "--apply", "--dry-run")
    assert (project.root / "a.py").read_text() == FILES["a.py"]


@pytest.mark.parametrize(
    ("task", "tool"),
    [("Rename fetch to load", "rename_symbol"), ("Rename the package to shop", "propose_edits")],
)
def test_help_suggests_it_for_a_symbol(project, task, tool):
    project.write({f"m{number}.py": "x = 1\n" for number in range(101)})
    assert project.call("help", query=task)["advice"]["tool"] == tool
