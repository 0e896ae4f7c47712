import json
import os
import signal
import subprocess

import pytest

from tests import processes
from tests.cli.terminal import on_terminal
from tests.fake_gemini import chunk, failure, stream
from tests.project import COMMAND

ROUTE = "app/(shop)/[id]/__page__.tsx"


@pytest.fixture
def shop(project):
    return project.write({ROUTE: "// \x1b]0;title\x07\nexport function checkout() {}\n"})


def test_ask_in_a_pipe_is_plain_text_with_a_receipt(shop, gemini):
    gemini.replies(f'It is here <cite path="{ROUTE}">function checkout()</cite>.')
    done = shop.installed("ask", "Where is checkout?")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(
        f"It is here `{ROUTE}:2`.\n\nCitations: 1 verified.\n\ngemini-4-hydrogen · 1 request"
    )
    assert shop.cli("results", done.stdout.split()[-1]).stdout == done.stdout


def test_without_a_model_the_answer_is_passages(shop):
    result = json.loads(shop.cli("ask", "-", "--json", input="checkout").stdout)
    assert f"`{ROUTE}:1-2`" in result["answer"]
    assert [(each["path"], each["status"]) for each in result["citations"]] == [(ROUTE, "excerpt")]


def test_a_terminal_gets_progress_and_the_text_unchanged(shop, gemini):
    gemini.replies(f'List<T> [bold]x[/bold] &#27;[2J \x1b[2J <cite path="{ROUTE}">checkout</cite>')
    shown = on_terminal(shop, "ask", "q")
    for text in ("Waiting for gemini-4-hydrogen", "List<T> [bold]x[/bold]", f"{ROUTE}:2"):
        assert text in shown
    assert "\x1b[2J" not in shown


@pytest.mark.parametrize("arguments", [("locate", "checkout"), ("locate", "checkout", "--json"), ("pack",)])
def test_a_file_cannot_send_codes_to_the_terminal(shop, arguments):
    shown = on_terminal(shop, *arguments)
    assert "]0;title" in shown
    assert "\x1b]0;" not in shown


def test_call_takes_json_and_gives_json(shop):
    for done in (
        shop.command("call", "ping", '{"prompt": "é"}'),
        shop.command("call", "ping", "-", input='{"prompt": "é"}'),
    ):
        assert json.loads(done.stdout)["message"] == "é"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("call", "ping", "{"), "INVALID_ARGUMENT"),
        (("call", "ping", "[]"), "INVALID_ARGUMENT"),
        (("call", "nope"), "UNKNOWN_TOOL"),
        (("ask", "--json"), "INVALID_ARGUMENT"),
        (("ask", "q", "--budget", "x", "--json"), "INVALID_ARGUMENT"),
        (("ask", "q", "--json", "--target", "\udcff"), "INVALID_TARGET"),
        (("ping", "--json", "--root", "missing"), "INVALID_TARGET"),
    ],
)
def test_bad_input_exits_with_2(shop, arguments, cause):
    done = shop.cli(*arguments)
    assert (done.returncode, json.loads(done.stdout)["error"]["type"], done.stderr) == (2, cause, "")


def test_any_other_failure_exits_with_3_and_no_traceback(shop, gemini):
    gemini.replies(failure(400, "API key not valid.", ("ErrorInfo", {"reason": "API_KEY_INVALID"})))
    done = shop.cli("ask", "q")
    assert (done.returncode, done.stdout) == (3, "")
    assert done.stderr.startswith("Error (AUTH_INVALID): ")
    assert len(done.stderr.splitlines()) == 2


def test_pack_is_exact_in_any_locale_and_stops_quietly_when_its_reader_does(project):
    project.write({f"f{n}.txt": "日本語\n" * 20_000 for n in range(5)})
    assert project.installed(
        "pack", "--all", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    ).stdout == project.pack(all=True)
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "pack", "--all"], cwd=project.root, **piped) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["ping", "pack"])
def test_a_full_disk_under_the_output_is_one_sentence(project, command):
    project.write({"a.txt": "word " * 20_000})
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [COMMAND, command], cwd=project.root, stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (3, 1)


@pytest.mark.posix
def test_ctrl_c_hangs_up_on_the_model(shop, gemini, tmp_path):
    gemini.replies(stream(chunk("Half"), stall=True))
    with (
        open(os.devnull, "r+b") as null,
        (tmp_path / "log").open("wb") as log,
        processes.start(["ask", "q"], cwd=shop.root, stdin=null, stdout=null, stderr=log) as process,
    ):
        assert gemini.arrived.wait(60)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), (tmp_path / "log").read_bytes()) == (130, b"")
    assert gemini.hung_up.wait(10)


def test_help_describes_one_tool_or_all(project):
    assert [tool["name"] for tool in project.call("help", query="locate")["tools"]] == ["locate"]
    assert "`includePatterns` (array)" in project.command("help").stdout
    assert "--include-patterns" in project.command("ask", "--help").stdout


def test_a_switch_that_is_on_by_default_can_be_turned_off_and_choices_split_at_commas(project):
    project.write({"a.py": "x = 1\n"})
    usual, bare = (
        json.loads(project.command("analyze", "--json", *flags).stdout)
        for flags in ([], ["--no-include-metrics", "--focus", "quality,security"])
    )
    assert usual["metrics"]
    assert not bare.get("metrics")


def test_a_closed_pipe_does_not_hide_a_failure(project):
    project.write({"a.py": "import b\n", "b.py": "import a\n"})
    reading, writing = os.pipe()
    os.close(reading)
    command = [COMMAND, "map", "--fail-on", "low"]
    run = subprocess.run(command, cwd=project.root, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (run.returncode, b"Traceback" in run.stderr) == (1, False)
