"""Our matcher against git itself."""

import random

import pytest

from wideread.workspace.gitignore import parse_rule

NAMES = ["a", "b", "ab", "c.py", "d.log", "[a]", "e f", "!g", "#h", "{a,b}", "-", "]"]
PIECES = [
    *NAMES, "*", "*", "**", "**", "?", "*.py", "a*", "*b", "*.*", "[a-c]", "[!a]", "[^b]*", "[]]", "[a",
    "\\[a]", "[[:alpha:]]", "[[:nope:]]", "[c-a]", "[a-]", "\\!g", "\\#h", "*.{py,log}", "e\\ f", "a ", "***",
    "*a*b*",
]  # fmt: skip


def random_rules(chance):
    def rule():
        body = "/".join(chance.choices(PIECES, k=chance.choice([1, 1, 1, 2, 2, 3, 4])))
        return (
            chance.choice(["", "", "!"]) + chance.choice(["", "", "/"]) + body + chance.choice(["", "", "/"])
        )

    return "".join(rule() + "\n" for _ in range(chance.randint(1, 6)))


@pytest.mark.parametrize("seed", range(4))
def test_random_rules_hide_what_git_would_ignore(project, monkeypatch, seed):
    chance = random.Random(seed)
    files = {}
    for case in range(40):
        folders = ["", "a/", "a/b/", "ab/", "a/b/a/", "ab/b/"]
        names = {folder + name for folder in folders for name in chance.sample(NAMES, 4)}
        files |= {f"{case}/{name}": "" for name in names if name + "/" not in folders}
        files |= {f"{case}/{folder}.gitignore": random_rules(chance) for folder in folders[:3]}
    project.write(files).git("init", "-q")
    by_git = set(project.git("ls-files", "-zo", "--exclude-standard").decode().split("\0")[:-1])
    assert 0.2 < len(by_git) / len(files) < 0.95
    assert project.sent(all=True) == by_git
    monkeypatch.setenv("PATH", "")
    assert project.sent(all=True) == by_git


def test_many_wildcards_do_not_backtrack_for_ever():
    assert not parse_rule("*a" * 40 + "b").matches("a" * 200, False)
    assert not parse_rule("**/a/" * 30 + "b").matches("a/" * 100 + "c", False)


@pytest.mark.parametrize(
    "rule", ["[a-[:alpha:]]", "[[::]]", "[[:a b:]]", "[[:a]", "[:[::]:/]", "[a-\\]", "**\\/a", "b/**\\/a"]
)
def test_odd_classes_and_escaped_slashes_match_as_in_git(project, rule):
    paths = ["a", "a]", "l]", "[]", "[", "b/a", "b/c/a"]
    project.write({".gitignore": rule}).git("init", "-q")
    project.write(dict.fromkeys(paths, ""))
    by_git = set(project.git("ls-files", "-zo", "--exclude-standard").decode().split("\0"))
    assert {path for path in paths if parse_rule(rule).matches(path, False)} == set(paths) - by_git
