"""Locks between threads and processes. They are the system's, so they die with their process."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from wideread.store.database import create_privately, store_errors


class Lock:
    """A lock for a name that is used briefly: its file goes when it is released.

    So two may come to hold it at once, just as a third lets go. That must cost no more than repeated work.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._file = folder / "locks" / name
        self._lock = FileLock(self._file, blocking=False, mode=0o600, thread_local=False)

    def acquire(self) -> bool:
        with store_errors(self._file), suppress(Timeout):
            create_privately(self._file)
            self._lock.acquire()
        return self._lock.is_locked

    def release(self) -> None:
        """Does nothing unless this object holds the lock: the file may be another's."""
        if self._lock.is_locked:
            self._lock.release()
            with suppress(OSError):
                self._file.unlink()
