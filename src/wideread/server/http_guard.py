"""Who may talk to the HTTP server: the Host, Origin and token checks, and the file that keeps the token.

The SDK's own checks take a fixed list of names, which cannot describe a server on every address.
"""

import hmac
import os
import re
import secrets
import socket
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

from mcp.types import INVALID_REQUEST
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.settings.fields import token_in
from wideread.store.database import create_privately, store_errors
from wideread.store.locks import Lock

_AUTHORITY = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9._-]+)(?::[0-9]{1,5})?")
_SEND_THE_TOKEN = (
    "Send the server's token in the header `Authorization: Bearer TOKEN`. It is the server's "
    "WIDEREAD_HTTP_TOKEN, or else is in the file that the server named when it started."
)
_OTHERS_RIGHTS = stat.S_IRWXG | stat.S_IRWXO


def is_loopback(host: str) -> bool:
    """Judge a host by its spelling alone, since a name may resolve to something else the next time."""
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def without_brackets(host: str) -> str:
    return host[1:-1] if host.startswith("[") and host.endswith("]") else host


@dataclass(frozen=True)
class HttpGuard:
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


def kept_token(file: Path) -> str:
    """Return the token in `file`, after making one if the file is missing or empty."""
    # Servers that start together must all end up with the token that is in the file.
    lock, progress = Lock(file.parent, file.name), Progress()
    while not lock.acquire():
        progress.pause()
    try:
        with store_errors(file):
            if _is_missing_or_empty(file):
                _make(file)
            return _checked(file)
    finally:
        lock.release()


def _is_missing_or_empty(file: Path) -> bool:
    return not os.path.lexists(file) or (file.is_file() and not file.read_bytes().strip())


def _make(file: Path) -> None:
    # An empty file is not reused: somebody else may have it open.
    file.unlink(missing_ok=True)
    create_privately(file)
    _require_private(file)
    file.write_text(f"{secrets.token_hex(32)}\n", encoding="ascii", newline="")


def _checked(file: Path) -> str:
    _require_private(file)
    if not (token := token_in(file)):
        raise _unusable(file, "is damaged: it must hold one word of 32 to 1,024 ASCII characters")
    return token


def _require_private(file: Path) -> None:
    status = file.lstat()
    if not stat.S_ISREG(status.st_mode):
        raise _unusable(file, "is not an ordinary file")
    # Windows has no such modes. There the file has the rights of its folder.
    if os.name == "posix" and status.st_uid != os.geteuid():
        raise _unusable(file, "belongs to another user")
    if os.name == "posix" and status.st_mode & _OTHERS_RIGHTS:
        mode = stat.S_IMODE(status.st_mode)
        raise _unusable(file, f"has mode {mode:o}, not 600, so other users may know the token")


def _unusable(file: Path, problem: str) -> WidereadError:
    return WidereadError(
        Cause.INVALID_SETTING,
        f"The token file {file} {problem}.",
        suggestion="Delete it to have a new token made, and give that to your clients. Or set WIDEREAD_HTTP_TOKEN.",
    )
