"""gemini-mcp-tool's other faults, and its interface."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.dropin.reading import after_warnings, id_in, warnings_in
from tests.fake_gemini import failure, quota
from tests.fake_gemini_cli import DEADLINE, FakeGeminiCli, complaint, printed
from tests.fake_secrets import made_up
from tests.project import COMMAND, Project
from wideread.catalog import SUITES
from wideread.domain.text import to_json

CITED = 'It adds <cite path="src/a.py">return w + h</cite>'


@pytest.fixture
def cli(tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("The stand-in is a shell script.")
    fake = FakeGeminiCli(tmp_path / "bin")
    monkeypatch.setenv("PATH", f"{fake.folder}{os.pathsep}{os.defpath}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GEMINI_API_KEY", made_up("google"))
    monkeypatch.setenv("WIDEREAD_MODELS", "gemini-cli:current")
    yield fake
    fake.close()


def test_a_question_on_a_file(old, gemini):
    gemini.replies(CITED)
    text = old.text("ask-gemini", prompt="Explain @src/a.py")
    assert text.startswith("Gemini response:\nIt adds `src/a.py:2`")
    assert id_in(text)


def test_a_pin_outside_the_project_is_refused_before_any_request(old, gemini):
    old.project.write({"../outside.txt": "x"})
    error = old.error("ask-gemini", prompt="Read @../outside.txt")
    assert error["message"].startswith("Error executing ask-gemini: ")
    assert gemini.requests == []


@pytest.mark.parametrize(
    "word", ["@src", "@.", "@src/*.py", "@src/a.py,", r"@my\ notes.txt", "@dataclass", "'@/lib/x'"]
)
def test_every_way_to_write_an_at(old, gemini, word):
    old.project.write({"my notes.txt": "remember this"})
    gemini.replies(CITED)
    assert warnings_in(old.text("ask-gemini", prompt=f"See {word} now")) == ""
    assert all(part in gemini.requests[0].user for part in (f"See {word} now", "w + h", "remember this"))


def test_notices_come_first(old, gemini):
    old.project.write({".gitignore": ".env\n", ".env": "PLACE=atlantis\n"}).commit()
    text = old.text("ask-gemini", prompt="See @.env and @gone.py", sandbox="true", chunkIndex=2)
    for words in ("never runs code", "@.env was not sent", "@gone.py", "chunkIndex", "Files left out"):
        assert words in warnings_in(text)
    assert after_warnings(text).startswith("Gemini response:\n")
    assert "atlantis" not in gemini.requests[0].user


@pytest.mark.parametrize(
    "refusal",
    [
        quota("GenerateRequestsPerDay", message="Gemini 2.5 Pro Requests"),
        failure(429, "Slow."),
        failure(404, "Gone."),
    ],
    ids=["quota", "another 429", "retired"],
)
def test_a_fallback_is_announced(old, gemini, refusal):
    gemini.replies(lambda request: refusal if request.model == "gemini-2.5-pro" else CITED)
    text = old.text("ask-gemini", prompt="Why?", model="gemini-2.5-pro")
    assert text.startswith("⚠️ gemini-2.5-pro was given up, and gemini-4-hydrogen answered.")


@pytest.mark.parametrize("name", ["openai:gpt-4o", "Gemini 2.5 Pro"])
def test_a_model_that_cannot_be_used_is_announced(old, gemini, name):
    assert f"{name} was not used" in warnings_in(old.text("ask-gemini", prompt="Why?", model=name))
    assert gemini.requests[0].model == "gemini-4-hydrogen"


def test_a_retired_model_falls_back_in_the_gemini_cli_too(old, cli, monkeypatch):
    gone = shlex.quote(complaint("Gone.", 1, "ModelNotFoundError:"))
    refusal = f'\ncase "$*" in *gemini-2.5-pro*) printf %s {gone} >&2; exit 1;; esac\n'
    cli.program.write_text(cli.program.read_text().replace("\n", refusal, 1))
    cli.plays(printed(CITED))
    text = old.text("ask-gemini", prompt="Why?", model="gemini-2.5-pro")
    assert text.startswith("⚠️ gemini-cli:gemini-2.5-pro was given up, and gemini-cli:current answered.")
    monkeypatch.setenv("WIDEREAD_MODELS", "gemini-cli:gemini-2.5-pro,gemini-cli:current")
    assert "was not tried again" in warnings_in(old.text("ask-gemini", prompt="How?"))


@pytest.mark.parametrize("size", [120_000, 140_000])
def test_a_long_prompt_and_split_characters_with_only_gemini_installed(old, cli, size):
    cli.plays(printed("Größe 日本語 🙂"), bytewise=True)
    assert "Gemini response:\nGröße 日本語 🙂" in old.text("ask-gemini", prompt="word " * (size // 5))
    assert len(cli.runs[0]["stdin"]) > size


def test_a_huge_prompt_is_refused_and_a_huge_answer_is_paged(old, gemini):
    assert "200000" in old.error("ask-gemini", prompt="@src " + "x" * 5_000_000)["message"]
    assert gemini.requests == []
    gemini.replies("Some words here.\n\n" * 27_800)
    text = old.text("ask-gemini", prompt="Why?")
    following = json.loads(text.rpartition("Next: ")[2])
    assert len(text) < 21_000
    assert "Some words" in old.json("results", **following["arguments"])["reply"]


def test_an_empty_answer_is_an_error(old, gemini):
    gemini.replies("")
    assert old.error("ask-gemini", prompt="Why?")["type"] == "EMPTY_REPLY"


@pytest.mark.parametrize("ending", ["cancelled", "SIGTERM"])
@pytest.mark.posix
def test_the_program_does_not_outlive_its_call(old, cli, ending):
    cli.plays(helper=True, linger=True)
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    command, pipe = [COMMAND, "serve", "--tools", old.suite], subprocess.PIPE
    with subprocess.Popen(command, cwd=old.project.root, stdin=pipe, stdout=pipe, text=True) as server:

        def send(method, params, **extra):
            message = {"jsonrpc": "2.0", "method": method, "params": params, **extra}
            print(json.dumps(message), file=server.stdin, flush=True)

        send("initialize", hello, id=1)
        server.stdout.readline()
        send("notifications/initialized", {})
        send("tools/call", {"name": "ask-gemini", "arguments": {"prompt": "Why?"}}, id=2)
        cli.await_helper()
        if ending == "SIGTERM":
            server.terminate()
        else:
            send("notifications/cancelled", {"requestId": 2})
        cli.await_death()
        server.communicate(timeout=DEADLINE)


def test_with_no_model(old):
    text = old.text("ask-gemini", prompt="area", model="gemini-2.5-pro")
    assert text.count("No model was used") == 1
    assert "return w + h" in text
    assert old.error("ask-gemini", prompt="Fix it.", changeMode=True)["code"] == "UNAUTHORIZED"


def test_an_empty_folder_still_gets_an_answer(client_of, tmp_path, gemini):
    text = client_of(Project(tmp_path.resolve() / "empty"), "auto").text("ask-gemini", prompt="What is 2+2?")
    assert "No file was sent" in warnings_in(text)
    assert "Gemini response:\nAn answer." in text


def test_brainstorm(old, gemini):
    arguments = {
        "methodology": "scamper",
        "ideaCount": "7",
        "constraints": "no money",
        "includeAnalysis": False,
    }
    assert after_warnings(old.text("brainstorm", prompt="Grow.", **arguments)).startswith("An answer.")
    sent = gemini.requests[0].system + gemini.requests[0].user
    assert all(words in sent for words in ("SCAMPER", "7 numbered", "no money"))
    assert "feasibility" not in sent


def test_ping_and_help(old, client_of):
    assert [old.text("ping"), old.text("Ping", prompt="hi")] == ["Pong!", "hi"]
    assert "changeMode" in old.text("Help")
    ours = client_of(old.project, "auto")
    assert ours.json("ping")["message"] == "Pong!"


def test_the_old_prompts(old):
    prompts = old.session(lambda client: client.list_prompts()).prompts
    assert [prompt.name for prompt in prompts] == ["ask-gemini", "fetch-chunk", "brainstorm", "ping", "Help"]
    assert [argument.name for argument in prompts[1].arguments] == ["prompt"]
    got = old.session(lambda client: client.get_prompt("ask-gemini", {"prompt": "hi", "model": "m"}))
    assert got.messages[0].content.text == "Use the ask-gemini tool: hi (model: m)"


@pytest.mark.parametrize("suite", SUITES)
def test_a_suite_lists_its_own_names_with_flat_schemas(project, client_of, suite):
    tools = client_of(project, suite).session(lambda client: client.list_tools()).tools
    assert [tool.name for tool in tools] == [*(tool.name for tool in SUITES[suite]), "results"]
    for tool in tools:
        assert not any(word in to_json(tool.input_schema) for word in ("anyOf", "$ref", "$defs"))
        assert all(each["description"] and each["type"] for each in tool.input_schema["properties"].values())


def test_pins_decide_how_much_is_sent(old, gemini):
    old.project.write({f"m{n}.txt": f"word{n} and more\n" * 3000 for n in range(20)})
    for tool, prompt in [
        ("brainstorm", "Mail a@b.com"),
        ("brainstorm", "Improve @m1.txt"),
        ("ask-gemini", "Summarise @m1.txt"),
        ("ask-gemini", "Summarise @."),
    ]:
        text = old.text(tool, prompt=prompt)
    unpinned, ideas, one, everything = (request.size for request in gemini.requests)
    assert unpinned < 30_000 * 4 < min(ideas, one) <= max(ideas, one) < everything
    assert "21 files read, 21 sent" in text


def test_ideas_are_new_each_time_and_need_no_citation(old, gemini):
    gemini.replies("First.", "Second.")
    assert [old.text("brainstorm", prompt="Grow.").split()[0] for _ in range(2)] == ["First.", "Second."]


def test_file_is_text_in_a_question_and_never_fails_a_change(old, gemini):
    old.project.write({"../outside.txt": "atlantis"})
    prompt = f"See file:src/a.py and file:{old.project.root.parent / 'outside.txt'}"
    old.text("ask-gemini", prompt=prompt)
    assert "@src/a.py" not in gemini.requests[0].user
    assert "outside the root" in warnings_in(old.text("ask-gemini", prompt=prompt, changeMode=True))
    assert not any("atlantis" in request.user for request in gemini.requests)


@pytest.mark.parametrize("choice", ["gemini-mcp-tool,auto", "auto,gemini-mcp-tool"])
def test_the_suite_keeps_its_ping_beside_our_tools(project, client_of, choice):
    both = client_of(project, choice)
    assert both.text("ping") == "Pong!"
    assert "ping" in [prompt.name for prompt in both.session(lambda client: client.list_prompts()).prompts]
