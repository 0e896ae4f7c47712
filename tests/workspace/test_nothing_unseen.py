"""Whatever git tracks is read or has a true reason, and source is never called binary."""

import random
import shutil
import struct

import pytest

from tests.fake_secrets import made_up
from tests.project import Project

CODE = "export function join(a, b) {\n  return a + b;\n}\n"
TOKEN = made_up("github")
LINE = f"token = '{TOKEN}'\r\n"


@pytest.mark.parametrize(
    "content",
    [
        b's="\0"',
        CODE.replace("a + b", "`${a}\0${b}\0`").encode(),
        b"const control = /[\0-\x1f]/;\n",
        (CODE * 500 + "// \0\0\0\n").encode(),
        (CODE + "// caf\xe9 \0\n").encode("latin-1"),
        (CODE + "// \0\n").encode("utf-16"),
        b'export const a="x\0y"; // caf\xe9\n',
    ],
    ids=range(7),
)
def test_source_with_stray_nuls_is_read(project, content):
    assert project.write({"a.ts": content}).sent() == project.sent(target="a.ts") == {"a.ts"}


def test_what_follows_a_nul_is_searched_and_redacted(project):
    project.write({"a.ts": f'const gap = "\0";\n{LINE}export function zebraCrossing() {{}}\n', "b.ts": CODE})
    assert project.located("zebra crossing") == ["a.ts"]
    assert "token = '[REDACTED]'" in project.pack()
    assert "do not parse" not in project.command("scan").stdout


@pytest.mark.parametrize(
    "content",
    [
        *(CODE.encode() + LINE.encode(wide) for wide in ("utf-16-le", "utf-16-be", "utf-16", "utf-32-le")),
        (CODE * 500).encode() + TOKEN.encode("utf-16-le"),
        ("// Это длинный комментарий на русском языке\n" * 9 + LINE).encode("utf-16-le"),
        LINE.encode("utf-32"),
        f"// {TOKEN[:2]}\0{TOKEN[2:]}\n".encode(),
        CODE.encode() + bytes(512),
    ],
    ids=range(9),
)
def test_text_in_which_nuls_could_hide_a_secret_is_left_out_for_them(project, content):
    project.write({"a.ts": content, "b.ts": CODE})
    assert project.fates() == {"a.ts": "nul_bytes", "b.ts": "sent"}
    assert project.fates(target="a.ts") == {"a.ts": "nul_bytes"}
    assert project.command("scan", "--fail-on", "high").returncode == 3


def test_content_decides_where_source_and_binary_files_share_a_suffix(project):
    source = {
        "Pump.mo": "model Pump\nend Pump;\n",
        "app.pkl": 'name = "app"\n',
        "Main.class": "Public Sub Main()\n",
    }
    binary = {
        "de.mo": struct.pack("<7I", 0x950412DE, 0, 1, 28, 36, 0, 0) + b"Yes\0Ja\0",
        "clip.ts": random.Random(1).randbytes(4000),
        "zeros": bytes(100),
    }
    project.write(source | binary | {"logo.svg": "<svg/>"})
    expected = dict.fromkeys(source, "sent") | dict.fromkeys(binary, "binary") | {"logo.svg": "image"}
    assert project.fates() == expected


def test_a_submodule_that_is_not_initialised_is_in_the_receipt(project, tmp_path):
    library = Project(tmp_path / "library").write({"lib.py": "x = 1\n"}).commit()
    project.write({"a.py": "a = 1\n"}).commit()
    for folder in ("libs/core", "vendor/other"):
        project.git("submodule", "add", str(library.root), folder)
    project.commit().git("clone", "-q", ".", "../clone")
    clone = Project(project.root.with_name("clone"))
    assert clone.fates(target="libs/core") == {"libs/core/": "submodule"}
    shutil.rmtree(clone.root / "libs")
    receipt = clone.ask()["receipt"]
    assert receipt["omitted"] == {"submodule": 2}
    assert "libs/core/" in receipt["notes"][0]
    assert "submodule" not in project.fates().values()


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_files_outside_a_sparse_checkout_are_counted(project, index):
    files = ["app/a.py", "lib/b.py", "lib/deep/c.py", "lib/plans/d.md", "lib/.env"]
    project.write(dict.fromkeys(files, "x = 1\n") | {".widereadignore": "plans/\n"}).commit()
    project.git("sparse-checkout", "set", "--cone", index, "app")
    fates = project.fates()
    assert [fates[path] for path in files] == ["sent", "sparse", "sparse", "hidden", "private"]
    assert project.fates(target="app") == {"app/a.py": "sent"}


def test_a_tracked_file_that_is_gone_is_counted_but_fails_nothing(project):
    gone = ["b.py", "old/requirements.txt", f"{TOKEN}.txt"]
    project.write(dict.fromkeys([*gone, "a.py", "requirements.txt", "data/.svn/entries"], "flask\n")).commit()
    for path in gone:
        (project.root / path).unlink()
    assert {path: fate for path, fate in project.fates().items() if fate != "sent"} == {
        "b.py": "deleted",
        "old/requirements.txt": "deleted",
        "[REDACTED].txt": "private",
        "data/.svn/entries": "private",
    }
    assert project.call("dependency_analyze", analysisTypes=["unused"])["unchecked"] == []
