"""A store that the first release wrote opens whole."""

import json
import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.features.edits.killing import files
from tests.project import Project
from wideread.domain.text import digest_of
from wideread.store.project_cache import index_file

BEFORE = {
    "pay.py": "import requests\ndef charge():\n    return requests.get(URL, verify=False)\n",
    "notes.txt": "plain\n",
    **{f"{name}.txt": f"{name}\n" for name in "abcd"},
}
LEFT = BEFORE | {"b.txt": "B\n", "c.txt": "C\n"}


def home():
    return Path(os.environ["WIDEREAD_HOME"])


def run_sql(statement, *values):
    with closing(sqlite3.connect(home() / "store.db")) as db, db:
        return db.execute(statement, values).fetchall()


@pytest.fixture
def ids(project):
    """By subject. The store is made to look as if it had just been written in `project`."""
    project.write(LEFT)
    home().mkdir()
    with closing(sqlite3.connect(home() / "store.db")) as db:
        db.executescript(Path(__file__).with_name("first_format.sql").read_text())
    for table in ("results", "applies", "unfinished_writes"):
        run_sql(f"UPDATE {table} SET root = ?", os.fsencode(project.root))
    for table in ("results", "applies"):
        run_sql(f"UPDATE {table} SET created = ?", time.time())
    return dict(run_sql("SELECT subject, id FROM results"))


@pytest.mark.parametrize("rename", ["never", "before the upgrade", "after it"])
def test_everything_in_it_can_be_used(project, ids, gemini, rename):
    if rename == "after it":
        Project(project.root.with_name("another")).call("ping")
    if rename != "never":
        project = Project(project.root.rename(project.root.with_name("renamed")))
    answer = project.call("results", id=ids["How is billing done?"])
    assert answer["answer"] == "It evaluates input `pay.py:2`"
    assert f"`wideread apply {ids['interrupted']}` finishes it" in answer["receipt"]["notes"][-1]
    assert project.call("results", id=ids["."])["summary"]["totalIssues"] == 1
    project.ask("And then?", follows=answer["id"])
    assert ("It evaluates input" in gemini.requests[-1].user, files(project)) == (True, LEFT)
    project.call("apply_edits", id=ids["proposed"])
    project.call("undo", id=ids["applied"])
    project.call("apply_edits", id=ids["interrupted"])
    assert files(project) == BEFORE | {"a.txt": "A\n", "c.txt": "C\n", "d.txt": "D\n"}


def test_its_interrupted_write_can_be_reverted_and_its_draft_goes(project, ids):
    project.write({f".wideread-{digest_of('d.txt')[:12]}.tmp": "D\n"})
    assert project.sent() == set(BEFORE)
    project.call("undo", id=ids["interrupted"])
    assert files(project) == BEFORE | {"b.txt": "B\n"}


def test_its_interrupted_undo_is_known_for_one(project, ids):
    ((changes,),) = run_sql("SELECT changes FROM unfinished_writes")
    run_sql("UPDATE applies SET changes = ?", changes)
    back = [
        change | {"before": change["after"], "after": change["before"], "splices": [[0, new, old]]}
        for change in reversed(json.loads(changes))
        for _, old, new in change["splices"]
    ]
    run_sql("UPDATE unfinished_writes SET proposal = ?, changes = ?", ids["applied"], json.dumps(back))
    (notice,) = project.call("ping")["receipt"]["notes"]
    assert f"`wideread undo {ids['applied']}` finishes it" in notice
    assert project.call("undo", id=ids["applied"])["files"] == ["c.txt"]


def test_a_folder_with_no_writes_is_known_by_its_index_and_a_copy_is_not(project, ids):
    run_sql("DELETE FROM applies"), run_sql("DELETE FROM unfinished_writes")
    index, file = index_file(home() / "cache", project.root), (project.root / "pay.py").stat()
    index.parent.mkdir(parents=True)
    with closing(sqlite3.connect(index)) as db, db:
        stamp = f"{file.st_size}:{file.st_mtime_ns}:{file.st_ctime_ns}:{file.st_ino}:rules"
        db.execute("CREATE TABLE scans AS SELECT 'pay.py' AS path, ? AS stamp", (stamp,))
    copy = Project(shutil.copytree(project.root, project.root.with_name("copy")))
    renamed = Project(project.root.rename(project.root.with_name("renamed")))
    assert [len(folder.call("results")["results"]) for folder in (copy, renamed)] == [0, 6]


@pytest.mark.parametrize(
    ("rules", "subject"),
    [({".gitignore": "pay.py"}, "."), ({".aiexclude": "notes.txt"}, "How is billing done?")],
)
def test_its_results_are_withheld_while_a_file_is_hidden(project, ids, rules, subject):
    assert project.write(rules).error("results", id=ids[subject])["type"] == "NOT_ALLOWED"
    assert (
        project.write(dict.fromkeys(rules, "# none")).call("results", id=ids[subject])["status"]
        == "completed"
    )
