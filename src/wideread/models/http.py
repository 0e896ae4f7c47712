"""Making an HTTP request that a deadline or a cancellation really ends, and whose reply cannot be endless."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import httpx2

from wideread.domain.errors import WidereadError
from wideread.domain.progress import Progress
from wideread.models import failures
from wideread.models.connection import open_client

T = TypeVar("T")
Exchange = Callable[[httpx2.AsyncClient], Awaitable[T]]

_POLL_SECONDS = 0.05
_CONNECT_SECONDS = 20
_LOOKUP_SECONDS = 5
_LOOKUP_BYTES = 16 * 1024 * 1024


def run(exchange: Exchange[T], model: str, progress: Progress, max_bytes: int) -> T:
    """A socket's own timeout is not enough: a reply that trickles in would never trip it."""

    async def bound(response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _BoundedStream(response.stream, max_bytes, model)

    async def supervise() -> T:
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        async with open_client(timeout=timeout, event_hooks={"response": [bound]}) as client:
            task = asyncio.ensure_future(exchange(client))
            try:
                while not task.done():
                    progress.check()
                    await asyncio.wait([task], timeout=_POLL_SECONDS)
            finally:
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)
            return task.result()

    return asyncio.run(supervise())


def look_up(exchange: Exchange[T], model: str, progress: Progress) -> T | None:
    """For what we can do without: None if it fails or is slow."""
    try:
        return run(exchange, model, progress.within(_LOOKUP_SECONDS), _LOOKUP_BYTES)
    except (WidereadError, httpx2.HTTPError, ValueError, TypeError, LookupError, AttributeError):
        return None


class _BoundedStream(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, max_bytes: int, model: str) -> None:
        self._stream, self._left, self._model = stream, max_bytes, model

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self._stream:
            self._left -= len(piece)
            if self._left < 0:
                raise failures.endless(self._model)
            yield piece

    async def aclose(self) -> None:
        await self._stream.aclose()
