import pytest

from wideread.settings import load_settings


@pytest.mark.parametrize(
    "line",
    [
        'osv_url = "http://127.0.0.1:9"',
        'depsdev_url = "http://127.0.0.1:9"',
        'osv_dir = "."',
        "offline = false",
        'mirrors = ["*"]',
    ],
)
def test_a_project_cannot_redirect_look_ups_or_switch_them_on(tmp_path, line):
    environ = {"WIDEREAD_HOME": str(tmp_path)}
    (tmp_path / "config.toml").write_text("offline = true")
    (tmp_path / ".wideread.toml").write_text(line)
    key = line.split()[0]
    settings = load_settings(environ, tmp_path)
    assert getattr(settings, key) == getattr(load_settings(environ), key)
    assert f"Ignored {key}" in settings.notes[0]


def test_a_project_can_switch_look_ups_off(tmp_path):
    (tmp_path / ".wideread.toml").write_text("offline = true")
    assert load_settings({"WIDEREAD_HOME": str(tmp_path)}, tmp_path).offline
