import os

import pytest

from tests.features.edits.killing import files
from tests.features.edits.replies import delete, format_a, move
from tests.runner.test_paging import all_pages

BEFORE = {"a.txt": "a\n", "b.txt": "b\n", "deep/er/c.txt": "c\n", "empty.txt": ""}
SWAP = move("a.txt", "b.txt") + move("b.txt", "a.txt")
# Each reply, and the paths that it changes. None stands for a path that goes.
CHANGES = {
    "move": (move("a.txt", "new/x.txt"), {"a.txt": None, "new/x.txt": "a\n"}),
    "delete": (delete("a.txt"), {"a.txt": None}),
    "an empty file": (delete("empty.txt") + delete("a.txt"), {"empty.txt": None, "a.txt": None}),
    "the last file of a folder": (move("deep/er/c.txt", "c.txt"), {"deep/er/c.txt": None, "c.txt": "c\n"}),
    "only the case": (move("a.txt", "A.txt"), {"a.txt": None, "A.txt": "a\n"}),
    "an odd name": (move("a.txt", "é &quot;x&copy.txt"), {"a.txt": None, 'é "x&copy.txt': "a\n"}),
    "a name with a space": (
        move("a.txt", "x y.txt") + format_a("a.txt", "a", "A"),
        {"a.txt": None, "x y.txt": "A\n"},
    ),
    "edited by its new path": (
        format_a("x.txt", "a", "A") + move("a.txt", "x.txt") + format_a("b.txt", "b", "B"),
        {"a.txt": None, "x.txt": "A\n", "b.txt": "B\n"},
    ),
    "chain": (
        move("a.txt", "b.txt") + move("b.txt", "x.txt") + format_a("b.txt", "b", "B"),
        {"a.txt": None, "b.txt": "a\n", "x.txt": "B\n"},
    ),
    "swap": (SWAP, {"a.txt": "b\n", "b.txt": "a\n"}),
    "swap with edits by either path": (
        SWAP + format_a("a.txt", "a", "A") + format_a("a.txt", "b", "B"),
        {"a.txt": "B\n", "b.txt": "A\n"},
    ),
    "swap by a spare name": (
        move("a.txt", "spare") + move("b.txt", "a.txt") + move("spare", "b.txt"),
        {"a.txt": "b\n", "b.txt": "a\n"},
    ),
    "onto a deleted path": (
        move("a.txt", "b.txt") + delete("b.txt") + format_a("b.txt", "a", "A"),
        {"a.txt": None, "b.txt": "A\n"},
    ),
    "a new file at the old path": (
        format_a("a.txt", "", "see x") + move("a.txt", "x.txt") + format_a("a.txt", "a", "A"),
        {"a.txt": "see x\n", "x.txt": "A\n"},
    ),
    "deleted and created empty": (delete("a.txt") + format_a("a.txt", "", ""), {"a.txt": ""}),
    "edited and deleted": (format_a("a.txt", "a", "") + delete("a.txt"), {"a.txt": None}),
    "up a folder, beside a new file": (
        move("deep/er/c.txt", "er/c.txt") + format_a("er/c.txt", "c", "C") + format_a("er/d.txt", "", "D"),
        {"deep/er/c.txt": None, "er/c.txt": "C\n", "er/d.txt": "D\n"},
    ),
    "in a fence": (f"Done.\n```xml\n{delete('a.txt')}```\n", {"a.txt": None}),
}
each_change = pytest.mark.parametrize(("reply", "changed"), CHANGES.values(), ids=CHANGES)


def after(changed):
    return {path: text for path, text in (BEFORE | changed).items() if text is not None}


def modes(project):
    paths = (path for path in project.root.rglob("*") if ".git" not in path.parts)
    return {path.relative_to(project.root).as_posix(): path.stat().st_mode & 0o777 for path in paths}


@each_change
def test_apply_and_undo(project, propose, reply, changed):
    project.write(BEFORE)
    for path, mode in {"a.txt": 0o750, "b.txt": 0o600, "deep/er": 0o700}.items():
        (project.root / path).chmod(mode)
    modes_before, proposal = modes(project), propose(reply)
    assert (proposal["rejected"], proposal["complete"]) == ([], True)
    project.call("apply_edits", id=proposal["id"])
    assert files(project) == after(changed)
    assert (project.root / "deep").exists() == ("deep/er/c.txt" not in changed)
    for edit in (edit for edit in proposal["edits"] if edit["kind"] == "move"):
        assert modes(project)[edit["to"]] == modes_before[edit["path"]]
    project.call("undo_edits", id=proposal["id"])
    assert (files(project), modes(project)) == (BEFORE, modes_before)


@each_change
def test_git_takes_the_diff(project, propose, reply, changed):
    project.write(BEFORE)
    (project.root / "a.txt").chmod(0o755)
    proposal = propose(reply, format="diff")
    project.git("apply", input=proposal["diff"].encode())
    assert files(project) == after(changed)
    for edit in (edit for edit in proposal["edits"] if edit["kind"] == "move" and os.name != "nt"):
        assert bool(modes(project)[edit["to"]] & 0o100) == (edit["path"] == "a.txt")


@each_change
def test_the_edits_can_be_made_by_hand_in_order(project, propose, reply, changed):
    project.write(BEFORE)
    proposal, texts = propose(reply), dict(BEFORE)
    if "trade places" in proposal["summary"]:
        assert {changed["a.txt"].lower(), changed["b.txt"].lower()} == {"a\n", "b\n"}
        return
    for edit in proposal["edits"]:
        text = texts.pop(edit["path"], None)
        assert (text is None, edit.get("to") in texts) == (edit["kind"] == "create", False)
        if edit["kind"] != "delete":
            texts[edit.get("to", edit["path"])] = (text or "").replace(edit["oldText"], edit["newText"], 1)
    assert texts == after(changed)


def test_git_takes_the_diff_in_a_root_below_the_top_of_the_repository(project, gemini):
    project.write({f"sub/{path}": text for path, text in BEFORE.items()}).git("init")
    below = type(project)(project.root / "sub")
    gemini.replies(
        move("a.txt", "x.txt") + format_a("a.txt", "a", "A") + delete("empty.txt") + delete("b.txt")
    )
    below.git("apply", input=below.call("propose_edits", request="Move.", format="diff")["diff"].encode())
    assert files(below) == {"x.txt": "A\n", "deep/er/c.txt": "c\n"}


def test_each_page_of_many_moves_applies_by_itself(project, propose):
    names = [f"{'long' * 10}{number}.txt" for number in range(120)]
    project.write(dict.fromkeys(names, "a\n"))
    reply = "".join(move(name, f"new/{name}") + format_a(name, "a", "A") for name in names)
    diffs = [page["diff"] for page in all_pages(propose(reply, format="diff")) if page["diff"]]
    assert len(diffs) > 1
    for diff in diffs:
        project.git("apply", input=diff.encode())
    assert files(project) == {f"new/{name}": "A\n" for name in names}


@pytest.mark.parametrize("data", [b"\xef\xbb\xbf", b"a\r\nb", b"caf\xe9\n", "a\n".encode("utf-16")])
def test_any_bytes_are_moved_and_restored(project, propose, data):
    project.write({"a.txt": data, "b.txt": data, "c.txt": "c\n"})
    proposal = propose(move("a.txt", "x.txt") + delete("b.txt"))["id"]
    project.call("apply_edits", id=proposal)
    assert (project.root / "x.txt").read_bytes() == data
    project.call("undo_edits", id=proposal)
    assert [(project.root / name).read_bytes() for name in ("a.txt", "b.txt")] == [data, data]


def test_tool_calls_say_what_they_lack(project, propose):
    project.write(BEFORE)
    reply = move("a.txt", "x.txt") + format_a("a.txt", "", "new") + format_a("x.txt", "a", "A")
    proposal = propose(reply, format="tool_calls")
    assert [edit["kind"] for edit in proposal["edits"]] == ["replace", "move", "create"]
    assert [(call["input"]["command"], call["input"]["path"]) for call in proposal["toolCalls"]] == [
        ("str_replace", "a.txt")
    ]
    assert "cannot move or delete a file, so toolCalls lacks edit 2" in proposal["summary"]


def test_only(project, propose):
    project.write(BEFORE)
    proposal = propose(format_a("a.txt", "a", "A") + move("a.txt", "b.txt") + delete("b.txt"))["id"]
    assert "Edit 3 needs edit 2" in project.error("apply_edits", id=proposal, only=[1, 3])["message"]
    for only, changed in [
        ([1], {"a.txt": "A\n"}),
        ([2], {"b.txt": None}),
        ([2, 3], {"a.txt": None, "b.txt": "a\n"}),
    ]:
        project.call("apply_edits", id=proposal, only=only)
        assert "already applied" in project.error("apply_edits", id=proposal)["message"]
        assert files(project) == after(changed)
        project.call("undo_edits", id=proposal)
        assert files(project) == BEFORE


@pytest.mark.parametrize(
    "change", [{"a.txt": "mine\n"}, {"b.txt": "mine\n"}, {"x.txt": "mine\n"}, {".aiexclude": "x.txt"}]
)
def test_nothing_is_moved_or_deleted_if_a_path_has_changed(project, propose, change):
    project.write(BEFORE)
    proposal = propose(move("a.txt", "x.txt") + delete("b.txt"))["id"]
    assert "Nothing was written" in project.write(change).error("apply_edits", id=proposal)["message"]
    assert files(project) == BEFORE | change


def test_a_failure_half_way_puts_every_file_back(project, propose, monkeypatch):
    project.write(BEFORE)
    proposal = propose(move("deep/er/c.txt", "new/c.txt") + SWAP + delete("empty.txt"))["id"]
    modes_before, unlink = modes(project), os.unlink

    def refusing(path, **options):
        if path == project.root / "empty.txt":
            raise PermissionError(13, "Permission denied")
        unlink(path, **options)

    monkeypatch.setattr(os, "unlink", refusing)
    assert "empty.txt: Permission denied" in project.error("apply_edits", id=proposal)["message"]
    assert (files(project), modes(project)) == (BEFORE, modes_before)


def test_undo_does_not_overwrite_a_new_file_at_the_old_path(project, propose):
    project.write(BEFORE)
    proposal = propose(move("a.txt", "x.txt"))["id"]
    project.call("apply_edits", id=proposal)
    assert project.write({"a.txt": "mine\n"}).error("undo_edits", id=proposal)["details"] == {
        "paths": ["a.txt"]
    }


def test_a_folder_that_holds_something_else_stays(project, propose):
    project.write(BEFORE | {"deep/.env": "A=1\n"})
    project.call("apply_edits", id=propose(delete("deep/er/c.txt"))["id"])
    assert os.listdir(project.root / "deep") == [".env"]


def test_the_command_lists_moves_and_deletions(project, gemini):
    gemini.replies(move("a.txt", "x.txt") + delete("b.txt"))
    shown = project.write(BEFORE).command("edit", "Tidy").stdout
    assert all(
        text in shown for text in ("rename to x.txt", "-b", "1. move `a.txt` to `x.txt`", "2. delete `b.txt`")
    )
