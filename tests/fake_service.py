"""What the loopback look-up services share: recording requests, and failing on demand."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FakeService:
    def __init__(self):
        self.requests = []
        """Each is a path and a decoded body."""
        self.fault = lambda path: None
        """May give (status, body) or (status, body, headers) in place of the real answer."""
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, path, body):
        raise NotImplementedError

    def hang(self, path):
        """A fault that never answers."""
        self.closing.wait(30)

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        self._respond(None)

    def do_POST(self):
        if data := self.rfile.read(int(self.headers["Content-Length"])):
            self._respond(json.loads(data) if "json" in self.headers["Content-Type"] else data)

    def _respond(self, body):
        service = self.server.service
        service.requests.append((self.path, body))
        status, reply, *headers = service.fault(self.path) or service.answer(self.path, body)
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
