"""Edits keep a file's bytes, and never write in an encoding that was guessed."""

import random

import pytest

from tests.features.edits.replies import format_a

LEGACY = [
    ("latin-1", "café"),
    ("gbk", "读取配置"),
    ("shift_jis", "ソース表示"),
    ("cp1251", "Файл"),
    ("big5", "許功蓋"),
]


def as_seen(project, path):
    return project.pack(target=path).partition(f'path="{path}">\n')[2].partition("\n</file")[0].split("\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_and_its_encoding_are_kept(edited, encoding):
    after, _ = edited("\ufeff# é\r\nx = 1\r\n".encode(encoding), format_a("a.py", "x = 1", "x = '日本'"))
    assert after == "\ufeff# é\r\nx = '日本'\r\n".encode(encoding)


@pytest.mark.parametrize(("old", "new"), [("x = 1", "x = 2"), ("a = '\0'", "b = '\0'"), ("a = ", "b = ")])
def test_a_nul_is_kept(edited, old, new):
    before = "a = '\0'\nx = 1\n"
    after, _ = edited(before.encode(), format_a("a.py", old, new))
    assert after == before.replace(old, new).encode()


@pytest.mark.parametrize(
    ("old", "new"), [("a = ''", "b = ''"), ("a = ' '", "b = ' '"), ("x = 1", "x = '\0'")]
)
def test_a_nul_is_neither_lost_by_a_misquoted_line_nor_added(project, propose, old, new):
    project.write({"a.py": "a = '\0'\nx = 1\n"})
    assert propose(format_a("a.py", old, new))["edits"] == []


@pytest.mark.parametrize(
    "first", ["HEAD = '<meta charset=\"iso-8859-1\">'", "# coding: latin-1", "# @charset 'gbk'"]
)
def test_valid_utf8_stays_utf8(edited, first):
    after, _ = edited(f"{first}\nx = 1\n".encode(), format_a("a.py", "x = 1", "x = 'é'"))
    assert after == f"{first}\nx = 'é'\n".encode()


@pytest.mark.parametrize(("encoding", "word"), LEGACY)
def test_another_encoding_takes_only_ascii(project, propose, edited, encoding, word):
    before = f"# {word}.\nx = 1\n".encode(encoding)
    project.write({"a.py": before})
    (rejection,) = propose(format_a("a.py", "x = 1", f"x = 1  # {word}"))["rejected"]
    assert (rejection["reason"], "only ASCII" in rejection["detail"]) == ("encoding", True)
    assert edited(before, format_a("a.py", "x = 1", "x = 2"))[0] == before.replace(b"x = 1", b"x = 2")


@pytest.mark.parametrize(("encoding", "word"), LEGACY)
def test_lines_with_undecoded_bytes_are_changed_and_deleted_around_them(project, propose, encoding, word):
    chance = random.Random(encoding)
    files, expected, reply = {}, {}, ""
    for name in (f"f{number}.txt" for number in range(12)):
        lines = [f"v{number} = 1 # {word[: chance.randint(0, len(word))]} end" for number in range(5)]
        files[name] = "".join(line + "\r\n" for line in lines).encode(encoding)
        seen = as_seen(project.write(files), name)
        gone, changed = chance.sample(range(5), 2)

        def revised(texts, gone=gone, changed=changed):
            return [
                text.replace("= 1", "= 2") if at == changed else text
                for at, text in enumerate(texts)
                if at != gone
            ]

        reply += "".join(
            format_a(name, seen[at], seen[at].replace("= 1", "= 2") * (at == changed))
            for at in (gone, changed)
        )
        expected[name] = "".join(line + "\r\n" for line in revised(lines)).encode(encoding)
    proposal = propose(reply)
    assert proposal["rejected"] == []
    for edit in proposal["edits"]:
        assert edit.get("masked") or files[edit["path"]].count(edit["oldText"].encode()) == 1
    project.call("apply_edits", id=proposal["id"])
    assert {name: (project.root / name).read_bytes() for name in files} == expected
    project.call("undo", id=proposal["id"])
    assert {name: (project.root / name).read_bytes() for name in files} == files


def test_words_that_read_alike_do_not_change_places(project, propose):
    project.write({"a.txt": "yes\nДа\nno\nНе\n".encode("cp1251")})  # noqa: RUF001
    yes, word, no, _ = as_seen(project, "a.txt")
    proposal = propose(format_a("a.txt", "\n".join([yes, word, no, word]), "\n".join([no, word, yes, word])))
    assert [rejection["reason"] for rejection in proposal["rejected"]] == ["encoding"]
