"""One call's row in the store."""

import time
from functools import cached_property
from typing import Any

from wideread.domain.errors import WidereadError
from wideread.store.results import Heading, Saved, Status
from wideread.toolkit.call import Call
from wideread.toolkit.record import Tool
from wideread.toolkit.requests import Reading, Request


class CallRow:
    """Saves the state of one call, and at last its result."""

    def __init__(self, tool: Tool[Any, Any], request: Request, call: Call) -> None:
        self.id, self.store = call.id, call.results
        self._call, self._asked = call, str(getattr(request, tool.main_argument, None) or "")
        self._draws_on_all = tool.draws_on_all
        self._is_a_path = self._asked == request.place
        if not self._is_a_path and isinstance(request, Reading):
            call.redactor.warm_up()
        follows = getattr(request, "follows", None)
        self._heading = Heading(
            call.id,
            tool.name,
            call.target.name,
            "",
            time.time(),
            follows=follows and call.redactor.scrub(follows),
        )

    def save(self, status: Status, body: dict[str, Any], *, with_subject: bool = True) -> None:
        """Save the call's state. Redacting the subject at first waits for the secret rules, so it can be left out."""
        heading = self._heading._replace(status=status, subject=self._subject if with_subject else "")
        call, sources = self._call, None
        if status == "completed":
            sources = call.ledger.drawing.sources(
                body, call.target.root, call.settings, is_of_all=self._draws_on_all
            )
        self.store.save(Saved(heading, call.target.root, body, call.ledger.attachment, sources))

    def save_result(self, body: dict[str, Any]) -> bool:
        """Save a result, and return False if that fails. It is still handed over whole: it may have been paid for."""
        try:
            self.save("completed", body)
        except WidereadError as error:
            body["receipt"]["notes"].append(f"This result was not saved. {error.message}")
            return False
        return True

    @cached_property
    def _subject(self) -> str:
        """A path that exists is judged as the names of files are, which needs no rules to be loaded."""
        redactor = self._call.redactor
        return redactor.scrub(self._asked) if self._is_a_path else redactor.redact(self._asked)
