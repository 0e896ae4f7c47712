"""The messages on standard input. The SDK's own reader has no bound, and may need a new thread at any time."""

import asyncio
import io
import logging
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import BinaryIO

import anyio

log = logging.getLogger(__name__)

_MOST_MESSAGE_BYTES = 64 * 1024 * 1024
# The SDK answers this with "Invalid request". To a line that is not JSON it says nothing.
_IN_PLACE_OF_TOO_MUCH = '{"id": null, "method": "too long"}\n'


@contextmanager
def incoming_messages() -> Iterator[anyio.AsyncFile[str]]:
    """Take over standard input and leave an empty one, so no plugin or child process can take a message."""
    wire = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        _make_standard_input(nothing.fileno())
    try:
        # It is never closed, as the thread may still be waiting on it.
        yield _Messages(os.fdopen(wire, "rb", closefd=False))
    finally:
        _make_standard_input(wire)


def _make_standard_input(descriptor: int) -> None:
    os.dup2(descriptor, 0)
    if sys.platform == "win32":
        from mcp.os.win32.utilities import rebind_std_handle_to_fd

        with suppress(OSError):
            rebind_std_handle_to_fd(0)


def _next_message(stream: BinaryIO) -> str:
    line = stream.readline(_MOST_MESSAGE_BYTES + 1)
    if len(line) <= _MOST_MESSAGE_BYTES:
        return line.decode("utf-8", "replace")
    log.warning("Refused a message of over %d MiB", _MOST_MESSAGE_BYTES >> 20)
    while line and not line.endswith(b"\n"):
        line = stream.readline(io.DEFAULT_BUFFER_SIZE)
    return _IN_PLACE_OF_TOO_MUCH


class _Messages(anyio.AsyncFile[str]):
    """The lines of standard input, read by one thread that lasts as long as the server."""

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__(io.StringIO())
        self._wanted: SimpleQueue[Future[str]] = SimpleQueue()
        threading.Thread(target=self._read, args=(stream,), daemon=True).start()

    async def readline(self) -> str:
        message: Future[str] = Future()
        self._wanted.put(message)
        return await asyncio.wrap_future(message)

    def _read(self, stream: BinaryIO) -> None:
        while (message := self._wanted.get()).set_running_or_notify_cancel():
            try:
                message.set_result(_next_message(stream))
            except (OSError, MemoryError) as error:
                message.set_exception(error)
