"""The arguments that CodeMentor's tools share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, WithJsonSchema, model_validator

from wideread.models.chain import model_chain, takes_a_key, with_gemini_key
from wideread.toolkit.call import Call
from wideread.toolkit.own_key import Keyed, key_masked
from wideread.toolkit.requests import Name, Request


class _Changes(Request):
    revision: Name | None = None
    count: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if bool(self.revision) == bool(self.count):
            raise ValueError("It takes either revision or count")
        return self

    @property
    def spec(self) -> str:
        return self.revision or f"last:{self.count}"


Changes = Annotated[
    _Changes,
    WithJsonSchema(
        {
            "type": "object",
            "properties": {
                "revision": {"type": "string", "description": "A commit, A..B, or . for uncommitted work."},
                "count": {"type": "integer", "minimum": 1, "description": "Or the last N commits."},
            },
        }
    ),
]


class Ignoring(Keyed):
    ignore_mcpignore: bool = Field(False, description="Has no effect: a hidden file stays hidden.")

    def note_unused(self, call: Call, why: str = "", *names: str) -> None:
        """Of those that were given a value other than their default."""
        if self.ignore_mcpignore:
            call.notes.append("ignoreMcpignore has no effect: no argument brings back a hidden file.")
        given = self.model_dump(include=set(names), exclude_defaults=True)
        if given:
            call.notes.append(f"Not used, as {why}: {', '.join(given)}.")


class InProject(Ignoring):
    project_path: Name = Field(description="A folder inside the server's root; . for all of it.")

    @property
    def place(self) -> str:
        return self.project_path


@contextmanager
def own_key(key: str, call: Call) -> Iterator[None]:
    """Have the call use this key, and keep it out of errors and notes."""
    with key_masked(key, call):
        if key:
            _hand_over(key, call)
        yield


def _hand_over(key: str, call: Call) -> None:
    chain = model_chain(call.settings, None, gemini_key=key)
    names = tuple(model.name for model in chain if takes_a_key(model))
    if not names:
        call.notes.append("geminiApiKey was not used: the configured models do not include the Gemini API.")
        return
    # Other back ends can see the settings, and this key is for the Gemini API alone.
    if len(names) < len(chain):
        call.notes.append("With geminiApiKey, only the Gemini API's models are tried.")
    call.settings = replace(with_gemini_key(call.settings, key), models=names)
