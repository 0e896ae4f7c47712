"""A call that runs in the background, with its state in the store, where any process can read or cancel it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context

from wideread.domain.errors import Cancelled, Cause, WidereadError
from wideread.domain.paging import Body
from wideread.domain.progress import Progress
from wideread.runner.entry import CallRow
from wideread.runner.job_queue import JobQueue, Ticket, out_of_threads
from wideread.store.results import Status, interrupted

log = logging.getLogger(__name__)


_WATCH_SECONDS = 0.2
_STOP_SECONDS = 5


class Job:
    """One slow call, which runs in a thread of its own."""

    def __init__(
        self, entry: CallRow, work: Callable[[Progress], Body], queue: JobQueue, ticket: Ticket | None
    ) -> None:
        """A job with no ticket need not queue."""
        self.entry, self.progress = entry, Progress()
        self._work, self._context = work, copy_context()
        self._taken = threading.Lock()
        self._last_saved: tuple[Status, Body] | None = None
        self._queue, self._ticket = queue, ticket
        self._alive = entry.store.job_lock(entry.id)
        self._saving = threading.Lock()
        self._why_stopped = WidereadError(Cause.CANCELLED, "The job was cancelled.")
        self.ended = threading.Event()
        self.body: Body = {}
        self.error: WidereadError | None = None
        self.is_saved = False

    @property
    def status(self) -> Status:
        return "in_progress" if self._ticket is None or self._queue.is_running(self._ticket) else "queued"

    @property
    def state(self) -> Body:
        return {"progress": self.progress.percent, "progressMessage": self.progress.message}

    @property
    def is_due(self) -> bool:
        """True if the job's turn has come, and no thread has taken it yet."""
        return self.status == "in_progress" and not self._taken.locked()

    def announce(self) -> None:
        # Without a store the work can still be done, for a caller who waits.
        with suppress(WidereadError):
            self._alive.acquire()
            self.entry.save(self.status, self.state, with_subject=False)
            self.is_saved = True

    def wait(self, seconds: float, waiter: Progress) -> bool:
        """Return True if the job ended in time. If the waiter is cancelled or interrupted, so is the job."""
        deadline = time.monotonic() + seconds
        try:
            while time.monotonic() < deadline and not self.ended.wait(0.05):
                waiter.report(self.progress.message, self.progress.percent)
        except BaseException:
            self.stop()
            self.ended.wait(_STOP_SECONDS)
            raise
        return self.ended.is_set()

    def stop(self, why: WidereadError | None = None) -> None:
        self._why_stopped = why or self._why_stopped
        self.progress.cancel()

    def run(self) -> None:
        """Run the job in this thread, unless another thread has taken it."""
        if self._taken.acquire(blocking=False):
            self._context.run(self._run)

    def refuse(self, why: WidereadError) -> None:
        """End the job without starting it, unless a thread has taken it."""
        if self._taken.acquire(blocking=False):
            self.error = why
            self._end()

    def look_after(self) -> None:
        """Keep the store up to date, and notice a request to stop."""
        # A job that is saving its result must not hold up the others.
        if self.is_saved and self._saving.acquire(blocking=False):
            try:
                with suppress(WidereadError):
                    self._exchange_with_store()
            finally:
                self._saving.release()
        if self._ticket and self.status == "queued" and not self._taken.locked():
            try:
                self.progress.report(f"Queued, with {self._queue.ahead_of(self._ticket)} ahead")
            except Cancelled:
                self.refuse(self._why_stopped)

    def _exchange_with_store(self) -> None:
        if self.ended.is_set():
            return  # Its caller may be removing the store by now.
        current = (self.status, self.state)
        if current != self._last_saved:
            self.entry.save(*current)
            self._last_saved = current
        if self.entry.store.is_asked_to_stop(self.entry.id):
            self.stop()

    def _run(self) -> None:
        try:
            self.progress.check()
            self.body = self._work(self.progress)
        except WidereadError as error:
            self.error = error
        except Cancelled:
            self.error = self._why_stopped
        finally:
            if not (self.body or self.error):
                self.error = WidereadError(Cause.INTERNAL_ERROR, "The job's thread ended with no result.")
            self._end()

    def _end(self) -> None:
        with self._saving:
            try:
                if self.error:
                    status: Status = "cancelled" if self.error.cause is Cause.CANCELLED else "failed"
                    with suppress(WidereadError):
                        self.entry.save(status, self.error.to_json())
                else:
                    self.is_saved = self.entry.save_result(self.body)
            finally:
                if self._ticket:
                    self._queue.leave(self._ticket)
                self._alive.release()
                self.ended.set()


class Jobs:
    """The jobs of one process. A queued job has no thread: it gets that of the job whose place it takes."""

    def __init__(self) -> None:
        self.queue = JobQueue()
        self._started: list[Job] = []
        self._is_watching = False
        self._lock = threading.Lock()

    def start(self, job: Job) -> None:
        try:
            job.announce()
            with self._lock:
                if not self._is_watching:
                    threading.Thread(target=self._watch, daemon=True).start()
                    self._is_watching = True
                self._started = [*self._started, job]
        except RuntimeError:
            job.refuse(out_of_threads())
        except BaseException:
            # Otherwise it would keep its place in the queue, and look alive, for ever.
            job.refuse(interrupted())
            raise
        self._launch_if_due(job)

    def interrupt(self) -> None:
        """Stop every job and wait briefly for them, as the process is about to end."""
        for job in self._started:
            job.stop(interrupted())
        deadline = time.monotonic() + _STOP_SECONDS
        for job in self._started:
            job.ended.wait(max(0, deadline - time.monotonic()))

    def _launch_if_due(self, job: Job) -> None:
        if job.is_due:
            try:
                threading.Thread(target=self._work_from, args=(job,), daemon=True).start()
            except RuntimeError:
                job.refuse(out_of_threads())

    def _work_from(self, job: Job | None) -> None:
        while job:
            job.run()
            job = next((waiting for waiting in self._started if waiting.is_due), None)

    def _watch(self) -> None:
        while self._keep_watching():
            time.sleep(_WATCH_SECONDS)
            for job in self._started:
                try:
                    job.look_after()
                    self._launch_if_due(job)
                except Exception:
                    log.exception("Failed to look after the job %s", job.entry.id)

    def _keep_watching(self) -> bool:
        with self._lock:
            self._started = [job for job in self._started if not job.ended.is_set()]
            self._is_watching = bool(self._started)
            return self._is_watching
