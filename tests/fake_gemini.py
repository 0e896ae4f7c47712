"""A loopback server that speaks the Gemini API's wire format, with scripted replies."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    path: str
    headers: dict
    body: dict

    @property
    def model(self):
        return self.path.split("/models/")[1].split(":")[0]

    @property
    def system(self):
        return self.body["systemInstruction"]["parts"][0]["text"]

    @property
    def user(self):
        return self.body["contents"][0]["parts"][0]["text"]

    @property
    def size(self):
        return len((self.system + self.user).encode())


@dataclass
class Response:
    status: int | None = 200
    """With None, not even the headers are sent."""
    body: bytes = b""
    stall: bool = False
    """Send the body, then hold the connection open until the client closes it."""
    trickle: bytes = b""
    """Send the body, then this again and again until the client closes the connection."""


def stream(*chunks, stall=False):
    return Response(200, "".join(f"data: {json.dumps(chunk)}\r\n\r\n" for chunk in chunks).encode(), stall)


def chunk(text=None, finish=None, **extra):
    content = {} if text is None else {"content": {"role": "model", "parts": [{"text": text}]}}
    return {"candidates": [content | ({"finishReason": finish} if finish else {})], **extra}


def answer(text):
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "thoughtsTokenCount": 3}
    half = len(text) // 2
    return stream(chunk(text[:half]), chunk(text[half:], "STOP", usageMetadata=usage))


def failure(status, message, *details):
    typed = [{"@type": f"type.googleapis.com/google.rpc.{kind}", **fields} for kind, fields in details]
    return Response(
        status, json.dumps({"error": {"code": status, "message": message, "details": typed}}).encode()
    )


def quota(
    *quota_ids, value="10", delay="35s", message="You exceeded your quota. Check your billing details."
):
    violations = [{"quotaId": quota_id, "quotaValue": value} for quota_id in quota_ids]
    return failure(
        429, message, ("RetryInfo", {"retryDelay": delay}), ("QuotaFailure", {"violations": violations})
    )


def paused(text, token):
    """`token` is in base 64."""
    (candidate,) = chunk(text, "CONTINUATION")["candidates"]
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 23}
    return stream({"candidates": [candidate | {"continuationToken": token}], "usageMetadata": usage})


def hold(handler, response):
    """Keep the connection of a request open, if the response says so."""
    while response.trickle:
        handler.wfile.write(response.trickle)
        time.sleep(0.02)
    if response.stall:
        handler.connection.settimeout(60)
        handler.rfile.read(1)


class FakeGemini(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.lookups = [], []
        self.window = 1_048_576
        self.arrived, self.hung_up = threading.Event(), threading.Event()
        self._script = ["An answer."]
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def replies(self, *script):
        """Each is text, a Response, or a function from the request to either. The last one repeats."""
        self._script = list(script)

    def respond_to(self, received):
        with self._lock:
            self.requests.append(received)
            if not all(any(tool.values()) for tool in received.body.get("tools", [])):
                return failure(400, "tools[0] declares no function.")
            step = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        self.arrived.set()
        step = step(received) if callable(step) else step
        return answer(step) if isinstance(step, str) else step

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.lookups.append(self.path)
        self.send_response(200 if self.server.window else 404)
        self.end_headers()
        self.wfile.write(
            json.dumps({"inputTokenLimit": self.server.window, "outputTokenLimit": 65_536}).encode()
        )

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.respond_to(Received(self.path, headers, body))
        with suppress(OSError):
            if response.status:
                self.send_response(response.status)
                self.send_header(
                    "Content-Type", "text/event-stream" if response.status == 200 else "application/json"
                )
                self.end_headers()
            self.wfile.write(response.body)
            hold(self, response)
        if response.stall:
            self.server.hung_up.set()

    def log_message(self, *_):
        pass
