import os
from pathlib import Path

import pytest

from tests.project import Project
from wideread.settings import load_settings


def write_config(text, encoding="utf-8"):
    file = Path(os.environ["WIDEREAD_HOME"]) / "config.toml"
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode(encoding))


@pytest.mark.parametrize("value", ["", "  ", "${GEMINI_API_KEY}", "$GEMINI_API_KEY", "${env:GEMINI_API_KEY}"])
def test_an_empty_or_unexpanded_key_is_no_key(project, monkeypatch, value):
    monkeypatch.setenv("GEMINI_API_KEY", value)
    result = project.write({"a.py": "apple = 1\n"}).ask("apple")
    assert result["receipt"]["model"] is None
    assert "No model was used" in result["answer"]
    assert "GEMINI_API_KEY" in result["answer"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_environment_beats_the_user_and_the_project_narrows_both(project, monkeypatch, encoding):
    write_config('max_file_bytes = 300\r\ngoogle_api_key = "from-file"\r\n', encoding)
    assert load_settings(os.environ, project.root).gemini_key == "from-file"
    assert load_settings(os.environ, project.root).max_file_bytes == 300
    project.write({".wideread.toml": "max_file_bytes = 200\n"})
    assert load_settings(os.environ, project.root).max_file_bytes == 200
    monkeypatch.setenv("WIDEREAD_MAX_FILE_BYTES", "1,000")
    monkeypatch.setenv("GEMINI_API_KEY", "from-environment")
    assert load_settings(os.environ).max_file_bytes == 1000
    settings = load_settings(os.environ, project.root)
    assert (settings.max_file_bytes, settings.gemini_key) == (200, "from-environment")
    assert "from-environment" not in repr(settings)


def test_the_project_may_only_narrow(project, monkeypatch):
    monkeypatch.delenv("GOOGLE_GEMINI_BASE_URL")
    refused = {"google_gemini_base_url": '"http://127.0.0.1:9"', "gemini_api_key": '"k"', "models": '"x"'}
    lines = [f"{key} = {value}" for key, value in refused.items()]
    lines += ["max_file_bytes = 999_999_999", 'exclude_patterns = ["*.md", "*.toml"]']
    project.write({".wideread.toml": "\n".join(lines), "a.md": "", "a.py": ""})
    settings = load_settings(os.environ, project.root)
    assert (settings.google_gemini_base_url, settings.gemini_key, settings.models) == (None, None, ())
    assert project.sent() == {"a.py"}
    assert all(key in " ".join(project.receipt["notes"]) for key in [*refused, "max_file_bytes"])


def test_the_project_s_file_holds_in_a_sub_folder_and_cannot_undo_the_user(project, monkeypatch, gemini):
    monkeypatch.setenv("WIDEREAD_EXCLUDE_PATTERNS", "*.{ts,md},*.log")
    rules = 'models = "none"\nexclude_patterns = ["src/inner/", "!keep.ts"]'
    files = dict.fromkeys(["src/inner/a.py", "src/keep.ts", "src/a.md", "src/a.log", "src/b.py"], "")
    below = Project(project.write({".wideread.toml": rules} | files).commit().root / "src")
    assert below.sent() == {"b.py"}
    assert ".wideread.toml" in below.ask()["answer"]
    assert gemini.requests == []


def test_a_bad_setting_is_named_with_its_source(project, monkeypatch):
    monkeypatch.setenv("WIDEREAD_CACHE_TTL", "soon")
    assert "the variable WIDEREAD_CACHE_TTL must be a number" in project.error("ping")["message"]
    write_config("max_cache_bytes = -1")
    assert "max_cache_bytes in " + os.environ["WIDEREAD_HOME"] in project.error("ping")["message"]


def test_a_broken_file_is_named_with_its_line(project):
    message = project.write({".wideread.toml": "\nmodels = ]\n"}).error("ping")["message"]
    assert ".wideread.toml" in message
    assert "line 2" in message


def test_a_number_too_long_for_python_is_a_bad_setting(project):
    project.write({".wideread.toml": "max_file_bytes = " + "1" * 4400})
    assert ".wideread.toml" in project.error("ping")["message"]


def test_a_misspelt_key_is_reported(project):
    write_config('modles = "none"')
    assert "Did you mean models?" in project.call("ping")["receipt"]["notes"][0]
