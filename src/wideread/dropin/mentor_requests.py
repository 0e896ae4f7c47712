"""The arguments that CodeMentor's tools share."""

from typing import Annotated, Self

from pydantic import Field, WithJsonSchema, model_validator

from wideread.toolkit.call import Call
from wideread.toolkit.own_key import Keyed
from wideread.toolkit.requests import Name, Request


class _Changes(Request):
    """A choice of git changes: a revision, or the last few commits."""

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
    """A request with CodeMentor's arguments for ignoring files."""

    ignore_mcpignore: bool = Field(False, description="Has no effect: a hidden file stays hidden.")

    def note_unused(self, call: Call, why: str = "", *names: str) -> None:
        """Note that the arguments in `names` have no effect, if they differ from their defaults."""
        if self.ignore_mcpignore:
            call.notes.append("ignoreMcpignore has no effect: no argument brings back a hidden file.")
        given = self.model_dump(include=set(names), exclude_defaults=True)
        if given:
            call.notes.append(f"Not used, as {why}: {', '.join(given)}.")


class InProject(Ignoring):
    """A request that must name the project's folder."""

    project_path: Name = Field(description="A folder inside the server's root; . for all of it.")

    @property
    def place(self) -> str:
        return self.project_path
