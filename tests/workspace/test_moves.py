"""A file that moved to a name that is off limits shows in no diff."""

import pytest

from tests.workspace.test_changes import changes, code, diffs

CONFIG = "customer = quokka holdings\nregion = north of the river\ndiscount = forty per cent\n"
RULES = {
    ".gitignore": "*.local\nprivate/\nbuild/\n",
    ".widereadignore": "notes/\n",
    ".wideread.toml": 'exclude_patterns = ["kept-back.txt"]\n',
}
NAMES = [".env", "notes/a.txt", "a.local", "private/deep/a.txt", "kept-back.txt", "build/a.txt"]


@pytest.fixture
def repository(project):
    project.write(RULES | {"old.py": code("old")}).commit()
    return project.write({"config.txt": CONFIG}).commit()


def move(project, old, new):
    (project.root / new).parent.mkdir(parents=True, exist_ok=True)
    (project.root / old).rename(project.root / new)


@pytest.mark.parametrize("name", NAMES)
def test_it_is_in_no_diff_but_an_ordinary_deletion_is(repository, name):
    move(repository, "config.txt", name)
    (repository.root / "old.py").unlink()
    assert (list(diffs(repository)), diffs(repository, "HEAD")) == (["old.py"], {})
    repository.commit()
    assert (list(diffs(repository, "HEAD")), diffs(repository, "HEAD~1")) == (["old.py"], {})


@pytest.mark.parametrize(
    "edited",
    [
        CONFIG.replace("forty", "fifty") + "more = 1\n",
        "".join(f"export {line.upper().replace(' = ', '=')}\r\n" for line in CONFIG.splitlines()),
        code("OTHER", 200) + CONFIG,
    ],
)
def test_it_may_be_edited_a_little(repository, edited):
    repository.git("mv", "config.txt", ".env")
    assert "quokka" not in repr(changes(repository.write({".env": edited})))


def test_a_new_file_may_take_its_name(repository):
    move(repository, "config.txt", "a.local")
    repository.write({"config.txt": "customer = \nregion = \ndiscount = \n"})
    assert "quokka" not in repr(changes(repository))


def test_an_early_version_under_an_early_name_is_traced_to_it(repository):
    repository.write({"config.txt": code("rewritten")}).commit()
    repository.git("mv", "config.txt", "settings.txt")
    assert "quokka" in diffs(repository.commit(), "HEAD~2")["config.txt"]
    move(repository, "settings.txt", "a.local")
    assert diffs(repository, "HEAD~2") == diffs(repository.commit(), "HEAD~3") == {}


def test_it_may_have_been_deleted_under_its_hidden_name(repository):
    repository.git("mv", "config.txt", ".env")
    repository.commit().git("rm", "-q", ".env")
    assert diffs(repository.commit(), "last:2") == diffs(repository, "HEAD~2") == {}


def test_from_a_root_below_the_top(project):
    project.write({"app/a.py": "a\n", ".gitignore": ".env\n"}).commit().write(
        {"app/config.txt": CONFIG}
    ).commit()
    project.write({"app/config.txt": code("rewritten")}).commit()
    move(project, "app/config.txt", "app/.env")
    assert diffs(type(project)(project.commit().root / "app"), "HEAD~2") == {}


@pytest.mark.posix
@pytest.mark.parametrize(
    "copy",
    [
        "build/lib/old.py",
        "private/node_modules/old/old.py",
        "private/.history/old_2024.py",
        "private/staticfiles/old.py",
    ],
)
def test_a_built_or_installed_copy_does_not_hide_a_deletion(repository, copy):
    repository.write({copy: code("old")}).git("rm", "-q", "old.py")
    assert list(diffs(repository)) == ["old.py"]


def test_nor_does_a_hidden_file_that_has_long_been_like_it(repository):
    repository.write({"notes/sibling.py": code("old", 13)}).commit().git("rm", "-q", "old.py")
    assert list(diffs(repository)) == ["old.py"]
