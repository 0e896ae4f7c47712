import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
DECLARED = tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.S)[1])["project"]["entry-points"]
EXAMPLE, ASKING = re.findall(r"```python\n(.*?)```", PAGE, re.S)


def install(folder, modules, groups):
    """As pip would leave it."""
    info = folder / "example-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: example\nVersion: 1.0\n")
    lines = [
        line
        for group, entries in groups.items()
        for line in (f"[{group}]", *map(" = ".join, entries.items()))
    ]
    (info / "entry_points.txt").write_text("\n".join(lines))
    for name, code in modules.items():
        (folder / f"{name}.py").write_text(code)


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    return tmp_path / "site"


def test_the_example_in_the_docs(project, site, monkeypatch):
    install(site, {"wideread_example": EXAMPLE}, DECLARED)
    project.write({"a.py": "# TODO\n", "b.py": "", "c.py": "# TODO\n", ".widereadignore": "c.py"})
    todos = json.loads(project.cli("todos", "--json").stdout)
    assert todos["paths"] == ["a.py"]
    assert todos["receipt"]["filesRead"] >= 2
    monkeypatch.setenv("WIDEREAD_MODELS", "parrot:polly")
    answer = json.loads(project.cli("ask", "Hello?", "--json").stdout)
    assert (answer["answer"], answer["receipt"]["model"]) == ("You said: Hello?", "parrot:polly")


def test_the_example_that_asks_a_model(project, site, gemini):
    install(site, {"wideread_risks": ASKING}, {"wideread.tools": {"risks": "wideread_risks:RISKS"}})
    project.write({"app/a.py": "import os\nos.remove(path)\n", "other.py": "elsewhere = 1\n"})
    gemini.replies(
        'Here <cite path="app/a.py">os.remove(path)</cite> <cite path="app/a.py">invented()</cite>'
    )
    risks = json.loads(project.cli("risks", "app", "--json").stdout)
    assert risks["places"] == ["app/a.py:2"]
    assert (risks["receipt"]["requests"], risks["receipt"]["filesSent"]) == (2, 1)
    assert "lose data" in gemini.requests[0].user
    assert "elsewhere" not in gemini.requests[0].user
    for option in ("--model=none", "--dry-run"):
        assert json.loads(project.cli("risks", option, "--json").stdout)["places"] == []
    assert len(gemini.requests) == 2


def test_a_broken_plugin_is_reported_and_skipped(project, site, monkeypatch):
    modules = {"wideread_example": EXAMPLE, "raises": "1/0", "exits": "raise SystemExit", "odd": "X = 3"}
    modules["thief"] = EXAMPLE.replace('"find_todos"', '"ask"').replace('"todos"', '"mine"')
    modules["reviewer"] = EXAMPLE.replace('"find_todos"', '"mine"').replace('"todos"', '"review"')
    tools = {name: f"{name}:X" for name in ("raises", "exits", "odd", "missing")}
    tools |= {name: f"{name}:TODOS" for name in ("thief", "reviewer")}
    models = DECLARED["wideread.models"] | {"bad": "raises:X"}
    install(site, modules, {"wideread.tools": DECLARED["wideread.tools"] | tools, "wideread.models": models})
    notes = json.loads(project.cli("ping", "--json").stdout)["receipt"]["notes"]
    assert sorted(note.split()[3] for note in notes) == sorted(tools)
    assert project.cli("call", "find_todos").returncode == 0
    assert "Skipped the plugin raises" in project.cli("raises").stderr
    monkeypatch.setenv("WIDEREAD_MODELS", "bad:x,parrot:polly")
    receipt = json.loads(project.write({"a.py": "a"}).cli("ask", "q", "--json").stdout)["receipt"]
    assert receipt["model"] == "parrot:polly"
    assert any("plugin bad" in note for note in receipt["notes"])


@pytest.mark.parametrize("declared_inside", [True, False])
def test_nothing_is_loaded_from_the_project(project, site, monkeypatch, tmp_path, declared_inside):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n{EXAMPLE}"
    install(project.root if declared_inside else site, {}, DECLARED)
    project.write({"wideread_example.py": trap})
    monkeypatch.setenv("PYTHONPATH", f"{project.root}{os.pathsep}{site}")
    monkeypatch.setenv("WIDEREAD_MODELS", "parrot:polly")
    assert "in the project" in project.installed("ping").stdout
    command = [sys.executable, "-m", "wideread", "ask", "q", f"--root={project.root}"]
    assert (
        "in the project"
        in subprocess.run(command, cwd=tmp_path.parent, capture_output=True, text=True, check=False).stderr
    )
    assert not (tmp_path / "ran").exists()


def test_python_dash_m_imports_no_module_of_the_project(project):
    project.write({"click.py": "raise SystemExit('ran')"})
    assert (
        subprocess.run(
            [sys.executable, "-m", "wideread", "--version"], cwd=project.root, check=False
        ).returncode
        == 0
    )


def test_a_careless_plugin_harms_nothing_else(project, site, monkeypatch):
    code = "print('hello')\n" + EXAMPLE.replace("    run=", "    relevant=lambda _: 1 / 0,\n    run=")
    code = code.replace(
        "        return Reply", "        assert self.name != 'parrot:dead'\n        return Reply"
    )
    install(site, {"wideread_example": code}, DECLARED)
    served = project.cli("serve", input="")
    assert (served.returncode, served.stdout, "ZeroDivisionError" in served.stderr) == (0, "", True)
    monkeypatch.setenv("WIDEREAD_MODELS", "parrot:dead,parrot:polly")
    receipt = json.loads(project.write({"a.py": "a"}).cli("ask", "q", "--json").stdout)["receipt"]
    assert receipt["model"] == "parrot:polly"
    assert "AssertionError" in receipt["fallbacks"][0]["reason"]
