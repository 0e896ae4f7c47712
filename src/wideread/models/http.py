"""HTTP for models and look-ups. It obeys the proxy variables, ends on a deadline, and bounds every reply."""

import asyncio
import os
import re
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cache
from typing import Any, TypeVar
from urllib.request import getproxies

import httpx2
from socksio import SOCKSError

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.models import failures

T = TypeVar("T")
Exchange = Callable[[httpx2.AsyncClient], Awaitable[T]]

_POLL_SECONDS = 0.05
_CONNECT_SECONDS = 20
_LOOKUP_SECONDS = 5
_LOOKUP_BYTES = 16 * 1024 * 1024


def run(exchange: Exchange[T], model: str, progress: Progress, max_bytes: int) -> T:
    """Run an exchange until `progress` stops. A socket's timeout is not enough: a trickle would never trip it."""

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
    """Run an exchange that we can do without, and return None if it fails or is slow."""
    try:
        return run(exchange, model, progress.within(_LOOKUP_SECONDS), _LOOKUP_BYTES)
    except (WidereadError, httpx2.HTTPError, ValueError, TypeError, LookupError, AttributeError):
        return None


class _BoundedStream(httpx2.AsyncByteStream):
    """A response body that fails once it grows past a limit."""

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


def open_client(**options: Any) -> httpx2.AsyncClient:
    """Open a client with the library's `options`. A proxy variable that cannot be used is an error that names it."""
    proxies = getproxies()
    for scheme in ("https", "http", "all") if proxies.get("no") != "*" else ():
        if scheme in proxies and not _is_proxy_address(proxies[scheme]):
            raise _not_a_proxy(scheme)
    return _Client(verify=tls(), **options)


@cache
def tls() -> ssl.SSLContext:
    """Return the shared TLS context, as reading the certificates takes longer than the rest of a request's set-up."""
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        message = f"SSL_CERT_FILE does not name certificates that can be read: {error.strerror}."
        suggestion = "Set it to a file of PEM certificates, or unset it."
        raise WidereadError(Cause.INVALID_SETTING, message, suggestion=suggestion) from None


class _Client(httpx2.AsyncClient):
    """A client on which a SOCKS proxy's bad reply fails like any other proxy's. The library lets it escape."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        try:
            return await super().send(request, **options)
        except SOCKSError as error:
            raise httpx2.ProxyError("the proxy did not answer in SOCKS5") from error


def _is_proxy_address(address: str) -> bool:
    try:
        url = httpx2.Proxy(address if "://" in address else f"http://{address}").url
        # The library takes any host and port, and fails on them only when it connects.
        return bool(re.fullmatch(rb"[\w.:-]+", url.host.encode("idna"))) and 0 < (url.port or 1) < 65536
    except (ValueError, httpx2.InvalidURL):
        return False


def _not_a_proxy(scheme: str) -> WidereadError:
    """The address is not shown, as it may hold a password."""
    names = [name for name in os.environ if name.lower() == f"{scheme}_proxy"]
    # Lower case sorts last, and is the one that counts.
    name = max(names, default="The system's proxy setting")
    return WidereadError(
        Cause.INVALID_SETTING,
        f"{name} is not the address of an HTTP or SOCKS5 proxy.",
        suggestion="Write it as http://HOST:PORT or socks5://HOST:PORT, or unset it.",
    )
