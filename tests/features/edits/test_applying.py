import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from unittest.mock import Mock

import pytest

from tests.cli.terminal import on_terminal
from tests.features.edits.killing import files
from tests.features.edits.replies import format_a
from wideread.domain.source import Splice
from wideread.features.edits.model import Edit
from wideread.features.edits.recipe import recipe_for
from wideread.writes import disk

BEFORE = {"a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n"}
AFTER = {"a.txt": "A\n", "b.txt": "B\n", "c.txt": "C\n", "new/d.txt": "D\n"}
REPLY = format_a("a.txt", "a", "A") + format_a("new/d.txt", "", "D") + format_a("b.txt", "b", "B")
REPLY += format_a("c.txt", "c", "C")


@pytest.fixture
def proposal(project, propose):
    project.write(BEFORE)
    return propose(REPLY)["id"]


def test_apply_undo_and_apply_again(project, proposal):
    assert project.call("apply_edits", id=proposal)["files"] == ["a.txt", "new/d.txt", "b.txt", "c.txt"]
    assert files(project) == AFTER
    assert "already applied" in project.error("apply_edits", id=proposal)["message"]
    project.call("undo", id=proposal)
    assert files(project) == BEFORE
    assert project.error("undo", id=proposal)["code"] == "NOT_FOUND"
    project.call("apply_edits", id=proposal)
    assert files(project) == AFTER


@pytest.mark.parametrize("change", [{"c.txt": "c\nmine\n"}, {"new/d.txt": "mine\n"}, {".aiexclude": "c.txt"}])
def test_nothing_is_written_if_one_file_has_changed(project, proposal, change):
    error = project.write(change).error("apply_edits", id=proposal)
    assert "Nothing was written" in error["message"]
    assert files(project) == BEFORE | change


def test_a_folder_that_has_become_a_link_is_not_followed(project, proposal, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / "new").symlink_to(tmp_path / "elsewhere")
    assert project.error("apply_edits", id=proposal)["type"] == "FILE_CHANGED"
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_undo_refuses_if_a_file_has_changed(project, proposal):
    project.call("apply_edits", id=proposal)
    assert project.write({"b.txt": "mine\n"}).error("undo", id=proposal)["details"] == {"paths": ["b.txt"]}
    assert files(project) == AFTER | {"b.txt": "mine\n"}


def test_clearing_results_keeps_what_undo_needs(project, proposal):
    project.call("apply_edits", id=proposal)
    project.call("results", action="clear")
    project.call("undo", id=proposal)
    assert files(project) == BEFORE


def test_an_incomplete_proposal_needs_only(project, propose):
    project.write(BEFORE)
    proposal = propose(REPLY + format_a("a.txt", "invented", "x"))["id"]
    assert project.error("apply_edits", id=proposal)["type"] == "INCOMPLETE_PROPOSAL"
    for wrong in ([0], [1, 5]):
        assert "There is no edit" in project.error("apply_edits", id=proposal, only=wrong)["message"]
    assert files(project) == BEFORE
    project.call("apply_edits", id=proposal, only="[3, 1]")
    project.call("apply_edits", id=proposal, only=4)
    assert files(project) == {"a.txt": "A\n", "b.txt": "B\n", "c.txt": "C\n"}
    project.call("undo", id=proposal)
    assert files(project) == BEFORE


def test_a_result_of_another_tool_cannot_be_applied(project):
    result_id = project.write(BEFORE).ask()["id"]
    assert "no edits" in project.error("apply_edits", id=result_id)["message"]


@pytest.mark.posix
def test_mode_and_links_are_kept(project, propose):
    project.write({"real.sh": "a\n"})
    (project.root / "real.sh").chmod(0o750)
    (project.root / "link.sh").symlink_to("real.sh")
    project.call("apply_edits", id=propose(format_a("link.sh", "a", "b"))["id"])
    assert (project.root / "link.sh").is_symlink()
    assert ((project.root / "real.sh").read_text(), (project.root / "real.sh").stat().st_mode & 0o777) == (
        "b\n",
        0o750,
    )


def test_a_full_disk_half_way_changes_nothing(project, proposal, monkeypatch):
    calls = []

    def fsync(_):
        calls.append(1)
        if len(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(disk.os, "fsync", fsync)
    assert "b.txt: No space left" in project.error("apply_edits", id=proposal)["message"]
    assert (files(project), sorted(os.listdir(project.root))) == (BEFORE, sorted(BEFORE))


@pytest.mark.parametrize(("number", "path"), [(1, "a.txt"), (2, "new/d.txt"), (4, "c.txt")])
def test_a_file_that_is_saved_while_its_draft_is_written_is_kept(
    project, proposal, monkeypatch, number, path
):
    calls = count(1)
    monkeypatch.setattr(disk.os, "fsync", lambda _: next(calls) == number and project.write({path: "mine\n"}))
    assert project.error("apply_edits", id=proposal)["details"] == {"paths": [path]}
    assert files(project) == BEFORE | {path: "mine\n"}


def test_a_file_that_appears_at_the_last_moment_is_not_overwritten(project, proposal, monkeypatch):
    def link(draft, file, real=os.link, **options):
        if file == project.root / "new/d.txt":
            file.write_bytes(b"mine\n")
        real(draft, file, **options)

    monkeypatch.setattr(disk.os, "link", link)
    assert project.error("apply_edits", id=proposal)["type"] == "FILE_CHANGED"
    assert files(project) == BEFORE | {"new/d.txt": "mine\n"}


def test_a_file_system_with_no_hard_links(project, proposal, monkeypatch):
    monkeypatch.setattr(disk.os, "link", Mock(side_effect=OSError(errno.EPERM, "Not permitted")))
    project.call("apply_edits", id=proposal)
    assert files(project) == AFTER


def test_a_recipe_holds_none_of_the_bytes_that_it_removes():
    edit = Edit("a.txt", 1, "", "", frozenset(), Splice(4, b"plain words", b"new"), "digest", is_masked=True)
    assert recipe_for([edit]) == [{"path": "a.txt", "digest": "digest", "splice": [4, 11, "new"]}]


def test_of_several_processes_one_applies(project, proposal):
    with ThreadPoolExecutor(4) as pool:
        statuses = sorted(pool.map(lambda _: project.cli("apply", proposal).returncode, range(4)))
    assert (statuses, files(project)) == ([0, 2, 2, 2], AFTER)


def test_edit_shows_a_coloured_diff_and_writes_nothing(project, gemini):
    gemini.replies(REPLY)
    shown = on_terminal(project.write(BEFORE), "edit", "Shout")
    assert "\x1b[91m-a" in shown
    assert "\x1b[92m+A" in shown
    assert "wideread apply" in shown
    assert files(project) == BEFORE


def test_edit_apply_and_undo_on_the_command_line(project, gemini):
    gemini.replies(REPLY)
    done = json.loads(project.write(BEFORE).command("edit", "Shout", "--apply", "--json").stdout)
    assert files(project) == AFTER
    assert project.command("undo", done["apply"]["id"]).returncode == 0
    assert project.command("apply", done["id"], "--only", "1,3").returncode == 0
    assert files(project) == BEFORE | {"a.txt": "A\n", "b.txt": "B\n"}


def test_a_piped_diff_is_only_the_diff(project, gemini):
    gemini.replies(REPLY)
    project.git(
        "apply", input=project.write(BEFORE).command("edit", "Shout", "--format", "diff").stdout.encode()
    )
    assert files(project) == AFTER


def test_edit_apply_leaves_an_incomplete_proposal_alone(project, gemini):
    gemini.replies(REPLY + format_a("a.txt", "invented", "x"))
    done = project.write(BEFORE).command("edit", "Shout", "--apply")
    assert (done.returncode, done.stdout[:10], files(project)) == (3, "INCOMPLETE", BEFORE)
