"""A loopback relay that adds a bearer token to each request, for a client that cannot send one."""

import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

_END_OF_REQUEST_LINE = b" HTTP/1.1\r\n"


@contextmanager
def bearer_relay(port, token):
    """Gives its own port. Every other byte is passed on unchanged, so the server sees the client's headers."""
    with_token = _END_OF_REQUEST_LINE + f"Authorization: Bearer {token}\r\n".encode()

    class Handler(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server:
                threading.Thread(target=_copy, args=(server, self.request, bytes), daemon=True).start()
                _copy(self.request, server, lambda data: data.replace(_END_OF_REQUEST_LINE, with_token))

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay.server_address[1]
        finally:
            relay.shutdown()


def _copy(source, destination, change):
    with suppress(OSError):
        while data := source.recv(65_536):
            destination.sendall(change(data))
        destination.shutdown(socket.SHUT_WR)
