"""The Streamable HTTP transport, for both protocol eras."""

import errno
import shlex
import socket
import sys
from pathlib import Path
from types import FrameType
from typing import Any

import anyio
import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import printable
from wideread.server.http_guard import HttpGuard, without_brackets

PATH = "/mcp"
MAX_BODY_BYTES = 4 * 1024 * 1024
_STOP_SECONDS = 2


async def serve_http(
    server: Server[Any], host: str, port: int, token: str | None, token_file: Path | None = None
) -> None:
    """Serve until SIGINT or SIGTERM, and then return, so that the caller can clean up.

    Without a `token` it refuses to start. `token_file` is where the token is kept, unless the user set it.
    """
    host = without_brackets(host)
    _check_address(host, port)
    token = _checked_token(token, host)
    app = server.streamable_http_app(
        streamable_http_path=PATH,
        max_request_body_size=MAX_BODY_BYTES,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),  # Guard does it
    )
    with _listen(host, port) as listener:
        name = f"[{host}]" if ":" in host else host
        url = f"http://{name}:{listener.getsockname()[1]}{PATH}"
        async with server.session_manager.run():
            await _WebServer(HttpGuard(app, host, token), _greeting(url, token_file)).serve_on(listener)


def _greeting(url: str, token_file: Path | None) -> str:
    """Say where the token is, but never show it, as standard error often goes to a log."""
    if token_file:
        source, value = f"the token in {token_file}", f"$(cat {shlex.quote(str(token_file))})"
    else:
        source, value = "the token that you set (WIDEREAD_HTTP_TOKEN, or http_token in config.toml)", "TOKEN"
    return printable(
        f"Listening on {url}\n"
        f"A client must send {source} with every request, in this header:\n"
        f"  Authorization: Bearer {value}"
    )


def _check_address(host: str, port: int) -> None:
    if not host.strip():
        raise WidereadError(
            Cause.INVALID_ARGUMENT, "--host is blank.", suggestion="Leave it out to listen on 127.0.0.1."
        )
    if not 0 <= port <= 65535:
        raise WidereadError(Cause.INVALID_ARGUMENT, f"--port must be from 0 to 65535, not {port}.")


def _checked_token(token: str | None, host: str) -> str:
    token = (token or "").strip()
    if not token:
        raise WidereadError(
            Cause.INVALID_SETTING,
            f"To serve on {host!r}, WIDEREAD_HTTP_TOKEN must be set, and not blank.",
            suggestion="Set it to a long random string, or leave out --host to serve this machine only.",
        )
    if not (token.isascii() and token.isprintable()):
        raise WidereadError(
            Cause.INVALID_SETTING, "WIDEREAD_HTTP_TOKEN must be printable ASCII, as it is sent in a header."
        )
    return token


def _listen(host: str, port: int) -> socket.socket:
    # Tools may write on `localhost`, so no resolver may have a say in where it is.
    name = "127.0.0.1" if host.lower() == "localhost" else host
    try:
        family, _, _, _, address = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(host, port, error) from None
    # asyncio sets this only on sockets of its own making. Without it, a reply can lag by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _cannot_listen(host: str, port: int, error: OSError | UnicodeError) -> WidereadError:
    other_port = "Choose another --port; 0 takes any free one."
    other_host = "Give --host an address or name of this machine, with no scheme or port."
    if isinstance(error, socket.gaierror | UnicodeError):
        reason, suggestion = "no such host is known", other_host
    else:
        reason, suggestion = {
            errno.EADDRINUSE: ("the port is in use", other_port),
            errno.EACCES: ("this user may not open the port", other_port),
            errno.EADDRNOTAVAIL: ("this machine has no such address", other_host),
        }.get(error.errno or 0, (str(error), other_host))
    return WidereadError(
        Cause.INVALID_ARGUMENT, f"Cannot listen on {host!r}, port {port}: {reason}.", suggestion=suggestion
    )


class _WebServer(uvicorn.Server):
    """uvicorn's server, changed to greet once it listens and to stop without waiting for its clients."""

    def __init__(self, app: ASGIApp, greeting: str) -> None:
        config = uvicorn.Config(
            app,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        super().__init__(config)
        self._greeting = greeting

    async def serve_on(self, listener: socket.socket) -> None:
        try:
            await self.serve([listener])
        except anyio.get_cancelled_exc_class():
            if self.started:
                with anyio.CancelScope(shield=True):
                    await self.shutdown([listener])
            raise

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # Only now, so that whoever waits for these lines can connect, or send a signal, at once.
        print(self._greeting, file=sys.stderr, flush=True)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """uvicorn's own raises the signal again at the end, which would kill us before any clean-up."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A stream may stay open for ever, and a call for many minutes, so neither is waited for.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)
