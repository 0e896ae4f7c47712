"""Who may talk to the HTTP server: the Host, Origin and token checks, and the file that keeps the token.

The SDK's own checks take a fixed list of names, which cannot describe a server on every address.
"""

import hmac
import re
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address

from mcp.types import INVALID_REQUEST
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

_AUTHORITY = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9._-]+)(?::[0-9]{1,5})?")
_SEND_THE_TOKEN = (
    "Send the server's token in the header `Authorization: Bearer TOKEN`. It is the server's "
    "WIDEREAD_HTTP_TOKEN, or else is in the file that the server named when it started."
)


def is_loopback(host: str) -> bool:
    """Judge a host by its spelling alone, since a name may resolve to something else the next time."""
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def without_brackets(host: str) -> str:
    return host[1:-1] if host.startswith("[") and host.endswith("]") else host


@dataclass(frozen=True)
class Guard:
    """Lets a request through to `app`, or refuses it before its body is read."""

    app: ASGIApp
    host: str
    token: str = field(repr=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._refusal(Headers(scope=scope)) or self.app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> Response | None:
        # A repeated header is joined, and so matches nothing.
        authority, origin, authorization = (
            ", ".join(headers.getlist(name)) for name in ("host", "origin", "authorization")
        )
        if not self._answers_to(_name_in(authority)):
            return _error(421, "The Host header does not name this server. Use its address in the URL.")
        if "origin" in headers and not _is_own_origin(origin, authority):
            return _error(403, "The Origin header names another site, which may not call this server.")
        if not _bears(authorization, self.token):
            challenge = 'Bearer realm="wideread"' + (', error="invalid_token"' if authorization else "")
            return _error(401, _SEND_THE_TOKEN, {"WWW-Authenticate": challenge})
        return None

    def _answers_to(self, name: str) -> bool:
        if is_loopback(name):
            return True
        if is_loopback(self.host) or not name:
            return False
        # DNS rebinding needs a name. Any address will do, as a forwarded port is reached by one not ours.
        return _address(name) is not None or name in (self.host.lower(), socket.gethostname().lower())


def _address(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        address = ip_address(without_brackets(host))
        return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
    return None


def _name_in(authority: str) -> str:
    """The HOST of HOST[:PORT], or nothing if it is malformed."""
    match = _AUTHORITY.fullmatch(authority.lower())
    return match[1] if match else ""


def _is_own_origin(origin: str, authority: str) -> bool:
    scheme, _, site = origin.lower().partition("://")
    return scheme in ("http", "https") and (site == authority.lower() or is_loopback(_name_in(site)))


def _bears(authorization: str, token: str) -> bool:
    scheme, _, given = authorization.partition(" ")
    return hmac.compare_digest(given.strip(" ").encode(), token.encode()) and scheme.lower() == "bearer"


def _error(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    body = {"jsonrpc": "2.0", "id": None, "error": {"code": INVALID_REQUEST, "message": message}}
    return JSONResponse(body, status, headers)
