"""A plugin's model, wrapped so that its bug or its hang is that model's failure, and the chain goes on."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from dataclasses import dataclass
from typing import TypeVar

from wideread import plugins
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.models import failures
from wideread.models.interface import Model, Prompt, Reply, Window

T = TypeVar("T")

_POLL_SECONDS = 0.05
_LOOKUP_SECONDS = 5


@dataclass(frozen=True)
class PluginModel:
    """It stands in the chain for `inner`, which the plugin made."""

    name: str
    endpoint: str
    usual_window: Window
    inner: Model

    def ask_window(self, progress: Progress) -> Window | None:
        try:
            window = _until_stopped(self.inner.ask_window, progress.within(_LOOKUP_SECONDS))
            return Window(*window) if window else None
        except (Exception, SystemExit):  # noqa: BLE001 - the usual window will do
            return None

    def complete(self, prompt: Prompt, progress: Progress) -> Reply:
        try:
            reply: object = _until_stopped(lambda part: self.inner.complete(prompt, part), progress)
            if not isinstance(reply, Reply):
                raise TypeError("complete must give a Reply")
        except WidereadError:
            raise
        except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin may fail in any way
            message = f"The plugin of {self.name} failed. {plugins.why(error)}"
            raise failures.no_such_model(
                message, "Repair it, or name another model.", Cause.API_ERROR
            ) from None
        return reply


def _until_stopped(work: Callable[[Progress], T], progress: Progress) -> T:
    """A plugin may never look at `progress`, so it runs in a thread that can be left behind."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(progress))
        except BaseException as error:  # noqa: BLE001 - it is raised again in the waiting thread
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    while not wait([outcome], _POLL_SECONDS).done:
        progress.check()
    return outcome.result()
