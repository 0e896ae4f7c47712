"""Asks a JSON service many small questions, a few at a time and within a time limit, and caches the answers."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

import httpx2

from wideread import __version__
from wideread.domain.errors import WidereadError
from wideread.domain.fingerprint import fingerprint
from wideread.domain.progress import Progress
from wideread.domain.text import digest_of
from wideread.features.dependencies.lookups.pins import OFFLINE
from wideread.models.http import open_client
from wideread.settings import Settings
from wideread.store.database import Migrations, open_cache, transaction

log = logging.getLogger(__name__)

_MIGRATIONS: Migrations = {
    "answers": [
        "CREATE TABLE answers (key TEXT PRIMARY KEY, expires REAL NOT NULL, text TEXT NOT NULL)",
        "CREATE INDEX answers_by_expiry ON answers (expires)",
    ]
}


class AnswerCache:
    """The services' earlier answers, kept on disk. If the cache cannot be used, every look-up is a miss."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "lookups.db"

    def get(self, keys: Iterable[str]) -> dict[str, str]:
        query, now = "SELECT key, text FROM answers WHERE key = ? AND expires > ?", time.time()
        try:
            with open_cache(self._file, _MIGRATIONS) as db, transaction(db, write=False):
                return dict(row for key in keys for row in db.execute(query, (key, now)))
        except (sqlite3.Error, OSError) as error:
            log.warning("Cannot read the look-up cache: %s", error)
            return {}

    def put(self, answers: Iterable[tuple[str, str, float]]) -> None:
        """Store answers, each given as a key, a text, and the seconds for which it is valid."""
        now = time.time()
        try:
            with open_cache(self._file, _MIGRATIONS) as db, transaction(db):
                db.execute("DELETE FROM answers WHERE expires <= ?", (now,))
                rows = ((key, now + seconds, text) for key, text, seconds in answers)
                db.executemany("INSERT OR REPLACE INTO answers VALUES (?,?,?)", rows)
        except (sqlite3.Error, OSError) as error:
            log.warning("Cannot write to the look-up cache: %s", error)


@dataclass(frozen=True)
class ServiceLimits:
    """The limits on how hard and how long a service is tried."""

    at_once: int = 16
    total_seconds: float = 180
    connect_seconds: float = 4
    request_seconds: float = 45
    """OSV may take 35 seconds over a batch, even a small one."""
    first_wait: float = 0.5
    longest_wait: float = 60
    attempts: int = 3
    failures_in_a_row: int = 8
    reply_bytes: int = 32 * 1024 * 1024


LIMITS = ServiceLimits()
_POLL_SECONDS = 0.05


class Question(NamedTuple):
    """One request to a service, and how its reply is read and cached."""

    path: str
    read: Callable[[bytes], str]
    """Gives the part of a reply that is kept, or raises ValueError."""
    body: object = None
    keep_seconds: float = 0
    revision: str = ""
    """An answer that was kept under another revision is not used."""


class Failure(NamedTuple):
    """The reason why a question got no answer."""

    reason: str
    is_outage: bool = False
    retry_after: float | None = None
    """None if asking again would not help."""
    is_unknown: bool = False
    """Whether the service answered that it has no such thing."""


class Service:
    """One call's client of a service. Its time limit, and a decision to give up, hold across every `ask`."""

    def __init__(self, name: str, url: str, settings: Settings, progress: Progress, *, fresh: bool) -> None:
        self._name, self._url, self._progress, self._fresh = name, url.rstrip("/"), progress, fresh
        self._offline, self._cache = settings.offline, AnswerCache(settings.cache_dir)
        # Half of what the call has left, so that it can still report what was not checked.
        self._deadline = time.monotonic() + min(LIMITS.total_seconds, progress.seconds_left / 2)
        self._failures = 0
        self._given_up: Failure | None = None

    def ask(self, questions: Sequence[Question]) -> list[str | Failure]:
        if self._offline or not questions:
            return [Failure(OFFLINE)] * len(questions)
        keys = {
            at: digest_of(f"{fingerprint()} {self._url}{question.path} {question.revision}")
            for at, question in enumerate(questions)
            if question.keep_seconds
        }
        kept = {} if self._fresh else self._cache.get(keys.values())
        known = {at: kept[key] for at, key in keys.items() if key in kept}
        new: dict[int, str | Failure] = {}
        try:
            if waiting := [(at, question) for at, question in enumerate(questions) if at not in known]:
                asyncio.run(self._ask_all(waiting, new))
        finally:
            self._cache.put(
                (keys[at], answer, questions[at].keep_seconds)
                for at, answer in new.items()
                if at in keys and isinstance(answer, str)
            )
        answers = known | new
        unasked = self._given_up or Failure(f"the time allowed for {self._name} ran out")
        return [answers.get(at, unasked) for at in range(len(questions))]

    @property
    def _may_go_on(self) -> bool:
        return not self._given_up and time.monotonic() < self._deadline

    async def _ask_all(self, waiting: list[tuple[int, Question]], answers: dict[int, str | Failure]) -> None:
        self._progress.report(f"Asking {self._name}")
        try:
            timeout = httpx2.Timeout(None, connect=LIMITS.connect_seconds)
            client = open_client(timeout=timeout, headers={"User-Agent": f"wideread/{__version__}"})
        except WidereadError as error:
            self._given_up = Failure(error.message.removesuffix("."))
            return
        queue = iter(waiting)
        async with client:
            workers = [asyncio.create_task(self._work(client, queue, answers)) for _ in range(LIMITS.at_once)]
            try:
                while self._may_go_on and not all(worker.done() for worker in workers):
                    self._progress.check()
                    await asyncio.wait(workers, timeout=_POLL_SECONDS)
            finally:
                for worker in workers:
                    worker.cancel()
                endings = await asyncio.gather(*workers, return_exceptions=True)
        for ending in endings:
            if isinstance(ending, Exception):
                raise ending

    async def _work(
        self,
        client: httpx2.AsyncClient,
        queue: Iterator[tuple[int, Question]],
        answers: dict[int, str | Failure],
    ) -> None:
        for at, question in queue:
            if not self._may_go_on:
                return
            answer = answers[at] = await self._with_retries(client, question)
            if not (isinstance(answer, Failure) and answer.is_outage):
                self._failures = 0
                continue
            self._failures += 1
            if self._failures >= LIMITS.failures_in_a_row:
                self._given_up = answer

    async def _with_retries(self, client: httpx2.AsyncClient, question: Question) -> str | Failure:
        for attempt in range(LIMITS.attempts - 1):
            answer = await self._once(client, question)
            if (
                isinstance(answer, str)
                or answer.retry_after is None
                or answer.retry_after > LIMITS.longest_wait
            ):
                return answer
            await asyncio.sleep(max(answer.retry_after, LIMITS.first_wait * 2**attempt))
        return await self._once(client, question)

    async def _once(self, client: httpx2.AsyncClient, question: Question) -> str | Failure:
        method = "POST" if question.body else "GET"
        try:
            async with (
                asyncio.timeout(LIMITS.request_seconds),
                client.stream(method, self._url + question.path, json=question.body) as response,
            ):
                return await self._read(response, question)
        except (TimeoutError, httpx2.TimeoutException):
            return Failure(f"{self._name} did not answer in time", is_outage=True, retry_after=0)
        except httpx2.ProxyError:
            return Failure(f"the proxy did not connect to {self._name}", is_outage=True, retry_after=0)
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError):
            return Failure(f"{self._name} could not be reached", is_outage=True, retry_after=0)
        except ValueError:
            return Failure(f"{self._name} sent a reply that cannot be read", is_outage=True)

    async def _read(self, response: httpx2.Response, question: Question) -> str | Failure:
        data = bytearray()
        async for piece in response.aiter_bytes():
            data += piece
            if len(data) > LIMITS.reply_bytes:
                return Failure(f"{self._name} sent a reply that is too large", is_outage=True)
        status = response.status_code
        if status == 200:
            return question.read(bytes(data))
        if status == 404 and not question.body:
            return Failure(f"{self._name} does not know it", is_unknown=True)
        may_pass = status in (408, 429, 499) or status >= 500
        retry_after = _seconds_until(response.headers.get("retry-after", "")) if may_pass else None
        return Failure(f"{self._name} answered with HTTP {status}", status != 400, retry_after)


def _seconds_until(retry_after: str) -> float:
    """The header holds a number of seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0
