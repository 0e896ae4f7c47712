import os
import subprocess
from pathlib import PureWindowsPath

import pytest

from wideread.workspace.paths import is_on_another_share, spelled_as_on_disk


@pytest.mark.parametrize(
    ("path", "root", "expected"),
    [("//host/share/a", "C:/p", True), ("//HOST/share/a", "//host/share/p", False), ("D:/a", "C:/p", False)],
)
def test_another_share_is_known_by_its_spelling(path, root, expected):
    assert is_on_another_share(PureWindowsPath(path), PureWindowsPath(root)) == expected


@pytest.mark.parametrize("written", ["CAF\u00c9", "cafe\u0301"])
def test_case_is_respelled_only_where_the_file_system_takes_both(tmp_path, monkeypatch, written):
    (tmp_path / "caf\u00e9").mkdir()
    path = tmp_path / written / "new.py"
    if written.isupper() and not path.parent.exists():
        assert spelled_as_on_disk(tmp_path, path) == path
        monkeypatch.setattr("os.path.lexists", lambda _: True)
    assert spelled_as_on_disk(tmp_path, path) == tmp_path / "caf\u00e9" / "new.py"


@pytest.mark.skipif(os.name != "nt", reason="Only Windows has junctions.")
def test_a_junction_is_not_followed(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "b.py").write_text("b = 1\n")
    subprocess.run(["cmd", "/c", "mklink", "/J", project.root / "joined", tmp_path / "outside"], check=True)
    assert project.write({"a.py": "a = 1\n"}).sent() == {"a.py"}
