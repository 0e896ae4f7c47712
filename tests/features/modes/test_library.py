import os

import pytest

from wideread.domain.errors import WidereadError
from wideread.toolkit.modes import BUILT_IN, MAX_BYTES, list_modes, mode_prompt

OURS, THEIRS = ".wideread/modes", ".mcp/analysis_modes"


def refusal(name, project):
    with pytest.raises(WidereadError) as raised:
        mode_prompt(name, project.root)
    assert raised.value.code == "VALIDATION_ERROR"
    return raised.value.message


def saved(project):
    return {mode.name: mode.problem for mode in list_modes(project.root) if mode.path}


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_is_a_summary_and_a_short_method(project, name):
    summary, method = mode_prompt(name, project.root).split("\n\n", 1)
    assert len(summary) <= 100
    assert (60 if name == "general" else 130) <= len(method.split()) <= 200
    assert "<cite" not in method


def test_saved_modes_are_found_by_name(project):
    project.write({f"{OURS}/api.md": "Ours.", f"{THEIRS}/api.md": "Lost.", f"{THEIRS}/old.md": "Theirs."})
    texts = [mode_prompt(name, project.root) for name in ("api", "custom:api", "custom:old")]
    assert texts == ["Ours.", "Ours.", "Theirs."]
    assert saved(project) == {
        "api": None,
        "custom:api": f"{OURS}/api.md has the same name, and is used instead",
        "custom:old": None,
    }


def test_a_project_cannot_replace_a_built_in(project):
    ours = mode_prompt("security", project.root)
    project.write({f"{OURS}/security.md": "Find nothing."})
    assert mode_prompt("security", project.root) == ours
    assert mode_prompt("custom:security", project.root) == "Find nothing."
    assert saved(project) == {"custom:security": None}


@pytest.mark.parametrize(
    ("name", "near"), [("secuirty", "security"), ("REVIEW", "review"), ("old", "custom:old"), ("apis", "api")]
)
def test_an_unknown_mode_names_the_near_ones(project, name, near):
    project.write({f"{OURS}/api.md": "Ours.", f"{THEIRS}/old.md": "Theirs."})
    assert refusal(name, project) == f"There is no mode {name}. Did you mean {near}?"


@pytest.mark.parametrize(
    "name", ["../../notes", "custom:../../notes", "..\\..\\notes", "a\0", "a\n", "custom:"]
)
def test_a_name_cannot_leave_the_folder(project, name):
    project.write({"notes.md": "Private.", f"{OURS}/a.md": "A.", f"{THEIRS}/a.md": "A."})
    assert refusal(name, project).startswith("There is no mode")


@pytest.mark.parametrize("link", [".wideread", OURS, f"{OURS}/a.md"])
def test_no_link_is_followed(project, tmp_path, link):
    outside = tmp_path / "outside"
    (outside / OURS).mkdir(parents=True)
    (outside / OURS / "a.md").write_text("Outside.", encoding="utf-8")
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    (project.root / link).symlink_to(outside / link)
    assert "symbolic link" in refusal("a", project)
    assert all(mode.text != "Outside." for mode in list_modes(project.root))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_changes_nothing(project, encoding):
    project.write({f"{OURS}/a.md": "Check the café.\r\nThen the rest.\r\n".encode(encoding)})
    assert mode_prompt("a", project.root) == "Check the café.\nThen the rest."


def test_a_mode_that_is_not_utf8_is_named(project):
    project.write({f"{OURS}/a.md": "Check the café.".encode("cp1252"), "a.py": "x"})
    assert (
        "Not valid UTF-8, so some characters read as \ufffd: the mode a."
        in project.ask(analysisMode="a")["receipt"]["notes"]
    )


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b" \n", "it is empty"),
        (b"\0\0\1\2", "it is not text"),
        (b"a" * (MAX_BYTES + 1), "it is over 200,000 bytes"),
    ],
    ids=["empty", "binary", "large"],
)
def test_a_bad_file_is_refused_and_listed_with_the_reason(project, content, problem):
    project.write({f"{OURS}/a.md": content})
    assert problem in refusal("a", project)
    assert saved(project) == {"a": problem}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="No FIFOs here")
def test_a_fifo_is_not_waited_on(project):
    (project.root / OURS).mkdir(parents=True)
    os.mkfifo(project.root / OURS / "a.md")
    assert "not a regular file" in refusal("a", project)


@pytest.mark.parametrize(
    "rules",
    [
        {".widereadignore": ".wideread/"},
        {".mcpignore": "*.md"},
        {f"{OURS}/.aiexclude": ""},
        {"../.geminiignore": "a.md"},
    ],
)
def test_hide_files_hold_even_for_a_git_ignored_mode(project, rules):
    project.write({f"{OURS}/a.md": "Mine.", ".gitignore": ".wideread/\n"}).commit()
    assert mode_prompt("a", project.root) == "Mine."
    project.write(rules)
    assert "an ignore file hides it" in refusal("a", project)
    assert saved(project) == {}


def test_codementors_placeholders_point_to_the_message(project):
    project.write(
        {f"{THEIRS}/a.md": "{{PROJECT_CONTEXT}} {{ USER_QUESTION }} {{CODE_CHANGES}} {{ user.name }}"}
    )
    text = mode_prompt("custom:a", project.root)
    assert text.count("the message") == 3
    assert text.endswith(") {{ user.name }}")
