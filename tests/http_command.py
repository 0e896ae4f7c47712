"""The real `wideread serve --http`, on a free port."""

import os
import re
import shlex
import subprocess
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests import processes

LISTENING = re.compile(r"^Listening on http://(\S+):(\d+)/mcp\n", re.MULTILINE)
_TOKEN_FILE = re.compile(r"^  Authorization: Bearer \$\(cat (.+)\)$", re.MULTILINE)


@dataclass
class Served:
    process: subprocess.Popen
    log: Path
    port: int

    @property
    def url(self):
        """Always loopback, whatever the server listens on."""
        return f"http://127.0.0.1:{self.port}/mcp"

    @property
    def said(self):
        return self.log.read_text(encoding="utf-8")

    @property
    def token(self):
        """The kept token, found as the server's first words tell a user to."""
        (file,) = shlex.split(_TOKEN_FILE.search(self.said)[1])
        return Path(file).read_text(encoding="ascii").strip()


@contextmanager
def http_command(root, *arguments, env=None):
    command = ["serve", "--http", "--port", "0", *arguments]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Path(folder, "log").open("wb") as log,
        open(os.devnull, "rb") as null,
        processes.start(command, cwd=root, env=env, stdin=null, stdout=log, stderr=log) as process,
    ):
        try:
            yield Served(process, Path(log.name), _announced_port(process, Path(log.name)))
        finally:
            process.kill()


@asynccontextmanager
async def connected(url, token, mode="auto", **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as web,
        Client(streamable_http_client(url, http_client=web), mode=mode, **options) as client,
    ):
        yield client


def _announced_port(process, log):
    deadline = time.monotonic() + 60
    while not (match := LISTENING.search(said := log.read_text(encoding="utf-8"))):
        assert process.poll() is None, f"The server ended:\n{said}"
        assert time.monotonic() < deadline, f"The server did not start:\n{said}"
        time.sleep(0.01)
    return int(match[2])
