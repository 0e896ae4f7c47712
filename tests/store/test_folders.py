"""What is stored follows a project's folder, and goes to no other."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.features.edits.killing import files, kill_at
from tests.features.edits.replies import format_a
from tests.project import Project, stored_bytes

FILES = {"a.txt": "apple\n", "b.txt": "berry\n", "c.txt": "cherry\n"}


@pytest.fixture
def applied(project, gemini):
    gemini.replies(format_a("a.txt", "apple", "APPLE"))
    proposal = project.write(FILES).call("propose_edits", request="Shout.")["id"]
    project.call("apply_edits", id=proposal)
    return proposal


def moved(project, name):
    (project.root.parent / name).parent.mkdir(exist_ok=True)
    return Project(Path(shutil.move(project.root, project.root.parent / name)))


def count(project):
    return len(project.call("results")["results"])


def assert_has_all(project, applied):
    assert count(project) == 2
    project.call("undo", id=applied)
    project.call("apply_edits", id=applied)
    assert files(project) == FILES | {"a.txt": "APPLE\n"}


@pytest.mark.parametrize("name", ["renamed", "further/down"])
def test_a_renamed_folder_keeps_its_results_proposals_and_undo(project, applied, name):
    assert_has_all(moved(project, name), applied)


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="Needs a second file system.")
def test_so_does_one_that_is_moved_to_another_disk_but_not_its_copy(project, applied):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as disk:
        copy = Project(shutil.copytree(project.root, Path(disk, "copy")))
        renamed = moved(project, "renamed")
        assert count(copy) == 0
        assert_has_all(moved(renamed, f"{disk}/moved"), applied)


@pytest.mark.posix
def test_a_link_may_be_left_under_the_old_name(project, applied):
    renamed = moved(project, "renamed")
    project.root.symlink_to(renamed.root)
    assert_has_all(renamed, applied)


def test_an_interrupted_write_and_a_setup_follow_too(project, gemini):
    gemini.replies(format_a("a.txt", "apple", "A") + format_a("b.txt", "berry", "B"))
    proposal = project.write(FILES).call("propose_edits", request="Shorten.")["id"]
    setup = project.command("setup", "cursor").stdout.split()[-1]
    kill_at(project, 2, "apply", proposal)
    renamed = moved(project, "renamed")
    assert f"wideread undo {proposal}" in renamed.call("ping")["receipt"]["notes"][0]
    renamed.call("undo", id=proposal), renamed.call("undo", id=setup)
    assert sorted(os.listdir(renamed.root)) == sorted(FILES)
    assert files(renamed) == FILES


@pytest.mark.parametrize("name", ["copy", "project"])
def test_a_copy_gets_nothing_even_under_the_old_name(project, applied, name):
    renamed = moved(project, "renamed")
    copy = Project(shutil.copytree(renamed.root, project.root.with_name(name)))
    assert (count(copy), copy.error("undo", id=applied)["code"]) == (0, "NOT_FOUND")
    assert_has_all(renamed, applied)


def test_a_clone_under_the_old_name_has_results_of_its_own(project, applied):
    away = moved(project.commit(), "further/away")
    away.git("clone", "-q", ".", str(project.root))
    project.located("berry")
    assert count(project) == 1
    assert_has_all(away, applied)


def test_two_folders_may_swap_names(project, applied):
    other = Project(project.root.with_name("other")).write(FILES)
    other.located("berry")
    parked = moved(project, "parked")
    assert count(moved(other, "project")) == 1
    assert_has_all(moved(parked, "other"), applied)


@pytest.mark.parametrize("name", ["new", "project"])
def test_a_new_folder_that_may_reuse_the_inode_gets_nothing(project, applied, name):
    contents = files(project)
    shutil.rmtree(project.root)
    assert count(Project(project.root.with_name(name)).write(contents)) == 0


def test_a_folder_that_is_restored_from_a_backup_keeps_all(project, applied):
    backup = shutil.copytree(project.root, project.root.with_name("backup"))
    shutil.rmtree(project.root)
    shutil.copytree(backup, project.root)
    assert_has_all(project, applied)


def test_clearing_reaches_what_was_cached_under_the_old_name(project, gemini):
    gemini.replies("It is about a quince.")
    project.write({"a.py": "def quince(): pass\n"}).ask(), project.located("quince")
    moved(project, "renamed").call("results", action="clear")
    assert b"quinc" not in stored_bytes()
