import os
from contextlib import suppress

import pytest

from tests import processes


def on_terminal(project, *arguments):
    if os.name == "nt":
        pytest.skip("Needs a POSIX terminal.")
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    output = b""
    with (
        open(os.devnull, "rb") as null,
        open(theirs, "wb") as screen,
        processes.start(
            arguments, cwd=project.root, stdin=null, stdout=screen, stderr=screen, env=environment
        ),
    ):
        screen.close()
        with suppress(OSError):
            while data := os.read(ours, 65536):
                output += data
    os.close(ours)
    return output.decode()
