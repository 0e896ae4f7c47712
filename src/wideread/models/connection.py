"""The HTTP client for models and look-ups, which goes by the user's proxy and certificate variables."""

import os
import re
import ssl
from functools import cache
from typing import Any
from urllib.request import getproxies

import httpx2
from socksio import SOCKSError

from wideread.domain.errors import Cause, WidereadError


def open_client(**options: Any) -> httpx2.AsyncClient:
    """`options` are those of the library's client. A variable that cannot be used is an error that names it."""
    proxies = getproxies()
    for scheme in ("https", "http", "all") if proxies.get("no") != "*" else ():
        if scheme in proxies and not _is_proxy_address(proxies[scheme]):
            raise _not_a_proxy(scheme)
    return _Client(verify=tls(), **options)


@cache
def tls() -> ssl.SSLContext:
    """Shared, as reading the trusted certificates takes longer than the rest of a request's set-up."""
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
