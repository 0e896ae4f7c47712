"""Fences and indentation that could leave a file wrong: the edit is written whole, or rejected."""

import pytest

from tests.features.edits.replies import format_a, format_b

NESTED = [
    "Answer so:\n```\nQuestion:\nAnswer:\n```\nEnd.",
    "Answer so:\n```\n\nAnswer\n```\nEnd.",
    "Answer so:\n```\n```\nEnd.",
    "```\none\n```\n\n```\ntwo:\n```",
    "Start with\n```",
]


def outcome(project, proposal, path):
    if not proposal["complete"]:
        return [rejection["reason"] for rejection in proposal["rejected"]]
    project.call("apply_edits", id=proposal["id"])
    return (project.root / path).read_text()


@pytest.mark.parametrize("new", NESTED)
@pytest.mark.parametrize(
    ("path", "frame"), [("prompts/qa.txt", "{}\n"), ("a.md", "{}\n"), ("a.py", 'P = """\n{}\n"""\n')]
)
def test_an_unclear_fence_is_sent_back_and_a_longer_one_is_written_whole(project, propose, path, frame, new):
    project.write({path: frame.format("Answer.")})
    assert outcome(project, propose(format_a(path, "Answer.", new)), path) in (["unreadable"], ["cut_off"])
    proposal = propose(format_a(path, "Answer.", new, fence="````"))
    assert outcome(project, proposal, path) == frame.format(new)


def test_prose_with_a_block_may_follow_an_edit_if_it_cannot_be_code(edited):
    reply = format_a("a.py", "x = 1", "x = 2") + "Then run:\n\n```\nmake\n```\n"
    assert edited("x = 1\n", reply)[0] == "x = 2\n"


def test_splitting_a_fenced_block_is_not_taken_for_prose(project, propose):
    project.write({"a.md": "```sh\none\ntwo\n```\n"})
    reply = format_a("a.md", "two", "two\n```\n\nThen:\n\n```sh\nthree")
    assert outcome(project, propose(reply), "a.md") == ["unreadable"]


def test_an_end_marker_in_new_code_does_not_cut_it(project, propose):
    project.write({"a.txt": "x\n"})
    assert outcome(project, propose(format_b("a.txt", "x", "y\n// 'end:' 3\nz")), "a.txt") == ["unreadable"]


@pytest.mark.parametrize("path", ["Makefile", "GNUmakefile", "lib/rules.mk"])
@pytest.mark.parametrize(
    "added",
    [
        "    pytest -q",
        "test:\n    pytest",
        "test: all\n  FOO=1 pytest",
        "run:\n    docker run -p 80:80 app",
        "test:\n \tpytest",
        "test:\npytest -q",
        "app:\n$(CC) -o app app.c",
        "test:\nifdef CI\n    pytest\nendif",
    ],
)
def test_a_recipe_without_its_tab_is_sent_back(project, propose, gemini, path, added):
    project.write({path: "all:\n\tcc a.c\n"})
    assert outcome(project, propose(format_a(path, "\tcc a.c", f"\tcc a.c\n{added}")), path) == [
        "syntax_error"
    ]
    assert "start with a tab" in gemini.requests[1].user


@pytest.mark.parametrize(
    "added",
    [
        "test:\n\tpytest \\\n    -q",
        "FILES = a \\\n    b",
        ".PHONY: all\nifdef DOCS\n  all: docs\nendif",
        "$(APP) tools \\\n  docs: all",
        "ifeq ($(OS),Windows_NT)\n    CC=cl\n    $(error no)\n  include win.mk\nelse\n    CC := gcc\nendif",
        "define HELP\nusage: make\n    make all\nendef",
        "    # A comment.\n.PHONY: all\n-include deps\n$(eval $(RULES))\nexport",
    ],
)
def test_spaces_that_make_accepts_are_kept(edited, added):
    after, _ = edited("all:\n\tcc a.c\n", format_a("Makefile", "\tcc a.c", f"\tcc a.c\n{added}"), "Makefile")
    assert after == f"all:\n\tcc a.c\n{added}\n"


@pytest.mark.parametrize(
    ("path", "is_rejected"),
    [
        *[
            (path, True)
            for path in ("Makefile.docker", "Makefile-ci", "ci.Makefile", "debian/rules", "Kbuild")
        ],
        *[(path, False) for path in ("Makefile.PL", "docs/makefile.md", "makefile_parser.py")],
    ],
)
def test_a_makefile_is_known_by_any_of_its_usual_names(project, propose, path, is_rejected):
    project.write({"a.txt": "x\n"})
    assert (
        bool(propose(format_a(path, "", "if x:\n    y\ntry:\n    a\nfinally:\n    b"))["rejected"])
        == is_rejected
    )
