"""Logs: one JSON object a line on standard error, each with its request's context.

Callers log counts, names and durations, never text from a file, a question or a reply.
"""

import getpass
import logging
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cache

from wideread.domain.text import to_json

_NO_REQUEST = {"requestId": None, "clientId": None, "operation": None}
_request: ContextVar[dict[str, str] | None] = ContextVar("request", default=None)


@contextmanager
def request_context(request_id: str, client_id: str, operation: str) -> Iterator[None]:
    token = _request.set({"requestId": request_id, "clientId": client_id, "operation": operation})
    try:
        yield
    finally:
        _request.reset(token)


def configure(level: str, scrub: Callable[[str], str]) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter(scrub))
    # Below WARNING, libraries log whole messages and requests.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("wideread").setLevel(level.upper())
    logging.captureWarnings(True)


class _JsonFormatter(logging.Formatter):
    """Writes a log record as one line of JSON, with its secrets masked."""

    def __init__(self, scrub: Callable[[str], str]) -> None:
        super().__init__()
        self._scrub = scrub

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("wideread")
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            # A library's arguments may quote a request or a reply, so only its template is kept.
            "message": self._scrub(record.getMessage() if ours else str(record.msg)),
            "userId": _user(),
            **(_request.get() or _NO_REQUEST),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message may quote its input, so only its type and frames are kept.
            frames = traceback.extract_tb(error.__traceback__)
            entry["exception"] = type(error).__name__
            entry["trace"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        return to_json(entry)


@cache
def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
