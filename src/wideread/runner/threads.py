"""Living within the system's limits on threads and address space."""

import sys
from contextlib import suppress

from wideread.domain.errors import Cause, WidereadError

_M_ARENA_MAX = -8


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


def spare_address_space() -> None:
    """glibc reserves 64 MiB for each thread's allocations, which soon uses up a cap such as `ulimit -v`."""
    if sys.platform == "linux":
        import ctypes
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            with suppress(AttributeError):  # musl has neither the function nor the habit.
                ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
