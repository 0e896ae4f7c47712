"""Running a program so that nothing of it is left: no process, and nothing in its private folder.

No handler of ours runs if we are killed. So a supervisor, which is this file run as a script, starts the
program, and clears up when the program ends or the pipe from us closes. It has only the standard library.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

CANNOT_START = 127
_POLL_SECONDS = 0.02
_DRAIN_SECONDS = 2
# On Windows this keeps a child out of reach of the console's Ctrl-C, as a new session does elsewhere.
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Launch(NamedTuple):
    """A program to start, and the files to write for it. `cwd` and `files` are relative to its private folder."""

    command: Sequence[str]
    env: Mapping[str, str]
    cwd: str
    files: Mapping[str, str]


class Capture:
    """The output that has come from a pipe so far. Past `limit` bytes, the rest is dropped."""

    def __init__(self, pipe: IO[bytes], limit: int) -> None:
        self._data = bytearray()
        self._limit = limit
        self._reader = threading.Thread(target=self._read, args=(pipe,), daemon=True)
        self._reader.start()

    @property
    def text(self) -> str:
        return bytes(self._data).decode(errors="replace")

    @property
    def overflowed(self) -> bool:
        return len(self._data) > self._limit

    def drain(self) -> None:
        # A descendant that left the group can hold the pipe open for ever.
        self._reader.join(_DRAIN_SECONDS)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while piece := os.read(pipe.fileno(), 65_536):
                if not self.overflowed:
                    self._data += piece


class Running(NamedTuple):
    """A supervised program: its output so far, and a way to ask for its exit code."""

    stdout: Capture
    stderr: Capture
    exit_code: Callable[[], int | None]
    """None until the program has ended."""

    @property
    def overflowed(self) -> bool:
        return self.stdout.overflowed or self.stderr.overflowed


@contextmanager
def supervised(
    plan: Callable[[Path], Launch], stdin: bytes, *, max_stdout: int, max_stderr: int
) -> Iterator[Running]:
    """`plan` is given the private folder. After the block, the group is stopped and the output complete."""
    folder = Path(tempfile.mkdtemp(prefix="wideread-")).resolve()
    try:
        order = json.dumps([plan(folder), len(stdin)]).encode() + b"\n"
        supervisor = _start_supervisor(folder)
        assert supervisor.stdin and supervisor.stdout and supervisor.stderr  # noqa: PT018
        captures = Capture(supervisor.stdout, max_stdout), Capture(supervisor.stderr, max_stderr)
        try:
            with suppress(OSError):
                supervisor.stdin.writelines([order, stdin])
                supervisor.stdin.flush()
            yield Running(*captures, supervisor.poll)
        finally:
            _write_and_close(supervisor.stdin, b"")
            supervisor.wait()
            for capture in captures:
                capture.drain()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _start_supervisor(folder: Path) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, folder],
        cwd=folder.anchor,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # Whatever kills our group must miss it.
        start_new_session=True,
        creationflags=_NO_CONSOLE,
    )


def _write_and_close(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:
        pipe.write(data)


def _supervise(folder: Path) -> int:
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())

    def watch_parent() -> None:
        sys.stdin.buffer.read()
        stop.set()

    try:
        launch, stdin = _receive_order()
        child = _start_child(launch, folder)
        try:
            threading.Thread(target=watch_parent, daemon=True).start()
            threading.Thread(target=_write_and_close, args=(child.stdin, stdin), daemon=True).start()
            while child.poll() is None and not stop.is_set():
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
        finally:
            _kill_group(child)
        return child.returncode if child.returncode >= 0 else 128 - child.returncode
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr, flush=True)
        return CANNOT_START
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _receive_order() -> tuple[Launch, bytes]:
    fields, size = json.loads(sys.stdin.buffer.readline())
    stdin = sys.stdin.buffer.read(size)
    if len(stdin) < size:
        raise ValueError("The program's input was cut short.")
    return Launch(*fields), stdin


def _start_child(launch: Launch, folder: Path) -> "subprocess.Popen[bytes]":
    for name, text in launch.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    (folder / launch.cwd).mkdir(parents=True, exist_ok=True)
    return subprocess.Popen(
        launch.command, cwd=folder / launch.cwd, env=launch.env, stdin=subprocess.PIPE, start_new_session=True
    )


def _kill_group(child: "subprocess.Popen[bytes]") -> None:
    """Kill the program with no warning: all that it could tidy is in the folder that is about to go."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(child.pid, signal.SIGKILL)
        elif child.poll() is None:
            taskkill = Path(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
            subprocess.run([taskkill, "/F", "/T", "/PID", str(child.pid)], capture_output=True, check=False)
    child.kill()
    child.wait()


if __name__ == "__main__":
    # An orderly exit would abort on the lock of the thread that is still reading standard input.
    os._exit(_supervise(Path(sys.argv[1])))
