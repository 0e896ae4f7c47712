"""A stand-in `gemini` program. Run as a script, this file plays the part that `FakeGeminiCli` wrote for it."""

import json
import os
import shlex
import socket
import subprocess
import sys
import threading
from pathlib import Path

DEADLINE = 60


def printed(text, output_tokens=20, **extra):
    stats = {"models": {"m": {"tokens": {"prompt": 100, "candidates": output_tokens, "thoughts": 3}}}}
    return json.dumps({"response": text, "stats": stats, **extra}, indent=2, ensure_ascii=False)


def events(*each):
    return "".join(json.dumps(event) + "\n" for event in each)


def complaint(message, code, before=""):
    """Standard error after a failed request."""
    report = {"session_id": "s", "error": {"type": "Error", "message": message, "code": code}}
    return f"Warning: no colours.\n{before}\n    at run (gemini.js:429:1)\n{json.dumps(report, indent=2)}\n"


class FakeGeminiCli:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.program = folder / "gemini"
        command = shlex.join([sys.executable, "-I", "-S", __file__, str(folder)])
        self.program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        self.program.chmod(0o755)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(DEADLINE)
        self.plays(printed("An answer."))

    def plays(self, stdout="", stderr="", code=0, **manner):
        """`helper` starts a child that never ends. `linger` then never ends either. `endless` names a stream."""
        part = {"stdout": stdout, "stderr": stderr, "code": code, "port": self._listener.getsockname()[1]}
        (self.folder / "part.json").write_text(json.dumps(part | manner))

    @property
    def runs(self):
        log = self.folder / "runs.jsonl"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    def await_helper(self):
        self._connection, _ = self._listener.accept()

    def await_death(self):
        """The program and its helper share one connection, which closes when both are gone."""
        with self._connection as connection:
            connection.settimeout(DEADLINE)
            assert connection.recv(1) == b""

    def close(self):
        self._listener.close()


def _record(folder, arguments):
    home, prompt = Path(os.environ["GEMINI_CLI_HOME"]), sys.stdin.buffer.read()
    run = {
        "arguments": arguments,
        "stdin": prompt.decode(),
        "env": dict(os.environ),
        "in_cwd": os.listdir(),
        "home_mode": home.stat().st_mode & 0o777,
        "files": {
            str(path.relative_to(home)): path.read_text() for path in home.rglob("*") if path.is_file()
        },
    }
    with (folder / "runs.jsonl").open("a") as log:
        print(json.dumps(run), file=log)
    Path(os.environ["TMPDIR"], "gemini-client-error.json").write_bytes(prompt)


def _play(part):
    settings = json.loads(Path(os.environ["GEMINI_CLI_HOME"], ".gemini/settings.json").read_text())
    if not settings["tools"]["core"]:
        part = {"stdout": "", "stderr": complaint("tools[0] declares no function.", 400), "code": 400 % 256}
    if part.get("helper"):
        connection = socket.create_connection(("127.0.0.1", part["port"])).detach()
        subprocess.Popen(["sleep", str(2 * DEADLINE)], pass_fds=[connection])
    for descriptor, text in ((1, part["stdout"]), (2, part["stderr"])):
        data, step = text.encode(), 1 if part.get("bytewise") else 4096
        for start in range(0, len(data), step):
            os.write(descriptor, data[start : start + step])
    while stream := part.get("endless"):
        getattr(sys, stream).write("{" * 65_536)
    if part.get("linger"):
        threading.Event().wait(2 * DEADLINE)
    return part["code"]


if __name__ == "__main__":
    _record(Path(sys.argv[1]), sys.argv[2:])
    sys.exit(_play(json.loads(Path(sys.argv[1], "part.json").read_text())))
