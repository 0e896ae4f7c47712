"""What a model is told of the past of some lines."""

import pytest

from tests.consult.test_lookups import PASSWORD, look_up

REST = "".join(f"def other{n}():\n    return 'unchanged {n}'\n" for n in range(9))


def commit(project, message, files=None):
    project.write(files or {}).git("init", "-q")
    project.git("add", "-A")
    project.git("commit", "-qm", message)


def version(body):
    return f"def retry():\n    {body}\n{REST}"


def history(project, gemini, what='symbol="retry"', **arguments):
    return look_up(project, gemini, f'<history path="a.py" {what}/>', budget=100_000, **arguments)[0]


def test_lines_are_followed_through_shifts_renames_merges_and_uncommitted_work(project, gemini):
    commit(project, "Add retries", {"src/old.py": version("return 1")})
    project.git("checkout", "-qb", "side")
    commit(project, "Try thrice\n\nThe bank drops two in a row.", {"src/old.py": version("return 3")})
    project.git("checkout", "-q", "-")
    commit(project, "Unrelated", {"src/old.py": version("return 1") + "end = 1\n"})
    project.git("merge", "-qm", "Merged", "side")
    project.git("mv", "src/old.py", "src/a.py")
    commit(project, "Renamed")
    project.write({"src/a.py": "import os\n\n" + version("return 4") + "end = 1\n"})
    told = history(project, gemini, 'lines="3-4"')
    assert "3 commits shaped lines 3-4" in told
    assert "two in a row.\n[The file was then src/old.py.]\n-    return 1\n+    return 3\n" in told
    assert "Not committed yet.\n-    return 3\n+    return 4\n" in told
    assert [word for word in ("Add retries", "Unrelated", "Merged", "Renamed") if word in told] == [
        "Add retries"
    ]


def test_of_many_commits_the_first_and_the_newest_are_told(project, gemini):
    for number in range(13):
        commit(project, f"Step {number}.", {"a.py": version(f"return {number}")})
    told = history(project, gemini)
    assert [number for number in range(13) if f"Step {number}." not in told] == [1, 2, 3]
    assert "10 of 13" in told


def test_secrets_are_masked_in_old_lines_and_in_messages(project, gemini):
    other = "Qw7rT5yU3iO1pA"
    commit(project, "First", {"a.py": version(f'password = "{PASSWORD}"'), ".env": f"DB_PASSWORD={other}\n"})
    commit(project, f"Drop {PASSWORD} for {other}", {"a.py": version(f'use("{PASSWORD}")')})
    commit(project, "Last", {"a.py": version("pass")})
    told = history(project, gemini)
    assert 'Drop [REDACTED] for [REDACTED]\n-    password = "[REDACTED]"\n+    use("[REDACTED]")' in told
    assert PASSWORD not in told


def test_a_secret_from_outside_the_target_is_masked_in_a_message(project, gemini):
    other = "Qw7rT5yU3iO1pA"
    outside = {".env": f"DB_PASSWORD={other}\n", "conf.py": f'password = "{PASSWORD}"\n'}
    commit(project, f"Use {PASSWORD} and {other}", {"app/a.py": version("pass")} | outside)
    assert "Use [REDACTED] and [REDACTED]\n" in history(project, gemini, target="app")


MOVED = "def retry():\n    wait_for_the_bank(seconds=3)\n    return ask_the_bank_again()\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"b.py": REST + MOVED}, {"b.py": REST, "a.py": MOVED}),
        ({"b.py": MOVED + REST, "a.py": "x = 1\n"}, {"b.py": REST, "a.py": "x = 1\n" + MOVED}),
        ({"a.py": REST + MOVED}, {"a.py": MOVED + REST}),
    ],
)
def test_lines_are_followed_to_where_they_were_moved_from(project, gemini, before, after):
    commit(project, "The bank is slow\n\nSigned-off-by: A <a@example.com>", before)
    commit(project, "Tidy", after)
    told = history(project, gemini)
    assert told.index("The bank is slow") < told.index("Tidy")
    assert "example.com" not in told


@pytest.mark.parametrize("hidden", ["today", "then"])
def test_lines_are_not_followed_into_a_hidden_file(project, gemini, hidden):
    rule = {".mcpignore": "vault.py\n"}
    commit(project, "Zebra", {"vault.py": REST + MOVED} | (rule if hidden == "then" else {}))
    commit(project, "Tidy", {"vault.py": REST, "a.py": MOVED})
    commit(project, "Rules", rule if hidden == "today" else {".mcpignore": ""})
    told = history(project, gemini)
    assert [word for word in ("Tidy", "Zebra", "vault") if word in told] == ["Tidy"]


def test_a_merge_that_only_joins_two_changes_is_not_told(project, gemini):
    commit(project, "First", {"a.py": "one = 1\n" + REST + "two = 1\n"})
    project.git("checkout", "-qb", "side")
    commit(project, "Top", {"a.py": "one = 2\n" + REST + "two = 1\n"})
    project.git("checkout", "-q", "-")
    commit(project, "Bottom", {"a.py": "one = 1\n" + REST + "two = 2\n"})
    project.git("merge", "-qm", "Merged", "side")
    told = history(project, gemini, "")
    assert [word for word in ("First", "Top", "Bottom", "Merged") if word not in told] == ["Merged"]


@pytest.mark.parametrize("hidden", ["today", "then"])
def test_the_past_under_a_hidden_name_is_not_told(project, gemini, hidden):
    rule = {".mcpignore": "vault.py\n"}
    commit(project, "Zebra", {"vault.py": version("return 'zebra'")} | (rule if hidden == "then" else {}))
    project.git("mv", "vault.py", "a.py")
    commit(project, "Zebra gone", {"a.py": version("return 1"), ".mcpignore": ""})
    commit(project, "Two", {"a.py": version("return 2")} | (rule if hidden == "today" else {}))
    told = history(project, gemini)
    assert ("Two" in told, "not available" in told) == (True, True)
    assert ("zebra" in told.lower(), "vault" in told) == (False, False)


def test_text_that_has_moved_to_a_hidden_file_is_not_told(project, gemini):
    private = "def retry():\n" + "".join(
        f"    zebra_formula_{n} = weigh({n}, 'stripes')\n" for n in range(20)
    )
    commit(project, "First", {"a.py": private})
    commit(project, "Split", {"a.py": version("pass"), "vault.py": private, ".mcpignore": "vault.py\n"})
    told = history(project, gemini)
    assert ("zebra" in told, "not available" in told) == (False, True)


def test_nothing_that_the_repository_names_is_run(project, gemini, tmp_path):
    commit(project, "First", {"old.py": version("return 1"), ".gitattributes": "*.py diff=x filter=x\n"})
    project.git("mv", "old.py", "a.py")
    commit(project, "Second", {"a.py": version("return 2")})
    for key in (
        "diff.x.textconv",
        "diff.x.command",
        "diff.external",
        "filter.x.clean",
        "filter.x.smudge",
        "core.fsmonitor",
        "core.pager",
    ):
        project.git("config", key, f"touch {tmp_path.as_posix()}/ran; cat")
    project.write({"a.py": version("return 3")})
    assert "3 commits" in history(project, gemini)
    assert not (tmp_path / "ran").exists()
