"""The least of an MCP client, so that its own cost is not measured."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


@contextmanager
def serving(
    command: list[str], folder: Path, variables: dict[str, str]
) -> Iterator[Callable[[str, dict], dict]]:
    """Start a server, and give a function that makes a request and returns its result."""
    environment = {
        "PATH": os.environ["PATH"],
        "WIDEREAD_OFFLINE": "1",
        "WIDEREAD_LOG_LEVEL": "warning",
        **variables,
    }
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True) as server:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def request(method: str, params: dict) -> dict:
            send(id=1, method=method, params=params)
            return next(each for each in map(json.loads, server.stdout) if "id" in each)["result"]

        request("initialize", _HELLO)
        send(method="notifications/initialized")
        yield request
