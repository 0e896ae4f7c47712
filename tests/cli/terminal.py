import os
import subprocess
from contextlib import suppress

import pytest

from tests.project import COMMAND


def on_terminal(project, *arguments):
    if os.name == "nt":
        pytest.skip("Needs a POSIX terminal.")
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    output = b""
    with subprocess.Popen(
        [COMMAND, *arguments], cwd=project.root, stdout=theirs, stderr=theirs, env=environment
    ):
        os.close(theirs)
        with suppress(OSError):
            while data := os.read(ours, 65536):
                output += data
    os.close(ours)
    return output.decode()
