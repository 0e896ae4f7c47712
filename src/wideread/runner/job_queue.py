"""The queue that decides which jobs may run, and the errors for when it or the system has no room."""

import threading
from itertools import count

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import counted

Ticket = tuple[int, int]

_RANKS = {"high": 0, "normal": 1, "low": 2}


class JobQueue:
    """The jobs that are running, and those that wait for their turn."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._numbers = count()
        self._waiting: set[Ticket] = set()
        self._running: set[Ticket] = set()
        self._max_running = 1

    def join(self, priority: str, max_running: int, max_waiting: int) -> Ticket:
        with self._lock:
            self._max_running = max_running
            if len(self._running) >= max_running and len(self._waiting) >= max_waiting:
                running, waiting = len(self._running), len(self._waiting)
                raise WidereadError(
                    Cause.QUEUE_FULL,
                    f"{counted(running, 'job')} {_is_or_are(running)} running and "
                    f"{waiting} {_is_or_are(waiting)} waiting, which is the limit.",
                    suggestion="Wait for one to end, cancel one with results, or raise WIDEREAD_MAX_QUEUED_JOBS.",
                    recoverable=True,
                    retry_after=30,
                )
            ticket = (_RANKS[priority], next(self._numbers))
            self._waiting.add(ticket)
            self._promote()
            return ticket

    def is_running(self, ticket: Ticket) -> bool:
        return ticket in self._running

    def ahead_of(self, ticket: Ticket) -> int:
        with self._lock:
            return sum(other < ticket for other in self._waiting)

    def leave(self, ticket: Ticket) -> None:
        with self._lock:
            self._waiting.discard(ticket)
            self._running.discard(ticket)
            self._promote()

    def _promote(self) -> None:
        while self._waiting and len(self._running) < self._max_running:
            first = min(self._waiting)
            self._waiting.remove(first)
            self._running.add(first)


def _is_or_are(number: int) -> str:
    return "is" if number == 1 else "are"


def is_refused_thread(error: BaseException) -> bool:
    """Python gives this failure no type of its own."""
    return isinstance(error, RuntimeError) and "can't start new thread" in str(error)


def out_of_threads() -> WidereadError:
    return WidereadError(
        Cause.QUEUE_FULL,
        "The system refused another thread: this process is at its limit of memory or of threads.",
        suggestion="Wait for other calls to end, lower WIDEREAD_MAX_JOBS, or raise the system's limit.",
        recoverable=True,
        retry_after=30,
    )
