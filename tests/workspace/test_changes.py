import hashlib
import json
import os
import random
import re
import shutil
import subprocess

import pytest

from tests.fake_secrets import made_up
from tests.project import Project
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.formats.diff import matching_lines
from wideread.redaction.redactor import Redactor
from wideread.settings import load_settings
from wideread.store.project_cache import project_cache
from wideread.workspace.changes import change_set, read_changes
from wideread.workspace.roots import Roots
from wideread.workspace.scope import Scope
from wideread.workspace.snapshot import take_snapshot


def changes(project, spec=".", target=".", include=(), exclude=()):
    scope = Scope(Roots.of([project.root]).resolve(target), include, exclude)
    settings, progress = load_settings(os.environ, project.root), Progress()
    with project_cache(settings.cache_dir, project.root, settings.max_index_bytes) as cache:
        snapshot = take_snapshot(scope, settings, Redactor(settings.rules_dir), cache, progress)
    return read_changes(spec, snapshot, scope, settings, progress)


def diffs(project, spec=".", **scope):
    return {file.path: file.text for file in changes(project, spec, **scope).files}


def failure(project, spec):
    with pytest.raises(WidereadError) as raised:
        changes(project, spec)
    return raised.value


def code(name, lines=12):
    return "".join(f"{name}_{number} = {number}\n" for number in range(lines))


def clone(project, *options):
    project.git("clone", "-q", *options, project.root.as_uri(), "../clone")
    return Project(project.root.with_name("clone"))


@pytest.fixture
def history(project):
    """Three commits on main, and one on a branch that left it after the first."""
    project.git("init", "-qb", "main")
    project.write({"a.py": "a = 1\n"}).commit().git("tag", "-am", "tag", "v1.0")
    project.git("checkout", "-qb", "feature/login")
    project.write({"login.py": "user = 1\n"}).commit().git("checkout", "-q", "main")
    project.write({"b.py": "b = 1\n"}).commit()
    return project.write({"a.py": "a = 2\n"}).commit()


def test_uncommitted_work_is_staged_unstaged_and_untracked(project):
    files = {name: code(name[:-3]) for name in ("staged.py", "edited.py", "gone.py", "same.py")}
    project.write(files | {".gitignore": "*.log\n"}).commit()
    project.write({"staged.py": "x = 1\n"}).git("add", "staged.py")
    project.write({"edited.py": code("edited").replace("= 5", "= 50"), "dir/new.py": "n = 1", "x.log": "x"})
    (project.root / "gone.py").unlink()
    found = diffs(project)
    assert list(found) == ["dir/new.py", "edited.py", "gone.py", "staged.py"]
    assert found["dir/new.py"] == (
        "--- /dev/null\n+++ b/dir/new.py\n@@ -0,0 +1,1 @@\n+n = 1\n\\ No newline at end of file\n"
    )
    assert "@@ -3,7 +3,7 @@\n edited_2 = 2\n" in found["edited.py"]
    assert found["gone.py"].startswith("--- a/gone.py\n+++ /dev/null\n@@ -1,12 +0,0 @@\n")


def test_a_repository_with_no_commits(project):
    project.write({"a.py": "a = 1\n", "b.py": "b = 1\n"}).git("init", "-q")
    project.git("add", "a.py")
    assert list(diffs(project)) == ["a.py", "b.py"]
    assert "no commits yet" in failure(project, "last:1").message


def test_no_changes_is_a_note_and_so_is_a_staged_change_that_was_undone(history):
    result = changes(history)
    assert (result.files, result.omitted, result.notes) == ((), {}, ("There are no changes.",))
    history.write({"a.py": "a = 3\n"}).git("add", "a.py")
    assert "staged changes to 1 file" in changes(history.write({"a.py": "a = 2\n"})).notes[0]


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(history):
    before = (history.root / "a.py").stat()
    history.write({"a.py": "a = 3\n"})
    os.utime(history.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert list(diffs(history)) == ["a.py"]


@pytest.mark.parametrize(
    ("spec", "paths", "note"),
    [
        ("HEAD", ["a.py"], ""),
        ("HEAD~1", ["b.py"], ""),
        ("v1.0", ["a.py"], ""),
        ("v1.0..", ["a.py", "b.py"], ""),
        ("main...feature/login", ["login.py"], ""),
        ("main..feature/login", ["a.py", "b.py", "login.py"], "Three dots"),
        ("last:1", ["a.py"], ""),
        ("last:3", ["a.py", "b.py"], ""),
        ("last:99999999999999999999", ["a.py", "b.py"], "only 3 commits"),
        ("HEAD..HEAD", [], "no changes"),
    ],
)
def test_revisions(history, spec, paths, note):
    result = changes(history.write({"uncommitted.py": "u = 1\n"}), spec)
    assert [file.path for file in result.files] == paths
    assert note in result.notes[0] if note else not result.notes


def test_a_merge_is_compared_with_its_first_parent_and_a_conflict_is_shown(history):
    history.git("merge", "-qm", "merge", "feature/login")
    assert list(diffs(history, "HEAD")) == list(diffs(history, "last:1")) == ["login.py"]
    history.git("checkout", "-qb", "other", "v1.0")
    history.write({"a.py": "a = 9\n"}).commit()
    with pytest.raises(subprocess.CalledProcessError):
        history.git("merge", "main")
    assert "+<<<<<<< HEAD\n" in diffs(history)["a.py"]


def test_the_description_is_redacted_and_bounded(history):
    for _ in range(22):
        history.git("commit", "--allow-empty", "-qm", f"{'x' * 95} {made_up('github')} \x1b[2J{'y' * 900}")
    description = changes(history, "last:23").description
    assert description.startswith("23 commits")
    assert description.endswith("and 3 more")
    assert history.git("rev-parse", "--short", "HEAD").decode().strip() in description
    assert "ghp_" not in description
    assert "\x1b" not in description
    assert len(description) < 3000


@pytest.mark.parametrize(
    "spec",
    [
        "",
        "..",
        "last:0",
        "last:x",
        "--all",
        "--output=out",
        "HEAD..--all",
        "^HEAD",
        "HEAD:a.py",
        "a\0",
        "x" * 999,
    ],
    ids=lambda spec: ascii(spec[:12]),
)
def test_bad_revisions(history, spec):
    assert failure(history, spec).cause is Cause.INVALID_ARGUMENT
    assert history.git("status", "--porcelain") == b""


def test_an_unknown_revision_lists_near_names(history):
    assert "Near names: main" in failure(history, "mian..HEAD").message
    assert failure(history, "login~1").details["near"][0] == "feature/login"


def test_no_repository_and_no_git(project, monkeypatch):
    assert "not in a git repository" in failure(project.write({"a.py": ""}), ".").message
    project.commit()
    monkeypatch.setenv("PATH", "")
    assert "needs git" in failure(project, ".").message


def test_a_shallow_clone_does_not_pass_off_its_edge_as_the_first_commit(history):
    shallow = clone(history, "--depth=2")
    assert "shallow" in failure(shallow, "HEAD~1").message
    result = changes(shallow, "last:5")
    assert [file.path for file in result.files] == ["a.py"]
    assert "shallow" in result.notes[0]
    assert [shallow.ask(changes=spec)["complete"] for spec in ("last:1", "last:2")] == [True, False]


@pytest.mark.parametrize(
    "spec", ["last:1", "last:3", "HEAD", "HEAD^", "HEAD~1..HEAD", "v1.0..", "origin/feature/login...HEAD"]
)
def test_a_clone_of_depth_one_says_that_it_cannot_tell(history, spec):
    error = failure(clone(history, "--depth=1", "--no-single-branch", "--no-tags"), spec)
    assert ("shallow" in error.message, "git fetch" in error.suggestion) == (True, True)


def test_a_clone_of_depth_one_still_compares_what_it_has(history):
    shallow = clone(history, "--depth=1", "--no-single-branch")
    result = changes(shallow, "origin/feature/login..HEAD")
    assert {"a.py", "b.py"} <= {file.path for file in result.files}
    assert (result.shortfalls, "shallow" in result.notes[0]) == ((), True)
    assert list(diffs(shallow.write({"b.py": "b = 2\n"}))) == ["b.py"]


def under_a_filter(project, clean):
    project.git("init", "-q")
    project.git("config", "filter.x.clean", clean)
    return project.write({".gitattributes": "*.py filter=x\n", "a.py": code("secret") + "KEY = 1\n"}).commit()


@pytest.mark.posix
@pytest.mark.parametrize(
    "clean", ["tr a-z n-za-m", "base64", "gzip -n", "sed /KEY/d", r"printf '\0GITCRYPT\0'; gzip -n"]
)
def test_a_touched_file_under_a_filter_is_not_shown_as_changed(project, clean):
    os.utime(under_a_filter(project, clean).root / "a.py", (1, 1))
    result = changes(project)
    assert (result.files, result.omitted) == ((), {"filtered": 1})
    review = project.ask(changes=".", analysisMode="review")
    assert (review["complete"], review["answer"].startswith("INCOMPLETE")) == (False, True)


@pytest.mark.posix
def test_a_staged_file_is_not_compared_with_what_a_filter_made_of_it(project):
    under_a_filter(project, "base64").write({"a.py": code("secret", 13)}).git("add", "a.py")
    assert changes(project).omitted == {"filtered": 1}


@pytest.mark.posix
def test_an_edit_under_a_filter_that_keeps_most_of_the_file_is_shown(project):
    result = changes(under_a_filter(project, "sed /KEY/d").write({"a.py": code("secret", 13)}))
    assert result.files[0].text.endswith("\n+secret_12 = 12\n")
    assert "filter" in result.notes[0]


def test_a_file_in_git_lfs_is_compared_by_its_digest(project):
    rows = "a,b\n1,2\n"
    digest = hashlib.sha256(rows.encode()).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(rows)}\n"
    project.write({"a.csv": pointer}).commit().write({".git/info/attributes": "*.csv filter=lfs -text\n"})
    assert changes(project.write({"a.csv": rows})).notes == ("There are no changes.",)
    assert changes(project.write({"a.csv": "a,b\n1,3\n"})).omitted == {"filtered": 1}


@pytest.mark.parametrize(
    ("attribute", "encoding"),
    [("ident", "utf-8"), *((f"working-tree-encoding={name}", name) for name in ("UTF-16LE", "ISO-8859-1"))],
)
def test_what_git_converts_by_itself_is_no_change(project, attribute, encoding):
    text = "# $Id$ café\nx = 1\n"
    project.write({".gitattributes": f"*.py {attribute}\n", "a.py": text.encode(encoding)}).commit()
    file = project.root / "a.py"
    file.unlink()
    project.git("checkout", "--", ".")
    os.utime(file, (1, 1))
    assert changes(project).notes == ("There are no changes.",)
    file.write_bytes(file.read_bytes().replace("x = 1".encode(encoding), "x = 2".encode(encoding)))
    assert diffs(project)["a.py"].endswith("\n # $Id$ café\n-x = 1\n+x = 2\n")


def test_a_partial_clone_fetches_nothing(history):
    history.git("config", "uploadpack.allowFilter", "true")
    partial = clone(history, "--filter=blob:none")
    partial.git("config", "protocol.file.allow", "always")
    before = git_folder(partial)
    assert "partial clone" in failure(partial, "HEAD").suggestion
    assert git_folder(partial) == before


def git_folder(project):
    return {path: path.stat().st_mtime_ns for path in (project.root / ".git").rglob("*")}


@pytest.mark.posix
def test_nothing_that_the_repository_names_runs_and_nothing_is_written(history, tmp_path):
    history.write({".gitattributes": "* diff=x filter=x\nb.py filter=y\n"}).commit()
    script = tmp_path / "program"
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n")
    script.chmod(0o755)
    shutil.copy(script, history.root / ".git/hooks/post-index-change")
    keys = "diff.external diff.x.command diff.x.textconv filter.x.clean filter.x.smudge filter.y.process"
    for key in f"{keys} core.fsmonitor core.pager pager.rev-list gpg.program".split():
        history.git("config", key, str(script))
    history.git("config", "log.showSignature", "true")
    history.write({"a.py": "a = 3\n", "b.py": "b = 1\n"})
    before = git_folder(history)
    assert list(diffs(history)) == ["a.py"]
    assert list(diffs(history, "last:2")) == [".gitattributes", "a.py"]
    assert not (tmp_path / "ran").exists()
    assert git_folder(history) == before


@pytest.mark.parametrize("spec", [".", "HEAD"])
def test_what_is_left_out_is_counted_also_when_deleted(project, spec, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MAX_FILE_BYTES", "1000")
    left_out = {
        "hid/den.py": "MARK",
        ".env": "MARK",
        f"{made_up('github')}.txt": "MARK",
        "data.bin": b"MARK\0\0\1\2",
        "uv.lock": "MARK",
        "a.min.js": "MARK",
        "gen.py": "# @generated\nMARK",
        "vendor/lib.py": "MARK",
        "big.txt": "MARK\n" * 500,
        "docs/a.md": "MARK",
    }
    project.write(left_out | {".widereadignore": "hid/\n", "a.py": "a = 1\n"})
    (project.root / "link").symlink_to("a.py")
    project.commit().git("rm", "-q", "link", "a.py", *left_out)
    Project(project.root / "inner").write({"b.py": "MARK"}).commit()
    result = changes(project if spec == "." else project.commit(), spec, exclude=["docs"])
    assert [file.path for file in result.files] == ["a.py"]
    once = dict.fromkeys("hidden binary lock vendored oversized excluded symlink submodule".split(), 1)
    assert result.omitted == once | {"private": 2, "generated": 2}


def test_a_file_that_is_now_ignored_or_whose_hide_file_went_with_it(project):
    project.write({"local.py": "MARK", "inner/.mcpignore": "*\n", "inner/deep/a.py": "MARK"}).commit()
    project.git("rm", "-rq", "inner")
    project.git("rm", "-q", "--cached", "local.py")
    project.write({".gitignore": "local.py\n"})
    for result in (changes(project), changes(project.commit(), "HEAD")):
        assert "MARK" not in repr(result)
        assert result.omitted == {"gitignored": 1, "hidden": 2}


@pytest.mark.parametrize("spec", [".", "HEAD"])
def test_renames_never_show_hidden_text(project, spec):
    files = {"hid/out.py": code("out") + "OLD = 1\n", "in.py": code("MARK"), "old.py": code("kept")}
    project.write(files | {".widereadignore": "hid/\n"}).commit().git("rm", "-q", *files)
    project.write({"out.py": code("out"), "hid/in.py": code("MARK", 13), "new.py": code("kept", 13)})
    found = diffs(project if spec == "." else project.commit(), spec)
    assert list(found) == ["new.py", "out.py"]
    assert not re.search("OLD|MARK|hid/", repr(found))
    assert found["new.py"].startswith(
        "rename from old.py\nrename to new.py\n--- a/old.py\n+++ b/new.py\n@@ -10,3"
    )


def test_a_folder_that_became_a_link_is_not_read_through(project, tmp_path):
    project.write({"dir/a.py": "a = 1\n"}).commit()
    shutil.rmtree(project.root / "dir")
    (project.root / "dir").symlink_to(Project(tmp_path / "outside").write({"a.py": "MARK"}).root)
    result = changes(project)
    assert "MARK" not in repr(result)
    assert result.omitted == {"symlink": 1}


def test_target_include_and_a_root_below_the_top(project):
    names = ["top.py", "app/a.py", "app/hidden.py", "app/lib/b.py", "app/lib/c.md", "app/vendor/d.py"]
    project.write({".widereadignore": "hidden.py\n"}).commit().write({name: f"{name}\n" for name in names})
    app = Project(project.root / "app")
    for spec in (".", "HEAD"):
        assert list(diffs(app, spec)) == ["a.py", "lib/b.py", "lib/c.md"]
        assert list(diffs(app, spec, target="lib", include=["*.py"])) == ["lib/b.py"]
        assert list(diffs(app, spec, target="vendor")) == ["vendor/d.py"]
        project.commit()


def test_a_linked_worktree_and_a_repository_below_the_root(history):
    history.git("worktree", "add", "-q", "../outer/linked", "feature/login")
    outer = Project(history.root.with_name("outer")).write({"linked/login.py": "user = 2\n"})
    assert list(diffs(outer, target="linked")) == ["linked/login.py"]


def test_files_outside_a_sparse_checkout_are_not_deletions(project):
    project.write({"a/a.py": "a", "b/b.py": "b"}).commit().git("sparse-checkout", "set", "a")
    assert not (project.root / "b").exists()
    assert diffs(project) == {}


def test_secrets_are_masked_on_both_sides_and_still_show_as_changed(project):
    old, new, removed = (made_up("github", seed) for seed in range(3))
    password, key = made_up("password"), made_up("pem").split("\n")
    edited = [*key[:7], made_up("pem", 1).split("\n")[7], *key[8:]]
    project.write({"a.py": f't = "{old}"\n', "gone.py": removed, "b.py": f'password = "{password}"\n'})
    project.write({"key.txt": "\n".join(key), "cut.txt": "\n".join(key)}).commit().git("rm", "-q", "gone.py")
    project.write({"a.py": f't = "{new}"\n', "b.py": f'word = "{password}"\n'})
    result = changes(project.write({"key.txt": "\n".join(edited), "cut.txt": "\n".join(key[1:])}))
    assert not [
        value for value in (old, new, removed, password, *key[1:-1], edited[7]) if value in repr(result)
    ]
    found = {file.path: file.text for file in result.files}
    assert found["a.py"].endswith('-t = "[REDACTED]"\n+t = "[REDACTED]"\n')
    assert "@@ -5,7 +5,7 @@" in found["key.txt"]
    assert "-[REDACTED]\n+[REDACTED]\n" in found["key.txt"]
    assert result.secrets >= 7


def test_files_are_decoded_as_the_reader_does(project):
    def files(value):
        cell = {"cell_type": "code", "source": [f"x = {value}"], "outputs": [f"OUTPUT {value}"]}
        return {
            "bom.py": f"\ufeffx = {value}\r\n",
            "wide é.py": f"x = {value}\r\n".encode("utf-16"),
            "n.ipynb": json.dumps({"cells": [cell]}),
        }

    found = diffs(project.write(files(1)).commit().write(files(2)))
    assert len(found) == 3
    assert all(text.endswith("\n-x = 1\n+x = 2\n") for text in found.values())
    assert "OUTPUT" not in found["n.ipynb"]


@pytest.mark.parametrize(
    "attributes", ["", "* text eol=crlf\n", "*.py text working-tree-encoding=UTF-16LE-BOM\n"]
)
def test_a_converted_checkout_is_no_change(project, attributes):
    project.write({"a.py": "a = 1\nb = 2\n", "b.py": "b = 1\n", "uv.lock": "x\n"}).commit()
    project.write({".git/info/attributes": attributes}).git("config", "core.autocrlf", str(not attributes))
    for name in ("a.py", "b.py", "uv.lock"):
        (project.root / name).unlink()
    project.git("checkout", "--", ".")
    assert (project.root / "a.py").read_bytes() != b"a = 1\nb = 2\n"
    assert changes(project).notes == ("There are no changes.",)
    assert diffs(project.write({"a.py": "a = 1\r\nb = 3\r\n"}))["a.py"].endswith(" a = 1\n-b = 2\n+b = 3\n")


@pytest.mark.posix
def test_changes_to_line_ends_or_modes_alone_are_named(history):
    (history.root / "b.py").chmod(0o755)
    found = diffs(history.write({"a.py": "a = 2\r\n"}))
    assert "only line ends" in found["a.py"]
    assert "new mode 100755" in found["b.py"]
    history.git("config", "core.fileMode", "false")
    assert list(diffs(history)) == ["a.py"]


def test_too_many_files_are_counted_and_noted(history, monkeypatch):
    monkeypatch.setattr(change_set, "MOST_FILES", 1)
    result = changes(history, "last:2")
    assert len(result.files) == 1
    assert result.omitted == {"budget": 1}
    assert "too large" in result.notes[0]


def test_git_can_apply_the_diffs_of_random_edits(project):
    chance = random.Random(1)
    old, new = {}, {}
    for number in range(60):
        kinds = chance.choice([2, 20, 2000])
        lines = [f"line {chance.randrange(kinds)}" for _ in range(chance.choice([1, 8, 300]))]
        old[f"{number}.txt"] = "\n".join(lines) + chance.choice(["", "\n"])
        for _ in range(chance.randrange(1, 9)):
            at = chance.randrange(len(lines) + 1)
            lines[at : at + chance.randrange(4)] = [f"line {chance.randrange(kinds)}"] * chance.randrange(
                1, 4
            )
        new[f"{number}.txt"] = "\n".join(lines) + chance.choice(["", "\n"])
    patch = "".join(diffs(project.write(old).commit().write(new)).values())
    project.write(old).git("apply", input=patch.encode())
    assert {name: (project.root / name).read_text() for name in new} == new


def test_a_long_file_of_repeated_lines_gives_a_small_diff():
    old = ["a", "b", "c"] * 30_000
    new = ["first", *old[:50_000], "middle", *old[50_000:], "last"]
    assert len(matching_lines(old, new)) == len(old)
