"""Running wideread in a process of its own, without waiting a second for its imports and secret rules.

On Linux the process is forked from one that has loaded them. Elsewhere that is unsafe, and Python starts anew.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import chdir, suppress
from multiprocessing import connection, get_context, reduction
from pathlib import Path
from tempfile import TemporaryFile

WIDEREAD = "from wideread.cli.main import main; main()"
# Starting one process collects the statuses of the others, and a status can be read only once.
_statuses = threading.Lock()


def start(arguments, *, cwd, stdin, stdout, stderr, env=None, program=WIDEREAD):
    """As `Popen` of `python -c program`. The three streams are open files."""
    if sys.platform != "linux":
        command = [sys.executable, "-P", "-c", program, *arguments]
        return subprocess.Popen(command, cwd=cwd, stdin=stdin, stdout=stdout, stderr=stderr, env=env)
    streams = [_Descriptor(stream.fileno()) for stream in (stdin, stdout, stderr)]
    return _Forked(program, list(map(str, arguments)), cwd, dict(os.environ if env is None else env), streams)


def run(arguments, *, input=b"", text=True, timeout=120, **options):  # noqa: A002 - as `subprocess.run` names it
    """As `subprocess.run`, with the output captured."""
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(input.encode() if isinstance(input, str) else input)
        stdin.seek(0)
        with start(arguments, stdin=stdin, stdout=stdout, stderr=stderr, **options) as process:
            try:
                status = process.wait(timeout)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, status, _read(stdout, text), _read(stderr, text))


def _read(file, text):
    file.seek(0)
    return file.read().decode().replace("\r\n", "\n") if text else file.read()


class _Descriptor:
    """A file descriptor that arrives in the new process as a copy."""

    def __init__(self, number):
        self.number = number

    def __reduce__(self):
        copy = reduction.DupFd(self.number)
        return type(copy).detach, (copy,)


class _Forked:
    """What the tests use of a `Popen`."""

    def __init__(self, *setting):
        context = get_context("forkserver")
        context.set_forkserver_preload(["tests.preloaded"])
        self._process = context.Process(target=_become, args=setting)
        # The first start finds that module through the working directory.
        with _statuses, chdir(Path(__file__).parents[1]):
            self._process.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()

    def poll(self):
        with _statuses:
            return self._process.exitcode

    def wait(self, timeout=None):
        if not connection.wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired("wideread", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _become(program, arguments, folder, environment, streams):
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for stream in set(streams):
        os.close(stream)
    sys.stdin, sys.stdout, sys.stderr = (
        open(number, mode, closefd=False)  # noqa: SIM115 - they last as long as the process
        for number, mode in enumerate("rww")
    )
    sys.stderr.reconfigure(line_buffering=True)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = ["wideread", *arguments]
    # A shell has a job in the background ignore it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    exec(program, {"__name__": "__main__"})
