"""The token that `serve --http` makes when the user has set none."""

import json
import os
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest

from tests.features.edits.replies import format_a
from tests.http_command import connected, http_command
from tests.project import Project, stored_bytes
from wideread.server.http_guard import kept_token
from wideread.settings import load_settings

pytestmark = pytest.mark.anyio


@pytest.fixture
def token_file():
    return load_settings(os.environ).http_token_file


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def refusal_at_start(project):
    done = project.command("serve", "--http", "--port", "0")
    assert (done.returncode, "Delete it" in done.stderr) == (2, True)
    return done.stderr


async def test_by_default_only_a_client_with_the_token_is_served_and_a_restart_keeps_it(
    project, tmp_path, monkeypatch
):
    monkeypatch.setenv("WIDEREAD_HOME", str(tmp_path / "it's my home"))
    monkeypatch.setenv("WIDEREAD_LOG_LEVEL", "debug")
    token = None
    for mode in ("legacy", "auto"):
        with http_command(project.root) as served:
            token = token or served.token
            assert httpx2.post(served.url, json={}).status_code == 401
            async with connected(served.url, token, mode) as client:
                assert (await client.call_tool("ping", {})).structured_content["message"] == "Pong!"
            assert token not in served.said


async def test_a_token_that_the_user_set_wins(project, token_file, monkeypatch):
    kept = kept_token(token_file)
    monkeypatch.setenv("WIDEREAD_HTTP_TOKEN", "the-users-own-token")
    with http_command(project.root) as served:
        assert httpx2.post(served.url, headers={"Authorization": f"Bearer {kept}"}).status_code == 401
        async with connected(served.url, "the-users-own-token") as client:
            assert not (await client.call_tool("ping", {})).is_error
        assert ("WIDEREAD_HTTP_TOKEN" in served.said, "Authorization: Bearer" in served.said) == (True, True)


@pytest.mark.posix
def test_the_file_is_private_whatever_the_umask(token_file):
    usual = os.umask(0)
    try:
        kept_token(token_file)
    finally:
        os.umask(usual)
    assert (mode_of(token_file), mode_of(token_file.parent)) == (0o600, 0o700)


def test_servers_that_start_together_get_the_same_token(tmp_path):
    barrier = threading.Barrier(6)

    def start(file):
        barrier.wait(30)
        return kept_token(file)

    tokens = set()
    with ThreadPoolExecutor(barrier.parties) as pool:
        for number in range(10):
            file = tmp_path / str(number) / "http-token"
            assert set(pool.map(start, [file] * barrier.parties)) == {file.read_text().strip()}
            tokens.add(file.read_text())
    assert len(tokens) == 10


@pytest.mark.posix
@pytest.mark.parametrize("content", ["", " \n"])
def test_an_empty_file_is_replaced_unseen_by_whoever_has_it_open(token_file, content):
    token_file.parent.mkdir()
    token_file.write_text(content)
    token_file.chmod(0o644)
    with token_file.open() as opened_earlier:
        assert kept_token(token_file) == token_file.read_text().strip()
        assert (opened_earlier.read(), mode_of(token_file)) == (content, 0o600)


@pytest.mark.parametrize(
    "content", [b"3f9a", b"\0" * 64, b"\xff\xfe" + b"a" * 64, b"word " * 10, b"a" * 2000]
)
def test_a_damaged_file_stops_the_server_and_nothing_else(project, token_file, content):
    kept_token(token_file)
    token_file.write_bytes(content)
    assert f"{token_file} is damaged" in refusal_at_start(project)
    assert (token_file.read_bytes(), project.call("ping")["message"]) == (content, "Pong!")


@pytest.mark.posix
@pytest.mark.parametrize("mode", [0o644, 0o640, 0o602])
def test_a_token_that_others_may_know_is_not_used(project, token_file, mode):
    token = kept_token(token_file)
    token_file.chmod(mode)
    said = refusal_at_start(project)
    assert (f"has mode {mode:o}" in said, token in said) == (True, False)
    token_file.unlink()
    assert kept_token(token_file) != token


@pytest.mark.posix
def test_another_users_file_is_not_used(project, token_file, monkeypatch):
    kept_token(token_file)
    monkeypatch.setattr(os, "geteuid", lambda: token_file.stat().st_uid + 1)
    assert "belongs to another user" in refusal_at_start(project)


@pytest.mark.posix
@pytest.mark.parametrize("kind", ["folder", "pipe", "link"])
def test_only_an_ordinary_file_is_used(project, token_file, kind):
    token_file.parent.mkdir()
    make = {"folder": Path.mkdir, "pipe": os.mkfifo, "link": lambda path: path.symlink_to("gone")}[kind]
    make(token_file)
    assert "is not an ordinary file" in refusal_at_start(project)


def test_a_home_that_cannot_hold_the_token_stops_the_server(project, token_file):
    token_file.parent.write_text("A file, not a folder.")
    done = project.command("serve", "--http", "--port", "0")
    assert (done.returncode, "WIDEREAD_HOME" in done.stderr) == (3, True)


def test_every_process_masks_the_token(project, gemini, token_file):
    project.write({"a.py": "x = 1\n"}).ask()
    token = kept_token(token_file)
    project.write({"notes.md": f"Paste {token} there.\n"})
    gemini.replies(f"It is {token}.")
    outputs = [
        project.ask(f"What is {token}?"),
        project.pack(),
        project.error("ask", question="q", target=token),
    ]
    assert "Paste" in gemini.requests[-1].user
    assert token not in json.dumps([outputs, gemini.requests[-1].body])
    token_file.unlink()
    assert token.encode() not in stored_bytes()


async def test_a_server_masks_its_token_after_the_file_has_gone(project, token_file):
    with http_command(project.root) as served:
        token = served.token
        token_file.unlink()
        async with connected(served.url, token) as client:
            echo = (await client.call_tool("ping", {"prompt": f"Say {token}"})).structured_content["message"]
    assert (echo.startswith("Say"), token in echo) == (True, False)


@pytest.mark.parametrize("levels_up", [0, 1])
def test_the_file_is_no_part_of_a_project_that_holds_it(gemini, token_file, levels_up):
    token = kept_token(token_file)
    project = Project(token_file.parents[levels_up]).write({"a.py": "x = 1\n"})
    name = token_file.relative_to(project.root).as_posix()
    assert name not in project.sent()
    gemini.replies(format_a(name, "", "a" * 64))
    proposal = project.call("propose_edits", request=f"Rewrite {name}.")
    assert (proposal["edits"], len(proposal["rejected"]), token_file.read_text().strip()) == ([], 1, token)
