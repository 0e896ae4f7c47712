"""A project's own restrictions hold for every file beneath them, from wherever we run."""

import os

import pytest

from tests.features.edits.replies import format_a
from tests.project import Project
from wideread.settings import load_settings

FILES = {"open/a.py": "def shared(): 'OPEN'\n", "bank/src/b.py": "def shared(): 'CLOSED'\n"}
NO_MODELS = {"bank/.wideread.toml": 'models = "none"\n'}


def sent(gemini):
    return "".join(request.user for request in gemini.requests)


def test_no_variable_widens_what_the_project_narrows(project, monkeypatch):
    narrow = {
        "models": '"none"',
        "offline": "true",
        "max_file_bytes": 10,
        "max_call_tokens": 20,
        "max_day_tokens": 30,
    }
    project.write({".wideread.toml": "".join(f"{key} = {value}\n" for key, value in narrow.items())})
    for key, value in zip(narrow, ["gemini-3.8-flash", "0", "999", "999", "5"], strict=True):
        monkeypatch.setenv(f"WIDEREAD_{key.upper()}", value)
    settings = load_settings(os.environ, project.root)
    assert [getattr(settings, key) for key in narrow] == [("none",), True, 10, 20, 5]


@pytest.mark.parametrize(
    ("root", "target"), [("bank", "."), ("bank/src", "."), (".", "bank"), (".", "bank/src/b.py")]
)
@pytest.mark.parametrize("repository", [None, ".", "bank/src"])
def test_within_the_folder_no_model_is_used(project, gemini, monkeypatch, root, target, repository):
    monkeypatch.setenv("WIDEREAD_MODELS", "gemini-3.8-flash")
    project.write(FILES | NO_MODELS)
    if repository:
        Project(project.root / repository).commit()
    here = Project(project.root / root)
    assert "CLOSED" in here.ask("shared", target=target)["answer"]
    assert (
        here.error("ask", question="q", target=target, model="gemini-3.8-flash")["type"]
        == "MODULE_NOT_CONFIGURED"
    )
    assert gemini.requests == []


@pytest.mark.parametrize(
    "arguments", [{}, {"depth": "comprehensive"}, {"changes": "."}, {"changes": "last:1"}]
)
def test_from_above_the_folder_is_left_out_of_what_a_model_gets(project, gemini, arguments):
    project.commit().write(FILES | NO_MODELS | {"bank/uv.lock": "CLOSED"}).commit()
    project.write({path: text + "x = 1\n" for path, text in FILES.items()})
    gemini.replies('<need path="bank/src/b.py"/>', "Done.") if not arguments else gemini.replies("Done.")
    receipt = project.ask("Explain shared in @bank/src/b.py and @bank/uv.lock", **arguments)["receipt"]
    assert ("OPEN" in sent(gemini), "CLOSED" in sent(gemini), receipt["omitted"]["local_only"]) == (
        True,
        False,
        3,
    )
    assert set(project.located("shared")) == set(FILES)


@pytest.mark.parametrize("tool", ["codebase_analyze", "security_scan", "architecture_map"])
def test_an_analysis_reads_every_file_and_does_without_the_model(project, gemini, tool):
    receipt = project.write(FILES | NO_MODELS).call(tool)["receipt"]
    assert (receipt["filesRead"], gemini.requests) == (3, [])
    assert any("bank/.wideread.toml sets models" in note for note in receipt["notes"])


def test_exclusions_and_the_size_limit_hold_from_above(project, gemini):
    rules = 'exclude_patterns = ["/src/", "*.CSV"]\nmax_file_bytes = 100\n'
    others = {"bank/a.csv": "x", "bank/big.txt": "x" * 101, "open/a.csv": "x", "open/big.txt": "x" * 101}
    project.write(FILES | others | {"bank/.wideread.toml": rules, "bank/src/.wideread.toml": "broken ["})
    assert project.sent() == {"open/a.py", "open/a.csv", "open/big.txt", "bank/.wideread.toml"}
    assert project.sent(target="bank/a.csv") == set()
    gemini.replies(format_a("bank/src/new.py", "", "x = 1"))
    assert project.call("propose_edits", request="Add it.")["rejected"][0]["reason"] == "off_limits"


def test_a_spending_cap_holds_from_above(project, gemini):
    project.write(FILES | {"bank/.wideread.toml": "max_call_tokens = 10\n"})
    assert project.error("ask", question="q")["type"] == "SPEND_LIMIT"
    gemini.replies("Done.")
    assert project.ask(target="open")["answer"] == "Done."
