"""A proxy on loopback that speaks SOCKS5 and HTTP, and connects only to loopback."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class FakeProxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.reached = set()
        """The URL of each server that it was asked for."""
        self.garbage = None
        """If set, all that it sends before it hangs up."""
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            opening = self.request.recv(65536)
            if self.server.garbage is not None:
                self.request.sendall(self.server.garbage)
            elif opening.startswith(b"\5"):
                self._relay(self._socks_port(has_password=2 in opening[2:]), b"")
            else:
                method, url, rest = opening.split(b" ", 2)
                self._relay(urlsplit(url).port, b" ".join([method, b"/" + url.split(b"/", 3)[3], rest]))

    def _socks_port(self, has_password):
        self.request.sendall(b"\5\2" if has_password else b"\5\0")
        if has_password:
            self.request.recv(1024)
            self.request.sendall(b"\1\0")
        port = int.from_bytes(self.request.recv(1024)[-2:])
        self.request.sendall(b"\5\0\0\1" + bytes(6))
        return port

    def _relay(self, port, opening):
        self.server.reached.add(f"http://127.0.0.1:{port}")
        with socket.create_connection(("127.0.0.1", port)) as service:
            service.sendall(opening)
            other_end = {service: self.request, self.request: service}
            while True:
                for end in select.select(list(other_end), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    other_end[end].sendall(data)
