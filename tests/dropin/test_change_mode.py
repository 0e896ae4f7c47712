"""The cases in which gemini-mcp-tool 1.1.8 hands over wrong edits."""

import re

import pytest

from tests.dropin.reading import after_warnings, edits_in, id_in, warnings_in
from tests.fake_gemini import chunk, stream
from tests.features.edits.replies import delete, format_a, format_b, move
from tests.project import Project

BEFORE = "def f():\n    x = 1\n    y = 2\n    return x\n"
X, Y = ("a.py", "    x = 1", "    x = 10"), ("a.py", "    y = 2", "    y = 20")
WITH_X, WITH_BOTH = BEFORE.replace("1", "10"), BEFORE.replace("1", "10").replace("2", "20")
TWICE = "def f():\n    x = 1\n\n\ndef g():\n    x = 1\n"
SECTION = "Use:\n```sh\nrun\n```\nDone."

REPAIRED = {
    "correct edit": (BEFORE, format_a(*X, 2), WITH_X),
    "twice, settled by its line": (TWICE, format_a(*X, 6), TWICE[:-1] + "0\n"),
    "wrong indentation": (BEFORE, format_a("a.py", "x = 1\ny = 2", "x = 10\ny = 20", 2), WITH_BOTH),
    "CRLF file": (
        BEFORE.replace("\n", "\r\n"),
        format_a("a.py", f"{X[1]}\n{Y[1]}", f"{X[2]}\n{Y[2]}", 2),
        WITH_BOTH.replace("\n", "\r\n"),
    ),
    "CRLF reply": (
        BEFORE,
        format_a("a.py", f"{X[1]}\n{Y[1]}", f"{X[2]}\n{Y[2]}", 2).replace("\n", "\r\n"),
        WITH_BOTH,
    ),
    "fence in the code": ("Title\nUse it.\n", format_a("a.md", "Use it.", SECTION, 2), f"Title\n{SECTION}\n"),
    "deletion, then an edit": (
        BEFORE,
        format_a("a.py", Y[1], "", 3) + format_a(*X, 2),
        "def f():\n    x = 10\n    return x\n",
    ),
    "fence with a language": (BEFORE, format_a(*X, 2).replace("```", "```python", 1), WITH_X),
    "range of lines": (BEFORE, format_a(*X, "2-3"), WITH_X),
    "no line": (BEFORE, format_a(*X), WITH_X),
    "both formats": (BEFORE, format_a(*X, 2) + format_b(*Y, 3), WITH_BOTH),
}
REJECTED = {
    "OLD is not in the file": format_a("a.py", "    z = 9", "    z = 0", 2),
    "no such file": format_a("gone.py", "z = 9", "z = 0", 2),
    "twice, with no line": format_a("twice.py", X[1], X[2]),
    "outside the project": format_a("../outside.txt", "old", "new", 1),
}


@pytest.fixture
def change(old, gemini):
    def call(reply, **arguments):
        gemini.replies(reply, "I cannot.")
        return old.text("ask-gemini", **{"prompt": "Change it.", "changeMode": True} | arguments)

    return call


@pytest.mark.parametrize("case", REPAIRED)
def test_what_is_handed_over_can_be_applied_by_hand_or_by_id(project, change, case):
    before, reply, after = REPAIRED[case]
    path = "a.md" if "a.md" in reply else "a.py"
    project.write({path: before})
    text = change(reply)
    assert text.startswith("[CHANGEMODE OUTPUT - ")
    for _, old_text, new_text in edits_in(text):
        assert before.count(old_text) == 1
        before = before.replace(old_text, new_text)
    assert before == after
    project.call("apply_edits", id=id_in(text))
    assert (project.root / path).read_bytes() == after.encode()


@pytest.mark.parametrize("case", REJECTED)
def test_a_bad_edit_is_never_handed_over(project, change, case):
    project.write({"a.py": BEFORE, "twice.py": TWICE, "../outside.txt": "old\n"})
    text = change(REJECTED[case] + format_a(*Y, 3))
    assert [path for path, *_ in edits_in(text)] == ["a.py"]
    assert "y = 20" in edits_in(text)[0][2]
    assert "INCOMPLETE" in warnings_in(text)
    assert "Rejected an edit" in warnings_in(text)
    assert project.error("apply_edits", id=id_in(text))["type"] == "INCOMPLETE_PROPOSAL"


@pytest.mark.parametrize("whole", [format_a(*X, 2), ""], ids=["in edit 2", "in edit 1"])
def test_a_reply_that_is_cut_off_is_not_the_whole_job(project, change, whole):
    project.write({"a.py": BEFORE})
    text = change(stream(chunk(whole + format_a(*Y, 3)[:-10], "MAX_TOKENS")))
    assert "INCOMPLETE" in warnings_in(text)
    assert len(edits_in(text)) == bool(whole)
    assert after_warnings(text).startswith("[CHANGEMODE" if whole else "No edits found")


def test_file_pins_and_profile_stays_text(change, gemini):
    text = change(format_a("b.py", "", "b = 1"), prompt="In file:src/a.py and file:no.py, set profile:name.")
    assert "set profile:name." in gemini.requests[0].user
    assert warnings_in(text).strip() == "⚠️ Nothing in the project matches @no.py."
    assert "@src/a.py" in gemini.requests[0].user
    assert "new file" in text


def many_edits(project, word, files=12):
    names = [f"m{number}.txt" for number in range(files)]
    project.write(dict.fromkeys(names, "one\ntwo\n"))
    return "".join(
        format_a(name, old, f'"{word}" {old}\n' * 150 + "end") for old in ("one", "two") for name in names
    )


def key_in(text):
    return re.search(r'fetch-chunk cacheKey="([0-9a-f]{8})" chunkIndex=2', text)[1]


def test_chunks_keep_files_together_and_are_not_paged_again(old, project, change, gemini):
    first = change(many_edits(project, "new"))
    total = int(re.search(r"\[CHANGEMODE OUTPUT - Chunk 1 of (\d+)]", first)[1])
    rest = [old.text("fetch-chunk", cacheKey=key_in(first), chunkIndex=n) for n in range(2, total + 1)]
    assert first.startswith("ChangeMode Summary")
    assert rest[0].startswith("[CHANGEMODE OUTPUT - Chunk 2 of")
    paths = [[path for path, *_ in edits_in(text)] for text in (first, *rest)]
    assert sum(map(len, paths)) == 24
    assert sum(len(set(each)) for each in paths) == 12
    assert all(len(text) <= 20_000 and id_in(text) == id_in(first) for text in (first, *rest))
    again = old.text("ask-gemini", prompt="x", changeMode=True, chunkCacheKey=key_in(first), chunkIndex="2")
    assert (again, len(gemini.requests)) == (rest[0], 1)


def test_an_edit_larger_than_a_chunk_stays_whole(change):
    content = "a line\n" * 8_000
    text = change(format_a("big.txt", "", content + "end"))
    assert edits_in(text)[0][2].startswith(content + "end")
    assert id_in(text)


def test_every_chunk_of_an_incomplete_change_says_so(old, project, change):
    first = change(many_edits(project, "new") + REJECTED["no such file"])
    assert "INCOMPLETE" in warnings_in(old.text("fetch-chunk", cacheKey=key_in(first), chunkIndex=2))


def test_a_key_belongs_to_one_result_of_one_project(old, project, change, gemini, client_of, tmp_path):
    key = key_in(change(many_edits(project, "first")))
    other = client_of(Project(tmp_path.resolve() / "other"), old.suite)
    gemini.replies(many_edits(other.project, "second"))
    assert key_in(other.text("ask-gemini", prompt="Change it.", changeMode=True)) != key
    assert '"first"' in old.text("fetch-chunk", cacheKey=key, chunkIndex=2)
    assert other.error("fetch-chunk", cacheKey=key, chunkIndex=2)["code"] == "NOT_FOUND"


def test_a_bad_key_or_index_is_an_error(old, project, change):
    key = key_in(change(many_edits(project, "new")))
    for index in (0, 99):
        assert old.error("fetch-chunk", cacheKey=key, chunkIndex=index)["code"] == "VALIDATION_ERROR"
    for wrong in ("0ed9de66", key[:4], "%", 12345678):
        assert old.error("fetch-chunk", cacheKey=wrong, chunkIndex=1)["code"] == "NOT_FOUND"
    project.call("results", action="clear")
    error = old.error("ask-gemini", prompt="x", changeMode=True, chunkCacheKey=key, chunkIndex=1)
    assert error["message"].startswith("Error executing ask-gemini: This project has no edits")


def test_moves_and_deletions_are_given_in_the_order_in_which_to_make_them(project, change):
    project.write({"a.py": BEFORE, "b.py": "b = 1\n"})
    text = change(
        format_a("a.py", "", "from b import f") + move("a.py", "b.py") + delete("b.py") + format_a(*X)
    )
    steps = [
        "Replace this exact text",
        "Delete this file.",
        "Move this file to `b.py`.",
        "This is a new file",
    ]
    assert sorted(steps, key=text.index) == steps
    project.call("apply_edits", id=id_in(text))
    assert [(project.root / name).read_text() for name in ("a.py", "b.py")] == ["from b import f\n", WITH_X]
