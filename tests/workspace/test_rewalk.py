"""A second walk may reuse the first, and must still give just what a new one would."""

import os
import random
import shutil

import pytest

from wideread.workspace.rewalk import rewalk
from wideread.workspace.roots import Target
from wideread.workspace.walk import Walk, walk

FILES = {"a.py": "", "app/b.py": "", "app/c.log": "", "app/lib/d.py": "", "app/vendor/e.py": ""}
RULE_FILES = [
    ".gitignore", "app/.gitignore", "app/lib/.gitignore", ".widereadignore", "app/.aiexclude",
    "app/.gitattributes", ".git/info/exclude", "../.widereadignore",
]  # fmt: skip
RULES = ["*.log", "b.py", "lib/", "d.py", "# nothing", "b.py linguist-generated", "e.py -linguist-vendored"]
NEW = [*FILES, "app/new.py", "app/lib/pyvenv.cfg", "app/vendor/LICENSE", "app/lib/.wideread.toml"]


def again(target):
    return rewalk(target, (), lambda: None)


def change(project, choose):
    path = choose(NEW)
    file, link = project.root / path, project.root / "app/link"
    choose(
        [
            lambda: project.write({path: ""}),
            lambda: file.unlink(missing_ok=True),
            lambda: shutil.rmtree(project.root / "app/lib", ignore_errors=True),
            lambda: link.unlink() if link.is_symlink() else link.symlink_to(file),
            lambda: project.git("add", "-Af"),
            lambda: project.git("rm", "-q", "--cached", "--ignore-unmatch", "-f", path),
            *[lambda: project.write({choose(RULE_FILES): choose(RULES) + "\n"})] * 4,
        ]
    )()


@pytest.mark.skipif(os.name == "nt", reason="It makes links.")
@pytest.mark.parametrize("folder", ["", "app"])
@pytest.mark.parametrize("seed", range(2))
def test_no_change_is_missed(project, folder, seed):
    project.write(FILES | dict.fromkeys(RULE_FILES[:-2], "# nothing\n")).commit()
    target, choose = Target(project.root, project.root / folder), random.Random(seed).choice
    for _ in range(40):
        assert again(target) == walk(target)
        change(project, choose)


@pytest.mark.parametrize("folder", ["", "app"])
def test_nothing_is_judged_again_while_only_contents_change(project, monkeypatch, folder):
    target = Target(project.root, project.root / folder)
    project.write(FILES | {"app/.gitignore": "*.log\n"}).commit()
    (project.root / "app/lib/d.py").unlink()
    again(target).files.clear()
    expected = walk(target)
    project.write({"app/b.py": "changed = True\n"})
    monkeypatch.delattr(Walk, "run")
    assert again(target) == expected
