"""A project's own files: changes, ignore rules, notebooks and designs."""

import json
import re
import subprocess
from pathlib import Path

from tests.fuzz.target import (
    DIVIDER,
    SECRET,
    Finder,
    Target,
    assert_unicode,
    folder_of,
    halves,
    patched,
    text_of,
)
from wideread.domain.text import split_lines
from wideread.features.recommend.catalog.matching import matches_in
from wideread.features.recommend.catalog.servers import Catalog, built_in_servers
from wideread.workspace.changes.contents import Text
from wideread.workspace.changes.plumbing import FILE, Version
from wideread.workspace.changes.unified import unified
from wideread.workspace.gitignore import RuleStack, parse_rules
from wideread.workspace.reader import notebook_text

# git matches bytes, not characters, so only ASCII is compared. Line ends are dealt with before rules are parsed.
# Against its manual, git 2.39 lets the stars of `a**/b` cross folders.
_NOT_COMPARED = re.compile(rb"[\0\r]|[^/*\n]\*\*")
_EMPTY_REPOSITORY = {".git/HEAD": "ref: refs/heads/main\n", ".git/objects/a": "", ".git/refs/a": ""}


def change(data):
    old, new = map(text_of, halves(data))
    diff, _ = unified(*(Text("a", Version(FILE, ""), text) for text in (old, new)), Finder())
    assert SECRET not in diff
    assert SECRET in old + new or patched(old, diff) == new


def gitignore(data):
    rules, names = map(text_of, halves(data))
    stack = RuleStack().extended("", parse_rules(rules.split("\n")))
    paths = [path for path in names.split("\n")[:20] if _is_a_path(path)]
    ours = {path for path in paths if _is_ignored(path, stack)}
    if paths and data.isascii() and not _NOT_COMPARED.search(data):
        assert ours == _ignored_by_git(rules, paths)


def _is_a_path(path):
    return len(path) < 200 and not {"", ".", "..", ".git"} & set(path.split("/"))


def _is_ignored(path, stack):
    folders = (path[:at] for at, letter in enumerate(path) if letter == "/")
    return any(stack.matches(folder, True) for folder in folders) or stack.matches(path, False)


def _ignored_by_git(rules, paths):
    with folder_of(_EMPTY_REPOSITORY | {".gitignore": rules}) as root:
        command, given = (
            ["git", "check-ignore", "--no-index", "--stdin", "-z"],
            "".join(f"./{p}\0" for p in paths),
        )
        done = subprocess.run(command, cwd=root, input=given.encode(), capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return {path[2:] for path in done.stdout.decode().split("\0")[:-1]}


def notebook(data):
    raw = text_of(data)
    if read := notebook_text(raw):
        text, origins = read
        assert_unicode(text)
        assert len(split_lines(text)) == len(origins)
        assert all(1 <= origin.line <= raw.count("\n") + 1 for origin in origins)


def design(data):
    text = text_of(data)
    for match in matches_in(text, Catalog(built_in_servers())):
        assert match.evidence
        assert all(each.text in text.split("\n")[each.line - 1] for each in match.evidence)


_CELLS = [
    {"cell_type": "markdown", "source": "a\nb"},
    {"cell_type": "code", "source": ["c\r\n", "", "d"], "outputs": []},
]
_DESIGNS = sorted((Path(__file__).parents[1] / "features/recommend/designs/open").glob("*.md"))[:3]
_DESIGN = (
    "# Design\nWe chose PostgreSQL, not ~~Redis~~.\n## Alternatives\n- Option 1: MongoDB\n\n"
    '| Before | After |\n|---|---|\n| MySQL | Stripe |\n```py\nimport stripe  # "pay with Stripe now"\n```\n'
)

TARGETS = {
    "change": Target(
        change, [f"a\nb\nc\nd\ne\nf\ng\nh\ni{DIVIDER}b\nc\nd\ne\nf\ng\nh\nj\n", f"{SECRET}\n{DIVIDER}a"]
    ),
    "gitignore": Target(
        gitignore,
        [
            f"*.log\n!a.log\n/b/{DIVIDER}a.log\nb/a\nc/b.log",
            f"c/**/d\ne/**{DIVIDER}c/a/b/d\nc/d\ncd\ne/f",
            f"[a-c]?\\ \n[![:digit:]]x{DIVIDER}ab \n-x\n]\n[\n:\nb\n-\nd]\n1x",
        ],
        "** /** **/ [ ] [! [^ - \\ [:alpha:] [: :] ? ! a b/".split(),
    ),
    "notebook": Target(
        notebook,
        [json.dumps({"cells": _CELLS}, indent=1)],
        ["input"],
    ),
    "design": Target(
        design,
        [_DESIGN, *(path.read_text(encoding="utf-8")[:1500] for path in _DESIGNS)],
        ["Redis", "Linear", "<!--", "-->", "**", "|", "---", "`", "§", "instead of ", "https://"],
    ),
}
