"""What a call reports when the system refuses to start another thread."""

from wideread.domain.errors import Cause, WidereadError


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
